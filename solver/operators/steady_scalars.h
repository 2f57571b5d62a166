#pragma once

#include "solver/operators/operator.h"

/* As simulation_solve_scalars; `residual` becomes the largest of theirs. */
bool steady_scalars_solve(struct blocks *blocks, int slot, double tolerance, double *residual, struct error *error);
