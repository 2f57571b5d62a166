/* The surfaces of bodies within a box of cells, as the points where they cut links. */
#pragma once

#include "solver/model/problem.h"
#include "solver/render/sight.h"

#include <glib.h>

struct body_points {
    GArray *points;         /* of float[4]: lattice coordinates from the box's corner, then 1 if the link is diagonal */
    int first[3], count[3]; /* cells that hold every point and solid cell of the box; a count is 0 if there are none */
    bool hollow;            /* the fluid is inside a body, whose near wall must not hide it */
};

/* `moving` lists struct placed_body. The bounds have `margin` cells to spare where the box allows. Free the points with
 * g_array_unref. */
struct body_points body_points_find(const struct problem *problem, const GArray *moving, const struct sight *sight,
                                    int margin);
/* Keeps about one point a cell, which is plenty for voxels of several cells. */
void body_points_thin(GArray *points);
