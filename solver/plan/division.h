/* Dividing a plan's work between work-groups, work-items and passes. */
#pragma once

#include "solver/plan/plan.h"

/* Fills plan->division from the plan's storage and caution; false if the device's work-groups are too small. */
bool division_arrange(struct plan *plan, const struct device_info *device);

/* ---- The parts of division_arrange ---- */

enum { WARP = 32 };

bool division_arrange_march(struct plan *plan, const struct device_info *device);
void division_arrange_wavefront(struct plan *plan, const struct device_info *device);
/* The first refusal costs a march its extra local memory, and each one after that halves the work-group. */
int division_group_allowed(const struct plan *plan, const struct device_info *device, size_t wanted);
/* The most steps that a pass may have. A halo is as deep as a pass, and comes from one neighbour; so a depth must not
 * depend on the halos either. */
int division_deepest(const struct plan *plan);

static inline int division_own_planes(const struct plan *plan)
{
    return plan->storage.own.end - plan->storage.own.first;
}
