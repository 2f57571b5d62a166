/* An orthographic view of a box of cells, with y up. */
#pragma once

struct sight {
    int first[3], count[3];
    double right[3], up[3], back[3]; /* unit vectors; `back` points at the viewer */
    int pixels[2];
    double scale; /* pixels a cell */
};

/* In degrees. At 0, 0 the viewer looks down the z axis with x to the right; azimuth moves the viewer towards +x, and
 * elevation towards +y. */
void sight_aim(struct sight *sight, double azimuth, double elevation);
/* The width over the height of the box as seen. */
double sight_aspect(const struct sight *sight);
/* At zoom 1 the box just fits the picture. */
void sight_frame(struct sight *sight, int width, int height, double zoom);
/* From lattice coordinates to pixels from the picture's top left corner. */
void sight_project(const struct sight *sight, const double at[3], double pixel[2]);
