/* The slabs, depth and blocks of a wavefront. */
#include "solver/plan/division.h"
#include "solver/plan/storage.h"

void division_arrange_wavefront(struct plan *plan, const struct device_info *device)
{
    struct division *division = &plan->division;
    const struct placement *storage = &plan->storage;
    int rows = storage->extent[1], planes = division_own_planes(plan), cores = device->compute_units;
    /* An array of structures fills its vectors a lane at a time, which costs more across their halves. */
    int floats = plan->layout == LAYOUT_SOA ? CLAMP(device->vector_floats, 4, 16) : 4;
    division->lanes = floats * 4 / storage->real_size;
    /* A batch gives each core problems of its own, and a tiny grid is not worth sharing. */
    int64_t useful = MIN(MAX(planes / 4, 1), divide_up(plan_own_cells(plan), 4096));
    division->slabs = plan->slots >= cores ? 1 : (int)MIN(divide_up(cores, plan->slots), useful);

    /* The cells in use are those of depth + 2 planes, over a block's rows and the depth that it leans by. */
    int64_t cache = CLAMP((int64_t)device->cache / cores / 2, 512 << 10, 8 << 20);
    int64_t rows_in_cache = cache / (storage->row_pitch * storage->values * storage->real_size);
    /* Past 8 steps, what is saved in memory is lost to narrow blocks; whole planes gain from fewer launches. */
    int deepest = plan->traits.grid.dimensions == 2 ? 48 : (16 + 2) * (int64_t)rows <= rows_in_cache ? 16 : 8;
    int depth = (int)CLAMP(planes / division->slabs / 2, 1, deepest);
    /* Beside a halo, the first launch completes the planes to be sent; and halos, computed twice, stay a small part. */
    if (plan_has_halos(plan))
        depth = CLAMP(planes / MAX(3 * division->slabs, 12), 1, MIN(depth, division_deepest(plan)));
    while (depth > 1 && (depth + 2) * (int64_t)MIN(rows, 2 * depth) > rows_in_cache)
        depth--;
    division->depth = depth = plan->wanted_depth ? MIN(plan->wanted_depth, depth) : depth;
    int64_t block =
        (depth + 2) * (int64_t)rows <= rows_in_cache ? rows : MAX(rows_in_cache / (depth + 2) - depth, depth);
    division->block_rows = (int)divide_up(rows, divide_up(rows, block));
    division->block_rows = MAX(division->block_rows, MIN(depth, rows));
}
