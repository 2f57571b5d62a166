#include "solver/model/end.h"

#include "solver/model/box.h"

/* In cells. Behind the steps of a slanted inlet, the pressure zigzags over the first cell. */
static const double SHALLOWEST = 1.2, DEEPEST = 4.2;

void end_project(const struct end *end, const double point[3], double place[2])
{
    double offset[3];
    vector_between(end->center, point, offset);
    for (int k = 0; k < 2; k++)
        place[k] = vector_dot(offset, end->across[k]);
}

void end_point(const struct end *end, const double place[2], double point[3])
{
    double offset[3] = {0};
    for (int k = 0; k < 2; k++)
        vector_add(offset, place[k], end->across[k]);
    vector_add(offset, -vector_dot(offset, end->cap) / vector_dot(end->normal, end->cap), end->normal);
    for (int a = 0; a < 3; a++)
        point[a] = end->center[a] + offset[a];
}

static int rising(const void *first, const void *second)
{
    double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

GArray *end_crossings(const struct end *end, double second)
{
    GArray *crossings = g_array_new(false, false, sizeof(double));
    for (guint n = 0; n < end->outline->len; n++) {
        const struct end_edge *edge = &g_array_index(end->outline, struct end_edge, n);
        if ((edge->from[1] > second) == (edge->to[1] > second))
            continue;
        double first =
            edge->from[0] + (edge->to[0] - edge->from[0]) * (second - edge->from[1]) / (edge->to[1] - edge->from[1]);
        g_array_append_val(crossings, first);
    }
    g_array_sort(crossings, rising);
    g_array_set_size(crossings, crossings->len / 2 * 2);
    return crossings;
}

bool end_holds(const struct end *end, const double point[3])
{
    double place[2];
    end_project(end, point, place);
    g_autoptr(GArray) crossings = end_crossings(end, place[1]);
    bool inside = false;
    for (guint n = 0; n < crossings->len; n++)
        inside ^= g_array_index(crossings, double, n) < place[0];
    return inside;
}

double end_wall_along(const struct end *end, const double from[3], const int step[3], double start)
{
    const double slack = 1e-6, c[3] = {step[0], step[1], step[2]};
    double p[2], d[2] = {vector_dot(c, end->across[0]), vector_dot(c, end->across[1])}, least = INFINITY;
    end_project(end, from, p);
    for (guint n = 0; n < end->outline->len; n++) {
        const struct end_edge *edge = &g_array_index(end->outline, struct end_edge, n);
        double e[2] = {edge->to[0] - edge->from[0], edge->to[1] - edge->from[1]},
               r[2] = {edge->from[0] - p[0], edge->from[1] - p[1]};
        double turn = d[0] * e[1] - d[1] * e[0];
        double share = (r[0] * e[1] - r[1] * e[0]) / turn, along = (r[0] * d[1] - r[1] * d[0]) / turn;
        if (along >= -slack && along <= 1 + slack && share >= start - 1e-3 && share <= 1)
            least = fmin(least, fmax(share, start));
    }
    return least;
}

static struct box box_around(const struct end *end, const struct grid *grid)
{
    struct box box = {{INT_MAX, INT_MAX, INT_MAX}, {0}};
    for (int corner = 0; corner < 4; corner++) {
        double point[3];
        end_point(end, (double[]){corner & 1 ? end->high[0] : end->low[0], corner & 2 ? end->high[1] : end->low[1]},
                  point);
        for (int a = 0; a < 3; a++) {
            box.low[a] = (int)fmin(box.low[a], fmax(point[a] - DEEPEST - 1, 0));
            box.high[a] = (int)fmax(box.high[a], fmin(point[a] + DEEPEST + 1, grid->cells[a]));
        }
    }
    return box;
}

GArray *end_extrapolation(const struct end *end, const struct grid *grid)
{
    GArray *cells = g_array_new(false, false, sizeof(struct weighted_cell));
    struct box box = box_around(end, grid);
    double sum = 0, squares = 0;
    EACH_CELL (at, &box) {
        double point[3] = {at[0] + 0.5, at[1] + 0.5, at[2] + 0.5}, way[3];
        vector_between(point, end->center, way);
        double depth = vector_dot(way, end->cap) / vector_dot(end->normal, end->cap);
        if (depth < SHALLOWEST || depth >= DEEPEST || !end_holds(end, point))
            continue;
        g_array_append_vals(cells, &((struct weighted_cell){grid_index(grid, at), depth}), 1);
        sum += depth;
        squares += depth * depth;
    }
    /* A straight line by least squares, at a depth of 0. */
    double mean = sum / cells->len, variance = squares / cells->len - mean * mean;
    for (guint n = 0; n < cells->len; n++) {
        double *weight = &g_array_index(cells, struct weighted_cell, n).weight;
        *weight = variance > 0.1 ? 1 - mean * (*weight - mean) / variance : 1;
    }
    return cells;
}
