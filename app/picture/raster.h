/* Values on a regular grid that covers a picture's plot. */
#pragma once

#include "app/picture/scale.h"

struct raster {
    int count[2];
    double first[2], step[2]; /* where sample 0 lies and how far apart they are, as shares of the plot; y runs up */
    float *values;            /* x fastest; NaN in solids */
};

/* Samples in the middles of count[0] x count[1] equal parts of the plot, with no values yet. */
struct raster raster_even(int width, int height);

static inline size_t raster_size(const struct raster *raster)
{
    return (size_t)raster->count[0] * raster->count[1];
}

/* Interpolates from the fluid's samples at the pixels of a plot, as in raster_even; g_free its values. */
struct raster raster_resample(const struct raster *raster, int width, int height);
/* Colours a rectangle of whole pixels. */
void raster_paint(const struct canvas *canvas, struct rect plot, const struct raster *raster,
                  const struct palette *palette);
/* Lays a cover (see canvas_on_cover) over the plot. */
void raster_cover(const struct canvas *canvas, struct rect plot, const uint32_t *cover);
/* Saves one pixel a sample. */
bool raster_save(const struct raster *raster, const struct palette *palette, const struct picture_file *file,
                 struct error *error);
