/* The points that a sweep's folder holds, with the values that they were started with. */
#pragma once

#include "app/sweep/points.h"

struct started {
    int number; /* from 0 */
    bool known; /* else its values are empty */
    bool taken; /* for the caller */
    GStringChunk *texts;
    struct swept_value values[]; /* one for each of the sweep's present keys */
};

/* An empty list of these; g_ptr_array_unref it. */
GPtrArray *started_list_new(void);
/* Fills it in order of number. Refuses keys by which the folder's points could not be told apart or described. */
bool started_find(GPtrArray *list, const struct points *points, const char *folder, struct error *error);
/* Puts a point's values in the record of its folder, unless that has some. */
bool started_record(const struct points *points, int point, const char *folder, struct error *error);
