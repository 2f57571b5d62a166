#include "solver/plan/schedule.h"

#include "solver/plan/storage.h"

#include <limits.h>

const struct schedule_info *schedule_info(enum schedule schedule)
{
#define SCHEDULE_ROW(NAME, name) &schedule_##name,
    static const struct schedule_info *const rows[] = {NULL, EACH_SCHEDULE(SCHEDULE_ROW)};
    return rows[schedule];
}

int schedule_group_allowed(const struct plan *plan, const struct device_info *device, size_t wanted)
{
    return (int)MIN(wanted, device->max_group) >> MAX(plan->caution - 1, 0);
}

int schedule_deepest(const struct plan *plan)
{
    int deepest = plan->traits.moving ? 1 : plan->traits.pass_limit ? plan->traits.pass_limit : INT_MAX;
    int reach = share_reach(&plan->traits.grid) - traits_model_reach(&plan->traits);
    for (int a = 0; a < 3; a++)
        if (box_side(&plan->own, a) < plan->traits.grid.cells[a])
            deepest = MIN(deepest, MIN(box_side(&plan->own, a), reach));
    return deepest;
}

struct launch_size schedule_size_by_cells(const struct plan *plan, int planes, size_t items)
{
    const int *extent = plan->storage.extent;
    int64_t layers = divide_up(planes, MOST_GROUPS);
    return (struct launch_size){
        {divide_up((int64_t)extent[0] * extent[1], (int64_t)items), divide_up(planes, layers), plan->slots * layers},
        {items, 1, 1}};
}

static void divide_sums(struct plan *plan, const struct device_info *device)
{
    struct division *division = &plan->division;
    const struct box *own = &plan->storage.own;
    int row = own->high[0] - own->low[0];
    division->team_items = device->is_cpu ? 1 : (int)MIN(round_up(divide_up(row, 8), WARP), 1024);
    int64_t teams =
        device->is_cpu ? 64L * device->compute_units : CLAMP(box_count(own) / 32, 1024, 131072) / division->team_items;
    division->sum_items = (int)MIN(teams, box_count(own) / row) * division->team_items;
}

bool schedule_divide(struct plan *plan, const struct device_info *device)
{
    int items = schedule_group_allowed(plan, device, device->is_cpu ? 16 : 128);
    plan->division = (struct division){.depth = 1, .lanes = 1, .items = MAX(items, 1)};
    divide_sums(plan, device);
    const struct schedule_info *schedule = schedule_info(plan->schedule);
    return !schedule->divide || schedule->divide(plan, device);
}
