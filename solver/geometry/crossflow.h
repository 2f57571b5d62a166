/* A body stays in place, so its velocity can only slide its surface along itself. */
#pragma once

#include "solver/model/problem.h"

/* Whether more of a body's velocity crosses its surface than facets or voxels explain, and if so where most does. All
 * of the problem's ranks take part. */
bool crossflow_find(const struct problem *problem, int surface, double at[3]);
