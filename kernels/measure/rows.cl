/* For kernels that visit all of a block's own cells. A team of TEAM_ITEMS work-items takes its share of the rows, LANES
 * cells at a time. */

struct visit {
    int at[3];
    unsigned row, end;
};

INLINE struct visit visit_start(const struct lattice *lattice)
{
    ulong rows = (ulong)OWN_SIDE(lattice, 1) * OWN_SIDE(lattice, 2), team = get_global_id(0) / TEAM_ITEMS;
    unsigned teams = lattice->parameters.sum_items / TEAM_ITEMS;
    struct visit visit = {{0, 0, 0}, (unsigned)(rows * team / teams), (unsigned)(rows * (team + 1) / teams)};
    return visit;
}

INLINE bool visit_next_row(const struct lattice *lattice, struct visit *visit)
{
    visit->at[0] = OWN_LOW(lattice, 0) + (int)(get_global_id(0) % TEAM_ITEMS) * LANES;
    visit->at[1] = OWN_LOW(lattice, 1) + visit->row % OWN_SIDE(lattice, 1);
    visit->at[2] = OWN_LOW(lattice, 2) + visit->row / OWN_SIDE(lattice, 1);
    return visit->row++ < visit->end;
}

/* 1 in the lanes that hold a fluid cell, else 0. */
INLINE real fluid_lanes(const struct lattice *lattice, const int at[3])
{
    union lanes fluid;
    EACH (k, LANES)
        fluid.lane[k] = (at[0] + k < OWN_HIGH(lattice, 0)) & !is_solid(lattice, cell_at(at) + k);
    return fluid.all;
}
