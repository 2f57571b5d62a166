/* The table of sections and keys. It drives reading, overrides, defaults, ranges, the fingerprint and the manual. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum option_type {
    OPTION_NUMBER,
    OPTION_NUMBERS,
    OPTION_FORMULA,  /* of position */
    OPTION_FORMULAS, /* one an axis */
    OPTION_TIME_FORMULA,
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
    FLOW = 256,   /* decides the flow or its statistics, so it cannot change when a run is resumed */
    FRAMES = 512, /* nor can this, in a section that has `every` */
};

struct option {
    const char *key;
    enum option_type type;
    size_t offset; /* of its struct value in the section's settings */
    unsigned flags;
    unsigned counts;
    unsigned variants; /* a bit for each that it applies to; 0 is all */
    int group;         /* keys that share a group above 0 are alternatives */
    double most;       /* 0: no limit */
    const char *const *choices;
    const char *preset;    /* the default, as a user would type it */
    const char *otherwise; /* a default that depends on the case, in words */
    const char *help;
};

enum section_id {
    SECTION_PARAMETERS,
    SECTION_DOMAIN,
    SECTION_FLUID,
    SECTION_REFERENCE,
    SECTION_LATTICE,
    SECTION_INITIAL,
    SECTION_BOUNDARY,
    SECTION_BODY,
    SECTION_HEAT,
    SECTION_RUN,
    SECTION_HISTORY,
    SECTION_AVERAGE,
    SECTION_PROBE,
    SECTION_LINE,
    SECTION_IMAGE,
    SECTION_VTK,
    SECTION_ARRAY,
    SECTION_CHECKPOINT,
    SECTION_SWEEP,
    SECTION_COUNT
};

struct section_type {
    const char *name;
    const char *example_name;     /* NULL for a section that takes no name */
    const struct option *options; /* ends with a NULL key */
    size_t size;                  /* of its settings */
    const char *help;
};

extern const struct section_type section_types[SECTION_COUNT];
extern const char *const face_names[], *const axis_names[];

/* Whatever the letter case; NULL if there is none. */
const struct option *option_find(enum section_id section, const char *key);
/* NULL for a section without variants. */
const struct option *option_selector(enum section_id section);

static inline bool option_applies(const struct option *option, int variant)
{
    return !option->variants || option->variants >> variant & 1;
}
