/* A moving body as the lattice feels it: the distance to its surface, on a grid of nodes that moves with it. Places are
 * where they lay when its shape was made, in the lattice coordinates of the patch that holds its path. */
#pragma once

#include "solver/geometry/nesting.h"

/* In cells. A thinner part would leak, so it is made this thick. */
enum { THINNEST_PART = 2 };

struct surface_point {
    struct vec at, normal; /* the second points into the fluid */
};

struct distance_field {
    const struct problem *holder;
    struct box nodes;
    struct vec corner; /* where the first node lies */
    double spacing;    /* of the nodes */
    float *distances;  /* negative in the solid; beyond a cell and a half they are only roughly right */
    GArray *points;    /* struct surface_point */
    unsigned endless;  /* a bit for each periodic axis that it spans */
    double thickened;  /* the share of its surface that lies on parts which were too thin */
    bool clipped;      /* it goes on beyond the nodes along another axis */
    /* Of the shape itself, with no part thickened. The second moments are those of a unit of volume, about the centre.
     */
    double volume, area, moments[3][3];
    struct vec centre;
    struct problem traced; /* the shape on the nodes, as on cells */
};

/* For the part of one of the root's shapes that lies in a box of the root's. NULL if that takes too many nodes. */
struct distance_field *distance_field_open(const struct problem *holder, const struct surface *surface,
                                           struct extent box, unsigned endless);
/* NULL is allowed. */
void distance_field_close(struct distance_field *field);

/* Beyond the nodes, it is that at the nearest. */
double distance_field_at(const struct distance_field *field, struct vec at);
/* From the lattice coordinates of `traced`. */
struct vec distance_field_place(const struct distance_field *field, const double at[3]);
/* The cells of the nodes. */
struct extent distance_field_bounds(const struct distance_field *field);

/* Whether a problem, or a patch, is the one that computes a moving body. Without the geometry, each may be. */
static inline bool problem_moves(const struct problem *problem, const struct surface *surface)
{
    return surface->motion.kind && (!surface->motion.field || surface->motion.field->holder == problem);
}

/* They declare `body`, and take it through all that move, or through those that a patch computes. */
// NOLINTBEGIN(bugprone-macro-parentheses): they declare the name
#define EACH_MOVING(body, problem)                                                                                     \
    for (const struct surface *body = (problem)->surfaces; body < (problem)->surfaces + (problem)->surface_count;      \
         body++)                                                                                                       \
        if (body->motion.kind)
#define EACH_MOVING_BODY(body, problem)                                                                                \
    EACH_MOVING (body, problem)                                                                                        \
        if (problem_moves(problem, body))
// NOLINTEND(bugprone-macro-parentheses)
