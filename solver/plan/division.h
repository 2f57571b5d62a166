/* Dividing a plan's work between work-groups, work-items and passes. */
#pragma once

#include "solver/plan/plan.h"

/* Fills plan->division from the plan's storage and caution; false if the device's work-groups are too small. */
bool division_arrange(struct plan *plan, const struct device_info *device);
/* The populations that move along columns or rows, and so pass through local memory in a march. */
int division_exchanged(const struct plan *plan);
/* Steps between adaptations of absorbing openings. It depends on the grid alone, so that all plans give one flow. */
int division_adaptation_steps(const struct grid *grid);
