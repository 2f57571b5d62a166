/* What a picture needs of the bodies, brought together from the ranks that have it. */
#pragma once

#include "solver/model/problem.h"

/* A copy of the problem. The leader's has the solid cells and the cuts of bodies within the box. Every rank takes part.
 */
struct problem excerpt_open(const struct problem *problem, const struct box *box);
/* Harmless on zeros. */
void excerpt_close(struct problem *excerpt);
