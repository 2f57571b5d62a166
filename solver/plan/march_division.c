/* The depth, tiles and walks of a march. */
#include "solver/plan/division.h"
#include "solver/plan/storage.h"

#include <math.h>

enum { REGISTERS_A_UNIT = 65536 };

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
                     divide_up(division_own_planes(plan), division->walk);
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
    bool vast = plan_own_cells(plan) * plan->slots > 100000L * device->compute_units;
    return vast && march_registers(plan, 5) <= 96 ? 5 : plan->storage.one_plane ? 4 : 3;
}

bool division_arrange_march(struct plan *plan, const struct device_info *device)
{
    struct division *division = &plan->division;
    division->depth = plan->wanted_depth ? plan->wanted_depth : march_depth(plan, device);
    division->depth = MIN(division->depth, division_deepest(plan));
    int registers = march_registers(plan, plan->storage.one_plane ? 1 : division->depth);
    struct capacity capacity = {.units = device->compute_units,
                                .resident =
                                    CLAMP(REGISTERS_A_UNIT / (int)round_up(registers, 8) / 128 * 128, 256, 1024)};
    size_t widest = has_rows(plan) ? capacity.resident : MIN(division->depth > 4 ? 128 : 288, capacity.resident);
    capacity.items = division_group_allowed(plan, device, widest);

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
