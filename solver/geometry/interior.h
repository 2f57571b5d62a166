/* Which cells lie inside a mesh that may have holes, flipped or doubled facets, and parts that overlap. */
#pragma once

#include "solver/geometry/body.h"
#include "solver/geometry/lines.h"

/* One bit for each cell of the body's box, set in the marked ones that are solid. It takes the mesh's lines through the
 * whole box in `count` directions, so that every rank judges the mesh alike. A mesh that is more a sheet or a tube than
 * a solid with holes has no interior, unless it is inverted or its `filling` says so. Free the result with g_free. */
uint8_t *interior_find(const struct body *body, const struct lines *lines, int count);
