/* Making a refined problem's patches from its root. Every level has the same lattice speed. */
#pragma once

#include "solver/geometry/nesting.h"

/* Gives a root a patch for each struct nested_box. They have no geometry yet. */
void patches_open(struct problem *root, const GArray *boxes);
/* Brings them up to date with any change to the root. */
void patches_derive(struct problem *root);
/* Gives one its own copies of the root's shapes and ends, once those are complete. */
void patch_place_shapes(struct problem *patch);
/* One of the root's shapes in the coordinates of a patch, which keeps it. */
const struct shape *patch_shape(const struct problem *patch, const struct shape *given);
/* Harmless without patches. It frees their geometry, but not the root's. */
void patches_close(struct problem *root);
