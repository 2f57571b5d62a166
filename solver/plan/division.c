#include "solver/plan/division.h"

#include "solver/plan/storage.h"

#include <limits.h>

int division_group_allowed(const struct plan *plan, const struct device_info *device, size_t wanted)
{
    return (int)MIN(wanted, device->max_group) >> MAX(plan->caution - 1, 0);
}

int division_deepest(const struct plan *plan)
{
    const struct grid *grid = &plan->traits.grid;
    return plan_has_halos(plan) ? MIN(slab_reach(grid), grid->cells[slab_axis(grid)] / ranks_count(plan->traits.ranks))
                                : INT_MAX;
}

static void arrange_sums(struct plan *plan, const struct device_info *device)
{
    struct division *division = &plan->division;
    const int *extent = plan->storage.extent;
    division->team_items = device->is_cpu ? 1 : (int)MIN(round_up(divide_up(extent[0], 8), WARP), 1024);
    int64_t teams = device->is_cpu ? 64L * device->compute_units
                                   : CLAMP(plan_own_cells(plan) / 32, 1024, 131072) / division->team_items;
    division->sum_items = (int)MIN(teams, (int64_t)extent[1] * division_own_planes(plan)) * division->team_items;
}

bool division_arrange(struct plan *plan, const struct device_info *device)
{
    size_t on_gpu = plan->schedule == SCHEDULE_INPLACE ? 256 : 128;
    int items = division_group_allowed(plan, device, device->is_cpu ? 16 : on_gpu);
    plan->division = (struct division){.depth = 1, .lanes = 1, .items = MAX(items, 1)};
    arrange_sums(plan, device);
    if (plan->schedule == SCHEDULE_WAVEFRONT)
        division_arrange_wavefront(plan, device);
    return plan->schedule != SCHEDULE_MARCH || division_arrange_march(plan, device);
}
