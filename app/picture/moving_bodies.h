/* Moving bodies in a plane of cells, as the solver feels them. */
#pragma once

#include "app/picture/bodies.h"

/* Paints those of a list of struct placed_body over a cover that shows the section. Their plane lies at `depth`, in the
 * cells of the section's level. */
void moving_bodies_draw(uint32_t *cover, int width, int height, double zoom, const GArray *bodies,
                        const struct section *section, double depth);
