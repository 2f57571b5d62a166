/* What a key takes, and its value read accordingly, in the user's units. */
#pragma once

#include "app/case/fields.h"
#include "app/case/formula.h"

extern const char *const axis_names[];

enum option_type {
    OPTION_NUMBER,
    OPTION_NUMBERS,
    OPTION_FORMULA,  /* of position */
    OPTION_FORMULAS, /* one an axis */
    OPTION_TIME_FORMULA,
    OPTION_VALUES,   /* a list of them or a condition on v; as a formula, which takes v for x */
    OPTION_DURATION, /* or one of `choices` */
    OPTION_CHOICE,
    OPTION_SWITCH,
    OPTION_AXES,
    OPTION_SLICE,
    OPTION_FIELD,
    OPTION_FIELDS,
    OPTION_PATH,
    OPTION_TEXT,
};

/* How many numbers a key takes. */
enum count {
    COUNT_ONE = 1,
    COUNT_TWO = 2,
    COUNT_THREE = 4,
    COUNT_AXES = 8,
    COUNT_FACE_AXES = 16,
    COUNT_CORNERS = 32,
};

enum option_flag {
    REQUIRED = 1,
    POSITIVE = 2,
    NOT_NEGATIVE = 4,
    WHOLE = 8,
    EXTENTS = 16,  /* may be written as in 256x256 */
    HEATED = 32,   /* needs a [heat] section */
    SELECTOR = 64, /* its choice is the section's variant; a duration is the variant after the choices */
    ONLY_3D = 128,
    FLOW = 256,        /* decides the flow or its statistics, so it cannot change when a run is resumed */
    FRAMES = 512,      /* decides the frames, so in a section that has `every` it cannot change either */
    DIFFERENCE = 1024, /* of temperatures, so that 5 degC is 5 K */
    OF_TIME = 2048,    /* its numbers may be formulas of t, and are their values at the start */
    FOLDER = 1 << 16,  /* the path may also be a folder, or a pattern of files */
};

#define ANY_UNIT "any"

struct option {
    const char *key;
    enum option_type type;
    size_t offset; /* of its struct value in the section's settings */
    unsigned flags;
    unsigned counts;
    unsigned variants; /* a bit for each that it applies to; 0 is all */
    int group;         /* keys that share a group above 0 are alternatives */
    double most;       /* 0: no limit */
    const char
        *unit; /* in SI, as in "W/(m K)"; it takes any of that dimension. NULL: a pure number, a duration or a plane */
    const char *unit_2d; /* where that differs */
    const char *const *choices;
    const char *preset;    /* the default, as a user would type it */
    const char *otherwise; /* a default that depends on the case, in words */
    const char *help;
};

enum { VALUE_MAX_NUMBERS = 6 };

/* What a value's units have shown. */
enum value_units {
    UNITS_SI = 1,
    UNITS_ONLY_2D = 2,
    UNITS_ONLY_3D = 4,
    UNITS_KELVIN = 8,
    UNITS_CELSIUS = 16,
    UNITS_BARE_TEMPERATURE = 32
};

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
    int choice;     /* an index into the choices; 1 for yes; a bit for each axis; a slice's axis */
    bool in_steps;  /* a duration that is a count */
    unsigned units; /* enum value_units */
    struct formula *formulas[3];
    struct field_list *fields;
    const char *const *scalars; /* the case's, whose names are fields too */
    char *text;                 /* a text, or a path as seen from the current folder */
};

/* Reads a text into a value whose option is set. The message has no place yet. */
bool value_read(struct value *value, const char *text, GHashTable *parameters, struct error *error);
bool value_check_count(const struct value *value, int dimensions, struct error *error);
void value_clear(struct value *value);
/* The same text for the same meaning, however it was typed; g_free it. */
char *value_canonical(const struct value *value);
/* Its first formula at a point; 0 for NULL, or for a value that is not given. */
double value_at(const struct value *value, const double at[3]);
/* Whether none of its formulas varies; true of NULL. */
bool value_is_uniform(const struct value *value);
/* Whether it has no number or formula but the constant 0. */
bool value_is_zero(const struct value *value);

/* An input error that starts with the value's place and key. Both return false. */
bool value_fail(const struct value *value, struct error *error, const char *format, ...) G_GNUC_PRINTF(3, 4);
bool value_blame(const struct value *value, struct error *error);

/* ---- value_units.c: the units of values against those that their keys take ---- */

/* The SI unit of a key, or NULL for a pure number. */
const char *option_unit(const struct option *option);

/* Checks the units of a value's item, which has just been read, and notes them. */
bool value_take_units(struct value *value, int item, const struct formula_units *units, struct error *error);

bool value_check_units(const struct value *value, int dimensions, struct error *error);

/* Moves a temperature from kelvins to degC, and leaves any other value alone. */
void value_to_celsius(struct value *value);
