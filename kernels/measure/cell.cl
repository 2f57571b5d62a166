/* A cell's velocity, pressure and temperature, and the rows of results that work-items leave. */

INLINE void observe(const struct lattice *lattice, offset cell, real seen[FLOW_VALUES])
{
    struct fluid fluid = fluid_of(&lattice->member);
    struct flow flow = read_flow(lattice, cell);
    seen[FLOW_UZ] = 0;
    EACH (a, DIMENSIONS)
        seen[FLOW_UX + a] = flow.j[a] - 0.5f * force_along(&fluid, a, flow.temperature);
    seen[FLOW_PRESSURE] = flow.density * ((scalar)1 / 3);
    seen[FLOW_TEMPERATURE] = flow.temperature;
}

INLINE bool is_solid(const struct lattice *lattice, offset cell)
{
    return BODIES && class_of(lattice, cell) == CLASS_SOLID;
}

INLINE offset cell_of_number(unsigned n)
{
    int at[3];
    place_of_number(n, at);
    return cell_at(at);
}

struct peak {
    real value;
    offset cell;
};

/* Anything that is not a number counts as infinite. */
INLINE void peak_add(struct peak *peak, real value, offset cell)
{
    if (!(value <= peak->value) && peak->value < INFINITY) {
        peak->value = value < INFINITY ? value : INFINITY;
        peak->cell = cell;
    }
}

INLINE void peak_write(global real *row, struct peak peak)
{
    row[PEAK_VALUE] = peak.value;
    row[PEAK_HIGH] = (real)(peak.cell >> 16);
    row[PEAK_LOW] = (real)(peak.cell & 0xffff);
}

/* Whether this work-item has a row in a table of results. */
INLINE bool has_row(const struct lattice *lattice, enum table table)
{
    return lattice->move.count && get_global_id(0) < lattice->member.table_count[table];
}
