#include "app/output/snapshot.h"

#include "app/output/view.h"
#include "app/output/volume.h"
#include "app/picture/moving_bodies.h"

#include <math.h>
#include <string.h>

#define RANGE_NOTE "Range"
#define LEVEL_NOTE "Level"

static size_t cover_pixels(const struct scene *scene)
{
    return scene->request.view != VIEW_SLICE
               ? raster_size(&scene->grid)
               : scene->moving * (size_t)(scene->figure.plot.width * scene->figure.plot.height);
}

size_t snapshot_bytes(const struct scene *scene)
{
    return sizeof(struct snapshot) +
           sizeof(float) * (raster_size(&scene->grid) + 2 * raster_size(&scene->flow.u) + cover_pixels(scene));
}

struct raster snapshot_raster(const struct snapshot *snapshot, const struct scene *scene)
{
    struct raster raster = scene->grid;
    raster.values = (float *)snapshot->values;
    return raster;
}

const uint32_t *snapshot_cover(const struct snapshot *snapshot, const struct scene *scene)
{
    return cover_pixels(scene)
               ? (const void *)(snapshot->values + raster_size(&scene->grid) + 2 * raster_size(&scene->flow.u))
               : scene->bodies;
}

bool snapshot_flow(const struct snapshot *snapshot, const struct scene *scene, struct flow *flow)
{
    *flow = scene->flow;
    flow->u.values = (float *)snapshot->values + raster_size(&scene->grid);
    flow->v.values = flow->u.values + raster_size(&flow->u);
    return raster_size(&flow->u) > 0;
}

/* Mixes in the plane of cells on the other side of the slice, where both have fluid. */
static bool mix_planes(const struct scene *scene, const struct output_context *context, struct extract extract,
                       float *values, size_t count, struct error *error)
{
    int axis = scene->request.slice_axis;
    double offset = scene->request.slice_at - (extract.first[axis] + 0.5);
    if (fabs(offset) < 1e-5)
        return true;
    extract.first[axis] += offset > 0 ? 1 : -1;
    g_autofree float *other = g_new(float, count);
    if (!volume_read_sizes(context, &extract, other, error))
        return false;
    for (size_t i = 0; i < count; i++)
        values[i] += isnan(other[i]) ? 0 : (float)fabs(offset) * (other[i] - values[i]);
    return true;
}

/* The grid's order has the lower axis fastest, which a picture may have upright. */
static bool read_plane(const struct scene *scene, const struct output_context *context, const struct extract *extract,
                       struct raster raster, struct error *error)
{
    size_t count = raster_size(&raster);
    if (!volume_read_sizes(context, extract, raster.values, error) ||
        !mix_planes(scene, context, *extract, raster.values, count, error))
        return false;
    g_autofree float *turned =
        scene->section.axes[0] > scene->section.axes[1] ? g_memdup2(raster.values, count * sizeof(float)) : NULL;
    for (size_t i = 0; turned && i < count; i++)
        raster.values[i] = turned[i % raster.count[0] * raster.count[1] + i / raster.count[0]];
    return true;
}

static bool cover_bodies(uint32_t *cover, const struct scene *scene, const struct output_context *context,
                         struct error *error)
{
    g_autoptr(GArray) bodies = simulation_place_bodies(context->simulation, context->slot, error);
    if (!bodies)
        return false;
    memcpy(cover, scene->bodies, cover_pixels(scene) * sizeof *cover);
    moving_bodies_draw(cover, (int)scene->figure.plot.width, (int)scene->figure.plot.height, scene->figure.zoom, bodies,
                       &scene->section, scene->request.slice_at);
    return true;
}

static bool take_slice(struct snapshot *snapshot, const struct scene *scene, const struct output_context *context,
                       struct error *error)
{
    struct flow flow;
    bool ok = read_plane(scene, context, &scene->extract, snapshot_raster(snapshot, scene), error);
    for (int k = 0; ok && k < 2 && snapshot_flow(snapshot, scene, &flow); k++) {
        struct extract extract = scene->flow_extract;
        extract.field = scene_flow_field(scene, (enum field_base)(FIELD_UX + scene->section.axes[k]));
        ok = read_plane(scene, context, &extract, k ? flow.v : flow.u, error);
    }
    return ok && (!scene->moving || cover_bodies((uint32_t *)snapshot_cover(snapshot, scene), scene, context, error));
}

bool snapshot_take(struct snapshot **snapshot, const struct scene *scene, const struct problem *bodies,
                   const struct output_context *context, int64_t step, double level, struct error *error)
{
    g_autofree struct snapshot *taken = g_malloc(snapshot_bytes(scene));
    taken->step = step;
    taken->level = scene->request.has_level ? scene->request.level : level;
    if (scene->request.view == VIEW_SLICE
            ? !take_slice(taken, scene, context, error)
            : !view_take(scene, bodies, context, &taken->level,
                         (struct picture){taken->values, .cover = (uint32_t *)snapshot_cover(taken, scene)}, error))
        return false;
    /* On a wall the shear stress is the subject, and has no more peaks than the pressure. */
    struct coloring coloring = scene->coloring;
    if (scene->request.view == VIEW_SURFACE && coloring.field.base == FIELD_WALL_SHEAR)
        coloring.field.base = FIELD_CP;
    taken->spread = spread_of(taken->values, raster_size(&scene->grid), &coloring);
    /* A surface may be of nearly one value, whose small changes are not worth a whole colour map. */
    if (scene->request.view != VIEW_SLICE && field_is_size(scene->coloring.field))
        taken->spread = spread_union(taken->spread, (struct spread){{0, 0}, {0, 0}});
    *snapshot = g_steal_pointer(&taken);
    return true;
}

static void annotate(const struct canvas *canvas, const struct snapshot *snapshot, const struct scene *scene,
                     const struct palette *palette)
{
    /* Enough digits to tell neighbouring frames apart. */
    double frames = scene->request.every ? (double)snapshot->step / (double)scene->request.every : 0;
    char time[NUMBER_TEXT], level[NUMBER_TEXT];
    ticks_number(time, (double)snapshot->step * scene->dt, (int)fmax(4, 2 + log10(frames + 1)));
    ticks_number(level, snapshot->level, 6);
    g_autofree char *when = g_strjoin(" ", "t =", time, scene->time_unit, NULL);
    g_autofree char *title = scene->states_level ? g_strjoin(" ", scene->title, "=", level, scene->level_unit, NULL)
                                                 : g_strdup(scene->title);
    figure_annotate(canvas, &scene->figure,
                    &(struct captions){title, when, scene->note, scene->value_label, scene->value_unit}, palette);
}

bool snapshot_save(const struct snapshot *snapshot, const struct scene *scene, struct range range, const char *path,
                   enum file_durability durability, struct error *error)
{
    const struct figure *figure = &scene->figure;
    bool has_level = scene->request.view == VIEW_3D && !scene->request.lines_only;
    struct picture_file file = {path, durability, {{.key = RANGE_NOTE}, {.key = has_level ? LEVEL_NOTE : NULL}}};
    g_snprintf(file.notes[0].text, sizeof file.notes[0].text, "%.17g %.17g", range.low, range.high);
    g_snprintf(file.notes[1].text, sizeof file.notes[1].text, "%.17g", snapshot->level);
    struct palette palette;
    scale_palette(&palette, &scene->coloring, range, snapshot->spread.whole);
    struct raster raster = snapshot_raster(snapshot, scene);
    if (figure->kind == FIGURE_BARE && scene->request.view == VIEW_SLICE)
        return raster_save(&raster, &palette, &file, error);

    struct canvas canvas = canvas_open(figure->width, figure->height, figure->zoom);
    struct flow flow;
    raster_paint(&canvas, figure->plot, &raster, &palette);
    if (snapshot_flow(snapshot, scene, &flow))
        streamlines_draw(&canvas, figure->plot, &flow, palette.pale);
    if (snapshot_cover(snapshot, scene))
        raster_cover(&canvas, figure->plot, snapshot_cover(snapshot, scene));
    annotate(&canvas, snapshot, scene, &palette);
    return canvas_save(&canvas, &file, error);
}

struct range snapshot_saved_range(const char *path)
{
    g_autofree char *note = picture_read_note(path, RANGE_NOTE);
    char *rest = note;
    double low = note ? g_ascii_strtod(note, &rest) : NAN;
    return (struct range){low, note ? g_ascii_strtod(rest, NULL) : NAN};
}

double snapshot_saved_level(const char *path)
{
    g_autofree char *note = picture_read_note(path, LEVEL_NOTE);
    return note ? g_ascii_strtod(note, NULL) : NAN;
}
