/* Draws walls and lines on the host, in the form that the ray caster leaves. */
#pragma once

#include "solver/render/sight.h"
#include "solver/walls/mesh.h"

struct painted_wall {
    const struct wall_mesh *mesh;
    const float *values; /* one a vertex */
    bool one_sided;      /* it shows only from the fluid's side, so that one can look into a box or a vessel */
};

/* Fills a picture with the walls' facets that lie in the sight's box, before the far sides of that box. */
void paint_walls(const struct sight *sight, const struct painted_wall *walls, int count, const struct picture *picture);

struct line_point {
    float at[3]; /* in lattice coordinates; NaN between two lines */
    float value; /* NaN for a grey line */
};

/* Adds lines as thin tubes, `width` pixels across. */
void paint_lines(const struct sight *sight, const struct line_point *points, size_t count, double width,
                 const struct picture *picture);
