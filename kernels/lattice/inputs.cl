/* The fluid in a cell that may have INPUTS. Such a cell has a pattern of its own, whose number leads to them; so a walk
 * through the bulk meets none, and keeps the code that it would have without them. */

/* The temperature of LANES cells, where it moves the fluid. */
INLINE real warmth_at(const struct lattice *lattice, offset cell)
{
#if BUOYANT
    return load_lanes(scalar_array(lattice, ARRAY_NOW, 0) + cell, 1);
#else
    return 0;
#endif
}

/* Boussinesq's. */
INLINE struct fluid with_buoyancy(const struct lattice *lattice, struct fluid fluid, real warmth)
{
#if BUOYANT
    EACH (a, DIMENSIONS)
        fluid.acceleration[a] += lattice->parameters.buoyancy[a].value * warmth;
#endif
    return fluid;
}

#if INPUTS
INLINE scalar input_of(const struct lattice *lattice, unsigned tag, int k)
{
    return tag < CLASS_RANKED
               ? 0
               : TABLE(lattice, const scalar, TABLE_INPUTS)[(size_t)(tag - CLASS_RANKED) * INPUT_VALUES + k];
}

INLINE struct fluid fluid_of_tag(const struct lattice *lattice, struct fluid usual, unsigned tag, struct flow flow,
                                 int when)
{
    if (tag < CLASS_RANKED)
        return usual;
    real inputs[INPUT_VALUES];
    EACH (k, INPUT_VALUES)
        inputs[k] = input_of(lattice, tag, k);
    return fluid_with(usual, inputs, flow, when);
}

/* Of LANES cells. */
INLINE struct fluid fluid_at(const struct lattice *lattice, offset cell, struct flow flow, int when)
{
    union {
        real all[INPUT_VALUES];
        scalar lanes[INPUT_VALUES][LANES];
    } inputs;
    EACH (lane, LANES) {
        unsigned tag = tag_of(lattice, cell + lane, class_of(lattice, cell + lane));
        EACH (k, INPUT_VALUES)
            inputs.lanes[k][lane] = input_of(lattice, tag, k);
    }
    return fluid_with(with_buoyancy(lattice, fluid_of(&lattice->parameters), warmth_at(lattice, cell)), inputs.all,
                      flow, when);
}
#else
#define fluid_of_tag(lattice, usual, tag, flow, when) (usual)
#define fluid_at(lattice, cell, flow, when)                                                                            \
    ((void)(flow), with_buoyancy(lattice, fluid_of(&(lattice)->parameters), warmth_at(lattice, cell)))
#endif
