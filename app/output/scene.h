/* One [image] of a run: all that stays the same from frame to frame. Jobs share it by reference, and it does not
 * change once open. */
#pragma once

#include "app/picture/bodies.h"
#include "app/picture/figure.h"
#include "app/picture/streamlines.h"
#include "app/setup/setup.h"
#include "solver/geometry/excerpt.h"
#include "solver/render/sight.h"
#include "solver/simulation/simulation.h"

struct scene {
    struct image_request request;
    struct figure figure;
    struct coloring coloring;
    char *title, *note, *value_label;
    const char *value_unit, *level_unit, *time_unit; /* or NULL */
    bool states_level;                               /* after the title */
    double dt;
    struct raster grid; /* the shape of a snapshot's values; the scene has none */

    /* A slice. */
    struct section section;
    struct extract extract, flow_extract;
    struct flow flow; /* shapes again; empty without streamlines */
    uint32_t *bodies; /* a cover of those that rest, or NULL */
    bool moving;      /* so each snapshot has a cover of its own */

    /* A 3D view. */
    struct sight sight;
};

/* Lays the picture out, at a cost that does not grow with the grid, but gives it no texts or bodies. */
void scene_plan(struct scene *scene, const struct setup *setup, const struct image_request *request);
struct scene *scene_open(const struct setup *setup, const struct problem *bodies, const struct image_request *request);
struct scene *scene_share(struct scene *scene);
/* NULL is allowed. */
void scene_release(struct scene *scene);

/* What its streamlines follow: the mean of a velocity, in a picture of any statistic. */
struct field scene_flow_field(const struct scene *scene, enum field_base base);
/* As in "cavity, Re = 1000, 256 × 256 cells"; g_free it. */
char *scene_describe_case(const struct setup *setup);
/* As in "z = 0.5", for the centres of a plane of cells; g_free it. */
char *scene_describe_plane(const struct units *units, int axis, int cell);
/* The user's coordinates of the cells' outer faces along an axis. */
struct range scene_extent(const struct units *units, int axis, int first, int count);
/* "x", "y" or "z" */
const char *scene_axis_name(int axis);
