/* The inside of a formula, and the work of turning a user's text into muparser's. */
#pragma once

#include "app/case/scope.h"

/* muparser keeps its own ^, so ours goes by another name, with the same precedence and binding to the right. */
#define POWER_MARK "#"

struct constant {
    double value, celsius; /* the second as in struct formula_units */
};

struct formula {
    void *parser;             /* NULL for a constant */
    struct function function; /* stands in for the parser if it has a `call` */
    double at[3], constant;
    double scale, offset; /* on what the parser gives */
    unsigned variables;
    struct formula_units units;
    GString *canonical;
    GString *source;   /* what muparser reads */
    GArray *constants; /* those that it names _0, _1 and so on */
    GPtrArray *tables; /* struct lookup: it calls table(index, x) */
    struct formula *copy;
    const struct formula_inputs *inputs; /* only while it is compiled; it names them _in0, _in1 and so on */
};

struct translation {
    struct formula *formula;
    GHashTable *parameters;
    unsigned allowed;
    size_t bytes_read;
    bool after_value;
    GPtrArray *bases; /* of the units met so far */
    struct unit unit; /* of the last parameter or table */
    bool (*compile_parameter)(GHashTable *parameters, const char *name, const char **culprit, struct error *error);
    const char **culprit;
    struct error *error;
};

/* Fills in the formula but for its parser. */
bool translation_run(struct translation *translation, const char *text);
