/* The pixels of a 3D view: an isosurface or painted walls, and streamlines. */
#pragma once

#include "app/output/outputs.h"
#include "app/output/scene.h"

/* Fills in the picture's colours and cover. Where `level` is NaN, an isosurface chooses its own. */
bool view_take(const struct scene *scene, const struct problem *bodies, const struct output_context *context,
               double *level, struct picture picture, struct error *error);
