/* Beyond a pressure opening the flow goes on unchanged along the duct. Where that is slanted, no one cell stands for
 * the virtual cell at the far end of a link, so it is interpolated from the cells round the near end. */
#pragma once

#include "solver/model/problem.h"

/* A weight for the neighbour along each of the stencil's links, then one for the cut's own cell. */
void donors_weigh(const struct problem *problem, const struct cut *cut, double weights[STENCIL_MAX_LINKS + 1]);
