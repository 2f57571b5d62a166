/* What table("file.csv", x) interpolates: one column of a CSV file against its first. */
#pragma once

#include "app/case/unit.h"

struct lookup {
    GArray *points;       /* pairs of doubles, in SI where a heading gives a unit; the first of each rises */
    struct unit units[2]; /* of the headings */
};

/* `column` is a heading, a number from 1, or NULL for the second. NULL on failure. */
struct lookup *lookup_open(const char *path, const char *column, struct error *error);
void lookup_free(struct lookup *lookup);

/* Linear between the rows, and level beyond the ends. */
double lookup_at(const struct lookup *lookup, double x);

/* Tells tables apart by their numbers alone. */
unsigned long lookup_checksum(const struct lookup *lookup);
