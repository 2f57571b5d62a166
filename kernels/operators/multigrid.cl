/* Multigrid by aggregation: a coarse cell is up to two fine cells along each axis, and its equation is the sum of
 * theirs. A launch's index is the level, and a work-item takes up to `steps` cells of a row. */

INLINE struct level level_of(const struct lattice *lattice, int number)
{
    return TABLE(lattice, const struct level, TABLE_LEVELS)[number];
}

INLINE global scalar *grid_array(const struct lattice *lattice, struct level level, int array)
{
    size_t pitch = level_of(lattice, lattice->parameters.table_count[TABLE_LEVELS] - 1).first;
    return TABLE(lattice, scalar, TABLE_GRIDS) + array * pitch + level.first;
}

INLINE global scalar *solver_vector(const struct lattice *lattice, int vector)
{
    return TABLE(lattice, scalar, TABLE_VECTORS) + (size_t)vector * level_of(lattice, 1).first;
}

INLINE unsigned level_cell(struct level level, const int at[3])
{
    return at[0] + level.extent[0] * (at[1] + (unsigned)level.extent[1] * at[2]);
}

/* Puts `at` at the work-item's first cell, and returns the column after its last. */
INLINE int stretch_of(const struct lattice *lattice, struct level level, int at[3])
{
    unsigned length = lattice->launch.steps, pieces = (level.extent[0] + length - 1) / length;
    unsigned item = (unsigned)get_global_id(0), row = item / pieces;
    at[0] = (int)((item - row * pieces) * length);
    at[2] = (int)(row / level.extent[1]);
    at[1] = (int)row - at[2] * level.extent[1];
    return at[2] < level.extent[2] ? min(at[0] + (int)length, level.extent[0]) : 0;
}

#define OPEN_LEVEL(lattice, level)                                                                                     \
    OPEN_LATTICE(lattice, get_global_id(1));                                                                           \
    if (!lattice.launch.count)                                                                                         \
        return;                                                                                                        \
    const struct level level = level_of(&lattice, lattice.launch.index)
#define EACH_OF_STRETCH(at, lattice, level) for (int at[3], end = stretch_of(lattice, level, at); at[0] < end; at[0]++)
#define HAS_LINK(k) (AXIS[(k) / 2] < DIMENSIONS)

INLINE int step_along(struct level level, const int at[3], int k)
{
    int last = level.extent[k / 2] - 1, here = at[k / 2];
    return k & 1 ? (here ? here - 1 : last) : (here < last ? here + 1 : 0);
}

/* The right side less the left, and the weight of the cell's own value. */
INLINE real defect_at(const struct lattice *lattice, struct level level, global const scalar *x, const int at[3],
                      real *diagonal)
{
    unsigned cell = level_cell(level, at);
    *diagonal = grid_array(lattice, level, GRID_SINK)[cell];
    real own = x ? x[cell] : 0, defect = grid_array(lattice, level, GRID_RIGHT)[cell] - *diagonal * own;
    EACH (k, 6)
        if (HAS_LINK(k)) {
            int next[3] = {at[0], at[1], at[2]};
            next[k / 2] = step_along(level, at, k);
            real link = grid_array(lattice, level, GRID_LINKS + k)[cell];
            defect += x ? link * (x[level_cell(level, next)] - own) : 0;
            *diagonal += link;
        }
    return defect;
}

/* Half a sweep of Gauss-Seidel. Red goes to the other array and black comes back, so the order of cells cannot matter.
 */
kernel void smooth_level(LATTICE_PARAMETERS)
{
    OPEN_LEVEL(lattice, level);
    int black = lattice.launch.part == SMOOTH_BLACK;
    global const scalar *from =
        lattice.launch.part == SMOOTH_RED_FROM_ZERO ? 0 : grid_array(&lattice, level, black ? GRID_OTHER : GRID_X);
    global scalar *to = grid_array(&lattice, level, black ? GRID_X : GRID_OTHER);
    EACH_OF_STRETCH(at, &lattice, level)
    {
        real value = from ? from[level_cell(level, at)] : 0, diagonal;
        if (((at[0] + at[1] + at[2]) & 1) == black) {
            real defect = defect_at(&lattice, level, from, at, &diagonal);
            value = diagonal > 0 ? value + defect / diagonal : 0;
        }
        to[level_cell(level, at)] = value;
    }
}

INLINE bool child_of(struct level fine, const int at[3], int child, int place[3])
{
    bool exists = true;
    EACH (m, 3) {
        place[m] = 2 * at[m] + (child >> m & 1);
        exists &= (AXIS[m] < DIMENSIONS || !(child >> m & 1)) && place[m] < fine.extent[m];
    }
    return exists;
}

kernel void coarsen_equations(LATTICE_PARAMETERS)
{
    OPEN_LEVEL(lattice, level);
    struct level fine = level_of(&lattice, lattice.launch.index - 1);
    EACH_OF_STRETCH(at, &lattice, level)
    for (int k = 0; k <= GRID_SINK; k++) {
        real sum = 0;
        for (int child = 0, place[3]; child < 8; child++)
            if (child_of(fine, at, child, place) && (k == GRID_SINK || step_along(fine, place, k) / 2 != at[k / 2]))
                sum += grid_array(&lattice, fine, k)[level_cell(fine, place)];
        grid_array(&lattice, level, k)[level_cell(level, at)] = sum;
    }
}

kernel void restrict_defects(LATTICE_PARAMETERS)
{
    OPEN_LEVEL(lattice, level);
    struct level fine = level_of(&lattice, lattice.launch.index - 1);
    EACH_OF_STRETCH(at, &lattice, level)
    {
        real sum = 0, diagonal;
        EACH (child, 8) {
            int place[3];
            if (child_of(fine, at, child, place))
                sum += defect_at(&lattice, fine, grid_array(&lattice, fine, GRID_X), place, &diagonal);
        }
        grid_array(&lattice, level, GRID_RIGHT)[level_cell(level, at)] = sum;
    }
}

kernel void prolong_corrections(LATTICE_PARAMETERS)
{
    OPEN_LEVEL(lattice, level);
    struct level coarse = level_of(&lattice, lattice.launch.index + 1);
    EACH_OF_STRETCH(at, &lattice, level)
    {
        int parent[3] = {at[0] / 2, at[1] / 2, at[2] / 2};
        grid_array(&lattice, level, GRID_X)[level_cell(level, at)] +=
            grid_array(&lattice, coarse, GRID_X)[level_cell(coarse, parent)];
    }
}

/* Of a step that its iterate takes: the left sides may be weaker than what they stand for. */
#define STEP_SHARE 0.8f

/* Keeps the cycle's answer as step number `stage`, of `stages` that there then are. */
kernel void record_step(LATTICE_PARAMETERS)
{
    OPEN_LATTICE(lattice, get_global_id(1));
    if (!has_row(&lattice, TABLE_PRODUCTS))
        return;
    size_t cells = level_of(&lattice, 1).first, length = lattice.launch.steps;
    real sums[PRODUCT_VALUES] = {0};
    for (size_t first = get_global_id(0) * length; first < cells;
         first += lattice.parameters.table_count[TABLE_PRODUCTS] * length)
        for (size_t cell = first; cell < min(first + length, cells); cell++) {
            real step = grid_array(&lattice, level_of(&lattice, 0), GRID_X)[cell];
            real iterate = solver_vector(&lattice, VECTOR_SOLUTION)[cell] + STEP_SHARE * step;
            solver_vector(&lattice, VECTOR_STEPS + lattice.launch.stage)[cell] = step;
            solver_vector(&lattice, VECTOR_ITERATES + lattice.launch.stage)[cell] = iterate;
            EACH (k, MIXED)
                if (k < lattice.launch.stages)
                    sums[k] += step * solver_vector(&lattice, VECTOR_STEPS + k)[cell];
            sums[PRODUCT_SIZE] += iterate * iterate;
        }
    EACH (k, PRODUCT_VALUES)
        TABLE(&lattice, real, TABLE_PRODUCTS)[get_global_id(0) * PRODUCT_VALUES + k] = sums[k];
}

kernel void mix_iterates(LATTICE_PARAMETERS)
{
    OPEN_LEVEL(lattice, level);
    EACH_OF_STRETCH(at, &lattice, level)
    {
        unsigned cell = level_cell(level, at);
        real newest = solver_vector(&lattice, VECTOR_ITERATES + lattice.launch.stage)[cell], change = 0;
        EACH (k, MIXED)
            if (k < lattice.launch.stages)
                change += TABLE(&lattice, const scalar, TABLE_MIXTURE)[k] *
                          (solver_vector(&lattice, VECTOR_ITERATES + k)[cell] - newest);
        solver_vector(&lattice, VECTOR_SOLUTION)[cell] = newest + change;
    }
}
