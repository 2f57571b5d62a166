/* A moving body is insulated. The scalars are stepped through it as through fluid; then each cell inside takes the
 * values that lie further out along the normal, so that no slope is left for them to diffuse by. */

INLINE real value_further_out(const struct lattice *lattice, global const scalar *values, const int at[3], vec normal)
{
    unsigned cut = pattern_at(lattice, cell_at(at)).cut;
    real sum = 1e-9f * values[cell_at(at)], weights = 1e-9f;
    for (int i = 0, next[3]; i < 2 * DIMENSIONS; i++) {
        real outward = has_link(cut, i) ? 0 : max(dot(normal, FLOATS(VELOCITY[i])), (real)0) + 1e-3f;
        source_of(at, OPPOSITE(i), next);
        sum += outward > 0 ? outward * values[cell_at(next)] : 0;
        weights += outward;
    }
    return sum / weights;
}

/* The new values pass through a spare array. The last stage leaves the part of a budget that the bodies cover. */
kernel void extend_scalars(LATTICE_PARAMETERS)
{
    OPEN_LATTICE(lattice, get_global_id(1));
    if (!has_row(&lattice, TABLE_BODY_ROWS))
        return;
    global scalar *values = scalar_array(&lattice, ARRAY_NOW, lattice.launch.index);
    global scalar *spare = scalar_array(&lattice, ARRAY_STAGE, 0);
    global const scalar *mend = TABLE(&lattice, const scalar, TABLE_MEND);
    struct sweep sweep = sweep_start(&lattice, KEPT_POSE);
    struct neighbours neighbours;
    find_neighbours(&lattice, &sweep, KEPT_POSE, &neighbours);
    real sums[BUDGET_VALUES] = {0};
    for (unsigned n = sweep.next; n < sweep.end; n += sweep.placed.body->team) {
        int cell[3], at[3];
        vec centre, normal;
        if (!sweep_holds(&sweep, n, cell, &centre))
            continue;
        real distance = distance_at(&lattice, sweep.placed, centre, &normal);
        bool is_covered = distance < 0.5f && is_deepest(&lattice, &sweep, &neighbours, centre, distance), is_own;
        for (int copy = 0; copy < COPIES && is_covered; copy++) {
            if (!find_copy(&lattice, sweep.placed, cell, copy, at, &is_own) || !is_own)
                continue;
            real value = values[cell_at(at)], covered = covered_at(distance);
            sums[BUDGET_VOLUME] += covered;
            sums[BUDGET_AMOUNT] += covered * value;
            sums[BUDGET_ROOM] += covered * max((value - mend[MEND_LOW]) * (mend[MEND_HIGH] - value), (real)0);
            if (lattice.launch.stage == EXTEND_FIND && distance < 0)
                spare[cell_at(at)] = value_further_out(&lattice, values, at, normal);
            if (lattice.launch.stage == EXTEND_COPY && distance < 0)
                values[cell_at(at)] = spare[cell_at(at)];
        }
    }
    for (int k = 0; k < BUDGET_VALUES && lattice.launch.stage == EXTEND_SUM; k++)
        TABLE(&lattice, real, TABLE_COVERED_BUDGETS)[get_global_id(0) * BUDGET_VALUES + k] = sums[k];
}
