/* Which folder each point of a sweep has. A folder stays with the values that it was started with, so a resumed sweep
 * may list them in another order, add some or leave some out. */
#pragma once

#include "app/sweep/points.h"

/* Its rows are the sweep's points, and after them those that the folder keeps from earlier lists of values. */
struct roster {
    const struct points *points;
    const char *folder;
    int count;
    int *numbers;    /* of the rows' folders, from 0 */
    GPtrArray *kept; /* the values of the later rows */
};

/* Unless it `resumes`, the points are numbered in order. It writes nothing, and shards with the same points get the
 * same roster whenever they start. Clear it after a failure too. */
bool roster_open(struct roster *roster, const struct points *points, const char *folder, bool resumes,
                 struct error *error);
void roster_clear(struct roster *roster);

/* g_free it. */
char *roster_folder(const struct roster *roster, int row);
/* Fills in one for each key. The texts are empty where a kept point no longer says what they were. */
void roster_values(const struct roster *roster, int row, struct swept_value *values);
/* Makes a point's folder ready for it, and records its values there. */
bool roster_enter(const struct roster *roster, int point, struct error *error);
