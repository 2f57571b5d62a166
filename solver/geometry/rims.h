/* The rims of a mesh's ends: the edges round a hole, or round a flat cap that meets the walls at a sharp angle. */
#pragma once

#include "solver/geometry/shape.h"

#include <glib.h>

/* In the direction that a cap's triangles would have. */
struct rim_edge {
    size_t triangle; /* the wall beside it */
    int corners[2];  /* of that triangle */
};

struct rim {
    GArray *edges;     /* struct rim_edge */
    GArray *triangles; /* size_t: those of its cap; none round a hole */
};

/* A list of struct rim, which the caller may take from by zeroing them. Those that are tiny beside the mesh are left
 * out. */
GArray *rims_find(const struct mesh *mesh);
void rim_clear(struct rim *rim);
