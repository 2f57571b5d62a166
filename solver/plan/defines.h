/* The generated head of every program: types, switches, sizes, tables, and the sums that depend on the stencil. */
#pragma once

#include "solver/plan/plan.h"

/* `lanes` is the number of cells in the type `real`. */
void defines_emit(GString *text, const struct plan *plan, int lanes);
/* What only the schedule's kernels need, and what only the measuring ones. */
void defines_emit_schedule(GString *text, const struct plan *plan);
void defines_emit_measuring(GString *text, const struct plan *plan);
/* The functions that add populations to moments. */
void sums_emit(GString *text, const struct plan *plan);
/* Evenly spaced cells take part in the steady and checkerboard tests; this many lie below a plane of the grid. */
int64_t defines_watched_below(const struct grid *grid, int plane);
