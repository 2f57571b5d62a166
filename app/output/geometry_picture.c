/* The picture that `check` draws. A 3D box is shown from the front, the side and above, each cut through the bodies. */
#include "app/output/outputs.h"
#include "app/output/scene.h"
#include "app/picture/moving_bodies.h"
#include "solver/geometry/ends.h"
#include "solver/model/vec.h"

#include <math.h>

enum { LEFT = 88, TOP = 96, GAP = 104, RIGHT = 44, LEGEND_ROOM = 112, THINNEST = 60, NARROWEST_PAGE = 640, BAND = 6 };
enum {
    COLOR_FLUID = 0xeaf3fb,
    COLOR_SHADOW = 0xcfd6dd,
    COLOR_MARKER = 0xc23b6e,
    COLOR_PATCH = 0x2f6db5,
    MOST_LABELS = 24
};

enum role { ROLE_WALL, ROLE_MOVING, ROLE_SLIP, ROLE_INFLOW, ROLE_PRESSURE, ROLE_PERIODIC, ROLE_COUNT };

static const struct {
    const char *name;
    uint32_t color;
} roles[ROLE_COUNT] = {{"wall", 0x55585f},           {"moving wall", 0xc79a00},    {"slip", 0x3aaed0},
                       {"velocity inlet", 0x1a9467}, {"given pressure", 0xe0661a}, {"periodic", 0x9b7fd4}};

struct panel {
    const struct canvas *canvas;
    const struct setup *setup;
    struct section section;
    struct rect plot;
};

static enum role role_of(const struct problem *problem, const struct surface *surface)
{
    if (!surface->end && problem->grid.periodic[surface->face / 2])
        return ROLE_PERIODIC;
    if (surface->kind != SURFACE_WALL)
        return surface->kind == SURFACE_SLIP       ? ROLE_SLIP
               : surface->kind == SURFACE_VELOCITY ? ROLE_INFLOW
                                                   : ROLE_PRESSURE;
    for (int a = 0; a < 3; a++)
        if (surface->velocity[a].call || surface->velocity[a].constant != 0)
            return ROLE_MOVING;
    return ROLE_WALL;
}

/* From the root's lattice coordinates to pixels. */
static void project(const struct panel *panel, const double at[3], double pixel[2])
{
    const int *axes = panel->section.axes, *cells = panel->setup->problem.grid.cells;
    pixel[0] = panel->plot.x + panel->plot.width * at[axes[0]] / cells[axes[0]];
    pixel[1] = panel->plot.y + panel->plot.height * (1 - at[axes[1]] / cells[axes[1]]);
}

/* The middle of one of the bodies, or else of the box; on the finest level. */
static void find_middle(const struct problem *problem, int middle[3])
{
    double sum[3] = {0}, area = 0, point[3];
    int owner = -1, level = nest_finest_level(problem), at[3];
    EACH_PATCH (patch, problem)
        EACH_OWN_CUT (cut, patch) {
            if (!patch->surfaces[cut->surface].shape || (owner >= 0 && cut->surface != owner) ||
                !nest_cut_on_level(patch, cut, level, at, point))
                continue;
            owner = cut->surface;
            for (int a = 0; a < 3; a++)
                sum[a] += nest_area(patch) * at[a];
            area += nest_area(patch);
        }
    g_autoptr(GArray) moving = placed_at_start(problem);
    if (moving->len) {
        const struct placed_body *body = (void *)moving->data;
        memcpy(sum, vec_times(1 << level, placed_wrapped(body, body->surface->motion.field->centre)).v, sizeof sum);
        for (int a = 0; a < 3; a++)
            sum[a] = CLAMP(floor(sum[a]), 0, nest_level_box(problem, level).high[a] - 1);
        area = 1;
    }
    for (int a = 0; a < 3; a++)
        middle[a] = area > 0 ? (int)lround(sum[a] / area) : nest_level_box(problem, level).high[a] / 2;
}

/* The surfaces of bodies before and behind the cut. */
static void draw_shadows(const struct panel *panel, const struct problem *problem)
{
    const struct section *section = &panel->section;
    int size[2] = {(int)fmin(section->count[0], panel->plot.width), (int)fmin(section->count[1], panel->plot.height)};
    int width = size[0], height = size[1];
    g_autofree uint32_t *cover = g_new0(uint32_t, (size_t)width * height);
    EACH_PATCH (patch, problem)
        EACH_COUNTED_CUT (cut, patch) {
            const int *c = stencil_get(patch->stencil)->c[cut->direction], *axes = section->axes;
            if (patch->surfaces[cut->surface].face >= 0 || c[axes[0]] || c[axes[1]])
                continue;
            int at[3];
            struct box dots = {.high[2] = 1};
            grid_position(&patch->grid, cut->cell, at);
            for (int k = 0; k < 2; k++) {
                double cell = at[axes[k]] + patch->nest.origin[axes[k]];
                double per_cell = ldexp(size[k], section->level - patch->nest.level) / section->count[k];
                dots.low[k] = (int)(cell * per_cell + 1e-9);
                dots.high[k] = MAX((int)((cell + 1) * per_cell + 1e-9), dots.low[k] + 1);
            }
            EACH_CELL (dot, &dots)
                cover[(size_t)(height - 1 - dot[1]) * width + dot[0]] = 0xff000000U | COLOR_SHADOW;
        }
    cairo_t *cairo = panel->canvas->cairo;
    cairo_save(cairo);
    canvas_rect(panel->canvas, panel->plot);
    cairo_clip(cairo);
    cairo_translate(cairo, panel->plot.x, panel->plot.y);
    cairo_scale(cairo, panel->plot.width / width, panel->plot.height / height);
    raster_cover(panel->canvas, (struct rect){0, 0, width, height}, cover);
    cairo_restore(cairo);
}

/* Where they start, with their surfaces before and behind the cut. */
static void draw_moving(const struct panel *panel)
{
    const struct section *section = &panel->section;
    int width = (int)panel->plot.width, height = (int)panel->plot.height;
    g_autoptr(GArray) bodies = placed_at_start(&panel->setup->problem);
    g_autofree uint32_t *cover = g_new0(uint32_t, (size_t)width * height);
    for (guint n = 0; n < bodies->len && panel->setup->units.dimensions == 3; n++) {
        const struct placed_body *body = &g_array_index(bodies, struct placed_body, n);
        const struct distance_field *field = body->surface->motion.field;
        double pixel[2],
            side = field->spacing * nest_size(field->holder, 1) * width / body->root->grid.cells[section->axes[0]];
        for (guint k = 0; k < field->points->len; k++) {
            project(panel, placed_wrapped(body, g_array_index(field->points, struct surface_point, k).at).v, pixel);
            canvas_rect(panel->canvas, (struct rect){pixel[0] - side / 2, pixel[1] - side / 2, side + 1, side + 1});
            canvas_color(panel->canvas, COLOR_SHADOW, 1);
            cairo_fill(panel->canvas->cairo);
        }
    }
    moving_bodies_draw(cover, width, height, 1, bodies, section,
                       section->first[3 - section->axes[0] - section->axes[1]] + 0.5);
    raster_cover(panel->canvas, panel->plot, cover);
}

/* Wherever they lie across the plane. Their tints add up, so finer ones are darker. */
static void draw_patches(const struct panel *panel)
{
    EACH_PATCH (patch, panel->setup->problem.nest.next) {
        double from[2], to[2];
        project(panel, vec_times(nest_size(patch, 1), VEC(patch->nest.box.low)).v, from);
        project(panel, vec_times(nest_size(patch, 1), VEC(patch->nest.box.high)).v, to);
        canvas_rect(panel->canvas, (struct rect){from[0], from[1], to[0] - from[0], to[1] - from[1]});
        canvas_color(panel->canvas, COLOR_PATCH, 0.07);
        cairo_fill_preserve(panel->canvas->cairo);
        canvas_stroke(panel->canvas, COLOR_PATCH, 1);
    }
}

/* A face seen edge on is a band along the frame; a port is a part of that band, or a rectangle if seen face on. */
static void draw_boundary(const struct panel *panel, const struct surface *surface, bool is_port)
{
    const struct problem *problem = &panel->setup->problem;
    int normal = surface->face / 2;
    double low[3], high[3], from[2], to[2];
    for (int a = 0; a < 3; a++) {
        low[a] = a == normal ? surface->face % 2 * problem->grid.cells[a] : is_port ? surface->min[a] : 0;
        high[a] = a == normal ? low[a] : is_port ? surface->max[a] : problem->grid.cells[a];
    }
    bool edge_on = normal == panel->section.axes[0] || normal == panel->section.axes[1];
    if (!edge_on && !is_port)
        return;
    project(panel, low, from);
    project(panel, high, to);
    canvas_rect(panel->canvas, (struct rect){from[0], from[1], to[0] - from[0], to[1] - from[1]});
    canvas_stroke(panel->canvas, roles[role_of(problem, surface)].color, edge_on ? 2 * BAND : 2);
}

/* Beside the point, on the side with more room. */
static void draw_label(const struct panel *panel, const double at[2], const char *name)
{
    bool left = at[0] > panel->plot.x + 0.7 * panel->plot.width, below = at[1] < panel->plot.y + 26;
    canvas_text(
        panel->canvas, at[0] + (left ? -8 : 8), at[1] + (below ? 9 : -9), name,
        (struct text_style){.size = TEXT_SMALL, .align = {left, !below}, .room = fmax(panel->plot.width / 3, 60)});
}

/* An end that is not opened has the number under which `check` lists it. */
static void draw_end(const struct panel *panel, const struct mesh_end *found, guint number)
{
    const struct problem *problem = &panel->setup->problem;
    const struct end *end = &found->end;
    double points[2][3], pixels[2][2];
    for (guint n = 0; n < end->outline->len; n++) {
        struct end_edge edge = g_array_index(end->outline, struct end_edge, n);
        if (problem->grid.dimensions == 2)
            edge = (struct end_edge){{end->low[0]}, {end->high[0]}};
        for (int k = 0; k < 2; k++) {
            end_point(end, k ? edge.to : edge.from, points[k]);
            project(panel, points[k], pixels[k]);
        }
        canvas_line(panel->canvas, pixels[0][0], pixels[0][1], pixels[1][0], pixels[1][1]);
    }
    canvas_stroke(panel->canvas,
                  found->surface ? roles[role_of(problem, &problem->surfaces[found->surface])].color : COLOR_MARKER, 3);
    g_autofree char *label =
        found->surface ? g_strdup(problem->surfaces[found->surface].name) : g_strdup_printf("end %u", number);
    project(panel, end->center, pixels[0]);
    double width = canvas_text(panel->canvas, -1e3, -1e3, label, (struct text_style){.size = TEXT_SMALL});
    double x = fmax(fmin(pixels[0][0] - width / 2, panel->plot.x + panel->plot.width - width - 4), panel->plot.x + 4);
    canvas_rect(panel->canvas, (struct rect){x - 3, pixels[0][1] - 9, width + 6, 18});
    canvas_color(panel->canvas, 0xffffff, 0.85);
    cairo_fill(panel->canvas->cairo);
    canvas_text(panel->canvas, x, pixels[0][1], label, (struct text_style){.size = TEXT_SMALL, .align = {0, 0.5}});
}

static void draw_ends(const struct panel *panel)
{
    for (int s = 0; s < panel->setup->problem.surface_count; s++) {
        const GArray *ends = setup_ends(panel->setup, s);
        for (guint n = 0; ends && n < ends->len; n++)
            if (n < MOST_LABELS || g_array_index(ends, struct mesh_end, n).surface)
                draw_end(panel, &g_array_index(ends, struct mesh_end, n), n + 1);
    }
}

static void draw_markers(const struct panel *panel)
{
    const struct setup *setup = panel->setup;
    const struct canvas *canvas = panel->canvas;
    bool labelled = setup->requests.line_count + setup->problem.probe_count <= MOST_LABELS;
    double from[2], to[2];
    for (int i = 0; i < setup->requests.line_count; i++) {
        project(panel, setup->requests.lines[i].from, from);
        project(panel, setup->requests.lines[i].to, to);
        cairo_set_dash(canvas->cairo, (double[]){7, 4}, 2, 0);
        canvas_line(canvas, from[0], from[1], to[0], to[1]);
        canvas_stroke(canvas, COLOR_MARKER, 1.5);
        cairo_set_dash(canvas->cairo, NULL, 0, 0);
        draw_label(panel, (double[]){0.8 * from[0] + 0.2 * to[0], 0.8 * from[1] + 0.2 * to[1]},
                   labelled ? setup->requests.lines[i].name : NULL);
    }
    for (int i = 0; i < setup->problem.probe_count; i++) {
        project(panel, setup->problem.probes[i], from);
        cairo_arc(canvas->cairo, from[0], from[1], 4, 0, 2 * G_PI);
        canvas_color(canvas, COLOR_MARKER, 1);
        cairo_fill(canvas->cairo);
        draw_label(panel, from, labelled ? setup->probe_names[i] : NULL);
    }
}

static void draw_axes(const struct panel *panel)
{
    const struct section *section = &panel->section;
    const struct setup finer = setup_on_level(panel->setup, section->level);
    const struct units *units = &finer.units;
    canvas_frame(panel->canvas, panel->plot);
    struct axis axes[2];
    struct edge edges[2];
    for (int k = 0; k < 2; k++) {
        struct range extent = scene_extent(units, section->axes[k], 0, section->count[k]);
        axes[k] = (struct axis){.label = scene_axis_name(section->axes[k]), .low = extent.low, .high = extent.high};
        edges[k] = edge_of(panel->plot, k ? SIDE_LEFT : SIDE_BOTTOM);
    }
    axes_fit_alike(axes, edges, 2, units->si, 1);
    for (int k = 0; k < 2; k++)
        axis_draw(panel->canvas, &axes[k], edges[k]);
    int normal = 3 - section->axes[0] - section->axes[1];
    g_autofree char *plane =
        units->dimensions == 3 ? scene_describe_plane(units, normal, section->first[normal]) : NULL;
    canvas_text(panel->canvas, panel->plot.x, panel->plot.y - 9, plane,
                (struct text_style){.size = TEXT_SMALL, .align = {0, 1}, .faint = true});
}

static void draw_panel(const struct canvas *canvas, const struct setup *setup, const struct problem *problem,
                       const int axes[2], const int middle[3], struct rect plot)
{
    int normal = 3 - axes[0] - axes[1], level = nest_finest_level(problem);
    struct box whole = nest_level_box(problem, level);
    struct panel panel = {
        canvas, setup, {{axes[0], axes[1]}, .count = {whole.high[axes[0]], whole.high[axes[1]]}, level}, plot};
    panel.section.first[normal] = middle[normal];
    cairo_save(canvas->cairo);
    canvas_rect(canvas, plot);
    cairo_clip(canvas->cairo);
    canvas_color(canvas, COLOR_FLUID, 1);
    cairo_paint(canvas->cairo);
    if (problem->grid.dimensions == 3)
        draw_shadows(&panel, problem);
    draw_patches(&panel);
    for (int i = 0; i < problem->surface_count; i++)
        if (problem->surfaces[i].face >= 0)
            draw_boundary(&panel, &problem->surfaces[i], i >= FACE_COUNT);
    if (bodies_exist(problem))
        bodies_draw(canvas, plot, problem, &panel.section, true);
    draw_moving(&panel);
    cairo_restore(canvas->cairo);
    draw_ends(&panel);
    draw_markers(&panel);
    draw_axes(&panel);
}

static double draw_key(const struct canvas *canvas, double x, double y, uint32_t color, const char *name)
{
    canvas_rect(canvas, (struct rect){x, y - 7, 14, 14});
    canvas_color(canvas, color, 1);
    cairo_fill(canvas->cairo);
    return x + 40 + canvas_text(canvas, x + 20, y, name, (struct text_style){.size = TEXT_SMALL, .align = {0, 0.5}});
}

/* It wraps on to a second row if it must. */
static void draw_legend(const struct canvas *canvas, const struct problem *problem, double y, int width)
{
    bool used[ROLE_COUNT] = {false};
    for (int i = 0; i < problem->surface_count; i++)
        if (!problem->surfaces[i].shape && problem->surfaces[i].face < 2 * problem->grid.dimensions)
            used[role_of(problem, &problem->surfaces[i])] = true;
    double x = bodies_exist(problem) ? draw_key(canvas, LEFT, y, COLOR_SOLID, "body") : LEFT;
    x = problem->nest.root ? draw_key(canvas, x, y, COLOR_PATCH, "finer cells") : x;
    for (int role = 0; role < ROLE_COUNT; role++) {
        if (used[role] && x > width - 140) {
            x = LEFT;
            y += 22;
        }
        if (used[role])
            x = draw_key(canvas, x, y, roles[role].color, roles[role].name);
    }
}

bool outputs_draw_geometry(const struct setup *setup, const struct problem *bodies, const char *path,
                           struct error *error)
{
    const struct problem *problem = &setup->problem;
    const int *cells = problem->grid.cells;
    bool deep = problem->grid.dimensions == 3, stretched = false;
    double depth = deep ? cells[2] : 0, scale = fmin(1300 / (cells[0] + depth), 720 / (cells[1] + depth)),
           side[3] = {0};
    for (int a = 0; a < problem->grid.dimensions; a++) {
        side[a] = fmax(round(scale * cells[a]), THINNEST);
        stretched |= side[a] > scale * cells[a] + 1;
    }
    double beyond = deep ? GAP + side[2] : 0, bottom = TOP + side[1] + beyond;
    int width = (int)fmax(LEFT + side[0] + beyond + RIGHT, NARROWEST_PAGE), middle[3];
    find_middle(bodies, middle);

    struct canvas canvas = canvas_open(width, (int)bottom + LEGEND_ROOM, 1);
    g_autofree char *description = scene_describe_case(setup);
    g_autofree char *note = g_strconcat(description, stretched ? ", not to scale" : "", NULL);
    canvas_text(&canvas, LEFT, 22, "Geometry", (struct text_style){.size = TEXT_TITLE, .bold = true});
    canvas_text(&canvas, LEFT, 49, note,
                (struct text_style){.size = TEXT_SMALL, .room = width - LEFT - RIGHT, .faint = true});
    draw_panel(&canvas, setup, bodies, (int[]){0, 1}, middle, (struct rect){LEFT, TOP, side[0], side[1]});
    if (deep) {
        draw_panel(&canvas, setup, bodies, (int[]){2, 1}, middle,
                   (struct rect){LEFT + side[0] + GAP, TOP, side[2], side[1]});
        draw_panel(&canvas, setup, bodies, (int[]){0, 2}, middle,
                   (struct rect){LEFT, TOP + side[1] + GAP, side[0], side[2]});
    }
    draw_legend(&canvas, problem, bottom + 74, width);
    return canvas_save(&canvas, &(struct picture_file){.path = path}, error);
}
