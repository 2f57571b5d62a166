/* The value of one key, read by its option's type, in the user's units. */
#pragma once

#include "app/case/document.h"
#include "app/case/formula.h"
#include "app/setup/requests.h"

enum { VALUE_MAX_NUMBERS = 6 };

struct value {
    const struct option *option;
    const char *section; /* its title */
    const char *where;   /* of the key, else of its section, else the file */
    bool given;          /* by the case; if not, it holds the option's preset, or zeros */
    int count;           /* of numbers or formulas */
    union {
        double number;
        double numbers[VALUE_MAX_NUMBERS];
    };
    int choice;    /* an index into the choices; 1 for yes; a bit for each axis; a slice's axis */
    bool in_steps; /* a duration that is a count */
    struct formula *formulas[3];
    struct field_list *fields;
    char *text; /* a text, or a path as seen from the current folder */
};

/* Reads a text into a value whose option is set. The message has no place yet. */
bool value_read(struct value *value, const char *text, GHashTable *parameters, struct error *error);
bool value_check_count(const struct value *value, int dimensions, struct error *error);
void value_clear(struct value *value);
/* The same text for the same meaning, however it was typed; g_free it. */
char *value_canonical(const struct value *value);
/* Whether none of its formulas varies; true of NULL. */
bool value_is_uniform(const struct value *value);
/* Whether it has no number or formula but the constant 0. */
bool value_is_zero(const struct value *value);

/* An input error that starts with the value's place and key. Both return false. */
bool value_fail(const struct value *value, struct error *error, const char *format, ...) G_GNUC_PRINTF(3, 4);
bool value_blame(const struct value *value, struct error *error);
