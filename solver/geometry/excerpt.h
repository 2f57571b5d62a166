/* What a picture needs of the bodies, brought together from the ranks that have it. */
#pragma once

#include "solver/geometry/cells.h"
#include "solver/model/problem.h"

/* A copy of the problem. The leader's has the cuts of bodies within the box, and the solid cells on the box's sides.
 * Every rank takes part. */
struct problem excerpt_open(const struct problem *problem, const struct box *box);
void excerpt_close(struct problem *excerpt);
