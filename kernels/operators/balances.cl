/* The flows through a cell's faces, and a scalar's balance in it. Both programs have this file. */
#ifndef KERNELS_BALANCES
#define KERNELS_BALANCES

/* The cells round one, and how the faces at its high ends take their populations. */
struct surroundings {
    offset cell, steps[2 * DIMENSIONS]; /* the way to the next cell along each axis link */
    global const unsigned char *route;  /* unless they are `plain` */
    bool plain;
};

/* Adds the populations of the cell that lies this far away. One that crosses a face is on a link from the cell on
 * either side of it, or has come beside that cell along some of the other axes. */
INLINE void add_crossing(const struct lattice *lattice, const struct surroundings *around, int x, int y, int z,
                         real flows[DIMENSIONS])
{
    int shift[3] = {x, y, z};
    offset cell = around->cell;
    EACH (a, DIMENSIONS)
        cell += shift[a] ? around->steps[2 * a + (shift[a] < 0)] : 0;
    real v[VALUES], f[POPULATIONS];
    read_values(lattice, cell, v);
    populations_from_values(f, v);
    EACH (a, DIMENSIONS)
        EACH (i, LINKS) {
            int b = (a + 1) % 3, c = (a + 2) % 3, set = (shift[b] != 0) + 2 * (shift[c] != 0);
            int norm = 1 + (VELOCITY[i][b] != 0) + (VELOCITY[i][c] != 0);
            if (shift[a] < 0 || VELOCITY[i][a] != 1 - 2 * shift[a] || (shift[b] && shift[b] != -VELOCITY[i][b]) ||
                (shift[c] && shift[c] != -VELOCITY[i][c]))
                continue;
            scalar share = around->plain
                               ? (scalar)1 / (norm == 3 && set % 3 ? 6 : norm)
                               : around->route[(a * LINKS + i) * ROUTE_SETS + set] * ((scalar)1 / ROUTE_WHOLE);
            flows[a] += share != 0 ? (shift[a] ? -share : share) * f[i] : NOTHING;
        }
}

/* Written out, as a loop would be too long for a compiler to unroll. */
#define ADD_ROW(y, z)                                                                                                  \
    add_crossing(lattice, around, -1, y, z, flows), add_crossing(lattice, around, 0, y, z, flows),                     \
        add_crossing(lattice, around, 1, y, z, flows)
#define ADD_PLANE(z) ADD_ROW(-1, z), ADD_ROW(0, z), ADD_ROW(1, z)

/* Adds what the links carry to `flows`, and keeps them. */
INLINE void write_flows(const struct lattice *lattice, const struct surroundings *around, real flows[DIMENSIONS])
{
    ADD_PLANE(0);
#if DIMENSIONS == 3
    ADD_PLANE(-1), ADD_PLANE(1);
#endif
#if SMAGORINSKY
    real v[VALUES], m[MOMENTS];
    read_values(lattice, around->cell, v);
    moments_from_values(m, v);
    store_lanes(scalar_array(lattice, ARRAY_EDDY, 0) + around->cell, 1, eddy_diffusivity(m, &lattice->parameters));
#endif
    EACH (a, DIMENSIONS)
        store_lanes(scalar_array(lattice, ARRAY_FLOW, a) + around->cell, 1, flows[a]);
}

INLINE global const scalar *scalar_parameters(const struct lattice *lattice, int index)
{
    return TABLE(lattice, const scalar, TABLE_SCALAR_PARAMETERS) + index * SCALAR_VALUES;
}

INLINE real eddy_between(const struct lattice *lattice, long cell, long next)
{
    global const scalar *eddies = scalar_array(lattice, ARRAY_EDDY, 0);
    return SMAGORINSKY ? 0.5f * (load_lanes(eddies + cell, 1) + load_lanes(eddies + next, 1)) : NOTHING;
}

/* What happens in the fluid itself. Of a change in the scalar, and not `in_full`, nothing is given but 0. */
INLINE struct balance balance_begin(const struct lattice *lattice, int index, offset cell, real own, bool in_full)
{
    global const scalar *parameters = scalar_parameters(lattice, index);
    struct balance balance;
    balance.gain = balance.rate = balance.flow_rate = balance.sink = 0;
    if (in_full)
        balance.gain = SOURCE_FIELDS ? load_lanes(scalar_array(lattice, ARRAY_SOURCE, index) + cell, 1)
                                     : (real)parameters[SCALAR_SOURCE];
    balance_add_given(&balance, parameters[SCALAR_DECAY], in_full ? parameters[SCALAR_REST] : 0, own);
    return balance;
}

/* Of LANES cells that have only fluid within two cells. */
INLINE struct balance plain_balance(const struct lattice *lattice, int index, global const scalar *values, offset cell,
                                    bool in_full)
{
    real own = load_lanes(values + cell, 1), diffusivity = scalar_parameters(lattice, index)[SCALAR_DIFFUSIVITY];
    struct balance balance = balance_begin(lattice, index, cell, own, in_full);
    EACH (a, DIMENSIONS) {
        long next = NEIGHBOUR[2 * a];
        global const scalar *flows = scalar_array(lattice, ARRAY_FLOW, a) + cell;
        real line[5];
        EACH (k, 5)
            line[k] = load_lanes(values + cell + (k - 2) * next, 1);
        EACH (side, 2) {
            int way = 1 - 2 * side;
            struct slopes slopes = {
                own - line[2 - way], line[2 + way] - own, line[2 + 2 * way] - line[2 + way], {true, true}};
            balance_add_face(&balance, 2 * a + side, slopes, side ? -load_lanes(flows - next, 1) : load_lanes(flows, 1),
                             diffusivity, eddy_between(lattice, cell, cell + way * next), in_full);
        }
    }
    return balance;
}

/* Keeps the highest rate that the flow gives any cell. Whichever work-item comes first, it ends the same. */
INLINE void note_peak(const struct lattice *lattice, real flow_rate)
{
    global unsigned *peak = TABLE(lattice, unsigned, TABLE_PEAK_RATE);
    union lanes rates = {flow_rate};
    EACH (k, LANES) {
        unsigned rate = rates.lane[k] < 4 ? (unsigned)(rates.lane[k] * RATE_UNITS) : 0;
        if (rate > *peak)
            atomic_max(peak, rate);
    }
}

/* A step of the scalars is the strong-stability-preserving Runge-Kutta method of second order with any number of
 * stages: each is a step of Euler's, and the last is blended with the start. */
struct rk_stage {
    global const scalar *start, *from;
    global scalar *to;
    scalar time, weight;
    bool is_last;
};

INLINE struct rk_stage rk_stage_of(const struct lattice *lattice)
{
    struct launch launch = lattice->launch;
    struct rk_stage stage;
    stage.is_last = launch.stage + 1 == launch.stages;
    stage.start = scalar_array(lattice, ARRAY_NOW, launch.index);
    stage.from = launch.stage ? scalar_array(lattice, ARRAY_STAGE, ~launch.stage & 1) : stage.start;
    stage.to = !stage.is_last             ? scalar_array(lattice, ARRAY_STAGE, launch.stage & 1)
               : launch.part & STEP_SHOWN ? scalar_array(lattice, ARRAY_SHOWN, launch.index)
                                          : scalar_array(lattice, ARRAY_NOW, launch.index);
    stage.time = (scalar)launch.steps / (launch.stages - (launch.stages > 1));
    stage.weight = 1 - (scalar)1 / launch.stages;
    return stage;
}

INLINE real rk_stage_result(struct rk_stage stage, offset cell, real stepped)
{
    if (!stage.is_last)
        return stepped;
    real start = load_lanes(stage.start + cell, 1);
    return start + stage.weight * (stepped - start);
}

#endif
