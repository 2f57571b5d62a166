/* Evenly spaced streamlines, after Jobard and Lefer, grown outwards from the centre of every eddy. */
#pragma once

#include "app/picture/raster.h"

/* A velocity in the plane of a picture. */
struct flow {
    struct raster u, v; /* on one grid, and 0 in solids */
    double aspect;      /* of the plot in the user's units, width over height */
    double noise;       /* slower fluid gets no lines */
    bool walls[2][2];   /* by axis and end: no fluid crosses that side of the plot */
};

/* Lines are dark on a pale picture, else white. */
void streamlines_draw(const struct canvas *canvas, struct rect plot, const struct flow *flow, bool pale);
