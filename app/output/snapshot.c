#include "app/output/snapshot.h"

#include "app/output/volume.h"

#include <math.h>
#include <string.h>

#define RANGE_NOTE "Range"
#define LEVEL_NOTE "Level"

/* Values that the level of an isosurface is chosen from. */
enum { SURVEY_CELLS = 1 << 17 };

size_t snapshot_bytes(const struct scene *scene)
{
    size_t extra = scene->request.view == VIEW_3D ? raster_size(&scene->grid) : 2 * raster_size(&scene->flow.u);
    return sizeof(struct snapshot) + sizeof(float) * (raster_size(&scene->grid) + extra);
}

struct raster snapshot_raster(const struct snapshot *snapshot, const struct scene *scene)
{
    struct raster raster = scene->grid;
    raster.values = (float *)snapshot->values;
    return raster;
}

const uint32_t *snapshot_cover(const struct snapshot *snapshot, const struct scene *scene)
{
    return scene->request.view == VIEW_3D ? (const void *)(snapshot->values + raster_size(&scene->grid))
                                          : scene->bodies;
}

bool snapshot_flow(const struct snapshot *snapshot, const struct scene *scene, struct flow *flow)
{
    *flow = scene->flow;
    flow->u.values = (float *)snapshot->values + raster_size(&scene->grid);
    flow->v.values = flow->u.values + raster_size(&flow->u);
    return raster_size(&flow->u) > 0;
}

static size_t cells_of(const struct extract *extract)
{
    return (size_t)extract->count[0] * extract->count[1] * extract->count[2];
}

/* Reads in pieces; of a vector, only the magnitude is kept. */
static bool read_scalar(const struct output_context *context, const struct extract *extract, float *values,
                        struct error *error)
{
    int components = field_components(extract->field, context->setup->units.dimensions);
    int64_t rows = volume_rows(extract), most = MIN(volume_piece_rows(extract, components), rows);
    g_autofree float *vectors = components > 1 ? g_new(float, (size_t)most * extract->count[0] * components) : NULL;
    for (int64_t row = 0; row < rows; row += most) {
        int64_t count = MIN(most, rows - row);
        float *out = values + row * extract->count[0];
        if (!volume_read_rows(context, extract, row, count, vectors ? vectors : out, error))
            return false;
        for (int64_t i = 0; vectors && i < count * extract->count[0]; i++) {
            const float *v = vectors + i * components;
            out[i] = hypotf(hypotf(v[0], v[1]), components > 2 ? v[2] : 0);
        }
    }
    return true;
}

/* The same with NaN in solid cells, which then count neither for the range nor for their neighbours' colours. */
static bool read_fluid(const struct output_context *context, const struct extract *extract, float *values,
                       struct error *error)
{
    struct extract fluid = *extract;
    fluid.in_solids = NAN;
    return read_scalar(context, &fluid, values, error);
}

static bool take_slice(struct snapshot *snapshot, const struct scene *scene, const struct output_context *context,
                       struct error *error)
{
    struct flow flow;
    bool ok = read_fluid(context, &scene->extract, snapshot->values, error);
    for (int k = 0; ok && k < 2 && snapshot_flow(snapshot, scene, &flow); k++) {
        struct extract extract = scene->flow_extract;
        extract.field = (struct field){(enum field_base)(FIELD_UX + scene->section.axes[k]),
                                       scene->request.field.form == FORM_INSTANT ? FORM_INSTANT : FORM_MEAN};
        ok = read_scalar(context, &extract, k ? flow.v.values : flow.u.values, error);
    }
    return ok;
}

/* To two digits of its distance from the centre. */
static double rounded_level(double center, double distance)
{
    double unit = pow(10, floor(log10(fabs(distance))) - 1);
    return distance == 0 ? center : unit * round((center + distance) / unit);
}

static double share_below(const float *values, size_t count, double level)
{
    double below = 0, fluid = 0;
    for (size_t i = 0; i < count; i++) {
        below += values[i] < level;
        fluid += !isnan(values[i]);
    }
    return below / fluid;
}

/* Low enough to show the weak vortices far down a wake, unless vortices would then crowd the box. */
static double vortex_level(const float *values, size_t count)
{
    double level = 0;
    for (int tenths = 2; tenths <= 5; tenths++) {
        level = spread_quantile(values, count, 0, 1, tenths / 10.0);
        if (share_below(values, count, level) > 0.96)
            break;
    }
    return level;
}

/* Vortex cores for the Q-criterion; for other fields, the side of the mean that strays further. The surface encloses
 * that rarer side, as the wake of a body or a hot plume. */
static void choose_level(const float *values, size_t count, struct field field, double *level, bool *below)
{
    bool from_zero = field.base == FIELD_Q || field.base == FIELD_VORTICITY || field.base == FIELD_WALL_SHEAR;
    double center = from_zero ? 0 : spread_mean(values, count);
    if (field.base == FIELD_SOLID && isnan(*level))
        *level = 0.5;
    if (field.base == FIELD_Q && isnan(*level))
        *level = rounded_level(0, vortex_level(values, count));
    if (isnan(*level)) {
        const double share = 0.75;
        double up = spread_quantile(values, count, center, 1, share);
        double down = from_zero ? 0 : spread_quantile(values, count, center, -1, share);
        /* Slow fluid makes a good picture as a wake, but not as the layer on every wall. */
        bool is_speed = field.base == FIELD_SPEED || field.base == FIELD_VELOCITY;
        bool downwards = down > up && !(is_speed && share_below(values, count, center - down) > 0.04);
        *level = rounded_level(center, downwards ? -down : up);
    }
    *below = *level < center;
}

static bool take_view(struct snapshot *snapshot, const struct scene *scene, const struct problem *bodies, const struct output_context *context,
                      struct error *error)
{
    const struct units *units = &context->setup->units;
    const struct sight *sight = &scene->sight;
    struct conversion conversion = units_of_field(units, scene->request.field);
    struct extract survey = {.field = scene->request.field, .scale = conversion.scale};
    int stride = (int)ceil(cbrt((double)sight->count[0] * sight->count[1] * sight->count[2] / SURVEY_CELLS));
    for (int a = 0; a < 3; a++) {
        survey.first[a] = sight->first[a] + (sight->count[a] - 1) % stride / 2;
        survey.count[a] = (sight->count[a] + stride - 1) / stride;
        survey.stride[a] = stride;
    }
    g_autofree float *values = g_new0(float, cells_of(&survey));
    if (!read_fluid(context, &survey, values, error))
        return false;

    struct isosurface surface = {.simulation = context->simulation, .slot = context->slot, .problem = bodies,
                                 .field = scene->request.field,
                                 .color = scene->coloring.field,
                                 .color_scale = units_of(units, DIMENSION_VELOCITY).scale};
    double level = snapshot->level - conversion.offset;
    choose_level(values, cells_of(&survey), surface.field, &level, &surface.below);
    if (isnan(snapshot->level))
        snapshot->level = level + conversion.offset;
    surface.level = (snapshot->level - conversion.offset) / conversion.scale;
    return renderer_draw(context->renderer, &surface, sight, snapshot->values, (uint32_t *)snapshot_cover(snapshot, scene), error);
}

bool snapshot_take(struct snapshot **snapshot, const struct scene *scene, const struct problem *bodies, const struct output_context *context,
                   int64_t step, double level, struct error *error)
{
    g_autofree struct snapshot *taken = g_malloc(snapshot_bytes(scene));
    taken->step = step;
    taken->level = scene->request.has_level ? scene->request.level : level;
    if (!(scene->request.view == VIEW_3D ? take_view(taken, scene, bodies, context, error) : take_slice(taken, scene, context, error)))
        return false;
    taken->spread = spread_of(taken->values, raster_size(&scene->grid), &scene->coloring);
    /* A surface may be of nearly one speed, whose small changes are not worth a whole colour map. */
    if (scene->request.view == VIEW_3D)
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
    g_autofree char *when = g_strconcat("t = ", time, NULL);
    g_autofree char *title = g_strconcat(scene->title, scene->request.view == VIEW_3D ? " = " : NULL, level, NULL);
    figure_annotate(canvas, &scene->figure, &(struct captions){title, when, scene->note, scene->value_label}, palette);
}

bool snapshot_save(const struct snapshot *snapshot, const struct scene *scene, struct range range, const char *path,
                   enum file_durability durability, struct error *error)
{
    const struct figure *figure = &scene->figure;
    bool solid = scene->request.view == VIEW_3D;
    struct picture_file file = {path, durability, {{.key = RANGE_NOTE}, {.key = solid ? LEVEL_NOTE : NULL}}};
    g_snprintf(file.notes[0].text, sizeof file.notes[0].text, "%.17g %.17g", range.low, range.high);
    g_snprintf(file.notes[1].text, sizeof file.notes[1].text, "%.17g", snapshot->level);
    struct palette palette;
    scale_palette(&palette, &scene->coloring, range, snapshot->spread.whole);
    struct raster raster = snapshot_raster(snapshot, scene);
    if (figure->kind == FIGURE_BARE && !solid)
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
