#include "solver/plan/division.h"

#include "solver/plan/storage.h"

#include <math.h>

int division_exchanged(const struct plan *plan)
{
    int count = 0;
    for (int i = 0; i < plan->set.links; i++)
        count += plan->set.c[i][plan->storage.axis[0]] || plan->set.c[i][plan->storage.axis[1]];
    return count;
}

int division_adaptation_steps(const struct grid *grid)
{
    int side = MIN(grid->cells[0], grid->cells[1]);
    return side < 128 ? 24 : side < 256 ? 48 : 96;
}

/* ---- march ---- */

enum { REGISTERS_A_UNIT = 65536, WARP = 32 };

/* Each level keeps open sums and rising populations; beside them are the populations at work and the next plane. */
static int march_registers(const struct plan *plan, int depth)
{
    int values = plan->storage.values, rising = (plan->set.links - division_exchanged(plan)) / 2;
    for (int i = 0; i < plan->set.links; i++) {
        const int *c = plan->set.c[i], *axis = plan->storage.axis;
        rising += c[axis[2]] > 0 && (c[axis[0]] || c[axis[1]]);
    }
    return (depth * (values + rising) + plan->set.count + 2 * values) * plan->storage.real_size / 4 + 11;
}

static int64_t tiles_along(const struct plan *plan, int m, int size)
{
    return m == 1 && plan->form.grid.dimensions == 2
               ? 1
               : divide_up(plan->storage.extent[m], size - 2 * plan->division.depth);
}

/* The tile of at most `items` that covers a plane with the fewest warps. What it stores of a row is a multiple of four
 * cells, so that no sector of memory is written in part. */
static bool choose_tile(struct plan *plan, int items)
{
    struct division *division = &plan->division;
    bool flat = plan->form.grid.dimensions == 2;
    int halo = 2 * division->depth;
    double best = INFINITY;
    for (int columns = halo + 4; columns <= items; columns += 4)
        for (int rows = flat ? 1 : halo + 1; rows <= (flat ? 1 : items / columns); rows++) {
            int64_t across = tiles_along(plan, 0, columns), down = tiles_along(plan, 1, rows);
            /* A small work-group leaves its unit part idle, and short rows waste the ends of cache lines. */
            double cost = (double)(across * down * (round_up(columns * rows, WARP) + items / 4)) * (1 + 2.0 / columns);
            if (cost < best) {
                best = cost;
                division->tile[0] = columns;
                division->tile[1] = rows;
                division->tiles[0] = (int)across;
                division->tiles[1] = (int)down;
            }
        }
    return best < INFINITY;
}

/* A long walk wastes less on its ends, but the work-groups should fill their last wave. */
static void choose_walk(struct plan *plan, int64_t resident)
{
    enum { LONGEST_WALK = 256, MOST_WALKS = 65535 };
    struct division *division = &plan->division;
    int planes = plan->storage.extent[2], shortest = (int)divide_up(planes, MOST_WALKS);
    int64_t tiles = (int64_t)division->tiles[0] * division->tiles[1] * plan->slots;
    double best = INFINITY;
    for (int walk = shortest; walk <= MAX(shortest, MIN(planes, LONGEST_WALK)); walk++) {
        int64_t waves = divide_up(tiles * divide_up(planes, walk), resident);
        double cost = ((double)waves + (waves > 1 ? 0.25 : 0)) * (walk + 2 * division->depth + 1);
        if (cost < best) {
            best = cost;
            division->walk = walk;
        }
    }
}

static bool arrange_march(struct plan *plan, const struct device_info *device)
{
    struct division *division = &plan->division;
    bool flat = plan->form.grid.dimensions == 2;
    division->depth = flat ? 4 : 2;
    int registers = march_registers(plan, division->depth);
    int room = MAX(REGISTERS_A_UNIT / (int)round_up(registers, 8) / 128 * 128, 128);
    int items = MIN(flat ? 128 : MIN(room, 1024), (int)MIN(device->max_group, 1024)) >> MAX(plan->caution - 1, 0);
    /* NVIDIA's recent GPUs run kernels with twice the local memory that they report. */
    uint64_t local = device->is_nvidia && !plan->caution ? 112 << 10 : device->local_memory;
    uint64_t margins = 2048, once = (uint64_t)plan->set.links * plan->storage.real_size;
    uint64_t twice = once + (uint64_t)division_exchanged(plan) * plan->storage.real_size;
    division->buffers = twice * items + margins <= local ? 2 : 1;
    items = (int)MIN((uint64_t)items, (local - margins) / once);
    if (!choose_tile(plan, items))
        return false;
    choose_walk(plan, (int64_t)device->compute_units * (device->is_cpu ? 1 : MAX(room / items, 1)));
    return true;
}

/* ---- wavefront ---- */

static void arrange_wavefront(struct plan *plan, const struct device_info *device)
{
    struct division *division = &plan->division;
    const struct placement *storage = &plan->storage;
    int rows = storage->extent[1], planes = storage->extent[2], cores = device->compute_units;
    if (plan->layout == LAYOUT_SOA)
        division->lanes = CLAMP(device->vector_floats, 4, 16) * 4 / storage->real_size;
    /* A batch gives each core problems of its own, and a tiny grid is not worth sharing. */
    int64_t useful = MIN(MAX(planes / 4, 1), divide_up(grid_count(&plan->form.grid), 4096));
    division->slabs = plan->slots >= cores ? 1 : (int)MIN(divide_up(cores, plan->slots), useful);

    /* The cells in use are those of depth + 2 planes, over a block's rows and the depth that it leans by. */
    int64_t cache = CLAMP((int64_t)device->cache / cores / 2, 512 << 10, 8 << 20);
    int64_t rows_in_cache = cache / (storage->row_pitch * storage->values * storage->value_size);
    int depth = (int)CLAMP(planes / division->slabs / 2, 1, plan->form.grid.dimensions == 2 ? 48 : 8);
    while (depth > 1 && (depth + 2) * (int64_t)MIN(rows, 2 * depth) > rows_in_cache)
        depth--;
    division->depth = depth;
    int64_t block = MAX(rows_in_cache / (depth + 2) - depth, depth);
    division->block_rows = (int)divide_up(rows, divide_up(rows, block));
    division->block_rows = MAX(division->block_rows, MIN(depth, rows));
}

static void arrange_sums(struct plan *plan, const struct device_info *device)
{
    struct division *division = &plan->division;
    const int *extent = plan->storage.extent;
    division->sum_lanes = device->is_cpu ? 1 : (int)MIN(round_up(divide_up(extent[0], 8), WARP), 1024);
    int64_t teams = device->is_cpu ? 256 : CLAMP(grid_count(&plan->form.grid) / 32, 1024, 65536) / division->sum_lanes;
    division->sum_items = (int)MIN(teams, (int64_t)extent[1] * extent[2]) * division->sum_lanes;
}

bool division_arrange(struct plan *plan, const struct device_info *device)
{
    int items = (int)MIN(device->is_cpu ? 16 : 128, device->max_group) >> MAX(plan->caution - 1, 0);
    plan->division = (struct division){.depth = 1, .lanes = 1, .items = MAX(items, 1)};
    arrange_sums(plan, device);
    if (plan->schedule == SCHEDULE_WAVEFRONT)
        arrange_wavefront(plan, device);
    return plan->schedule != SCHEDULE_MARCH || arrange_march(plan, device);
}
