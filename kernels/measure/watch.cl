/* The tests for a steady state and for a checkerboard, and probes. No work-item waits for another: each leaves a row of
 * partial results, so the answers do not depend on the work-group's size or on timing. */

/* Every WATCH_STRIDE-th cell is watched, WATCHED_RUN of them by each work-item. False for a solid cell or none. */
INLINE bool watch(const struct lattice *lattice, int turn, unsigned *index, offset *cell, real seen[FLOW_VALUES])
{
    *index = (unsigned)get_global_id(0) + turn * lattice->parameters.table_count[TABLE_RESIDUALS];
    if (*index >= lattice->parameters.table_count[TABLE_EARLIER])
        return false;
    *cell = cell_of_number(WATCH_FIRST + *index * WATCH_STRIDE);
    observe(lattice, *cell, seen);
    seen[WATCHED_VALUES - 1] = seen[FLOW_TEMPERATURE];
    return !is_solid(lattice, *cell);
}

kernel void residual(LATTICE_PARAMETERS)
{
    OPEN_LATTICE(lattice, get_global_id(1));
    if (!has_row(&lattice, TABLE_RESIDUALS))
        return;
    real sums[RESIDUAL_VALUES] = {0}, seen[FLOW_VALUES];
    for (int turn = 0; turn < WATCHED_RUN; turn++) {
        unsigned index;
        offset cell;
        if (!watch(&lattice, turn, &index, &cell, seen))
            continue;
        global real *earlier = TABLE(&lattice, real, TABLE_EARLIER) + (size_t)index * WATCHED_VALUES;
        EACH (k, WATCHED_VALUES) {
            real change = seen[k] - earlier[k];
            sums[k < 3 ? RESIDUAL_CHANGE : RESIDUAL_HEAT_CHANGE] += change * change;
            sums[k < 3 ? RESIDUAL_SIZE : RESIDUAL_HEAT_SIZE] += seen[k] * seen[k];
            earlier[k] = seen[k];
        }
        sums[RESIDUAL_CELLS] += 1;
    }
    EACH (k, RESIDUAL_VALUES)
        TABLE(&lattice, real, TABLE_RESIDUALS)[get_global_id(0) * RESIDUAL_VALUES + k] = sums[k];
}

/* Launched at three steps in a row, with a launch's count of 1, 2 and 3; leaves the square of the second difference. */
kernel void checkerboard(LATTICE_PARAMETERS)
{
    OPEN_LATTICE(lattice, get_global_id(1));
    if (!has_row(&lattice, TABLE_CHECKERBOARD))
        return;
    struct peak peak = {0, FIRST_CELL};
    for (int turn = 0; turn < WATCHED_RUN; turn++) {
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
    peak_write(TABLE(&lattice, real, TABLE_CHECKERBOARD) + get_global_id(0) * PEAK_VALUES, peak);
}

/* Adds every so many rows of a table into one. Where they start with a peak, it keeps the highest. */
INLINE void fold_table(const struct lattice *lattice, enum table table, int columns, int peak_columns, global real *to)
{
    real folded[TOTAL_VALUES] = {0};
    for (size_t n = get_global_id(0); n < lattice->parameters.table_count[table];
         n += lattice->parameters.table_count[TABLE_FOLDED]) {
        global const real *row = TABLE(lattice, const real, table) + n * columns;
        bool higher = row[PEAK_VALUE] > folded[PEAK_VALUE];
        EACH (k, TOTAL_VALUES)
            if (k < columns)
                folded[k] = k >= peak_columns ? folded[k] + row[k] : higher ? row[k] : folded[k];
    }
    EACH (k, TOTAL_VALUES)
        if (k < columns)
            to[k] = folded[k];
}

kernel void fold(LATTICE_PARAMETERS)
{
    OPEN_LATTICE(lattice, get_global_id(1));
    if (!has_row(&lattice, TABLE_FOLDED))
        return;
    global real *row = TABLE(&lattice, real, TABLE_FOLDED) + get_global_id(0) * FOLDED_VALUES;
    fold_table(&lattice, TABLE_TOTALS, TOTAL_VALUES, PEAK_VALUES, row + FOLDED_TOTALS);
    fold_table(&lattice, TABLE_RESIDUALS, RESIDUAL_VALUES, 0, row + FOLDED_RESIDUALS);
    fold_table(&lattice, TABLE_CHECKERBOARD, PEAK_VALUES, PEAK_VALUES, row + FOLDED_CHECKERBOARD);
}

kernel void probes(LATTICE_PARAMETERS)
{
    OPEN_LATTICE(lattice, get_global_id(1));
    if (!has_row(&lattice, TABLE_PROBE_VALUES))
        return;
    real seen[FLOW_VALUES];
    observe(&lattice, TABLE(&lattice, const unsigned, TABLE_PROBES)[get_global_id(0)], seen);
    seen[FLOW_PRESSURE] += gauge_of(&lattice);
    EACH (k, FLOW_VALUES)
        TABLE(&lattice, real, TABLE_PROBE_VALUES)[get_global_id(0) * FLOW_VALUES + k] = seen[k];
}
