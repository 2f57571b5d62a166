/* The tables of multigrid.cl, for host and device. */

/* A level's cells are numbered along the axes of memory. The first level is the block's own cells. */
struct level {
    int extent[3];
    unsigned first; /* of its cells among those of all levels; after the last level, their number */
};

/* Each cell's equation is sum(link (x - x of that neighbour)) + sink x = right, with no negative link or sink. Links
 * 2m and 2m + 1 lead up and down axis m, round the level's ends. */
enum { GRID_LINKS, GRID_SINK = 6, GRID_RIGHT, GRID_X, GRID_OTHER, GRID_ARRAYS };

/* Anderson's acceleration mixes this many iterates. These vectors have the first level's cells. */
enum {
    MIXED = 8,
    VECTOR_SOLUTION = 0,
    VECTOR_STEPS,
    VECTOR_ITERATES = VECTOR_STEPS + MIXED,
    VECTORS_IN_ALL = VECTOR_ITERATES + MIXED
};
/* A row of products: of the newest step with each step, and of the newest iterate with itself. */
enum { PRODUCT_SIZE = MIXED, PRODUCT_VALUES };

/* The parts of a launch that smooths. */
enum { SMOOTH_RED, SMOOTH_BLACK, SMOOTH_RED_FROM_ZERO };
