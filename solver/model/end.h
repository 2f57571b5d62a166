/* An end of a duct, at any angle to the grid, in lattice coordinates. */
#pragma once

#include "solver/model/grid.h"
#include "solver/model/vector.h"

#include <glib.h>
#include <stdbool.h>

struct end_edge {
    double from[2], to[2]; /* along the end's two `across` */
};

struct end {
    double center[3];
    double normal[3];             /* along the duct's walls, out of the fluid */
    double across[2][3];          /* at right angles to that; in 2D the second is z */
    double cap[3];                /* the normal of the end's own plane, which differs where the duct is cut obliquely */
    double area, low[2], high[2]; /* of the duct's cross-section */
    GArray *outline;              /* struct end_edge, in any order */
};

/* Where a point lies in the cross-section. */
void end_project(const struct end *end, const double point[3], double place[2]);

/* The point of the end's plane that lies there. */
void end_point(const struct end *end, const double place[2], double point[3]);

/* Where the outline crosses a line along the first `across`, in rising order: it is inside between each pair. */
GArray *end_crossings(const struct end *end, double second);

bool end_holds(const struct end *end, const double point[3]);

/* The least share of a step from a point, from `start` on, at which it meets the duct's walls if they went on straight;
 * or infinity. */
double end_wall_along(const struct end *end, const double from[3], const int step[3], double start);

struct weighted_cell {
    int64_t cell;
    double weight;
};

/* Cells a little way into the duct, whose weighted mean is a field's mean over the end if it is linear along the duct.
 * Some may be solid. The weights average 1. */
GArray *end_extrapolation(const struct end *end, const struct grid *grid);
