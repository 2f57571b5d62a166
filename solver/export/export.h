/* A problem as one source file in C or CUDA, which runs without lbmsim. */
#pragma once

#include "solver/operators/operator.h"
#include "solver/plan/generate.h"

struct export_request {
    enum target target;
    const struct problem *problem; /* with its geometry */
    int64_t steps;                 /* that it runs by default, and for which modulations are listed */
    const char *units;             /* lines for the opening comment */
};

/* An initial flow that varies, and modulations, are listed as numbers: at most this many of each. */
enum { EXPORT_MOST_NUMBERS = 1 << 22 };

/* The plan that exported code follows. It refuses choices that need another schedule than `plain`. */
bool export_plan(struct plan *plan, const struct traits *traits, struct error *error);
/* g_free the source. */
bool export_source(const struct export_request *request, const struct plan *plan, char **source, struct error *error);

/* ---- Between its two files ---- */

/* The sizes, lists and the function case_fill that kernels/export/driver.h reads. */
bool listing_emit(GString *text, const struct export_request *request, const struct plan *plan,
                  const struct operator_info *const *operators, const GPtrArray *infos, struct error *error);
