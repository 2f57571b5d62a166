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

/* The picture's colours are color_scale x the colour field where the surface shows. Its depths may be NULL. */
bool renderer_draw(struct renderer *renderer, const struct isosurface *surface, const struct sight *sight,
                   const struct picture *picture, struct error *error);
