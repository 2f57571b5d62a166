/* Reading fields. */
#include "kernels/measure/fields.h"
#include "solver/simulation/internal.h"

#include "solver/geometry/interpolate.h"
#include "solver/plan/storage.h"

#include <math.h>
#include <string.h>

G_STATIC_ASSERT((int)SHOW_VISCOSITY == (int)FIELD_VISCOSITY && (int)SHOW_VORTICITY == (int)FIELD_VORTICITY &&
                (int)SHOW_SPEED == (int)FIELD_SPEED && (int)SHOW_RMS == (int)FORM_RMS);

static const struct kernel_info extractors[] = {{"extract_flow", SPAN_GIVEN, .takes_means = true},
                                                {"extract_gradient", SPAN_GIVEN, .driven = true, .takes_means = true},

                                                {"extract_scalar", SPAN_GIVEN, .takes_means = true}};

static bool is_hydrostatic(struct field field)
{
    return field.base == FIELD_PRESSURE && field.form != FORM_RMS;
}

void fields_list_kernels(GPtrArray *kernels, const struct plan *plan)
{
    for (size_t n = 0; n < G_N_ELEMENTS(extractors) - !plan->traits.scalars.count; n++)
        g_ptr_array_add(kernels, (void *)&extractors[n]);
}

static struct window bare_window(const struct plan *plan, const struct extract *extract)
{
    struct window window = {
        .scale = number_of(plan, extract->scale),
        .offset = number_of(plan, extract->offset),
        .in_solids = number_of(plan, extract->in_solids),
        .field = (int)extract->field.base,
        .form = (int)extract->field.form,
        .components = field_components(extract->field, plan->block.dimensions),
        .scalar_index = extract->field.base == FIELD_SCALAR ? extract->field.scalar + plan->traits.scalars.heat : 0,
        .total = 1};
    for (int a = 0; a < 3; a++) {
        window.first[a] = extract->first[a] - plan->origin[a];
        window.count[a] = extract->count[a];
        window.stride[a] = extract->stride[a];
        window.total *= (unsigned)extract->count[a];
    }
    return window;
}

/* For an extract that lies within the block's own cells. */
static struct window window_of(const struct block *block, int slot, const struct extract *extract)
{
    const struct plan *plan = &block->plan;
    const struct problem *problem = block->tables[slot].problem;
    struct window window = bare_window(plan, extract);
    if (!is_hydrostatic(extract->field))
        return window;
    double corner[3] = {plan->origin[0] + 0.5, plan->origin[1] + 0.5, plan->origin[2] + 0.5};
    window.offset = number_of(plan, extract->offset + extract->scale * problem_hydrostatic(problem, corner));
    for (int a = 0; a < 3; a++)
        window.slope[a] = number_of(plan, extract->scale * problem->gravity[a]);
    return window;
}

static bool launch(struct simulation *simulation, struct block *block, int slot, struct window window, cl_mem values,
                   struct error *error)
{
    int kernel = field_is_scalar((enum field_base)window.field)
                     ? 2
                     : window.field == FIELD_VORTICITY || window.field == FIELD_Q || window.field == FIELD_VISCOSITY;
    struct argument arguments[] = {ARGUMENT(slot), ARGUMENT(window), ARGUMENT(simulation->list.buffer),
                                   ARGUMENT(values)};
    return queue_with(&simulation->blocks, block, &extractors[kernel], slot,
                      simulation->blocks.slots[slot].mean_samples, window.total, arguments, G_N_ELEMENTS(arguments),
                      error);
}

static bool read_window(struct simulation *simulation, struct block *block, int slot, struct window window,
                        void *values, struct error *error)
{
    struct blocks *blocks = &simulation->blocks;
    size_t bytes = (size_t)window.total * window.components * sizeof(float);
    return scratch_reserve(blocks, &blocks->cells, bytes, error) &&
           launch(simulation, block, slot, window, blocks->cells.buffer, error) &&
           buffer_read(blocks->device, blocks->cells.buffer, 0, bytes, values, error);
}

/* Appends what a block has of an extract: a box of the extract's own indices, and then their values. */
static bool add_part(struct simulation *simulation, struct block *block, struct extract extract, GByteArray *parts,
                     struct error *error)
{
    struct box box;
    for (int a = 0; a < 3; a++) {
        box.low[a] = (int)divide_up(MAX(block->plan.own.low[a] - extract.first[a], 0), extract.stride[a]);
        box.high[a] = (int)MIN(divide_up(MAX(block->plan.own.high[a] - extract.first[a], 0), extract.stride[a]),
                               extract.count[a]);
        extract.first[a] += box.low[a] * extract.stride[a];
        extract.count[a] = box_side(&box, a);
    }
    if (!box_count(&box))
        return true;
    struct window window = window_of(block, 0, &extract);
    guint start = g_byte_array_append(parts, (void *)&box, sizeof box)->len;
    g_byte_array_set_size(parts, start + window.total * window.components * (guint)sizeof(float));
    return read_window(simulation, block, 0, window, parts->data + start, error);
}

static void place_parts(const GByteArray *parts, const struct extract *extract, int components, float *values)
{
    struct box whole = {.high = {extract->count[0], extract->count[1], extract->count[2]}}, box;
    for (const guint8 *next = parts->data; next != parts->data + parts->len;) {
        memcpy(&box, next, sizeof box);
        next += sizeof box;
        size_t bytes = (size_t)box_side(&box, 0) * components * sizeof *values;
        EACH_ROW (at, &box) {
            memcpy(values + box_index(&whole, at) * components, next, bytes);
            next += bytes;
        }
    }
}

/* What a rank asks for: an extract of the patch with a number, or with a stride of 0 nothing. */
struct reading {
    struct extract extract;
    int patch;
};

/* `any` says whether some rank asked for something. */
static bool trade_extracts(struct simulation *simulation, struct reading wanted, float *values, bool *any,
                           struct error *error)
{
    struct blocks *blocks = &simulation->blocks;
    if (!ranks_agree(blocks->ranks, true, error))
        return false;
    g_autoptr(GArray) asked = g_array_append_vals(g_array_new(false, false, sizeof wanted), &wanted, 1);
    g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func((GDestroyNotify)g_byte_array_unref);
    ranks_gather(blocks->ranks, asked, true);
    bool ok = true;
    *any = false;
    for (guint rank = 0; rank < asked->len; rank++) {
        struct reading theirs = g_array_index(asked, struct reading, rank);
        struct simulation *patch = simulation;
        for (int n = 0; n < theirs.patch && patch->next; n++)
            patch = patch->next;
        g_ptr_array_add(parts, g_byte_array_new());
        *any |= theirs.extract.stride[0] > 0;
        EACH_BLOCK (block, &patch->blocks)
            ok = ok && (!theirs.extract.stride[0] || add_part(patch, block, theirs.extract, parts->pdata[rank], error));
    }
    if (!ranks_agree(blocks->ranks, ok, error))
        return false;
    g_autoptr(GByteArray) own =
        blocks->ranks ? ranks_exchange(blocks->ranks, (GByteArray **)parts->pdata) : g_byte_array_ref(*parts->pdata);
    if (values)
        place_parts(own, &wanted.extract, field_components(wanted.extract.field, blocks->list->plan.block.dimensions),
                    values);
    return true;
}

bool fields_read_patch(struct simulation *root, struct simulation *patch, int slot, const struct extract *extract,
                       float *values, struct error *error)
{
    struct block *only = patch->blocks.list;
    if (extract->field.base == FIELD_WALL_SHEAR) {
        struct extract solid = *extract;
        solid.field = (struct field){.base = FIELD_SOLID};
        solid.scale = 1;
        solid.offset = 0;
        bool ok = fields_read_patch(root, patch, slot, &solid, values, error);
        walls_fill_cells(patch, slot, extract, values);
        return ok;
    }
    struct reading wanted = {*extract};
    for (const struct simulation *before = root; before != patch; before = before->next)
        wanted.patch++;
    return patch->transfers ? trade_extracts(root, wanted, values, &(bool){false}, error)
                            : read_window(patch, only, slot, window_of(only, slot, extract), values, error);
}

bool simulation_read(struct simulation *simulation, int slot, const struct extract *extract, float *values,
                     struct error *error)
{
    return (simulation->next ? composite_read(simulation, extract, values, error)
                             : fields_read_patch(simulation, simulation, slot, extract, values, error)) &&
           moving_hide(simulation, slot, extract, values, error);
}

bool simulation_serve(struct simulation *simulation, struct error *error)
{
    bool ok = true;
    for (bool any = simulation->blocks.ranks; ok && any;)
        ok = trade_extracts(simulation, (struct reading){0}, NULL, &any, error);
    return ok;
}

/* From several blocks or patches, from the walls or round moving bodies, it passes through the host, a few planes at a
 * time. */
bool simulation_extract(struct simulation *simulation, int slot, const struct extract *extract, cl_mem values,
                        struct error *error)
{
    struct block *first = simulation->blocks.list;
    if (!simulation->transfers && !simulation->next && !first->plan.traits.moving &&
        extract->field.base != FIELD_WALL_SHEAR)
        return launch(simulation, first, slot, window_of(first, slot, extract), values, error);
    size_t bytes = sizeof(float) * field_components(extract->field, 3) * extract->count[0] * extract->count[1];
    int most = (int)MAX(((size_t)1 << 22) / MAX(bytes, 1), 1);
    g_autofree float *planes = g_malloc(most * bytes);
    struct extract part = *extract;
    bool ok = true;
    for (int z = 0; ok && z < extract->count[2]; z += most, part.first[2] += most * part.stride[2]) {
        part.count[2] = MIN(most, extract->count[2] - z);
        ok = simulation_read(simulation, slot, &part, planes, error) &&
             buffer_write(simulation->blocks.device, values, z * bytes, part.count[2] * bytes, planes, error);
    }
    return ok;
}

/* What is known of a field at a point without the lattice. */
static double correct_at(const struct slot *slot, struct field field, const double point[3], double value)
{
    const struct problem *problem = slot->problem;
    double u[3];
    const struct surface *wall = interpolate_on_wall(problem, point, (double)slot->step, u);
    bool of_velocity = field.base >= FIELD_UX && field.base <= FIELD_SPEED;
    if (wall && of_velocity && !isnan(value) && (field.form == FORM_INSTANT || !wall->modulation.call))
        return field.form == FORM_RMS      ? 0
               : field.base == FIELD_SPEED ? sqrt(u[0] * u[0] + u[1] * u[1] + u[2] * u[2])
                                           : u[field.base - FIELD_UX];
    if (is_hydrostatic(field))
        return value + problem_hydrostatic(problem, point);
    /* Beside a wall the value is extrapolated, and may overshoot 0. */
    return value < 0 && field_is_size(field) ? 0 : value;
}

static bool read_block_cells(struct simulation *simulation, struct block *block, int slot, struct field field,
                             const GArray *cells, double *values, bool *owned, struct error *error)
{
    g_autofree unsigned *stored = g_new(unsigned, cells->len + 1), *places = g_new(unsigned, cells->len + 1);
    struct window window = bare_window(&block->plan, &(struct extract){.field = field, .scale = 1});
    window.listed = true;
    for (guint n = 0; n < cells->len; n++) {
        places[window.total] = n;
        window.total += tables_own_cell(&block->tables[slot], g_array_index(cells, int64_t, n), &stored[window.total]);
    }
    size_t list_bytes = window.total * sizeof *stored;
    g_autofree float *read = g_new0(float, (size_t)window.total + 1);
    bool ok = scratch_reserve(&simulation->blocks, &simulation->list, list_bytes, error) &&
              buffer_write(simulation->blocks.device, simulation->list.buffer, 0, list_bytes, stored, error) &&
              read_window(simulation, block, slot, window, read, error);
    for (unsigned n = 0; n < window.total; n++) {
        values[places[n]] = read[n];
        if (owned)
            owned[places[n]] = true;
    }
    return ok;
}

bool fields_read_cells(struct simulation *simulation, int slot, struct field field, const GArray *cells, double *values,
                       bool *owned, struct error *error)
{
    bool ok = true;
    EACH_BLOCK (block, &simulation->blocks)
        ok = ok && read_block_cells(simulation, block, slot, field, cells, values, owned, error);
    return ranks_agree(simulation->blocks.ranks, ok, error);
}

static bool read_patch_points(struct simulation *simulation, int slot, struct field field, const double (*points)[3],
                              int count, double *values, struct error *error)
{
    const struct slot *own = &simulation->blocks.slots[slot];
    g_autofree struct interpolation *around = g_new(struct interpolation, count);
    g_autofree double *sums = g_new0(double, 2 * (size_t)count);
    g_autoptr(GArray) cells = g_array_new(false, false, sizeof(int64_t));
    for (int p = 0; p < count; p++) {
        interpolate_at(own->problem, points[p], &around[p]);
        if (!around[p].count && field.base == FIELD_TEMPERATURE)
            interpolate_in_conductor(own->problem, points[p], &around[p]);
        g_array_append_vals(cells, around[p].cells, around[p].count);
    }
    g_autofree double *read = g_new0(double, cells->len + 1);
    g_autofree bool *owned = g_new0(bool, cells->len + 1);
    if (!fields_read_cells(simulation, slot, field, cells, read, owned, error))
        return false;
    /* Each point has a sum of terms, and their number. */
    for (int p = 0, n = 0; p < count; p++)
        for (int k = 0; k < around[p].count; k++, n++) {
            sums[2 * p] += around[p].weights[k] * read[n];
            sums[2 * p + 1] += owned[n];
        }
    ranks_combine(own->problem->ranks, COMBINE_SUM, sums, 2 * (size_t)count);
    for (int p = 0; p < count; p++)
        values[p] = correct_at(own, field, points[p], sums[2 * p + 1] > 0 ? sums[2 * p] : NAN);
    return true;
}

bool simulation_read_points(struct simulation *simulation, int slot, struct field field, const double (*points)[3],
                            int count, double *values, struct error *error)
{
    g_autofree double *moved = g_new(double, 3 * (size_t)count), *read = g_new(double, count);
    g_autofree int *numbers = g_new(int, count);
    EACH_SIMULATION (patch, simulation) {
        const struct problem *problem = problem_in(patch, slot);
        int own = 0;
        for (int p = 0; p < count; p++)
            if (nest_patch_at(nest_root(problem), points[p]) == problem) {
                nest_from_root(problem, points[p], moved + 3 * (size_t)own);
                numbers[own++] = p;
            }
        if (own && !read_patch_points(patch, slot, field, (const double(*)[3])moved, own, read, error))
            return false;
        for (int n = 0; n < own; n++)
            values[numbers[n]] = read[n] * nest_field_scale(problem, field);
    }
    return true;
}
