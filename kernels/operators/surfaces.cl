/* What crosses each surface in the next step: momentum and volume. One work-item a chunk of links. */

INLINE void add_link(const struct lattice *lattice, struct surface_link cut, real sums[SUM_VALUES])
{
    if (OPENINGS && cut.link == ONLY_THE_CELL) {
        sums[SUM_DENSITY] += cut.weight * (read_flow(lattice, cut.cell).density + 3 * gauge_of(lattice));
        sums[SUM_CELLS] += cut.weight;
        return;
    }
    struct link link = link_of(lattice, cut.link, 0);
    int i = LINK_DIRECTION(link.info), at[3];
    place_of_cell(cut.cell, at);
    struct sender sender;
    struct reply reply = reply_of(lattice, at, link, OPENINGS, &sender);

    real force[3];
    EACH (a, 3)
        force[a] = VELOCITY[i][a] * (sender.out + reply.back + 6 * WEIGHT[i] * gauge_of(lattice));
    EACH (a, 3) {
        int b = (a + 1) % 3, c = (a + 2) % 3;
        sums[SUM_FORCE + a] += force[a];
        sums[SUM_TORQUE + a] += cut.arm[b] * force[c] - cut.arm[c] * force[b];
    }
    sums[SUM_FLOW] += sender.out - reply.back;
    if (OPENINGS && LINK_KIND(link.info) != LINK_WALL && i < 2 * DIMENSIONS && cut.weight != 0) {
        sums[SUM_DENSITY] += density_at_face(lattice, at, i) + 3 * gauge_of(lattice);
        sums[SUM_CELLS] += 1;
    }
}

kernel void surfaces(LATTICE_PARAMETERS)
{
    OPEN_LATTICE(lattice, get_global_id(1));
    if (!has_row(&lattice, TABLE_SURFACE_SUMS))
        return;
    global const unsigned *starts = TABLE(&lattice, const unsigned, TABLE_CHUNKS) + get_global_id(0);
    real sums[SUM_VALUES] = {0};
    for (unsigned n = starts[0]; n < starts[1]; n++)
        add_link(&lattice, TABLE(&lattice, const struct surface_link, TABLE_SURFACE_LINKS)[n], sums);
    EACH (k, SUM_VALUES)
        TABLE(&lattice, real, TABLE_SURFACE_SUMS)[get_global_id(0) * SUM_VALUES + k] = sums[k];
}
