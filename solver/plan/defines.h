/* The generated head of every program: types, switches, sizes, tables, and the sums that depend on the stencil. */
#pragma once

#include "solver/plan/plan.h"

/* `lanes` is the number of cells in the type `real`. */
void defines_emit(GString *text, const struct plan *plan, int lanes);
void defines_add(GString *text, const char *name, int64_t value);
/* The functions that add populations to moments. */
void sums_emit(GString *text, const struct plan *plan);
