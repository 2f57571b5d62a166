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

/* The first refusal costs a march its extra local memory, and each one after that halves the work-group. */
static int group_allowed(const struct plan *plan, const struct device_info *device, size_t wanted)
{
    return (int)MIN(wanted, device->max_group) >> MAX(plan->caution - 1, 0);
}

/* ---- march ---- */

enum { REGISTERS_A_UNIT = 65536, WARP = 32 };

static bool has_rows(const struct plan *plan)
{
    return plan->form.grid.dimensions == 3 || plan->storage.one_plane;
}

/* Each level keeps open sums and rising populations; beside them are the populations at work and the next plane. */
static int march_registers(const struct plan *plan, int depth)
{
    int values = plan->storage.values, rising = (plan->set.links - division_exchanged(plan)) / 2;
    for (int i = 0; i < plan->set.links; i++) {
        const int *c = plan->set.c[i], *axis = plan->storage.axis;
        rising += c[axis[2]] > 0 && (c[axis[0]] || c[axis[1]]);
    }
    int working = plan->set.count + values + (plan->storage.moments ? values : 0);
    /* Where small work-groups leave it the choice, a compiler takes more. */
    int spare = 11 + 8 * plan->form.curved + 10 * !has_rows(plan);
    return (depth * (values + rising) + working) * plan->storage.real_size / 4 + spare;
}

/* What the device offers a march. */
struct capacity {
    int units;
    int items;    /* of the largest work-group */
    int resident; /* work-items that a unit holds */
};

/* The time that a division takes, in the time of a work-item's level on a full unit. */
static double march_cost(const struct plan *plan, const struct division *division, struct capacity capacity)
{
    enum { LATENCY = 300 };
    int64_t items = round_up((int64_t)division->tile[0] * division->tile[1], WARP);
    int64_t groups = (int64_t)division->tiles[0] * division->tiles[1] * plan->slots *
                     divide_up(plan->storage.extent[2], division->walk);
    /* Compilers give a tile with rows all the registers of a unit, so those do not share one. */
    int64_t together = has_rows(plan) ? 1 : CLAMP(divide_up(groups, capacity.units), 1, capacity.resident / items);
    int64_t waves = divide_up(groups, capacity.units * together);
    /* Work-groups at walls are slower, so later waves do not end together; short rows waste the ends of cache lines. */
    return ((double)waves + (waves > 1 ? 0.8 : 0)) * (division->walk + 1.5 * division->depth) *
           (double)(together * items + LATENCY) * (1 + 2.0 / division->tile[0]);
}

/* Tries each length of walk with a tile. Over long walks neighbours drift apart, and miss each other's halos in cache.
 */
static void try_tile(struct plan *plan, struct capacity capacity, int columns, int rows, double *best)
{
    enum { LONGEST_WALK = 128 };
    const int *extent = plan->storage.extent;
    struct division trial = plan->division;
    trial.tile[0] = columns;
    trial.tile[1] = rows;
    trial.tiles[0] = (int)divide_up(extent[0], columns - 2 * trial.depth);
    trial.tiles[1] = has_rows(plan) ? (int)divide_up(extent[1], rows - 2 * trial.depth) : 1;
    int shortest = (int)divide_up(extent[2], MOST_GROUPS);
    for (trial.walk = shortest; trial.walk <= MAX(shortest, MIN(extent[2], LONGEST_WALK)); trial.walk++) {
        double cost = march_cost(plan, &trial, capacity);
        if (cost < *best) {
            *best = cost;
            plan->division = trial;
        }
    }
}

/* Deeper passes move less memory, but widen the halo and lengthen the start of a walk. */
static int march_depth(const struct plan *plan, const struct device_info *device)
{
    if (plan->form.grid.dimensions == 3)
        return 2;
    bool vast = grid_count(&plan->form.grid) * plan->slots > 100000L * device->compute_units;
    return vast && march_registers(plan, 5) <= 96 ? 5 : plan->storage.one_plane ? 4 : 3;
}

static bool arrange_march(struct plan *plan, const struct device_info *device)
{
    struct division *division = &plan->division;
    division->depth = plan->wanted_depth ? plan->wanted_depth : march_depth(plan, device);
    int registers = march_registers(plan, plan->storage.one_plane ? 1 : division->depth);
    struct capacity capacity = {.units = device->compute_units,
                                .resident =
                                    CLAMP(REGISTERS_A_UNIT / (int)round_up(registers, 8) / 128 * 128, 256, 1024)};
    size_t widest = has_rows(plan) ? capacity.resident : MIN(division->depth > 4 ? 128 : 288, capacity.resident);
    capacity.items = group_allowed(plan, device, widest);

    /* NVIDIA's recent GPUs run kernels with over twice the local memory that they report. */
    uint64_t local = device->is_nvidia && !plan->caution ? 112 << 10 : device->local_memory;
    uint64_t margins = 2048, once = (uint64_t)plan->set.links * plan->storage.real_size;
    uint64_t twice = once + (uint64_t)division_exchanged(plan) * plan->storage.real_size;
    division->buffers = twice * capacity.items + margins <= local ? 2 : 1;
    capacity.items = (int)MIN((uint64_t)capacity.items, (local - margins) / once);

    /* What a tile stores of a row is a multiple of four cells, so that no sector of memory is written in part. */
    int halo = 2 * division->depth;
    double best = INFINITY;
    for (int columns = halo + 4; columns <= MIN(capacity.items, plan->storage.extent[0] + halo + 3); columns += 4)
        if (has_rows(plan))
            for (int rows = halo + 1; rows * columns <= capacity.items; rows++)
                try_tile(plan, capacity, columns, rows, &best);
        else
            try_tile(plan, capacity, columns, 1, &best);
    return best < INFINITY;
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
    int64_t rows_in_cache = cache / (storage->row_pitch * storage->values * storage->real_size);
    int depth = (int)CLAMP(planes / division->slabs / 2, 1, plan->form.grid.dimensions == 2 ? 48 : 8);
    while (depth > 1 && (depth + 2) * (int64_t)MIN(rows, 2 * depth) > rows_in_cache)
        depth--;
    division->depth = depth = plan->wanted_depth ? MIN(plan->wanted_depth, depth) : depth;
    int64_t block = MAX(rows_in_cache / (depth + 2) - depth, depth);
    division->block_rows = (int)divide_up(rows, divide_up(rows, block));
    division->block_rows = MAX(division->block_rows, MIN(depth, rows));
}

static void arrange_sums(struct plan *plan, const struct device_info *device)
{
    struct division *division = &plan->division;
    const int *extent = plan->storage.extent;
    division->team_items = device->is_cpu ? 1 : (int)MIN(round_up(divide_up(extent[0], 8), WARP), 1024);
    int64_t teams = device->is_cpu ? 64L * device->compute_units
                                   : CLAMP(grid_count(&plan->form.grid) / 32, 1024, 131072) / division->team_items;
    division->sum_items = (int)MIN(teams, (int64_t)extent[1] * extent[2]) * division->team_items;
}

bool division_arrange(struct plan *plan, const struct device_info *device)
{
    size_t on_gpu = plan->schedule == SCHEDULE_INPLACE ? 256 : 128;
    int items = group_allowed(plan, device, device->is_cpu ? 16 : on_gpu);
    plan->division = (struct division){.on_cpu = device->is_cpu, .depth = 1, .lanes = 1, .items = MAX(items, 1)};
    arrange_sums(plan, device);
    if (plan->schedule == SCHEDULE_WAVEFRONT)
        arrange_wavefront(plan, device);
    return plan->schedule != SCHEDULE_MARCH || arrange_march(plan, device);
}
