/* The outlines of bodies in a plane of cells, as the solver sees them: through the points where they cut links. */
#pragma once

#include "app/picture/canvas.h"
#include "solver/model/nest.h"

enum { COLOR_OUTLINE = 0x2a2a2a };
#define OUTLINE_WIDTH 1.1

/* The cells of a picture: count[k] of them along axes[k] from `first` on. The first axis runs right, the second up. */
struct section {
    int axes[2];
    int first[3], count[2];
    int level; /* of a refined problem, whose cells these are */
};

/* Whether the problem has anything to draw. */
bool bodies_exist(const struct problem *problem);
/* The cells of a patch's level that a section's plane cuts in a box of them, in pixels; none if it misses the box. */
struct rect section_rect(const struct section *section, struct rect plot, const struct problem *patch, struct box box);
/* Unless `filled`, the field shows through them. */
void bodies_draw(const struct canvas *canvas, struct rect plot, const struct problem *problem,
                 const struct section *section, bool filled);
