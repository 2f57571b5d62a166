/* The shapes of bodies, in lattice coordinates. In 2D only the plane z = 1/2 counts. */
#pragma once

#include "solver/geometry/outline.h"
#include "solver/model/function.h"
#include "solver/model/grid.h"
#include "solver/ranks/ranks.h"

#include <stddef.h>

/* Triangles as a file gives them: in its units, in any order and orientation, perhaps with holes. */
struct mesh {
    float (*triangles)[3][3]; /* [triangle][corner][axis] */
    size_t count;
    double min[3], max[3];
    uint16_t *openings; /* NULL, or for each triangle the surface of the end that it caps, or 0 */
};

struct voxels {
    uint8_t *solid; /* non-zero is solid; x fastest, and the first row is the lowest y */
    int counts[3];
};

enum shape_kind {
    SHAPE_SPHERE, /* a circle in 2D */
    SHAPE_CYLINDER,
    SHAPE_BOX,
    SHAPE_NACA,
    SHAPE_FORMULA,
    SHAPE_MESH,
    SHAPE_VOXELS, /* images too */
};

/* Whether what a mesh surrounds is solid; by default that depends on how open it is. */
enum filling { FILLING_BY_HOLES, FILLING_SOLID, FILLING_NONE };

/* A wing section in fractions of its chord; shape_parse_naca fills it. */
struct naca {
    double thickness;
    double camber, crest; /* of the mean line; with five digits, its factor k1 / 6 and its joint m */
    bool five_digits;
};

/* Zero it, fill in the fields of its kind, `angle`, `pivot` and `invert`, then call shape_prepare. It owns nothing. */
struct shape {
    enum shape_kind kind;
    double center[3], radius;            /* sphere, cylinder */
    int axis;                            /* cylinder */
    double length;                       /* cylinder; 0 is endless */
    double min[3], max[3];               /* box, voxels */
    struct naca naca;                    /* naca: endless along z, and along +x from its leading edge `at` */
    const struct outline *outline;       /* naca: unless NULL, the section in place of that */
    double chord, at[3], attack;         /* naca: degrees, nose up, about the quarter chord */
    struct function inside;              /* formula: negative in the solid */
    void *(*copy_inside)(void *context); /* its context for another thread; NULL where threads may share it */
    const struct mesh *mesh;             /* a corner v lies at scale * v + offset; in 2D, z = 1/2 must cut the mesh */
    double scale, offset[3];
    enum filling filling;
    const struct voxels *voxels;

    double angle[3]; /* degrees, anticlockwise about x, then y, then z, through the pivot */
    double pivot[3];
    bool invert; /* the fluid is inside */

    /* Set by shape_prepare. */
    int dimensions;
    double rotation[3][3], shift[3]; /* a point p of the unturned shape lies at rotation p + shift */
};

/* Four digits, or five with a plain mean line (as in 23012). */
bool shape_parse_naca(const char *digits, struct naca *naca);
/* The default pivot: the middle of the unturned shape, the quarter chord of a wing, the middle of the grid for a
 * formula. It needs no shape_prepare. */
void shape_center(const struct shape *shape, const struct grid *grid, double center[3]);
void shape_prepare(struct shape *shape, int dimensions);

/* A box round the turned shape, whether or not it is inverted; infinite along the axes where it has no end. */
void shape_bounds(const struct shape *shape, double min[3], double max[3]);
/* The diameter of a sphere or cylinder, the chord of a wing, else 0. */
double shape_length(const struct shape *shape);
/* The shadow along x of the shape at angle 0: an area, or in 2D a height; for a wing, chord times span. Spheres,
 * boxes and cylinders are exact; other shapes are sampled, by all the ranks together. What sticks out of the grid does
 * not count. */
double shape_frontal_area(const struct shape *shape, const struct grid *grid, const struct ranks *ranks);

/* Negative in the solid, with `angle` and `invert` applied: about the distance to the surface, but a formula's own
 * value, and -1 or 1 for voxels. Not for meshes: draw those from shape_triangle or from the cuts' fractions. */
double shape_level(const struct shape *shape, const double at[3]);
/* One triangle of a mesh, scaled, moved and turned. */
void shape_triangle(const struct shape *shape, size_t index, double corners[3][3]);
