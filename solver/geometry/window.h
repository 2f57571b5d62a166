/* The planes in and around a rank's slab. For a rank that is alone, each of these is the whole grid. */
#pragma once

#include "solver/geometry/cells.h"
#include "solver/model/problem.h"

/* Boxes of cells, by rising planes. There are two where they reach round a periodic axis. */
struct window_boxes {
    int count;
    struct box boxes[2];
};

/* How many planes a plane lies beyond a rank's slab; 0 within it. */
int window_distance(const struct grid *grid, const struct ranks *ranks, int plane);
/* The cells of a box, or of the grid for NULL, that lie at most `margin` planes beyond the slab. */
struct window_boxes window_of_slab(const struct problem *problem, int margin, const struct box *box);

static inline int window_distance_of_cell(const struct problem *problem, int64_t cell)
{
    return problem->ranks
               ? window_distance(&problem->grid, problem->ranks, (int)(cell / slab_plane_cells(&problem->grid)))
               : 0;
}

/* The numbers in `whole` of the first cell of a box of its planes, and of the one after its last. */
static inline int64_t window_first(const struct box *whole, const struct box *planes)
{
    return box_index(whole, planes->low);
}

static inline int64_t window_end(const struct box *whole, const struct box *planes)
{
    return window_first(whole, planes) + box_count(planes);
}
