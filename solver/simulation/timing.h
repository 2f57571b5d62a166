/* How fast a device is, and how fast a plan is on it. */
#pragma once

#include "solver/plan/plan.h"

struct timing {
    struct plan plan; /* the one that ran, which differs if the device refused the one asked for */
    double mlups;     /* of all slots together */
};

/* Steps the problem in every slot for about this long, after a warm-up. Nothing is measured in between. */
bool timing_of_plan(struct timing *timing, const struct plan *plan, const struct problem *problem,
                    const struct device *device, double seconds, struct error *error);
/* The bytes a second that the device reads and writes in its main memory: the better of a copy and an update in place.
 */
bool timing_of_memory(double *bandwidth, const struct device *device, struct error *error);
/* The MLUPS of a solver that read and wrote each of the plan's populations once a step, at this bandwidth. */
double timing_roofline(const struct plan *plan, double bandwidth);
