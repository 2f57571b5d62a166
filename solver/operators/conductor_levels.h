#pragma once

#include "solver/operators/operator.h"

/* Adds to the step of a cycle on the heat's equations. All ranks take part. */
bool conductor_levels_shift(struct blocks *blocks, struct error *error);
