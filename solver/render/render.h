/* Ray-casts isosurfaces of a simulation's fields on its device. */
#pragma once

#include "solver/render/sight.h"
#include "solver/simulation/simulation.h"

struct renderer;

/* Costs nothing until the first picture. The device must outlast it. */
struct renderer *renderer_open(const struct device *device);
/* NULL is allowed. */
void renderer_close(struct renderer *renderer);

struct isosurface {
    struct simulation *simulation;
    int slot;
    const struct problem *problem; /* its bodies are drawn too */
    struct field field;            /* of a vector, the magnitude counts */
    double level;                  /* in lattice units */
    bool below;                    /* the surface encloses the values below the level, not those above */
    struct field color;            /* a scalar */
    double color_scale;
};

/* Both have a value a pixel. `colors` is color_scale x the colour field where the surface shows and NaN elsewhere,
 * from the bottom row up. `cover` holds all light and shade, the bodies and the backdrop, as premultiplied 0xAARRGGBB
 * from the top row down, to be laid over whatever colours the caller gives those values. */
bool renderer_draw(struct renderer *renderer, const struct isosurface *surface, const struct sight *sight,
                   float *colors, uint32_t *cover, struct error *error);
