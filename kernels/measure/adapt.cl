/* The slow part of an absorbing opening. Its links let a plane wave out by returning the density
 * target + sqrt(3) (j_out - speed). Between passes, `speed` follows the flow so that the target is met at the face, and
 * `shear` follows what the neighbour along the face sends, so that the profile is kept. */
#if ABSORBING

INLINE real mismatch_of(const struct sender *cell, unsigned info, global const real *adapted)
{
    return 0.5f * (sender_outward(cell, LINK_FACE(info)) - adapted[ADAPTED_SPEED] +
                   (cell->density - adapted[ADAPTED_DENSITY]) * (1 / ROOT_THREE));
}

/* One work-item for each part of each opening sums the mismatch of its cells. */
kernel void survey_openings(LATTICE_PARAMETERS)
{
    OPEN_LATTICE(lattice, get_global_id(1));
    if (!has_row(&lattice, TABLE_MISMATCHES))
        return;
    unsigned item = (unsigned)get_global_id(0), part = item % OPENING_PARTS;
    global const struct opening *opening = TABLE(&lattice, const struct opening, TABLE_OPENINGS) + item / OPENING_PARTS;
    real sum = 0;
    for (unsigned k = part; k < opening->cells && part < opening->parts; k += opening->parts) {
        size_t n = opening->first + k;
        struct absorber absorber = TABLE(&lattice, const struct absorber, TABLE_ABSORBERS)[n];
        struct sender cell = sender_of(read_flow(&lattice, absorber.cell));
        sum += mismatch_of(&cell, link_of(&lattice, absorber.link, 0).info,
                           TABLE(&lattice, const real, TABLE_ADAPTED) + n * ADAPTED_VALUES);
    }
    TABLE(&lattice, real, TABLE_MISMATCHES)[item] = sum;
}

/* What the neighbour along the face sends against link i, beyond its density; false if a cut link lies between. */
INLINE bool neighbour_sends(const struct lattice *lattice, offset cell, int i, int face, real *sent)
{
    int mirrored = i, along_face = -1, at[3], neighbour[3];
    EACH (m, 3)
        mirrored = AXIS[m] == face / 2 ? REFLECTED[i][m] : mirrored;
    for (int k = 0; k < FLOW_LINKS; k++) {
        bool same = true;
        EACH (a, 3)
            same &= 2 * VELOCITY[k][a] == VELOCITY[i][a] + VELOCITY[mirrored][a];
        along_face = same ? k : along_face;
    }
    if (along_face < 0 || pattern_at(lattice, cell).cut >> along_face & 1)
        return false;
    place_of_cell(cell, at);
    source_of(at, OPPOSITE(along_face), neighbour);
    int turned = OPPOSITE(i);
    EACH (m, 3)
        if (!PERIODIC[m] && SHIFT[along_face][m] && neighbour[m] == at[m])
            turned = REFLECTED[turned][m];
    offset other = cell_at(neighbour);
    *sent = read_population(lattice, other, turned) - WEIGHT[i] * read_flow(lattice, other).density;
    return true;
}

/* One work-item a link. With a move's count of 2 it only brings the link up to date. */
kernel void adapt_openings(LATTICE_PARAMETERS)
{
    OPEN_LATTICE(lattice, get_global_id(1));
    if (!has_row(&lattice, TABLE_ABSORBERS))
        return;
    struct absorber absorber = TABLE(&lattice, const struct absorber, TABLE_ABSORBERS)[get_global_id(0)];
    global real *adapted = TABLE(&lattice, real, TABLE_ADAPTED) + get_global_id(0) * ADAPTED_VALUES;
    unsigned info = link_of(&lattice, absorber.link, 0).info;
    int i = LINK_DIRECTION(info);
    if (lattice.move.count == 1) {
        global const struct opening *opening = TABLE(&lattice, const struct opening, TABLE_OPENINGS) + absorber.opening;
        global const real *parts = TABLE(&lattice, const real, TABLE_MISMATCHES) + absorber.opening * OPENING_PARTS;
        real mean = 0, sent;
        for (unsigned part = 0; part < opening->parts; part++)
            mean += parts[part];
        mean /= max(opening->all_cells, 1u);
        struct sender cell = sender_of(read_flow(&lattice, absorber.cell));
        adapted[ADAPTED_SPEED] +=
            opening->mean_rate.value * mean + opening->local_rate.value * (mismatch_of(&cell, info, adapted) - mean);
        if (neighbour_sends(&lattice, absorber.cell, i, LINK_FACE(info), &sent)) {
            real own = WEIGHT[i] * (sender_quadratic(&cell, i) - 3 * sender_along(&cell, i));
            adapted[ADAPTED_SHEAR] += opening->local_rate.value * (sent - own - adapted[ADAPTED_SHEAR]);
        }
    }
    TABLE(&lattice, real, TABLE_LINK_NUMBERS)
    [2 * (size_t)absorber.link] =
        WEIGHT[i] * (adapted[ADAPTED_DENSITY] - ROOT_THREE * adapted[ADAPTED_SPEED]) + adapted[ADAPTED_SHEAR];
}
#endif
