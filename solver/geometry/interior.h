/* Which cells lie inside a mesh that may have holes, flipped or doubled facets, and parts that overlap. */
#pragma once

#include "solver/geometry/lines.h"

/* One bit for each cell of the box, from the mesh's lines in `count` directions. A mesh that is more a sheet or a tube
 * than a solid with holes has no interior, unless it `must_enclose` one. Free the result with g_free. */
uint8_t *interior_find(const struct lines *lines, int count, const struct cell_box *box, bool must_enclose);
