/* Reading fields. */
#include "solver/simulation/internal.h"

G_STATIC_ASSERT((int)SHOW_SOLID == (int)FIELD_SOLID && (int)SHOW_VORTICITY == (int)FIELD_VORTICITY &&
                (int)SHOW_SPEED == (int)FIELD_SPEED && (int)SHOW_RMS == (int)FORM_RMS);

static struct window window_of(const struct simulation *simulation, const struct extract *extract)
{
    struct window window = {.scale = number_of(&simulation->plan, extract->scale),
                            .offset = number_of(&simulation->plan, extract->offset),
                            .field = (int)extract->field.base,
                            .form = (int)extract->field.form,
                            .components = field_components(extract->field, simulation->plan.form.grid.dimensions),
                            .total = 1};
    for (int a = 0; a < 3; a++) {
        window.first[a] = extract->first[a];
        window.count[a] = extract->count[a];
        window.stride[a] = extract->stride[a];
        window.total *= (unsigned)extract->count[a];
    }
    return window;
}

static bool launch(struct simulation *simulation, int slot, struct window window, cl_mem values, struct error *error)
{
    enum kernel kernel = window.field == FIELD_WALL_SHEAR                             ? KERNEL_EXTRACT_SHEAR
                         : window.field == FIELD_VORTICITY || window.field == FIELD_Q ? KERNEL_EXTRACT_GRADIENT
                                                                                      : KERNEL_EXTRACT_FLOW;
    struct argument arguments[] = {ARGUMENT(slot), ARGUMENT(window), ARGUMENT(simulation->means),
                                   ARGUMENT(simulation->list.buffer), ARGUMENT(values)};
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
    return launch(simulation, slot, window_of(simulation, extract), values, error);
}

bool simulation_read(struct simulation *simulation, int slot, const struct extract *extract, float *values,
                     struct error *error)
{
    return read_window(simulation, slot, window_of(simulation, extract), values, error);
}

bool simulation_read_points(struct simulation *simulation, int slot, struct field field, const double (*points)[3],
                            int count, double *values, struct error *error)
{
    g_autofree struct interpolation *weights = g_new(struct interpolation, count);
    g_autofree unsigned *cells = g_new(unsigned, (size_t)count *INTERPOLATION_MAX_CELLS);
    struct window window = window_of(simulation, &(struct extract){.field = field, .scale = 1});
    window.listed = true;
    for (int p = 0; p < count; p++) {
        interpolate_at(simulation->slots[slot].tables.problem, points[p], &weights[p]);
        for (int k = 0; k < weights[p].count; k++)
            cells[window.total++] = (unsigned)weights[p].cells[k];
    }
    int components = window.components;
    size_t list_bytes = window.total * sizeof *cells;
    g_autofree float *read = g_new0(float, (size_t)window.total *components + 1);
    if (!scratch_reserve(simulation, &simulation->list, list_bytes, error) ||
        !buffer_write(simulation->device, simulation->list.buffer, 0, list_bytes, cells, error) ||
        !read_window(simulation, slot, window, read, error))
        return false;
    const float *next = read;
    for (int p = 0; p < count; p++) {
        for (int c = 0; c < components; c++) {
            values[p * components + c] = 0;
            for (int k = 0; k < weights[p].count; k++)
                values[p * components + c] += weights[p].weights[k] * next[k * components + c];
        }
        next += weights[p].count * components;
    }
    return true;
}
