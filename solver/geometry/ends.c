#include "solver/geometry/ends.h"

#include <string.h>

enum { SCAN_LINES = 512 };

/* The tangent of the largest angle between a duct and the normal of its end. */
static const double MOST_OBLIQUE = 2;

/* An edge of a rim on the lattice. */
struct placed_edge {
    double ends[2][3], length;
    double wall[3]; /* the unit normal of the triangle beside it */
};

static struct placed_edge place_edge(const struct shape *shape, const struct rim *rim, guint n)
{
    const struct rim_edge *edge = &g_array_index(rim->edges, struct rim_edge, n);
    struct placed_edge placed;
    double corners[3][3], ways[2][3];
    shape_triangle(shape, edge->triangle, corners);
    for (int k = 0; k < 2; k++) {
        memcpy(placed.ends[k], corners[edge->corners[k]], sizeof *corners);
        vector_between(corners[0], corners[k + 1], ways[k]);
    }
    vector_cross(ways[0], ways[1], placed.wall);
    vector_normalize(placed.wall);
    vector_between(placed.ends[0], placed.ends[1], ways[0]);
    placed.length = vector_length(ways[0]);
    return placed;
}

/* Facets may be flipped, so each edge's share of the normal is turned to agree with the others'. */
static void find_plane(struct end *end, const struct placed_edge *edges, guint count)
{
    double length = 0, sum[3] = {0};
    for (guint n = 0; n < 2 * count; n++) {
        vector_add(sum, edges[n / 2].length, edges[n / 2].ends[n % 2]);
        length += edges[n / 2].length;
    }
    vector_add(end->center, 1 / length, sum);
    for (guint n = 0; n < count; n++) {
        double arms[2][3], share[3];
        for (int k = 0; k < 2; k++)
            vector_between(end->center, edges[n].ends[k], arms[k]);
        vector_cross(arms[0], arms[1], share);
        vector_add(end->cap, vector_dot(end->cap, share) < 0 ? -1 : 1, share);
    }
}

static void choose_across(struct end *end, bool flat)
{
    const double *n = end->normal;
    int least = flat || fabs(n[2]) <= fmin(fabs(n[0]), fabs(n[1])) ? 2 : fabs(n[1]) < fabs(n[0]);
    double axis[3] = {least == 0, least == 1, least == 2};
    vector_cross(axis, n, end->across[0]);
    vector_normalize(end->across[0]);
    vector_cross(n, end->across[0], end->across[1]);
}

/* The direction that lies most nearly within all the walls at the rim, by least squares. */
static void find_direction(struct end *end, const struct placed_edge *edges, guint count, bool flat)
{
    memcpy(end->normal, end->cap, sizeof end->cap);
    choose_across(end, flat);
    double uu = 0, uv = 0, vv = 0, un = 0, vn = 0;
    for (const struct placed_edge *edge = edges; edge < edges + count; edge++) {
        double u = vector_dot(edge->wall, end->across[0]), v = flat ? 0 : vector_dot(edge->wall, end->across[1]);
        double n = vector_dot(edge->wall, end->cap), length = edge->length;
        uu += length * (u * u + 1e-6);
        uv += length * u * v;
        vv += length * (v * v + 1e-6);
        un += length * u * n;
        vn += length * v * n;
    }
    double tilt[2] = {(uv * vn - vv * un) / (uu * vv - uv * uv), (uv * un - uu * vn) / (uu * vv - uv * uv)};
    for (int k = 0; k < 2 && hypot(tilt[0], tilt[1]) < MOST_OBLIQUE; k++)
        vector_add(end->normal, tilt[k], end->across[k]);
    vector_normalize(end->normal);
    choose_across(end, flat);
}

/* In 2D the outline is an upright line wherever the rim passes through the section. */
static void add_to_outline(struct end *end, const struct placed_edge *edge, bool flat)
{
    struct end_edge seen;
    end_project(end, edge->ends[0], seen.from);
    end_project(end, edge->ends[1], seen.to);
    if (flat && (seen.from[1] > 0) == (seen.to[1] > 0))
        return;
    if (flat) {
        double first = seen.from[0] - (seen.to[0] - seen.from[0]) * seen.from[1] / (seen.to[1] - seen.from[1]);
        seen = (struct end_edge){{first, -0.5}, {first, 0.5}};
    }
    g_array_append_val(end->outline, seen);
    for (int k = 0; k < 2; k++) {
        end->low[k] = fmin(end->low[k], fmin(seen.from[k], seen.to[k]));
        end->high[k] = fmax(end->high[k], fmax(seen.from[k], seen.to[k]));
    }
}

static void draw_outline(struct end *end, const struct placed_edge *edges, guint count, bool flat)
{
    g_array_set_size(end->outline, 0);
    end->low[0] = end->low[1] = INFINITY;
    end->high[0] = end->high[1] = -INFINITY;
    for (guint n = 0; n < count; n++)
        add_to_outline(end, &edges[n], flat);
}

/* Finds the area, and moves the centre to its middle. */
static void measure(struct end *end)
{
    double height = (end->high[1] - end->low[1]) / SCAN_LINES, moment[2] = {0}, middle[3];
    for (int line = 0; line < SCAN_LINES; line++) {
        double second = end->low[1] + (line + 0.5) * height;
        g_autoptr(GArray) crossings = end_crossings(end, second);
        for (guint n = 0; n < crossings->len; n += 2) {
            const double *span = &g_array_index(crossings, double, n), area = (span[1] - span[0]) * height;
            end->area += area;
            moment[0] += area * (span[0] + span[1]) / 2;
            moment[1] += area * second;
        }
    }
    end_point(end, (double[]){moment[0] / end->area, moment[1] / end->area}, middle);
    if (end->area > 0)
        memcpy(end->center, middle, sizeof middle);
}

/* A crack has no area. */
static bool describe(struct mesh_end *found, const struct shape *shape)
{
    struct end *end = &found->end;
    *end = (struct end){.outline = end->outline};
    guint count = found->rim.edges->len;
    bool flat = shape->dimensions == 2;
    g_autofree struct placed_edge *edges = g_new(struct placed_edge, count);
    for (guint n = 0; n < count; n++)
        edges[n] = place_edge(shape, &found->rim, n);
    find_plane(end, edges, count);
    vector_normalize(end->cap);
    if (!(hypot(end->cap[0], end->cap[1]) > 0.1 || (!flat && end->cap[2] != 0)))
        return false;
    if (flat) {
        double back = end->cap[2] * (end->center[2] - 0.5) / hypot(end->cap[0], end->cap[1]);
        end->cap[2] = 0;
        vector_normalize(end->cap);
        vector_add(end->center, back, end->cap);
        end->center[2] = 0.5;
    }
    find_direction(end, edges, count, flat);
    draw_outline(end, edges, count, flat);
    if (end->outline->len < 2)
        return false;
    measure(end);
    draw_outline(end, edges, count, flat);
    double width = fmax(end->high[0] - end->low[0], flat ? 0 : end->high[1] - end->low[1]);
    return end->area > 1e-3 * width * (flat ? 1 : width);
}

static void mesh_end_clear(void *found)
{
    rim_clear(&((struct mesh_end *)found)->rim);
    g_array_unref(((struct mesh_end *)found)->end.outline);
}

static int largest_first(const void *first, const void *second)
{
    double a = ((const struct mesh_end *)first)->end.area, b = ((const struct mesh_end *)second)->end.area;
    return (a < b * (1 - 1e-3)) - (b < a * (1 - 1e-3));
}

/* As the two holes at an open end of an annular duct do. */
static bool surrounds(const struct mesh_end *outer, const struct mesh_end *inner)
{
    double way[3];
    vector_between(outer->end.center, inner->end.center, way);
    if (outer->rim.triangles->len || inner->rim.triangles->len ||
        fabs(vector_dot(outer->end.cap, inner->end.cap)) < 0.999 ||
        fabs(vector_dot(way, outer->end.cap)) > 0.01 * (outer->end.high[0] - outer->end.low[0]))
        return false;
    return inner->end.area < 0.98 * outer->end.area && end_holds(&outer->end, inner->end.center);
}

GArray *ends_find(const struct shape *shape)
{
    g_autoptr(GArray) rims = rims_find(shape->mesh);
    GArray *ends = g_array_new(false, false, sizeof(struct mesh_end));
    g_array_set_clear_func(ends, mesh_end_clear);
    for (guint n = 0; n < rims->len; n++) {
        struct mesh_end found = {{.outline = g_array_new(false, false, sizeof(struct end_edge))},
                                 g_array_index(rims, struct rim, n)};
        g_array_index(rims, struct rim, n) = (struct rim){0};
        if (describe(&found, shape))
            g_array_append_val(ends, found);
        else
            mesh_end_clear(&found);
    }
    g_array_sort(ends, largest_first);
    for (guint n = 0; n < ends->len; n++)
        for (guint k = ends->len - 1; k > n; k--) {
            struct mesh_end *outer = &g_array_index(ends, struct mesh_end, n),
                            *inner = &g_array_index(ends, struct mesh_end, k);
            if (!surrounds(outer, inner))
                continue;
            g_array_append_vals(outer->rim.edges, inner->rim.edges->data, inner->rim.edges->len);
            describe(outer, shape);
            g_array_remove_index(ends, k);
        }
    return ends;
}

/* A fan of triangles from the middle of the rim. */
static void add_cap(struct mesh *mesh, const struct rim *rim)
{
    guint count = rim->edges->len;
    mesh->triangles = g_realloc_n(mesh->triangles, mesh->count + count, sizeof *mesh->triangles);
    float(*fan)[3][3] = mesh->triangles + mesh->count;
    double middle[3] = {0};
    for (guint n = 0; n < 2 * count; n++) {
        const struct rim_edge *edge = &g_array_index(rim->edges, struct rim_edge, n / 2);
        for (int a = 0; a < 3; a++)
            middle[a] +=
                (fan[n / 2][n % 2][a] = mesh->triangles[edge->triangle][edge->corners[n % 2]][a]) / (2.0 * count);
    }
    for (guint n = 0; n < count; n++) {
        for (int a = 0; a < 3; a++)
            fan[n][2][a] = (float)middle[a];
        g_array_append_vals(rim->triangles, &(size_t){mesh->count++}, 1);
    }
}

static bool ray_meets(const double from[3], const double way[3], double corners[3][3])
{
    double arms[3][3], normal[3], sides[3];
    for (int k = 0; k < 3; k++)
        vector_between(from, corners[k], arms[k]);
    for (int k = 0; k < 3; k++) {
        vector_cross(arms[k], arms[(k + 1) % 3], normal);
        sides[k] = vector_dot(normal, way);
    }
    return sides[0] * sides[1] > 0 && sides[0] * sides[2] > 0 && sides[0] * vector_dot(normal, arms[1]) > 0;
}

/* A ray that leaves the fluid through the end crosses the rest of the closed mesh an even number of times. */
static void turn_outwards(struct mesh_end *found, const struct shape *shape)
{
    struct end *end = &found->end;
    double second = 0.4871 * end->low[1] + 0.5129 * end->high[1], from[3], way[3] = {0.00123, 0.00231, 0.00312};
    g_autoptr(GArray) crossings = end_crossings(end, second);
    const double *span = crossings->len ? (const double *)(void *)crossings->data : (const double[2]){0};
    end_point(end, (double[]){0.5317 * span[0] + 0.4683 * span[1], second}, from);
    vector_add(way, 1, end->normal);
    bool inwards = false;
    for (size_t t = 0; t < shape->mesh->count; t++) {
        double corners[3][3];
        shape_triangle(shape, t, corners);
        inwards ^= shape->mesh->openings[t] != found->surface && ray_meets(from, way, corners);
    }
    for (int a = 0; a < 3 && inwards; a++) {
        end->normal[a] = -end->normal[a];
        end->cap[a] = -end->cap[a];
    }
}

void ends_open(GArray *ends, const struct shape *shape, struct mesh *mesh)
{
    struct mesh_end *all = (void *)ends->data;
    size_t kept = 0;
    /* Holes that are not opened are closed only while the rays are cast, as one may lie on a face of the box. */
    for (int pass = 0; pass < 2; pass++) {
        kept = mesh->count;
        for (struct mesh_end *found = all; found < all + ends->len; found++)
            if (!found->rim.triangles->len && (found->surface == 0) == pass)
                add_cap(mesh, &found->rim);
    }
    mesh->openings = g_new0(uint16_t, mesh->count);
    for (struct mesh_end *found = all; found < all + ends->len; found++)
        for (guint n = 0; n < found->rim.triangles->len; n++)
            mesh->openings[g_array_index(found->rim.triangles, size_t, n)] = (uint16_t)found->surface;
    for (struct mesh_end *found = all; found < all + ends->len; found++)
        if (found->surface)
            turn_outwards(found, shape);
    mesh->count = kept;
}

struct profile *ends_draw(const struct end *end, int pixels, bool flat)
{
    struct profile layout = {.pixel = fmax(end->high[0] - end->low[0], flat ? 0 : end->high[1] - end->low[1]) / pixels};
    double corner[2];
    memcpy(layout.origin, end->center, sizeof layout.origin);
    memcpy(layout.across, end->across, sizeof layout.across);
    for (int k = 0; k < 2; k++) {
        layout.count[k] = k && flat ? 1 : (int)lround((end->high[k] - end->low[k]) / layout.pixel) + 2;
        corner[k] = (end->low[k] + end->high[k] - layout.count[k] * layout.pixel) / 2;
        vector_add(layout.origin, corner[k], end->across[k]);
    }
    struct profile *profile = profile_new(&layout);
    for (int j = 0; j < layout.count[1]; j++) {
        g_autoptr(GArray) crossings = end_crossings(end, corner[1] + (j + 0.5) * layout.pixel);
        guint passed = 0;
        for (int i = 0; i < layout.count[0]; i++) {
            while (passed < crossings->len &&
                   g_array_index(crossings, double, passed) < corner[0] + (i + 0.5) * layout.pixel)
                passed++;
            profile->values[(size_t)j * layout.count[0] + i] = passed % 2;
        }
    }
    return profile;
}
