/* What changes with time at the boundaries. The host works it out, and kernels read a row of it for each step. */
#pragma once

#include "solver/boundary/outlet_model.h"

struct drives {
    const struct problem *problem;
    unsigned *columns;          /* by surface: 0, or 1 + its first column */
    unsigned count, first_pose; /* the poses of moving bodies come last */
    bool has_pressure;          /* openings, whose shared columns come first */
    struct outlet_model outlets;
};

/* All of the problem's ranks take part. */
void drives_open(struct drives *drives, const struct problem *problem);
/* Harmless on zeros. */
void drives_close(struct drives *drives);
/* The row for the step that starts at `step`. */
void drives_fill(const struct drives *drives, int64_t step, double *row);
