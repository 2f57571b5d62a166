#include "app/picture/bodies.h"

#include "app/picture/scale.h"

#include <math.h>

enum { FRACTION_STEPS = 254, SHARP_CELL = 4 };

/* The mesh joins the centres of every stride-th cell, at most one a pixel. Each square of it holds one polygon of
 * solid, as in marching squares, but the diagonal links add corners, and a plate may pass between two fluid nodes. */
struct node {
    bool solid;
    uint8_t cuts[3][3]; /* by direction + 1: 0, or 1 + FRACTION_STEPS x the share of the way to the next node */
};

struct mesh {
    const struct section *section;
    int stride, count[2];
    bool sharp; /* cells are large enough for corners to look like corners, and not like jags */
    struct node *nodes;
};

struct corner {
    double at[2];   /* in nodes */
    bool after_gap; /* the side that ends here borders the fluid */
};

bool bodies_exist(const struct problem *problem)
{
    for (int i = FACE_COUNT; i < problem->surface_count; i++)
        if (problem->surfaces[i].face < 0)
            return true;
    return false;
}

/* A rim of nodes at -1 and at `count` reaches past the plot's edge. */
static struct node *node_at(const struct mesh *mesh, int i, int j)
{
    return &mesh->nodes[(size_t)(j + 1) * (mesh->count[0] + 2) + i + 1];
}

static void mark_solids(struct mesh *mesh, const struct problem *problem)
{
    const struct section *section = mesh->section;
    int at[3] = {section->first[0], section->first[1], section->first[2]};
    for (int j = 0; j < mesh->count[1]; j++)
        for (int i = 0; i < mesh->count[0]; i++) {
            at[section->axes[0]] = section->first[section->axes[0]] + i * mesh->stride;
            at[section->axes[1]] = section->first[section->axes[1]] + j * mesh->stride;
            node_at(mesh, i, j)->solid = geometry_is_solid(&problem->geometry, grid_index(&problem->grid, at));
        }
}

/* Notes a cut if its link lies along a line of the mesh. */
static void mark_cut(struct mesh *mesh, const int at[3], const int c[3], double fraction)
{
    const struct section *section = mesh->section;
    int normal = 3 - section->axes[0] - section->axes[1], node[2], step[2], behind = 0;
    if (c[normal] != 0 || at[normal] != section->first[normal])
        return;
    for (int k = 0; k < 2; k++) {
        int offset = at[section->axes[k]] - section->first[section->axes[k]];
        step[k] = c[section->axes[k]];
        node[k] = (offset + (step[k] < 0 ? mesh->stride - 1 : 0)) / mesh->stride;
        if (offset < 0 || node[k] >= mesh->count[k] || (step[k] == 0 && offset % mesh->stride != 0))
            return;
        behind = MAX(behind, abs(offset - node[k] * mesh->stride));
    }
    uint8_t *cut = &node_at(mesh, node[0], node[1])->cuts[step[0] + 1][step[1] + 1];
    uint8_t share = (uint8_t)(1 + lround(FRACTION_STEPS * (behind + fraction) / mesh->stride));
    if ((mesh->stride == 1 || step[0] == 0 || step[1] == 0) && (*cut == 0 || share < *cut))
        *cut = share;
}

static void mark_cuts(struct mesh *mesh, const struct problem *problem)
{
    const struct stencil *stencil = stencil_get(problem->stencil);
    for (size_t i = 0; i < problem->geometry.cut_count; i++) {
        const struct cut *cut = &problem->geometry.cuts[i];
        if (problem->surfaces[cut->surface].face >= 0)
            continue;
        int at[3];
        grid_position(&problem->grid, cut->cell, at);
        mark_cut(mesh, at, stencil->c[cut->direction], cut->fraction);
    }
}

/* A node of the rim repeats its inner neighbour and its cuts along the rim, unless a body lies between the two. */
static void fill_rim(struct mesh *mesh)
{
    for (int j = -1; j <= mesh->count[1]; j++)
        for (int i = -1; i <= mesh->count[0]; i++) {
            int di = i < 0 ? -1 : i == mesh->count[0], dj = j < 0 ? -1 : j == mesh->count[1];
            struct node *node = node_at(mesh, i, j);
            const struct node inner = *node_at(mesh, i - di, j - dj);
            node->solid = inner.solid || inner.cuts[di + 1][dj + 1];
            for (int k = 0; k < 3; k += 2) {
                node->cuts[k][1] = di ? 0 : inner.cuts[k][1];
                node->cuts[1][k] = dj ? 0 : inner.cuts[1][k];
            }
        }
}

/* Where a body first stands in the way from a fluid node to a neighbour. */
static bool find_cut(const struct mesh *mesh, const int from[2], const int to[2], struct corner *corner)
{
    const struct node *node = node_at(mesh, from[0], from[1]), *other = node_at(mesh, to[0], to[1]);
    int cut = node->cuts[to[0] - from[0] + 1][to[1] - from[1] + 1];
    if (node->solid || (!cut && !other->solid))
        return false;
    double share = cut ? (cut - 1.0) / FRACTION_STEPS : 0.5;
    for (int k = 0; k < 2; k++)
        corner->at[k] = from[k] + share * (to[k] - from[k]);
    return true;
}

enum { MOST_CORNERS = 12 };

/* Walks round the square whose lowest node is (i, j). Returns the number of the polygon's corners. */
static int solid_in_square(const struct mesh *mesh, int i, int j, struct corner corners[MOST_CORNERS])
{
    const int square[4][2] = {{i, j}, {i + 1, j}, {i + 1, j + 1}, {i, j + 1}};
    bool solid[4], inner = i >= 0 && j >= 0 && i + 1 < mesh->count[0] && j + 1 < mesh->count[1];
    for (int k = 0; k < 4; k++)
        solid[k] = node_at(mesh, square[k][0], square[k][1])->solid;
    int count = 0;
    for (int k = 0; k < 4; k++) {
        int next = (k + 1) % 4, opposite = (k + 2) % 4, previous = (k + 3) % 4;
        if (solid[k])
            corners[count++] = (struct corner){{square[k][0], square[k][1]}, false};
        if (inner && mesh->sharp && solid[opposite] && solid[next] == solid[previous] &&
            find_cut(mesh, square[k], square[opposite], &corners[count]))
            corners[count++].after_gap = true;
        if (find_cut(mesh, square[k], square[next], &corners[count]))
            corners[count++].after_gap = true;
        if (find_cut(mesh, square[next], square[k], &corners[count]))
            corners[count++].after_gap = false;
    }
    return count;
}

static bool square_is_solid(const struct mesh *mesh, int i, int j)
{
    return node_at(mesh, i, j)->solid && node_at(mesh, i + 1, j)->solid && node_at(mesh, i, j + 1)->solid &&
           node_at(mesh, i + 1, j + 1)->solid;
}

static void trace_square(cairo_t *cairo, const struct mesh *mesh, int i, int j, bool outline)
{
    struct corner corners[MOST_CORNERS + 1];
    int count = solid_in_square(mesh, i, j, corners);
    for (int k = 0; k < count; k++) {
        const double *from = corners[(k + count - 1) % count].at;
        if (outline && !corners[k].after_gap)
            continue;
        if (outline || k == 0)
            cairo_move_to(cairo, from[0], from[1]);
        cairo_line_to(cairo, corners[k].at[0], corners[k].at[1]);
    }
}

/* All the pieces go in one path, so that no seam shows between them. */
static void trace_mesh(const struct canvas *canvas, struct rect plot, const struct mesh *mesh, bool outline)
{
    cairo_t *cairo = canvas->cairo;
    cairo_save(cairo);
    cairo_translate(cairo, plot.x, plot.y + plot.height);
    cairo_scale(cairo, plot.width / mesh->section->count[0], -plot.height / mesh->section->count[1]);
    cairo_translate(cairo, 0.5, 0.5);
    cairo_scale(cairo, mesh->stride, mesh->stride);
    for (int j = -1; j < mesh->count[1]; j++)
        for (int i = -1; i < mesh->count[0]; i++) {
            int start = i;
            while (i < mesh->count[0] && square_is_solid(mesh, i, j))
                i++;
            if (i > start && !outline)
                cairo_rectangle(cairo, start, j, i - start, 1);
            if (i < mesh->count[0])
                trace_square(cairo, mesh, i, j, outline);
        }
    cairo_restore(cairo);
}

static void draw_patch(const struct canvas *canvas, struct rect plot, const struct problem *problem,
                       const struct section *section, bool filled)
{
    struct mesh mesh = {.section = section};
    mesh.stride = (int)ceil(fmin(section->count[0] / plot.width, section->count[1] / plot.height));
    mesh.sharp = plot.width > SHARP_CELL * canvas->zoom * section->count[0] && mesh.stride == 1;
    for (int k = 0; k < 2; k++)
        mesh.count[k] = (section->count[k] + mesh.stride - 1) / mesh.stride;
    mesh.nodes = g_new0(struct node, (size_t)(mesh.count[0] + 2) * (mesh.count[1] + 2));
    mark_solids(&mesh, problem);
    mark_cuts(&mesh, problem);
    fill_rim(&mesh);

    if (filled)
        trace_mesh(canvas, plot, &mesh, false);
    canvas_color(canvas, COLOR_SOLID, 1);
    cairo_fill(canvas->cairo);
    trace_mesh(canvas, plot, &mesh, true);
    cairo_set_line_cap(canvas->cairo, CAIRO_LINE_CAP_ROUND);
    canvas_stroke(canvas, COLOR_OUTLINE, OUTLINE_WIDTH);
    g_free(mesh.nodes);
}

/* The section's cells on a patch's level, in the plane that holds the centres of its own. */
static struct box cells_on(const struct section *section, const struct problem *patch)
{
    int normal = 3 - section->axes[0] - section->axes[1], finer = patch->nest.level - section->level;
    struct box box;
    for (int k = 0; k < 2; k++)
        box.high[section->axes[k]] = (box.low[section->axes[k]] = section->first[section->axes[k]]) + section->count[k];
    box.low[normal] = box.high[normal] = 0;
    box = box_refined(box, finer, patch->grid.dimensions);
    box.low[normal] = normal < patch->grid.dimensions ? (int)ldexp(section->first[normal] + 0.5, finer) : 0;
    box.high[normal] = box.low[normal] + 1;
    return box;
}

struct rect section_rect(const struct section *section, struct rect plot, const struct problem *patch, struct box box)
{
    struct box shown = cells_on(section, patch);
    double from[2], size[2];
    box = box_overlap(box, &shown);
    for (int k = 0; k < 2; k++) {
        int a = section->axes[k];
        from[k] = (ldexp(box.low[a], section->level - patch->nest.level) - section->first[a]) / section->count[k];
        size[k] = ldexp(box_side(&box, a), section->level - patch->nest.level) / section->count[k];
    }
    return box_count(&box)
               ? (struct rect){plot.x + from[0] * plot.width, plot.y + (1 - from[1] - size[1]) * plot.height,
                               size[0] * plot.width, size[1] * plot.height}
               : (struct rect){0};
}

/* To whole pixels, so that no seam shows. */
static void add_to_clip(const struct canvas *canvas, struct rect rect)
{
    canvas_rect(canvas, (struct rect){round(rect.x), round(rect.y), round(rect.x + rect.width) - round(rect.x),
                                      round(rect.y + rect.height) - round(rect.y)});
}

void bodies_draw(const struct canvas *canvas, struct rect plot, const struct problem *problem,
                 const struct section *section, bool filled)
{
    EACH_PATCH (patch, problem) {
        const struct nest *nest = &patch->nest;
        struct box cells = box_shifted(box_of_grid(&patch->grid), nest->origin, 1);
        struct box shown = box_overlap(cells_on(section, patch), &cells);
        if (!box_count(&shown))
            continue;
        struct section own = {{section->axes[0], section->axes[1]},
                              .count = {box_side(&shown, section->axes[0]), box_side(&shown, section->axes[1])}};
        memcpy(own.first, box_shifted(shown, nest->origin, -1).low, sizeof own.first);
        cairo_save(canvas->cairo);
        canvas_rect(canvas, plot);
        cairo_clip(canvas->cairo);
        add_to_clip(canvas, section_rect(section, plot, patch, nest_box(patch)));
        for (guint n = 0; nest->root && n < nest->covers->len; n++)
            add_to_clip(canvas, section_rect(section, plot, patch, g_array_index(nest->covers, struct box, n)));
        cairo_set_fill_rule(canvas->cairo, CAIRO_FILL_RULE_EVEN_ODD);
        cairo_clip(canvas->cairo);
        cairo_set_fill_rule(canvas->cairo, CAIRO_FILL_RULE_WINDING);
        draw_patch(canvas, section_rect(section, plot, patch, shown), patch, &own, filled);
        cairo_restore(canvas->cairo);
    }
}
