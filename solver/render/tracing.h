/* Streamlines through a box of cells. */
#pragma once

#include "solver/render/paint.h"
#include "solver/simulation/simulation.h"

/* Traces a velocity, as read by the extract with NaN in solids. Lines start close to the bodies that stand in the flow,
 * or with none of those all over the fluid, and keep apart where they start. Fluid slower than `noise` gets none.
 * Returns an array of struct line_point, with the speeds as values. */
GArray *tracing_run(const struct problem *problem, const struct extract *extract, const float *velocity, double noise);
