/* Formulas of a case's parameters, of position and of time. */
#pragma once

#include "solver/base/error.h"

enum variable { VARIABLE_X = 1, VARIABLE_Y = 2, VARIABLE_Z = 4, VARIABLE_T = 8 };
enum { VARIABLES_OF_POSITION = VARIABLE_X | VARIABLE_Y | VARIABLE_Z };

/* The functions that a formula may call; ends in NULL. */
extern const char *const formula_functions[];

struct formula;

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
bool formula_number(const char *text, GHashTable *parameters, double *number, struct error *error);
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
