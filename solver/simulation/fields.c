/* Reading fields. */
#include "solver/simulation/internal.h"

#include "solver/plan/storage.h"

#include <math.h>
#include <string.h>

G_STATIC_ASSERT((int)SHOW_SOLID == (int)FIELD_SOLID && (int)SHOW_VORTICITY == (int)FIELD_VORTICITY &&
                (int)SHOW_SPEED == (int)FIELD_SPEED && (int)SHOW_RMS == (int)FORM_RMS);

static bool is_hydrostatic(struct field field)
{
    return field.base == FIELD_PRESSURE && field.form != FORM_RMS;
}

static void add_hydrostatic(struct window *window, const struct simulation *simulation, int slot,
                            const struct extract *extract)
{
    const struct plan *plan = &simulation->plan;
    const struct problem *problem = simulation->slots[slot].tables.problem;
    double corner[3] = {0.5, 0.5, 0.5};
    corner[slab_axis(&plan->box)] -= plan_span(plan, SPAN_OWN).shift;
    window->offset = number_of(plan, extract->offset + extract->scale * problem_hydrostatic(problem, corner));
    for (int a = 0; a < 3; a++)
        window->slope[a] = number_of(plan, extract->scale * problem->gravity[a]);
}

static struct window bare_window(const struct simulation *simulation, const struct extract *extract)
{
    struct window window = {.scale = number_of(&simulation->plan, extract->scale),
                            .offset = number_of(&simulation->plan, extract->offset),
                            .in_solids = number_of(&simulation->plan, extract->in_solids),
                            .field = (int)extract->field.base,
                            .form = (int)extract->field.form,
                            .components = field_components(extract->field, simulation->plan.traits.grid.dimensions),
                            .total = 1};
    for (int a = 0; a < 3; a++) {
        window.first[a] = extract->first[a];
        window.count[a] = extract->count[a];
        window.stride[a] = extract->stride[a];
        window.total *= (unsigned)extract->count[a];
    }
    window.first[slab_axis(&simulation->plan.box)] += plan_span(&simulation->plan, SPAN_OWN).shift;
    return window;
}

static struct window window_of(const struct simulation *simulation, int slot, const struct extract *extract)
{
    struct window window = bare_window(simulation, extract);
    if (is_hydrostatic(extract->field))
        add_hydrostatic(&window, simulation, slot, extract);
    return window;
}

static bool launch(struct simulation *simulation, int slot, struct window window, cl_mem values, struct error *error)
{
    enum kernel kernel = window.field == FIELD_WALL_SHEAR                             ? KERNEL_EXTRACT_SHEAR
                         : window.field == FIELD_VORTICITY || window.field == FIELD_Q ? KERNEL_EXTRACT_GRADIENT
                                                                                      : KERNEL_EXTRACT_FLOW;
    struct argument arguments[] = {ARGUMENT(slot), ARGUMENT(window), ARGUMENT(simulation->list.buffer),
                                   ARGUMENT(values)};
    return queue_one(simulation, kernel, slot, simulation->slots[slot].mean_samples, window.total, arguments,
                     G_N_ELEMENTS(arguments), error);
}

static bool read_window(struct simulation *simulation, int slot, struct window window, float *values,
                        struct error *error)
{
    size_t bytes = (size_t)window.total * window.components * sizeof *values;
    return scratch_reserve(simulation, &simulation->transfer, bytes, error) &&
           launch(simulation, slot, window, simulation->transfer.buffer, error) &&
           buffer_read(simulation->device, simulation->transfer.buffer, 0, bytes, values, error);
}

bool simulation_extract(struct simulation *simulation, int slot, const struct extract *extract, cl_mem values,
                        struct error *error)
{
    return launch(simulation, slot, window_of(simulation, slot, extract), values, error);
}

bool simulation_read_own(struct simulation *simulation, int slot, const struct extract *extract, float *values,
                         struct error *error)
{
    return read_window(simulation, slot, window_of(simulation, slot, extract), values, error);
}

struct extract simulation_own_part(const struct simulation *simulation, const struct extract *extract, int *below)
{
    const struct slab slab = simulation->plan.slab;
    int a = slab_axis(&simulation->plan.box), ends[2];
    for (int side = 0; side < 2; side++) {
        int beyond = MAX((side ? slab.end : slab.first) - extract->first[a], 0);
        ends[side] = (int)MIN(divide_up(beyond, extract->stride[a]), extract->count[a]);
    }
    struct extract part = *extract;
    part.first[a] += ends[0] * part.stride[a];
    part.count[a] = ends[1] - ends[0];
    *below = ends[0];
    return part;
}

bool simulation_read(struct simulation *simulation, int slot, const struct extract *extract, float *values,
                     struct error *error)
{
    const struct ranks *ranks = simulation->plan.traits.ranks;
    if (!ranks)
        return simulation_read_own(simulation, slot, extract, values, error);
    int below;
    struct extract part = simulation_own_part(simulation, extract, &below);
    struct window window = window_of(simulation, slot, &part);
    g_autoptr(GArray) cells = g_array_new(false, false, (guint)(window.components * sizeof *values));
    g_array_set_size(cells, window.total);
    if (!ranks_agree(ranks, read_window(simulation, slot, window, (float *)(void *)cells->data, error), error))
        return false;
    ranks_gather(ranks, cells, false);
    if (ranks_lead(ranks) && cells->len)
        memcpy(values, cells->data, (size_t)cells->len * window.components * sizeof *values);
    return true;
}

/* What is known of a field at a point without the lattice. */
static double correct_at(const struct slot *slot, struct field field, const double point[3], double value)
{
    const struct problem *problem = slot->tables.problem;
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

bool simulation_read_points(struct simulation *simulation, int slot, struct field field, const double (*points)[3],
                            int count, double *values, struct error *error)
{
    const struct problem *problem = simulation->slots[slot].tables.problem;
    int64_t shift = plan_span(&simulation->plan, SPAN_OWN).shift * slab_plane_cells(&problem->grid);
    g_autofree struct interpolation *weights = g_new(struct interpolation, count);
    g_autofree unsigned *cells = g_new(unsigned, (size_t)count *INTERPOLATION_MAX_CELLS);
    g_autofree double *cell_counts = g_new(double, count);
    struct window window = bare_window(simulation, &(struct extract){.field = field, .scale = 1});
    window.listed = true;
    for (int p = 0; p < count; p++) {
        interpolate_at(problem, points[p], &weights[p]);
        cell_counts[p] = weights[p].count;
        for (int k = 0; k < weights[p].count; k++)
            cells[window.total++] = (unsigned)(weights[p].cells[k] + shift);
    }
    size_t list_bytes = window.total * sizeof *cells;
    g_autofree float *read = g_new0(float, (size_t)window.total + 1);
    bool ok = scratch_reserve(simulation, &simulation->list, list_bytes, error) &&
              buffer_write(simulation->device, simulation->list.buffer, 0, list_bytes, cells, error) &&
              read_window(simulation, slot, window, read, error);
    ranks_combine(problem->ranks, COMBINE_SUM, cell_counts, count);
    const float *next = read;
    for (int p = 0; p < count; p++) {
        values[p] = cell_counts[p] > 0 ? 0 : NAN;
        for (int k = 0; k < weights[p].count; k++)
            values[p] += weights[p].weights[k] * *next++;
    }
    ranks_combine(problem->ranks, COMBINE_SUM, values, count);
    for (int p = 0; p < count; p++)
        values[p] = correct_at(&simulation->slots[slot], field, points[p], values[p]);
    return ranks_agree(problem->ranks, ok, error);
}
