/* A moving body where it is at one time, as pictures and fields show it. Places are in the root's lattice coordinates.
 */
#pragma once

#include "solver/motion/distance_field.h"

struct placed_body {
    const struct problem *root;
    const struct surface *surface; /* the root's */
    struct pose pose;
};

/* Of struct placed_body: all of a problem's, where they start. */
GArray *placed_at_start(const struct problem *root);

struct pose placed_in_root(const struct problem *patch, struct pose pose);

/* To its surface, in the root's cells; negative inside. */
double placed_distance(const struct placed_body *body, struct vec at);
/* Where a place of its distance field has come to. It may be beyond a periodic face. */
struct vec placed_point(const struct placed_body *body, struct vec in_field);
/* The same, brought into the grid. */
struct vec placed_wrapped(const struct placed_body *body, struct vec in_field);
/* Whether it may have a part in the plane at a coordinate along an axis. */
bool placed_reaches(const struct placed_body *body, int axis, double at);
