/* Where a given motion takes a body. All is in the root's lattice coordinates, and its durations are in steps. */
#pragma once

#include "solver/motion/distance_field.h"

struct path {
    struct extent body;  /* round as much of its shape as ever comes into the grid; infinite if there is none */
    struct extent swept; /* round all its places */
    unsigned endless;    /* a bit for each periodic axis that it spans */
    int tangled_axis;    /* a periodic one round which it would meet itself, or -1 */
};

/* That of a free body is only its start. */
struct path path_of(const struct problem *root, const struct surface *body, double duration);

/* These two need the body's distance field. The highest speed of its surface; not finite if the motion ever is not. */
double path_top_speed(const struct problem *root, const struct surface *body, double duration);
/* Whether its spin leaves it where it is, to within a fraction of a cell. */
bool path_is_in_place(const struct problem *root, const struct surface *body);
