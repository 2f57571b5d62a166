/* The points of a sweep. Only each key's values are kept: a point's case is made when it is asked for. */
#pragma once

#include "app/case/document.h"
#include "app/case/limits.h"
#include "app/setup/setup.h"
#include "app/sweep/columns.h"

struct swept_key {
    const struct entry *entry;
    const struct swept_column *column; /* NULL unless it is one of the file of points */
    const char *label;                 /* as it was typed: a parameter's bare name, or the full key */
    GPtrArray *texts;                  /* of its values */
    GArray *numbers;                   /* of doubles, one a value: NaN where it is not a single number */
    struct unit unit;                  /* of the first value that has one; the numbers are in SI, or in degC */
    int period;                        /* points from one value to the next */
};

struct points {
    const struct case_file *file;
    struct swept_key keys[LIMIT_SWEEP_KEYS];
    int key_count, count;
    bool zipped; /* else a grid, in which the last key varies fastest */
    struct columns columns;
    GHashTable *parameters; /* those that are not swept */
};

struct swept_value {
    const char *text;
    double number; /* NaN where it is not a single number */
    int line;      /* in the file of points, or 0 */
};

/* Clear the points after a failure too. */
bool points_expand(struct points *points, const struct case_file *file, struct error *error);
void points_clear(struct points *points);

/* Which of a key's values a point has. Points count from 0 here, and from 1 where users see them. */
static inline guint points_value(const struct swept_key *key, int point)
{
    return (guint)(point / key->period) % key->texts->len;
}

static inline double points_number(const struct swept_key *key, int point)
{
    return g_array_index(key->numbers, double, points_value(key, point));
}

/* The same in the key's unit. */
double points_shown(const struct swept_key *key, int point);

/* Fills in a point's value for each key. */
void points_values(const struct points *points, int point, struct swept_value *values);
/* The number that this text would be among a key's values. */
double points_evaluate(const struct points *points, const struct swept_key *key, const char *text);

bool points_case(const struct points *points, int point, struct case_file **file, struct error *error);
/* As setup_open, for a point or for any values of the keys. */
bool points_open(const struct points *points, int point, struct setup **setup, struct error *error);
bool points_open_values(const struct points *points, const struct swept_value *values, struct setup **setup,
                        struct error *error);

/* The rest give texts to g_free. */

/* One value, short enough for a picture or a message. */
char *points_short_value(const struct swept_key *key, guint value);
/* As in "fluid.reynolds = 100", for each key but `left_out`, which may be NULL. */
char *points_caption(const struct points *points, int point, const struct swept_key *left_out, const char *separator);
char *points_folder(const char *sweep_folder, int point);
