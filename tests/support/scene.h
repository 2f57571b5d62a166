/* Small problems for tests of the geometry. */
#pragma once

#include "solver/geometry/geometry.h"
#include "solver/geometry/shape.h"

enum { SCENE_MAX_SURFACES = 12 };

struct scene {
    struct problem problem;
    struct surface surfaces[SCENE_MAX_SURFACES];
    struct shape shapes[SCENE_MAX_SURFACES];
    struct surface_survey *survey;
};

/* A box of walls at rest. */
struct scene *scene_new(enum stencil_kind stencil, int nx, int ny, int nz);
void scene_free(struct scene *scene);
/* The body turns about its centre. */
struct surface *scene_add_body(struct scene *scene, struct shape shape);
struct surface *scene_add_port(struct scene *scene, struct surface port);
/* Builds and surveys the geometry, and asserts all that `struct geometry` promises. */
void scene_build(struct scene *scene);

const struct cut *scene_cut(const struct scene *scene, const int at[3], const int c[3]);
/* The same solid cells, the same links cut, and fractions within `tolerance`. */
void scene_assert_same(const struct scene *scene, const struct scene *other, double tolerance);
