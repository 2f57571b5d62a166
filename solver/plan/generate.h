/* The kernel generator: a pure function from a plan to source text. */
#pragma once

#include "solver/plan/plan.h"

enum target { TARGET_OPENCL, TARGET_C, TARGET_CUDA, TARGET_COUNT };
extern const char *const target_names[]; /* ends in NULL */

/* C and CUDA need a plan with the plain schedule. Free the text with g_free. */
char *generate_source(const struct plan *plan, enum target target);
/* The OpenCL kernels that load, measure and read the state that the plan's stepping kernels keep. */
char *generate_measuring_source(const struct plan *plan);
