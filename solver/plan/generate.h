/* The kernel generator: pure functions from a plan to source text. Free each text with g_free. */
#pragma once

#include "solver/plan/plan.h"

enum target { TARGET_OPENCL, TARGET_C, TARGET_CUDA, TARGET_COUNT };
extern const char *const target_names[]; /* ends in NULL */

/* Appends a file of kernels/. In the functions below, `more` is the operators' source, made with it. */
void generate_include(GString *text, const char *path);
/* The OpenCL kernels that step; `more` may be NULL. */
char *generate_source(const struct plan *plan, const char *more);
/* The other OpenCL kernels, which load, measure and read the state that the plan's stepping kernels keep. */
char *generate_measuring_source(const struct plan *plan, const char *more);
/* The kernels of a plan with the plain schedule in C or CUDA, then the data of a case, then functions that run it. */
char *generate_exported_source(const struct plan *plan, enum target target, const char *more, const char *data);
