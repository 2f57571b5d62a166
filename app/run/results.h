/* The results of a run: the last row of its history, the statistics, and the formulas that use those. */
#pragma once

#include "app/run/history.h"

/* The first number is the time, which is no result. They need clearing in any case; `error` may be NULL. */
bool results_gather(struct formulas *results, const struct setup *setup, const struct history *history,
                    struct error *error);
/* Follows setup_build, and checks the names in [results] and [plot.NAME]. */
bool results_check(const struct setup *setup, struct error *error);
/* How many a run will have. */
int results_count(const struct setup *setup);
