#include "solver/geometry/lines.h"
#include "solver/geometry/shape.h"

#include <math.h>

/* The part of the shape's bounds that counts, seen along x; index 0 is y, and 1 is z. */
struct silhouette {
    double min[2], size[2];
    bool clipped;
};

static struct silhouette find_silhouette(const struct shape *shape, const struct grid *grid)
{
    double min[3], max[3];
    shape_bounds(shape, min, max);
    struct silhouette silhouette = {.size = {1, 1}};
    for (int a = 1; a < grid->dimensions; a++) {
        bool wraps = grid->periodic[a] && max[a] - min[a] < grid->cells[a];
        double low = wraps ? min[a] : fmax(min[a], 0), high = wraps ? max[a] : fmin(max[a], grid->cells[a]);
        silhouette.min[a - 1] = low;
        silhouette.size[a - 1] = fmax(high - low, 0);
        silhouette.clipped |= low > min[a] || high < max[a];
    }
    return silhouette;
}

static double disc_area(const struct shape *shape, const struct silhouette *silhouette)
{
    enum { STRIPS = 20000 };
    double radius = shape->radius, area = 0;
    if (!silhouette->clipped)
        return G_PI * radius * radius;
    for (int i = 0; i < STRIPS; i++) {
        double y = silhouette->min[0] + (i + 0.5) / STRIPS * silhouette->size[0] - shape->center[1];
        double half = sqrt(fmax(radius * radius - y * y, 0));
        double low = fmax(shape->center[2] - half, silhouette->min[1]);
        area += fmax(fmin(shape->center[2] + half, silhouette->min[1] + silhouette->size[1]) - low, 0);
    }
    return area * silhouette->size[0] / STRIPS;
}

/* Stretches the silhouette over a fine lattice of its own, and counts the lines that meet the mesh. */
static double mesh_share(struct shape *shape, const struct silhouette *silhouette)
{
    struct box box = {.high = {1, 1, 1}};
    for (int a = 1; a < shape->dimensions; a++) {
        box.high[a] = shape->dimensions == 2 ? 8192 : 512;
        shape->rotation[a][a] = box.high[a] / silhouette->size[a - 1];
        shape->shift[a] = -silhouette->min[a - 1] * shape->rotation[a][a];
    }
    struct lines lines;
    lines_trace(&lines, shape, (int[3]){0}, &box, &box, (int[3]){1, 0, 0});
    double covered = 0;
    for (size_t line = 0; line < lines_count(&lines); line++)
        covered += lines.first[line] < lines.first[line + 1];
    lines_free(&lines);
    return covered / (double)lines_count(&lines);
}

/* The lowest level in each row of cells, or any negative one deep enough in the shadow to stop looking. */
static double *lowest_levels(const struct shape *shape, const struct grid *grid, const struct ranks *ranks)
{
    int64_t rows = grid_count(grid) / grid->cells[0], index = ranks_index(ranks), count = ranks_count(ranks);
    double *lowest = g_new0(double, rows);
    for (int64_t row = rows * index / count; row < rows * (index + 1) / count; row++) {
        int at[3];
        grid_position(grid, row * grid->cells[0], at);
        lowest[row] = INFINITY;
        for (int x = 0; x < grid->cells[0]; x++) {
            double level = shape_level(shape, (double[3]){x + 0.5, at[1] + 0.5, at[2] + 0.5});
            if (lowest[row] < 0 && level >= lowest[row])
                break;
            lowest[row] = MIN(lowest[row], level);
        }
    }
    ranks_combine(ranks, COMBINE_SUM, lowest, rows);
    return lowest;
}

/* The share of a row's cross-section in which the lowest level, taken as linear, is negative. */
static double row_share(const double *lowest, const struct grid *grid, int y, int z)
{
    int width = grid->cells[1], depth = grid->cells[2];
    const double *layer = lowest + (int64_t)z * width;
    double here = layer[y];
    double around[4] = {layer[MAX(y - 1, 0)], layer[MIN(y + 1, width - 1)], lowest[(int64_t)MAX(z - 1, 0) * width + y],
                        lowest[(int64_t)MIN(z + 1, depth - 1) * width + y]};
    bool on_rim = false;
    for (int k = 0; k < 4; k++)
        on_rim |= (around[k] < 0) != (here < 0);
    double share = 0.5 - here / hypot((around[1] - around[0]) / 2, (around[3] - around[2]) / 2);
    return on_rim && isfinite(share) ? CLAMP(share, 0, 1) : here < 0;
}

static double sampled_area(const struct shape *shape, const struct grid *grid, const struct ranks *ranks)
{
    g_autofree double *lowest = lowest_levels(shape, grid, ranks);
    double area = 0;
    for (int z = 0; z < grid->cells[2]; z++)
        for (int y = 0; y < grid->cells[1]; y++)
            area += shape->kind == SHAPE_VOXELS ? lowest[(int64_t)z * grid->cells[1] + y] < 0
                                                : row_share(lowest, grid, y, z);
    return area;
}

double shape_frontal_area(const struct shape *shape, const struct grid *grid, const struct ranks *ranks)
{
    if (shape->kind == SHAPE_NACA)
        return shape->chord * grid->cells[2];
    struct shape plain = *shape;
    plain.angle[0] = plain.angle[1] = plain.angle[2] = 0;
    plain.invert = false;
    shape_prepare(&plain, grid->dimensions);
    if (plain.kind == SHAPE_FORMULA || plain.kind == SHAPE_VOXELS)
        return sampled_area(&plain, grid, ranks);

    struct silhouette silhouette = find_silhouette(&plain, grid);
    double area = silhouette.size[0] * silhouette.size[1];
    if (area > 0 && plain.kind == SHAPE_MESH)
        return area * mesh_share(&plain, &silhouette);
    bool disc = plain.kind == SHAPE_SPHERE || (plain.kind == SHAPE_CYLINDER && plain.axis == 0);
    return disc && grid->dimensions == 3 ? disc_area(&plain, &silhouette) : area;
}
