/* Ranks share a grid in slabs: whole planes along its last axis, which in 2D are rows. A slab's cells are numbered
 * without gaps. */
#pragma once

#include "solver/model/grid.h"
#include "solver/ranks/ranks.h"

/* The planes from `first` up to, but without, `end`. */
struct slab {
    int first, end;
};

static inline int slab_axis(const struct grid *grid)
{
    return grid->dimensions == 3 ? 2 : 1;
}

static inline int64_t slab_plane_cells(const struct grid *grid)
{
    return grid_count(grid) / grid->cells[slab_axis(grid)];
}

/* The slabs of the ranks follow one another, and differ by at most one plane. */
static inline struct slab slab_of(const struct grid *grid, const struct ranks *ranks)
{
    int64_t planes = grid->cells[slab_axis(grid)], index = ranks_index(ranks), count = ranks_count(ranks);
    return (struct slab){(int)(planes * index / count), (int)(planes * (index + 1) / count)};
}

/* The planes on either side of its slab whose geometry a rank knows. No halo is deeper. */
static inline int slab_reach(const struct grid *grid)
{
    return grid->dimensions == 3 ? 8 : 48;
}
