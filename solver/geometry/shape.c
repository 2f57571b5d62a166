#include "solver/geometry/shape.h"

#include "solver/geometry/naca.h"

#include <glib.h>
#include <math.h>
#include <string.h>

/* Plates get this half thickness, in cells, so that a link can be seen to pass through them. */
static const double THINNEST = 1e-3;

static void unturned_bounds(const struct shape *shape, double min[3], double max[3])
{
    for (int a = 0; a < 3; a++) {
        min[a] = -INFINITY;
        max[a] = INFINITY;
        if (shape->kind == SHAPE_SPHERE || shape->kind == SHAPE_CYLINDER) {
            bool lengthwise = shape->kind == SHAPE_CYLINDER && a == shape->axis;
            double length = shape->length > 0 ? shape->length : INFINITY;
            min[a] = shape->center[a] - (lengthwise ? length / 2 : shape->radius);
            max[a] = shape->center[a] + (lengthwise ? length / 2 : shape->radius);
        } else if (shape->kind == SHAPE_BOX || shape->kind == SHAPE_VOXELS) {
            min[a] = shape->min[a];
            max[a] = shape->max[a];
        } else if (shape->kind == SHAPE_MESH) {
            min[a] = shape->scale * shape->mesh->min[a] + shape->offset[a];
            max[a] = shape->scale * shape->mesh->max[a] + shape->offset[a];
        }
    }
    if (shape->kind == SHAPE_NACA) {
        if (shape->outline)
            outline_bounds(shape->outline, min, max);
        else
            naca_bounds(&shape->naca, min, max);
        for (int a = 0; a < 2; a++) {
            min[a] = shape->at[a] + shape->chord * min[a];
            max[a] = shape->at[a] + shape->chord * max[a];
        }
    }
}

void shape_center(const struct shape *shape, const struct grid *grid, double center[3])
{
    double min[3], max[3];
    unturned_bounds(shape, min, max);
    for (int a = 0; a < 3; a++)
        center[a] = isfinite(min[a]) && a < grid->dimensions ? (min[a] + max[a]) / 2 : grid->cells[a] / 2.;
    if (shape->kind == SHAPE_CYLINDER)
        memcpy(center, shape->center, grid->dimensions * sizeof *center);
    if (shape->kind == SHAPE_NACA) {
        center[0] = shape->at[0] + shape->chord / 4;
        center[1] = shape->at[1];
    }
}

/* Adds a turn about an axis through `pivot` to the shape's placement. */
static void turn(struct shape *shape, int axis, double degrees, const double pivot[3])
{
    double cosine = cos(degrees * G_PI / 180), sine = sin(degrees * G_PI / 180);
    if (fmod(degrees, 90) == 0) { /* faces on cell boundaries must stay on them */
        cosine = round(cosine);
        sine = round(sine);
    }
    int u = (axis + 1) % 3, v = (axis + 2) % 3;
    for (int column = 0; column < 3; column++) {
        double ru = shape->rotation[u][column], rv = shape->rotation[v][column];
        shape->rotation[u][column] = cosine * ru - sine * rv;
        shape->rotation[v][column] = sine * ru + cosine * rv;
    }
    double du = shape->shift[u] - pivot[u], dv = shape->shift[v] - pivot[v];
    shape->shift[u] = pivot[u] + cosine * du - sine * dv;
    shape->shift[v] = pivot[v] + sine * du + cosine * dv;
}

void shape_prepare(struct shape *shape, int dimensions)
{
    shape->dimensions = dimensions;
    for (int a = 0; a < 3; a++) {
        shape->shift[a] = 0;
        for (int b = 0; b < 3; b++)
            shape->rotation[a][b] = a == b;
    }
    if (shape->kind == SHAPE_NACA)
        turn(shape, 2, -shape->attack, (double[3]){shape->at[0] + shape->chord / 4, shape->at[1], 0});
    /* A flat shape can only turn in its plane, but a mesh is turned first and then sliced. */
    for (int a = dimensions == 3 || shape->kind == SHAPE_MESH ? 0 : 2; a < 3; a++)
        turn(shape, a, shape->angle[a], shape->pivot);
}

static void place(const struct shape *shape, const double from[3], double to[3])
{
    for (int a = 0; a < 3; a++) {
        const double *row = shape->rotation[a];
        to[a] = row[0] * from[0] + row[1] * from[1] + row[2] * from[2] + shape->shift[a];
    }
}

void shape_triangle(const struct shape *shape, size_t index, double corners[3][3])
{
    for (int k = 0; k < 3; k++) {
        double corner[3];
        for (int a = 0; a < 3; a++)
            corner[a] = shape->scale * shape->mesh->triangles[index][k][a] + shape->offset[a];
        place(shape, corner, corners[k]);
    }
}

static void turned_box_bounds(const struct shape *shape, double min[3], double max[3])
{
    double low[3], high[3];
    unturned_bounds(shape, low, high);
    for (int a = 0; a < 3; a++) {
        min[a] = max[a] = shape->shift[a];
        for (int b = 0; b < 3; b++) {
            double r = shape->rotation[a][b];
            if (r != 0) { /* 0 times infinity is no number */
                min[a] += r * (r > 0 ? low[b] : high[b]);
                max[a] += r * (r > 0 ? high[b] : low[b]);
            }
        }
    }
}

static void round_bounds(const struct shape *shape, double min[3], double max[3])
{
    double center[3];
    place(shape, shape->center, center);
    for (int a = 0; a < 3; a++) {
        double lean = shape->kind == SHAPE_CYLINDER ? fabs(shape->rotation[a][shape->axis]) : 0;
        double reach = shape->radius * sqrt(fmax(1 - lean * lean, 0));
        if (lean > 0)
            reach += shape->length > 0 ? lean * shape->length / 2 : INFINITY;
        min[a] = center[a] - reach;
        max[a] = center[a] + reach;
    }
}

static void mesh_bounds(const struct shape *shape, double min[3], double max[3])
{
    for (int a = 0; a < 3; a++) {
        min[a] = INFINITY;
        max[a] = -INFINITY;
    }
    for (size_t i = 0; i < shape->mesh->count; i++) {
        double corners[3][3];
        shape_triangle(shape, i, corners);
        for (int k = 0; k < 3; k++)
            for (int a = 0; a < 3; a++) {
                min[a] = MIN(min[a], corners[k][a]);
                max[a] = MAX(max[a], corners[k][a]);
            }
    }
}

void shape_bounds(const struct shape *shape, double min[3], double max[3])
{
    if (shape->kind == SHAPE_SPHERE || shape->kind == SHAPE_CYLINDER)
        round_bounds(shape, min, max);
    else if (shape->kind == SHAPE_MESH)
        mesh_bounds(shape, min, max);
    else
        turned_box_bounds(shape, min, max);
    if (shape->dimensions == 2 && shape->kind != SHAPE_MESH) {
        min[2] = -INFINITY;
        max[2] = INFINITY;
    }
}

double shape_length(const struct shape *shape)
{
    if (shape->kind == SHAPE_SPHERE || shape->kind == SHAPE_CYLINDER)
        return 2 * shape->radius;
    return shape->kind == SHAPE_NACA ? shape->chord : 0;
}

static double round_level(const struct shape *shape, const double p[3])
{
    double square = 0, beyond_end = -INFINITY;
    for (int a = 0; a < shape->dimensions; a++) {
        double d = p[a] - shape->center[a];
        if (shape->kind == SHAPE_SPHERE || a != shape->axis)
            square += d * d;
        else if (shape->length > 0)
            beyond_end = fabs(d) - MAX(shape->length / 2, THINNEST);
    }
    double beyond_side = sqrt(square) - shape->radius;
    return MAX(beyond_side, beyond_end);
}

static double box_level(const struct shape *shape, const double p[3])
{
    double level = -INFINITY;
    for (int a = 0; a < shape->dimensions; a++) {
        double half = (shape->max[a] - shape->min[a]) / 2;
        double beyond = fabs(p[a] - shape->min[a] - half) - MAX(half, THINNEST);
        level = MAX(level, beyond);
    }
    return level;
}

static double voxel_level(const struct shape *shape, const double p[3])
{
    const struct voxels *voxels = shape->voxels;
    size_t index = 0;
    for (int a = shape->dimensions - 1; a >= 0; a--) {
        /* The nudge sends every point on the boundary between two voxels the same way, whatever the rounding. */
        double at = (p[a] - shape->min[a]) / (shape->max[a] - shape->min[a]) * voxels->counts[a] + 1e-7;
        if (!(at >= 0 && at < voxels->counts[a]))
            return 1;
        index = index * voxels->counts[a] + (size_t)at;
    }
    return voxels->solid[index] ? -1 : 1;
}

static double unturned_level(const struct shape *shape, const double p[3])
{
    switch (shape->kind) {
    case SHAPE_SPHERE:
    case SHAPE_CYLINDER:
        return round_level(shape, p);
    case SHAPE_BOX:
        return box_level(shape, p);
    case SHAPE_NACA: {
        double chord = shape->chord, x = (p[0] - shape->at[0]) / chord, y = (p[1] - shape->at[1]) / chord;
        return chord * (shape->outline ? outline_level(shape->outline, x, y) : naca_level(&shape->naca, x, y)) -
               THINNEST;
    }
    case SHAPE_FORMULA: {
        double level = function_at(&shape->inside, p);
        return isnan(level) ? 1 : level;
    }
    case SHAPE_VOXELS:
        return voxel_level(shape, p);
    case SHAPE_MESH:
        break;
    }
    g_assert_not_reached();
}

double shape_level(const struct shape *shape, const double at[3])
{
    double p[3] = {0};
    for (int b = 0; b < 3; b++)
        for (int a = 0; a < 3; a++)
            p[a] += shape->rotation[b][a] * (at[b] - shape->shift[b]);
    double level = unturned_level(shape, p);
    return shape->invert ? -level : level;
}
