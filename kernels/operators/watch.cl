/* The tests for a steady state and for a checkerboard. No work-item waits for another: each leaves a row of
 * partial results, so the answers do not depend on the work-group's size or on timing. */

/* Each work-item takes WATCHED_AN_ITEM of the watched cells. False for a solid cell or none. */
INLINE bool watch(const struct lattice *lattice, int turn, unsigned *index, offset *cell, real seen[FLOW_VALUES])
{
    *index = (unsigned)get_global_id(0) + turn * lattice->parameters.table_count[TABLE_WATCH];
    if (*index >= lattice->parameters.table_count[TABLE_EARLIER])
        return false;
    *cell = TABLE(lattice, const unsigned, TABLE_WATCHED)[*index];
    observe(lattice, *cell, seen);
    return !is_solid(lattice, *cell);
}

kernel void residual(LATTICE_PARAMETERS)
{
    OPEN_LATTICE(lattice, get_global_id(1));
    if (!has_row(&lattice, TABLE_WATCH))
        return;
    real sums[WATCH_VALUES] = {0}, seen[FLOW_VALUES];
    for (int turn = 0; turn < WATCHED_AN_ITEM; turn++) {
        unsigned index;
        offset cell;
        if (!watch(&lattice, turn, &index, &cell, seen))
            continue;
        global real *earlier = TABLE(&lattice, real, TABLE_EARLIER) + (size_t)index * WATCHED_VALUES;
        EACH (k, DIMENSIONS) {
            real change = seen[k] - earlier[k];
            sums[RESIDUAL_CHANGE] += change * change;
            sums[RESIDUAL_SIZE] += seen[k] * seen[k];
            earlier[k] = seen[k];
        }
        sums[RESIDUAL_CELLS] += 1;
    }
    for (int k = PEAK_VALUES; k < WATCH_VALUES; k++)
        TABLE(&lattice, real, TABLE_WATCH)[get_global_id(0) * WATCH_VALUES + k] = sums[k];
}

/* Launched at three steps in a row, with a launch's count of 1, 2 and 3; leaves the square of the second difference. */
kernel void checkerboard(LATTICE_PARAMETERS)
{
    OPEN_LATTICE(lattice, get_global_id(1));
    if (!has_row(&lattice, TABLE_WATCH))
        return;
    struct peak peak = {0, FIRST_CELL};
    for (int turn = 0; turn < WATCHED_AN_ITEM; turn++) {
        unsigned index, stage = lattice.launch.count;
        offset cell;
        real seen[FLOW_VALUES];
        if (!watch(&lattice, turn, &index, &cell, seen))
            continue;
        global real *wobble = TABLE(&lattice, real, TABLE_WOBBLE) + (size_t)index * WATCHED_VALUES;
        EACH (a, DIMENSIONS)
            wobble[a] = seen[a] = stage == 1 ? seen[a] : wobble[a] + (stage == 2 ? -2 : 1) * seen[a];
        peak_add(&peak, inner(seen, seen), cell);
    }
    peak_write(TABLE(&lattice, real, TABLE_WATCH) + get_global_id(0) * WATCH_VALUES, peak);
}

kernel void fold_watch(LATTICE_PARAMETERS)
{
    OPEN_LATTICE(lattice, get_global_id(1));
    fold_table(&lattice, TABLE_WATCH, TABLE_FOLDED_WATCH, WATCH_VALUES);
}
