/* What crosses each surface in the next step: momentum, volume and heat. One work-item a chunk of links. */

INLINE void tally_link(const struct lattice *lattice, struct tally tally, real sums[TALLY_VALUES])
{
    struct link link = link_of(lattice, tally.link, 0);
    int i = LINK_DIRECTION(link.info), at[3];
    place_of_cell(tally.cell, at);
    struct sender sender;
    struct reply reply = reply_of(lattice, at, link, OPENINGS || HEAT, &sender);

    if (HEAT && i >= FLOW_LINKS) {
        real speed = sender_along(&sender, i);
        sums[TALLY_HEAT] += reply.back - sender.out;
        sums[TALLY_CARRIED] += speed * (sender.out + reply.back) / (2 * WEIGHT[i]);
        sums[TALLY_CARRIER] += speed;
        return;
    }
    real force[3];
    EACH (a, 3)
        force[a] = VELOCITY[i][a] * (sender.out + reply.back + 6 * WEIGHT[i] * gauge_of(lattice));
    EACH (a, 3) {
        int b = (a + 1) % 3, c = (a + 2) % 3;
        sums[TALLY_FORCE + a] += force[a];
        sums[TALLY_TORQUE + a] += tally.arm[b] * force[c] - tally.arm[c] * force[b];
    }
    sums[TALLY_FLOW] += sender.out - reply.back;
    if (OPENINGS && LINK_KIND(link.info) != LINK_WALL && i < 2 * DIMENSIONS) {
        sums[TALLY_DENSITY] += density_at_face(lattice, at, i) + 3 * gauge_of(lattice);
        sums[TALLY_CELLS] += 1;
    }
}

kernel void surfaces(LATTICE_PARAMETERS)
{
    OPEN_LATTICE(lattice, get_global_id(1));
    if (!has_row(&lattice, TABLE_SURFACE_SUMS))
        return;
    global const unsigned *starts = TABLE(&lattice, const unsigned, TABLE_CHUNKS) + get_global_id(0);
    real sums[TALLY_VALUES] = {0};
    for (unsigned n = starts[0]; n < starts[1]; n++)
        tally_link(&lattice, TABLE(&lattice, const struct tally, TABLE_TALLIES)[n], sums);
    EACH (k, TALLY_VALUES)
        TABLE(&lattice, real, TABLE_SURFACE_SUMS)[get_global_id(0) * TALLY_VALUES + k] = sums[k];
}
