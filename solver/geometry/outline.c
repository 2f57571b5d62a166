#include "solver/geometry/outline.h"

#include <glib.h>
#include <math.h>
#include <stdbool.h>

/* An outline with fewer points is meant as a polygon. */
enum { FEWEST_ON_A_CURVE = 16, SMOOTH_POINTS = 400 };

/* The cosines of the turn that makes a true corner: at the nose, where few points may go round, and elsewhere. */
static const double SHARP_NOSE = -0.7, SHARP = 0.9, NOSE_LENGTH = 0.06;

/* Of the parabola through a point and its neighbours, by length along it. At a corner or an end it is the direction of
 * the side that starts at `side`. */
static void find_tangent(const struct outline *outline, int n, int side, double tangent[2])
{
    double ways[2][2], lengths[2];
    for (int k = 0; k < 2; k++) {
        int start = CLAMP(n - 1 + k, 0, outline->count - 2);
        const double *from = outline->points[start], *to = outline->points[start + 1];
        lengths[k] = hypot(to[0] - from[0], to[1] - from[1]);
        for (int a = 0; a < 2; a++)
            ways[k][a] = (to[a] - from[a]) / lengths[k];
    }
    bool is_corner =
        ways[0][0] * ways[1][0] + ways[0][1] * ways[1][1] < (outline->points[n][0] < NOSE_LENGTH ? SHARP_NOSE : SHARP);
    for (int a = 0; a < 2; a++)
        tangent[a] = is_corner ? ways[side == n][a]
                               : (lengths[1] * ways[0][a] + lengths[0] * ways[1][a]) / (lengths[0] + lengths[1]);
}

void outline_smooth(struct outline *outline)
{
    int parts = SMOOTH_POINTS / MAX(outline->count, 1);
    if (outline->count < FEWEST_ON_A_CURVE || parts < 2)
        return;
    struct outline fine = {g_malloc_n((size_t)outline->count * parts, sizeof *fine.points)};
    for (int n = 0; n + 1 < outline->count; n++) {
        const double *from = outline->points[n], *to = outline->points[n + 1];
        double tangents[2][2], length = hypot(to[0] - from[0], to[1] - from[1]);
        for (int k = 0; k < 2; k++)
            find_tangent(outline, n + k, n, tangents[k]);
        for (int part = n > 0; part <= parts; part++, fine.count++) {
            double t = (double)part / parts, s = 1 - t;
            /* Hermite's cubic */
            for (int a = 0; a < 2; a++)
                fine.points[fine.count][a] = s * s * ((1 + 2 * t) * from[a] + t * length * tangents[0][a]) +
                                             t * t * ((1 + 2 * s) * to[a] - s * length * tangents[1][a]);
        }
    }
    g_free(outline->points);
    *outline = fine;
}

double outline_level(const struct outline *outline, double x, double y)
{
    double least = INFINITY;
    bool inside = false;
    const double *from = outline->points[outline->count - 1];
    for (int n = 0; n < outline->count; from = outline->points[n++]) {
        const double *to = outline->points[n];
        double ex = to[0] - from[0], ey = to[1] - from[1], dx = x - from[0], dy = y - from[1];
        double along = (dx * ex + dy * ey) / (ex * ex + ey * ey + DBL_MIN), share = CLAMP(along, 0, 1);
        double square = (dx - share * ex) * (dx - share * ex) + (dy - share * ey) * (dy - share * ey);
        least = MIN(least, square);
        inside ^= (from[1] > y) != (to[1] > y) && (dx * ey < ex * dy) == (ey > 0);
    }
    return inside ? -sqrt(least) : sqrt(least);
}

void outline_bounds(const struct outline *outline, double min[2], double max[2])
{
    for (int a = 0; a < 2; a++) {
        min[a] = max[a] = outline->points[0][a];
        for (int n = 1; n < outline->count; n++) {
            min[a] = fmin(min[a], outline->points[n][a]);
            max[a] = fmax(max[a], outline->points[n][a]);
        }
    }
}
