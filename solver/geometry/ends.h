/* The ends of a mesh, open or capped, and making openings of them. */
#pragma once

#include "solver/geometry/rims.h"
#include "solver/model/end.h"
#include "solver/model/profile.h"

struct mesh_end {
    struct end end; /* until it is opened, its normals may point either way */
    struct rim rim;
    int surface; /* that opens it, or 0 */
};

/* A list of struct mesh_end for a prepared shape, the largest first. In 2D, it has those that the section cuts. */
GArray *ends_find(const struct shape *shape);

/* Makes an opening of each that has a surface. The shape's mesh gets caps where it lacks them. */
void ends_open(GArray *ends, const struct shape *shape, struct mesh *mesh);

/* The cross-section as open pixels, about this many across, with closed ones all round. */
struct profile *ends_draw(const struct end *end, int pixels, bool flat);
