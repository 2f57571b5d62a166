#include "solver/geometry/section.h"

#include "solver/geometry/shape.h"

#include <math.h>

/* A body may end exactly on the face, so it is cut this many cells inside. */
static const double SKIN = 1e-3;

/* A piece of a mesh's outline, along the face's two axes. */
struct segment {
    double ends[2][2];
};

struct section {
    const struct bodies *bodies;
    int normal, along[2];
    double skin, centres; /* the places of two planes along the normal: at the face, and through its cells */
    GHashTable *outlines; /* from the number of a cell to a GArray of the segments near it */
};

/* Returns the outline's length. */
static double slice_mesh(const struct section *section, const struct body *body, double plane, GArray *segments)
{
    double length = 0;
    plane -= body->shift[section->normal];
    for (size_t n = 0; n < body->shape->mesh->count; n++) {
        double corners[3][3];
        struct segment segment;
        int found = 0;
        shape_triangle(body->shape, n, corners);
        for (int k = 0; k < 3; k++) {
            const double *from = corners[k], *to = corners[(k + 1) % 3];
            double below = plane - from[section->normal], above = to[section->normal] - plane;
            if ((below > 0) != (above >= 0))
                continue;
            for (int m = 0; m < 2; m++) {
                int a = section->along[m];
                segment.ends[found][m] = from[a] + (to[a] - from[a]) * below / (below + above) + body->shift[a];
            }
            found++;
        }
        if (found < 2)
            continue;
        g_array_append_val(segments, segment);
        length += hypot(segment.ends[1][0] - segment.ends[0][0], segment.ends[1][1] - segment.ends[0][1]);
    }
    return length;
}

static void file_segment(struct section *section, const struct segment *segment)
{
    const struct grid *grid = section->bodies->grid;
    struct box near = {.high = {1, 1, 1}};
    for (int m = 0; m < 2; m++) {
        int a = section->along[m];
        near.low[a] = (int)CLAMP(fmin(segment->ends[0][m], segment->ends[1][m]) - 1, 0, grid->cells[a]);
        near.high[a] = (int)CLAMP(fmax(segment->ends[0][m], segment->ends[1][m]) + 2, 0, grid->cells[a]);
    }
    int at[3] = {near.low[0], near.low[1], near.low[2]};
    for (bool more = box_count(&near) > 0; more; more = box_next(&near, at)) {
        void *key = GSIZE_TO_POINTER(grid_index(grid, at));
        if (!g_hash_table_contains(section->outlines, key))
            g_hash_table_insert(section->outlines, key, g_array_new(false, false, sizeof *segment));
        g_array_append_vals(g_hash_table_lookup(section->outlines, key), segment, 1);
    }
}

/* A tube that stops short of the face is drawn out to it from the last layer of cells. */
static void add_outline(struct section *section, const struct body *body)
{
    g_autoptr(GArray) at_face = g_array_new(false, false, sizeof(struct segment));
    g_autoptr(GArray) at_centres = g_array_new(false, false, sizeof(struct segment));
    bool reaches = slice_mesh(section, body, section->skin, at_face) >=
                   0.9 * slice_mesh(section, body, section->centres, at_centres);
    const GArray *outline = reaches ? at_face : at_centres;
    for (guint n = 0; n < outline->len; n++)
        file_segment(section, &g_array_index(outline, struct segment, n));
}

struct section *section_open(const struct bodies *bodies, int face)
{
    int normal = face / 2, side = face & 1 ? bodies->grid->cells[normal] : 0;
    struct section *section = g_new(struct section, 1);
    *section = (struct section){bodies,
                                normal,
                                {(normal + 1) % 3, (normal + 2) % 3},
                                side - SKIN * face_outward(face),
                                side - 0.5 * face_outward(face),
                                g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref)};
    for (guint n = 0; n < bodies->copies->len; n++) {
        const struct body *body = bodies->copies->pdata[n];
        if (body->shape->kind == SHAPE_MESH && body->box.low[normal] <= side && body->box.high[normal] >= side)
            add_outline(section, body);
    }
    return section;
}

void section_close(struct section *section)
{
    g_hash_table_unref(section->outlines);
    g_free(section);
}

static bool lies_left(const double from[2], const double to[2], const double point[2])
{
    return (to[0] - from[0]) * (point[1] - from[1]) > (to[1] - from[1]) * (point[0] - from[0]);
}

static bool crosses_outline(const struct section *section, const int cell[3], const double point[3])
{
    const int *along = section->along;
    int at[3] = {cell[0], cell[1], cell[2]};
    at[section->normal] = 0;
    const GArray *near =
        g_hash_table_lookup(section->outlines, GSIZE_TO_POINTER(grid_index(section->bodies->grid, at)));
    double from[2] = {cell[along[0]] + 0.5, cell[along[1]] + 0.5}, to[2] = {point[along[0]], point[along[1]]};
    for (guint n = 0; near && n < near->len; n++) {
        const struct segment *segment = &g_array_index(near, struct segment, n);
        const double *first = segment->ends[0], *last = segment->ends[1];
        if (lies_left(from, to, first) != lies_left(from, to, last) &&
            lies_left(first, last, from) != lies_left(first, last, to))
            return true;
    }
    return false;
}

static bool is_inside(const struct section *section, const struct body *body, const double point[3], double plane)
{
    double at[3];
    for (int a = 0; a < 3; a++)
        at[a] = (a == section->normal ? plane : point[a]) - body->shift[a];
    return shape_level(body->shape, at) < 0;
}

static bool covers(const struct section *section, const struct body *body, const int cell[3], const double point[3])
{
    if (body->problem->surfaces[body->surface].staircase) {
        int holder[3] = {(int)point[0], (int)point[1], (int)point[2]};
        holder[section->normal] = cell[section->normal];
        return body->methods->contains(body, holder, 0);
    }
    if (body->shape->kind == SHAPE_MESH)
        return false;
    bool stops_short = is_inside(section, body, (double[]){cell[0] + 0.5, cell[1] + 0.5, cell[2] + 0.5}, section->skin);
    return is_inside(section, body, point, stops_short ? section->centres : section->skin);
}

bool section_is_open(const struct section *section, const int cell[3], const double point[3])
{
    for (const GSList *item = bodies_near(section->bodies, cell); item; item = item->next)
        if (covers(section, item->data, cell, point))
            return false;
    return !crosses_outline(section, cell, point);
}
