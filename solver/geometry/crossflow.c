#include "solver/geometry/crossflow.h"

#include "solver/geometry/shape.h"
#include "solver/model/box.h"

#include <math.h>

/* Of the mean speed. A rotating prism of 12 sides has about 0.11 across its surface, and a square one 0.4. */
static const double MOST_ON_SMOOTH = 0.05, MOST_ON_FACETS = 0.15;

struct crossflow {
    const struct surface *surface;
    double sums[2]; /* of the speed, and of its part across the surface */
    double most, at[3];
};

/* The normal's length is the point's weight. */
static void add_point(struct crossflow *crossflow, const double point[3], const double normal[3])
{
    double across = 0, speed = 0, weight = 0;
    for (int a = 0; a < 3; a++) {
        double u = function_at(&crossflow->surface->velocity[a], point);
        across += u * normal[a];
        speed += u * u;
        weight += normal[a] * normal[a];
    }
    if (!isfinite(across) || !(weight > 0))
        return;
    crossflow->sums[0] += sqrt(speed * weight);
    crossflow->sums[1] += fabs(across);
    if (fabs(across) / sqrt(weight) > crossflow->most) {
        crossflow->most = fabs(across) / sqrt(weight);
        memcpy(crossflow->at, point, sizeof crossflow->at);
    }
}

static void add_triangle(struct crossflow *crossflow, const struct grid *grid, size_t n)
{
    double corners[3][3], normal[3];
    shape_triangle(crossflow->surface->shape, n, corners);
    for (int a = 0; a < 3; a++) {
        int b = (a + 1) % 3, c = (a + 2) % 3;
        normal[a] = (a < grid->dimensions) * ((corners[1][b] - corners[0][b]) * (corners[2][c] - corners[0][c]) -
                                              (corners[1][c] - corners[0][c]) * (corners[2][b] - corners[0][b]));
    }
    for (int k = 0; k < 3; k++) {
        double point[3] = {0, 0, 0.5};
        bool wetted = true;
        for (int a = 0; a < grid->dimensions; a++) {
            point[a] = (corners[0][a] + corners[1][a] + corners[2][a]) / 6 + corners[k][a] / 2;
            wetted &= point[a] > 1e-3 && point[a] < grid->cells[a] - 1e-3;
        }
        if (wetted)
            add_point(crossflow, point, normal);
    }
}

/* The level's slope: at the point for a smooth shape, and over a few cells round it for voxels. */
static void add_crossing(struct crossflow *crossflow, int dimensions, const double point[3])
{
    const struct shape *shape = crossflow->surface->shape;
    int reach = shape->kind == SHAPE_VOXELS ? 3 : 1, deep = dimensions == 3 ? reach : 0;
    double step = shape->kind == SHAPE_VOXELS ? 1 : 1e-3, normal[3] = {0};
    /* That of a periodic copy lies far from the shape itself. */
    if (shape->kind != SHAPE_FORMULA && fabs(shape_level(shape, point)) > 2)
        return;
    struct box around = {{-reach, -reach, -deep}, {reach + 1, reach + 1, deep + 1}};
    int offset[3] = {-reach, -reach, -deep};
    do {
        if (offset[0] * offset[0] + offset[1] * offset[1] + offset[2] * offset[2] > reach * reach)
            continue;
        double level = shape_level(
            shape, (double[]){point[0] + step * offset[0], point[1] + step * offset[1], point[2] + step * offset[2]});
        for (int a = 0; a < 3; a++)
            normal[a] += offset[a] * level;
    } while (box_next(&around, offset));
    double length = sqrt(normal[0] * normal[0] + normal[1] * normal[1] + normal[2] * normal[2]);
    add_point(crossflow, point, (double[]){normal[0] / length, normal[1] / length, normal[2] / length});
}

bool crossflow_find(const struct problem *problem, int surface, double at[3])
{
    struct crossflow crossflow = {&problem->surfaces[surface]};
    const struct shape *shape = crossflow.surface->shape;
    if (!surface_moves(crossflow.surface))
        return false;
    for (size_t n = 0; shape->kind == SHAPE_MESH && n < shape->mesh->count; n++)
        add_triangle(&crossflow, &problem->grid, n);
    EACH_OWN_CUT (cut, problem) {
        double point[3];
        if (shape->kind == SHAPE_MESH || cut->surface != surface || cut->direction >= 2 * problem->grid.dimensions)
            continue;
        problem_cut_point(problem, cut, point);
        add_crossing(&crossflow, problem->grid.dimensions, point);
    }
    ranks_combine(problem->ranks, COMBINE_SUM, crossflow.sums, 2);
    ranks_highest(problem->ranks, crossflow.most, crossflow.at, sizeof crossflow.at);
    memcpy(at, crossflow.at, sizeof crossflow.at);
    bool smooth = shape->kind != SHAPE_MESH && shape->kind != SHAPE_VOXELS;
    return crossflow.sums[1] > (smooth ? MOST_ON_SMOOTH : MOST_ON_FACETS) * crossflow.sums[0];
}
