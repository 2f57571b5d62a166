/* Formulas of a case's parameters, of position and of time. */
#pragma once

#include "app/case/scope.h"

/* A table from name to struct parameter. g_hash_table_unref it. */
GHashTable *parameters_new(void);
void parameters_add(GHashTable *parameters, const char *name, const char *text);
bool parameter_check_name(const char *name, struct error *error);
/* Compiles a parameter and those it uses, in whatever order they were added. On failure `culprit` is the one at fault.
 */
bool parameter_compile(GHashTable *parameters, const char *name, const char **culprit, struct error *error);

/* `variables` are those allowed. A formula that uses none of them has to be finite. NULL on failure. */
struct formula *formula_compile(const char *text, GHashTable *parameters, unsigned variables, struct error *error);

/* A formula of inputs and of parameters. It is not for formula_copy. */
struct formula *formula_compile_inputs(const char *text, GHashTable *parameters, const struct formula_inputs *inputs,
                                       struct error *error);
bool formula_number(const char *text, GHashTable *parameters, double *number, struct formula_units *units,
                    struct error *error);

/* An item of a list, with the unit that ends the list, which may be NULL, unless it has units of its own. NULL on
 * failure; g_free it. */
char *formula_with_unit(const char *item, const char *unit, GHashTable *parameters, struct error *error);

/* A function of position as a formula, with this for its canonical text. */
struct formula *formula_of_function(struct function function, const char *name);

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
