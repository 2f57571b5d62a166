/* The true areas of openings and the flows that they should pass, and how the pressure openings hang together. */
#pragma once

#include "solver/geometry/bodies.h"

/* Both follow the cuts, and all of the problem's ranks take part. */
void apertures_measure(struct problem *problem, const struct bodies *bodies);
void apertures_join(struct problem *problem);
