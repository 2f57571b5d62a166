/* Formulas of a case's parameters, of position and of time. */
#pragma once

#include "app/case/unit.h"

enum variable { VARIABLE_X = 1, VARIABLE_Y = 2, VARIABLE_Z = 4, VARIABLE_T = 8, VARIABLE_INPUT = 16 };
enum { VARIABLES_OF_POSITION = VARIABLE_X | VARIABLE_Y | VARIABLE_Z };

/* The functions that a formula may call; ends in NULL. */
extern const char *const formula_functions[];

struct formula;

/* A formula's value is in SI, with temperatures in kelvins. */
struct formula_units {
    struct unit unit; /* that it ends in, or that of the one parameter or table that it is */
    bool si;          /* something in it has a unit, which puts the case in SI */
    bool has_celsius;
    double celsius; /* how many temperatures in degC or degF it adds up: 1 for one of them, 0 for a difference */
};

struct parameter {
    char *text;
    struct formula *formula; /* NULL until it is first needed */
    bool compiling, used;
};

/* A table from name to struct parameter. g_hash_table_unref it. */
GHashTable *parameters_new(void);
void parameters_add(GHashTable *parameters, const char *name, const char *text);
bool parameter_check_name(const char *name, struct error *error);
/* Compiles a parameter and those it uses, in whatever order they were added. On failure `culprit` is the one at fault.
 */
bool parameter_compile(GHashTable *parameters, const char *name, const char **culprit, struct error *error);

/* `variables` are those allowed. A formula that uses none of them has to be finite. NULL on failure. */
struct formula *formula_compile(const char *text, GHashTable *parameters, unsigned variables, struct error *error);
/* Numbers that change after a formula is compiled. Their names may hold dots and hyphens, and end in NULL. */
struct formula_inputs {
    const char *const *names;
    double *values; /* they must outlast the formula */
    bool *used;     /* set for those that it names */
    bool celsius;   /* their temperatures are in degC, so the formula's own stay so too */
};
/* A formula of those and of parameters. It is not for formula_copy. */
struct formula *formula_compile_inputs(const char *text, GHashTable *parameters, const struct formula_inputs *inputs,
                                       struct error *error);
bool formula_number(const char *text, GHashTable *parameters, double *number, struct formula_units *units,
                    struct error *error);

/* An item of a list, with the unit that ends the list, which may be NULL, unless it has units of its own. NULL on
 * failure; g_free it. */
char *formula_with_unit(const char *item, const char *unit, GHashTable *parameters, struct error *error);

const struct formula_units *formula_units(const struct formula *formula);

/* From now on its value is scale * value + offset. Its canonical text stays. */
void formula_rescale(struct formula *formula, double scale, double offset);
/* For another thread to evaluate. It is freed with the original. */
struct formula *formula_copy(struct formula *formula);
void formula_free(struct formula *formula);

bool formula_is_constant(const struct formula *formula);
/* Whether it mentions the coordinate along an axis. */
bool formula_uses_axis(const struct formula *formula, int axis);
/* For a formula of t, at[0] is the time. */
double formula_at(struct formula *formula, const double at[3]);
/* The same for two formulas that differ only in spacing or in the names of their parameters. */
const char *formula_canonical(const struct formula *formula);
