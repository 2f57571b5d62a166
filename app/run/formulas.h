/* The formulas of [results], over a list of named numbers. */
#pragma once

#include "app/case/entry.h"
#include "app/setup/setup.h"

/* Each formula's value joins the numbers, after those that it started with, so other formulas may use it. */
struct formulas {
    GPtrArray *names; /* then NULL */
    double *values;
    int given; /* the numbers that it started with */
    GPtrArray *compiled;
};

/* Takes the names over. It leaves out the results that are among them, and those that it cannot compile; `error`, which
 * may be NULL, tells of one of those. The formulas need clearing in any case. */
bool formulas_open(struct formulas *formulas, GPtrArray *names, const struct setup *setup, struct error *error);
void formulas_clear(struct formulas *formulas);
/* Follows a change of the given values. A result that is not finite is NaN. */
void formulas_evaluate(const struct formulas *formulas);

/* An error for a name that is not in a list of results that ends in NULL, with what may be meant. */
bool formulas_refuse_name(const char *name, const char *const *names, struct error *error);
