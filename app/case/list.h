/* Splitting a value into its items. Each function returns a list that ends in NULL; g_strfreev it. */
#pragma once

#include "solver/base/error.h"

/* At the commas outside brackets and quotes. Items are trimmed, and a last comma ends the list. */
char **list_split(const char *text);
/* Names, with commas or spaces between them. */
char **list_words(const char *text);
/* Numbers or formulas, at commas; with no comma, at the spaces that can only be separators. Refuses a decimal comma,
 * and, where `one_will_do`, spaces in what could also be a single sum. NULL on failure. */
char **list_numbers(const char *text, bool one_will_do, struct error *error);

/* Removes in place the pair of brackets that encloses all of a text, if its first is one of `openers`. */
bool list_unwrap(char *text, const char *openers);
/* Whether a comma outside brackets has a digit on each side. */
bool list_has_tight_comma(const char *text);
/* The error for such a comma. */
bool list_refuse_comma(const char *text, struct error *error);
