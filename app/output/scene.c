#include "app/output/scene.h"

#include "app/output/labels.h"

#include <math.h>
#include <string.h>

/* The default view of a box is from upstream and above. */
#define AZIMUTH (-32.0)
#define ELEVATION 22.0

/* Of the reference velocity: rounding stirs still fluid about this much. */
#define VELOCITY_NOISE 2e-6

const char *scene_axis_name(int axis)
{
    return axis == 0 ? "x" : axis == 1 ? "y" : "z";
}

struct range scene_extent(const struct units *units, int axis, int first, int count)
{
    return (struct range){units->origin[axis] + first * units->dx, units->origin[axis] + (first + count) * units->dx};
}

static double typical_size(const struct setup *setup, struct field field)
{
    double velocity = setup->reference.velocity, rate = velocity / setup->reference.length;
    const double sizes[] = {[DIMENSION_NONE] = 1,
                            [DIMENSION_VELOCITY] = velocity,
                            [DIMENSION_PRESSURE] = setup->units.density * velocity * velocity,
                            [DIMENSION_TEMPERATURE] = setup->reference.temperature_difference,
                            [DIMENSION_HEAT_FLUX] = setup->fluid.conductivity *
                                                    setup->reference.temperature_difference / setup->reference.length,
                            [DIMENSION_RATE] = rate,
                            [DIMENSION_RATE_SQUARED] = rate * rate,
                            [DIMENSION_VISCOSITY] = setup->fluid.viscosity};
    double size = field.base == FIELD_SCALAR ? units_of_field(&setup->units, field).scale
                                             : sizes[field_info(field.base)->dimension];
    return size > 0 ? size : 1;
}

static struct coloring coloring_of(const struct setup *setup, const struct image_request *request)
{
    struct field field = label_colored_field(request);
    return (struct coloring){.field = field,
                             .is_signed = field_info(field.base)->is_signed && field.form != FORM_RMS &&
                                          field_components(field, setup->units.dimensions) == 1,
                             .typical = typical_size(setup, field),
                             .offset = units_of_field(&setup->units, field).offset,
                             .map = (enum colormap)request->colormap,
                             .fixed = request->has_range,
                             .range = {request->range[0], request->range[1]}};
}

/* Cells no further apart than `spacing` pixels, but not much closer either, and where they lie in the plot. */
static struct raster sample_section(const struct scene *scene, double spacing, struct extract *extract)
{
    const struct section *section = &scene->section;
    const double pixels[2] = {scene->figure.plot.width, scene->figure.plot.height};
    struct raster raster = {0};
    *extract = (struct extract){.count = {1, 1, 1}, .stride = {1, 1, 1}, .scale = 1, .level = section->level};
    memcpy(extract->first, section->first, sizeof extract->first);
    for (int k = 0; k < 2; k++) {
        int a = section->axes[k], cells = section->count[k];
        int stride = (int)fmax(1, spacing * cells / pixels[k]), skipped = (cells - 1) % stride / 2;
        extract->first[a] += skipped;
        extract->stride[a] = stride;
        extract->count[a] = raster.count[k] = (cells + stride - 1) / stride;
        raster.first[k] = (skipped + 0.5) / cells;
        raster.step[k] = (double)stride / cells;
    }
    return raster;
}

static bool ends_at_wall(const struct problem *problem, const struct region *region, int axis, int end)
{
    bool wall =
        !problem->grid.periodic[axis] &&
        (end ? region->first[axis] + region->count[axis] == problem->grid.cells[axis] : region->first[axis] == 0);
    for (const struct surface *surface = problem->surfaces; surface < problem->surfaces + problem->surface_count;
         surface++)
        wall &= surface->face != 2 * axis + end || surface->kind == SURFACE_WALL || surface->kind == SURFACE_SLIP;
    return wall;
}

static void lay_out(struct scene *scene, enum figure_kind kind, double aspect)
{
    figure_lay_out(&scene->figure, kind, aspect, scene->request.width);
    if (scene->request.title && !*scene->request.title)
        figure_drop_heading(&scene->figure);
}

static void plan_slice(struct scene *scene, const struct setup *setup)
{
    const struct image_request *request = &scene->request;
    struct section *section = &scene->section;
    struct figure *figure = &scene->figure;
    *section =
        (struct section){.axes = {3 - request->slice_axis - request->up, request->up}, .level = request->region.level};
    const struct setup finer = setup_on_level(setup, section->level);
    memcpy(section->first, request->region.first, sizeof section->first);
    for (int k = 0; k < 2; k++)
        section->count[k] = request->region.count[section->axes[k]];
    double aspect = (double)section->count[0] / section->count[1];
    if (request->bare)
        *figure = (struct figure){.kind = FIGURE_BARE,
                                  .width = section->count[0],
                                  .height = section->count[1],
                                  .zoom = 1,
                                  .plot = {0, 0, section->count[0], section->count[1]}};
    else
        lay_out(scene, FIGURE_FLAT, aspect);
    figure->in_metres = setup->units.si;
    for (int k = 0; k < 2; k++) {
        int a = section->axes[k];
        figure_add_axis(figure, scene_axis_name(a), scene_extent(&finer.units, a, section->first[a], section->count[k]),
                        edge_of(figure->plot, k ? SIDE_LEFT : SIDE_BOTTOM));
    }

    for (int s = 0; s < setup->problem.surface_count; s++)
        scene->moving |= setup->problem.surfaces[s].motion.kind && !request->bare && request->field.base != FIELD_SOLID;
    scene->grid = sample_section(scene, 1, &scene->extract);
    scene->extract.in_solids = NAN; /* so they count neither for the range nor for their neighbours' colours */
    scene->extract.field = scene->coloring.field;
    scene->extract.scale = units_of_field(&setup->units, scene->coloring.field).scale;
    if (request->streamlines && !request->bare) {
        struct raster grid = sample_section(scene, 2.5 * figure->zoom, &scene->flow_extract);
        scene->flow_extract.scale = units_of(&setup->units, DIMENSION_VELOCITY).scale;
        scene->flow.u = scene->flow.v = grid;
        scene->flow.aspect = aspect;
        for (int side = 0; side < 4; side++)
            scene->flow.walls[side / 2][side % 2] =
                ends_at_wall(&finer.problem, &request->region, section->axes[side / 2], side % 2);
    }
}

/* Of the box's four edges along an axis, the one on the lower or left rim of its picture. */
static struct edge rim_edge(const struct scene *scene, int axis)
{
    const struct sight *sight = &scene->sight;
    struct edge best = {0};
    double furthest = -INFINITY;
    for (int corner = 0; corner < 4; corner++) {
        struct edge edge;
        double at[3];
        for (int k = 1; k < 3; k++)
            at[(axis + k) % 3] = sight->first[(axis + k) % 3] + (corner >> (k - 1) & 1) * sight->count[(axis + k) % 3];
        for (int end = 0; end < 2; end++) {
            double *pixel = end ? edge.to : edge.from;
            at[axis] = sight->first[axis] + end * sight->count[axis];
            sight_project(sight, at, pixel);
            pixel[0] += scene->figure.plot.x;
            pixel[1] += scene->figure.plot.y;
        }
        double dx = sight->right[axis], dy = -sight->up[axis], length = fmax(hypot(dx, dy), 1e-9);
        double sign = copysign(1, fabs(dx) > 0.1 * length ? dx : dy);
        edge.outward[0] = -sign * dy / length;
        edge.outward[1] = sign * dx / length;
        double distance = edge.from[0] * edge.outward[0] + edge.from[1] * edge.outward[1];
        if (distance > furthest) {
            furthest = distance;
            best = edge;
        }
    }
    return best;
}

/* Edges that are seen end on, or in line with another, get no axis; nor does a box that overflows the plot. */
static void add_box_axes(struct scene *scene, const struct units *units)
{
    struct figure *figure = &scene->figure;
    for (int a = 0; a < 3; a++) {
        struct edge edge = rim_edge(scene, a);
        bool shown = hypot(edge.to[0] - edge.from[0], edge.to[1] - edge.from[1]) > 50 * figure->zoom;
        for (int i = 0; i < figure->axis_count; i++)
            shown &=
                edge.outward[0] * figure->edges[i].outward[0] + edge.outward[1] * figure->edges[i].outward[1] < 0.99;
        if (shown)
            figure_add_axis(figure, scene_axis_name(a),
                            scene_extent(units, a, scene->sight.first[a], scene->sight.count[a]), edge);
    }
}

static void plan_view(struct scene *scene, const struct setup *setup)
{
    const struct image_request *request = &scene->request;
    const double *camera = request->has_camera ? request->camera : (const double[]){AZIMUTH, ELEVATION, 1};
    struct sight *sight = &scene->sight;
    memcpy(sight->first, request->region.first, sizeof sight->first);
    memcpy(sight->count, request->region.count, sizeof sight->count);
    sight->level = request->region.level;
    const struct setup finer = setup_on_level(setup, sight->level);
    sight_aim(sight, request->up, camera[0], camera[1]);
    lay_out(scene, request->bare ? FIGURE_BARE : FIGURE_SOLID, sight_aspect(sight));
    scene->figure.in_metres = setup->units.si;
    scene->figure.stretched = false;
    sight_frame(sight, (int)scene->figure.plot.width, (int)scene->figure.plot.height, camera[2]);
    scene->grid = raster_even(sight->pixels[0], sight->pixels[1]);
    if (camera[2] <= 1)
        add_box_axes(scene, &finer.units);
}

void scene_plan(struct scene *scene, const struct setup *setup, const struct image_request *request)
{
    *scene = (struct scene){.request = *request,
                            .coloring = coloring_of(setup, request),
                            .dt = setup->units.dt,
                            .flow.noise = VELOCITY_NOISE * setup->reference.velocity};
    (request->view == VIEW_SLICE ? plan_slice : plan_view)(scene, setup);
    scene->request.name = scene->request.title = scene->request.label = NULL; /* they go with the setup */
}

struct field scene_flow_field(const struct scene *scene, enum field_base base)
{
    return (struct field){base, scene->request.field.form == FORM_INSTANT ? FORM_INSTANT : FORM_MEAN};
}

char *scene_describe_case(const struct setup *setup)
{
    GString *text = g_string_new(setup->name);
    char reynolds[NUMBER_TEXT];
    ticks_number(reynolds, setup->reference.reynolds, 4);
    if (setup->reference.length_known && !setup->reference.velocity_estimated)
        g_string_append_printf(text, ", Re = %s", reynolds);
    for (int a = 0; a < setup->units.dimensions; a++)
        g_string_append_printf(text, "%s%d", a ? " × " : ", ", setup->problem.grid.cells[a]);
    g_string_append(text, " cells");
    if (setup->problem.nest.root)
        g_string_append_printf(text, ", refined %d-fold", 1 << nest_finest_level(&setup->problem));
    return g_string_free(text, FALSE);
}

static char *describe_place(const struct units *units, int axis, double lattice)
{
    double at = units->origin[axis] + lattice * units->dx;
    int power = 0;
    const char *unit = units->si ? ticks_metres(fmax(fabs(at), 10 * units->dx), &power) : NULL;
    char place[NUMBER_TEXT];
    ticks_number(place, fabs(at) < 1e-6 * units->dx ? 0 : at / pow(10, power), 4);
    return g_strjoin(" ", scene_axis_name(axis), "=", place, unit, NULL);
}

char *scene_describe_plane(const struct units *units, int axis, int cell)
{
    return describe_place(units, axis, cell + 0.5);
}

/* A title of the user's stands alone. */
static void write_captions(struct scene *scene, const struct setup *setup, const struct image_request *request)
{
    const struct units *units = &setup->units;
    const struct setup finer = setup_on_level(setup, request->region.level);
    bool is_isosurface = request->view == VIEW_3D && !request->lines_only;
    g_autofree char *field =
        request->lines_only ? g_strdup("Streamlines")
                            : label_title(is_isosurface ? request->field : scene->coloring.field, units->dimensions);
    g_autofree char *description = request->title ? g_strdup("") : scene_describe_case(setup);
    g_autofree char *plane = NULL;
    if (request->view == VIEW_SLICE && units->dimensions == 3)
        plane = describe_place(&finer.units, request->slice_axis, request->slice_at);
    scene->title = request->title ? g_strdup(request->title) : g_strjoin(" at ", field, plane, NULL);
    scene->note =
        g_strconcat(description, scene->figure.stretched ? *description ? ", " : "" : NULL, "not to scale", NULL);
    scene->value_label = label_of_bar(units, request, &scene->value_unit);
    scene->states_level = is_isosurface && !request->title;
    scene->level_unit = label_unit(units, request->field);
    scene->time_unit = units->si ? "s" : NULL;
}

struct scene *scene_open(const struct setup *setup, const struct problem *bodies, const struct image_request *request)
{
    struct scene *scene = g_atomic_rc_box_new(struct scene);
    scene_plan(scene, setup, request);
    write_captions(scene, setup, request);
    if (scene->figure.kind == FIGURE_FLAT && request->field.base != FIELD_SOLID && bodies_exist(&setup->problem)) {
        struct rect plot = {0, 0, scene->figure.plot.width, scene->figure.plot.height};
        scene->bodies = g_new0(uint32_t, (size_t)(plot.width * plot.height));
        struct canvas canvas = canvas_on_cover(scene->bodies, (int)plot.width, (int)plot.height, scene->figure.zoom);
        bool conducts = false;
        for (int s = 0; s < setup->problem.surface_count; s++)
            conducts |= setup->problem.surfaces[s].conductor.on && request->field.base == FIELD_TEMPERATURE;
        bodies_draw(&canvas, plot, bodies, &scene->section, !conducts);
        canvas_close(&canvas);
    }
    return scene;
}

struct scene *scene_share(struct scene *scene)
{
    return g_atomic_rc_box_acquire(scene);
}

static void clear_scene(void *data)
{
    struct scene *scene = data;
    g_free(scene->title);
    g_free(scene->note);
    g_free(scene->value_label);
    g_free(scene->bodies);
}

void scene_release(struct scene *scene)
{
    if (scene)
        g_atomic_rc_box_release_full(scene, clear_scene);
}
