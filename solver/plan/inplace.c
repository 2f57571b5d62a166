/* One step a launch, in one copy: for a grid of which a GPU cannot hold two. */
#include "solver/plan/schedule.h"

static int preference(G_GNUC_UNUSED const struct traits *traits, const struct device_info *device)
{
    return !device->is_cpu;
}

static bool divide(struct plan *plan, const struct device_info *device)
{
    if (!device->is_cpu)
        plan->division.items = MAX(schedule_group_allowed(plan, device, 256), 1);
    return true;
}

const struct schedule_info schedule_inplace = {.helpers = "schedules/lists.cl",
                                               .in_place = true,
                                               .solid_work = 1,
                                               .preference = preference,
                                               .divide = divide,
                                               .size = schedule_size_by_cells};
