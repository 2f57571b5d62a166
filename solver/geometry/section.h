/* Where the bodies meet a face of the box, more finely than cells tell. */
#pragma once

#include "solver/geometry/bodies.h"

struct section;

struct section *section_open(const struct bodies *bodies, int face);
void section_close(struct section *section);
/* Whether a point of the face lies in the same fluid as a cell of the face, at most a cell and a half from it. */
bool section_is_open(const struct section *section, const int cell[3], const double point[3]);
