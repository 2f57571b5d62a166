/* One step a launch, from one copy to the other. Every device can run it. */
#include "solver/plan/schedule.h"

static int preference(G_GNUC_UNUSED const struct traits *traits, G_GNUC_UNUSED const struct device_info *device)
{
    return 2;
}

const struct schedule_info schedule_plain = {.solid_work = 1, .preference = preference, .size = schedule_size_by_cells};
