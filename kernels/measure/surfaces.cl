/* What crosses each surface in the next step: momentum, volume and heat. One work-item a chunk of links. */

/* What a link carries beside momentum: the volume, and for the axis link of an opening the density at the face. */
INLINE void tally_opening(const struct lattice *lattice, const int at[3], struct link link, real density,
                          real sums[TALLY_VALUES])
{
    int i = LINK_DIRECTION(link.info), inner_at[3];
    if (i >= 2 * DIMENSIONS)
        return;
    source_of(at, i, inner_at);
    bool alone = pattern_at(lattice, cell_at(at)).cut >> OPPOSITE(i) & 1;
    sums[TALLY_DENSITY] += alone ? density : 1.5f * density - 0.5f * read_flow(lattice, cell_at(inner_at)).density;
    sums[TALLY_CELLS] += 1;
}

INLINE void tally_link(const struct lattice *lattice, struct tally tally, real sums[TALLY_VALUES])
{
    struct link link = link_of(lattice, tally.link, 0);
    int i = LINK_DIRECTION(link.info), at[3];
    place_of_cell(tally.cell, at);
    struct sender sender = {0, 0, 0, {0}, 0};
    if (OPENINGS || HEAT)
        sender = sender_of(read_flow(lattice, tally.cell));
    sender.out = read_population(lattice, tally.cell, i);
    sender.away = read_population(lattice, tally.cell, OPPOSITE(i));
    struct reply reply = link_send(link, i, &sender);
    if (link_share(link) != 0)
        reply = link_arrive(link, i, reply, read_arrival(lattice, at, i));

    if (HEAT && i >= FLOW_LINKS) {
        real speed = sender_along(&sender, i);
        sums[TALLY_HEAT] += reply.back - sender.out;
        sums[TALLY_CARRIED] += speed * (sender.out + reply.back) / (2 * WEIGHT[i]);
        sums[TALLY_CARRIER] += speed;
        return;
    }
    real force[3];
    EACH (a, 3)
        force[a] = VELOCITY[i][a] * (sender.out + reply.back);
    EACH (a, 3) {
        int b = (a + 1) % 3, c = (a + 2) % 3;
        sums[TALLY_FORCE + a] += force[a];
        sums[TALLY_TORQUE + a] += tally.arm[b] * force[c] - tally.arm[c] * force[b];
    }
    sums[TALLY_FLOW] += sender.out - reply.back;
    if (OPENINGS && LINK_KIND(link.info) != LINK_WALL)
        tally_opening(lattice, at, link, sender.density, sums);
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
