/* The words of a formula: numbers, names, and the unit that it may end in. */
#pragma once

#include "solver/base/error.h"

/* x, y, z and t; ends in NULL. */
extern const char *const variable_names[];

bool word_is_pi(const char *name);

/* Of the name, or of the decimal number without a sign, that starts a text; 0 if there is none. */
size_t word_name_length(const char *text);
size_t word_number_length(const char *text);

/* Where the unit starts that ends a formula, or the last formula of a list; NULL if there is none. What could be a
 * formula of the parameters is no unit, so "2 H" stays two numbers. */
const char *words_find_unit(const char *text, GHashTable *parameters);

/* Cuts that unit off a text and returns it, or returns NULL; g_free it. */
char *words_cut_unit(char *text, GHashTable *parameters);

/* Puts brackets round each number and its unit that make a term within a formula, or one side of a comparison, as in
 * "2 mm - x" and "y > 1 mm". g_free the copy. */
char *words_bracket_units(const char *text, GHashTable *parameters);

/* The last term of a sum if it is a plain number, as in "x - 2"; else NULL. */
const char *words_last_term(const char *text);
