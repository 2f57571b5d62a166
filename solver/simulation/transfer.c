/* A slot's state on its way to or from the host.
 *
 * The saved form is struct saved, then these as numbers of its real_size: each cell's values, with x fastest; the state
 * of the pressure openings' links; the watched cells at the last steady test; the means. None of it depends on the
 * ranks, nor on the plan but whether a cell's values are moments or populations. Checkpoints hold it, so a change needs
 * a new checkpoint format. */
#include "solver/plan/defines.h"
#include "solver/plan/storage.h"
#include "solver/simulation/internal.h"

struct saved {
    int64_t step, cells, outlet_links, mean_values;
    int32_t real_size, moments, values;
    uint32_t mean_samples;
};

bool transfer_cells(struct simulation *simulation, enum kernel kernel, int slot, enum transfer form, int64_t first,
                    int64_t count, struct error *error)
{
    unsigned numbers[] = {(unsigned)slot, form, (unsigned)first, (unsigned)count};
    struct argument arguments[] = {ARGUMENT(numbers[0]), ARGUMENT(simulation->transfer.buffer), ARGUMENT(numbers[1]),
                                   ARGUMENT(numbers[2]), ARGUMENT(numbers[3])};
    return queue_one(simulation, kernel, slot, IMPORT_DISTURBED, count, arguments, G_N_ELEMENTS(arguments), error);
}

struct passage {
    struct simulation *simulation;
    int slot;
    struct stream *stream;
    bool saving;
    struct saved saved;
    /* Unless NULL, it changes `count` numbers that have been read, the first of which has this number in its section.
     */
    void (*convert)(const struct passage *passage, int64_t first, double *values, size_t count);
    double earlier_pressure;
};

/* In format 1 the lattice held the fluid's weight too. This turns its pressure in a cell into the one reported. */
static double pressure_gained(const struct passage *passage, int64_t cell)
{
    const struct problem *problem = passage->simulation->slots[passage->slot].tables.problem;
    int at[3];
    grid_position(&problem->grid, cell, at);
    return passage->earlier_pressure - problem_hydrostatic(problem, (double[]){at[0] + 0.5, at[1] + 0.5, at[2] + 0.5});
}

/* The weight was a force as well, half of which was in the momentum. */
static void convert_cells(const struct passage *passage, int64_t first, double *values, size_t count)
{
    const struct problem *problem = passage->simulation->slots[passage->slot].tables.problem;
    const struct population_set *set = &passage->simulation->plan.set;
    double gauge = function_at(&problem->gauge, (double[3]){(double)passage->saved.step});
    for (size_t n = 0; n < count; n++) {
        int k = (int)((first + (int64_t)n) % passage->saved.values);
        double density = 3 * (pressure_gained(passage, (first + (int64_t)n) / passage->saved.values) - gauge);
        const double *g = problem->gravity;
        if (passage->saved.moments)
            values[n] += k == 0 ? density : k <= problem->grid.dimensions ? -g[k - 1] / 2 : 0;
        else if (!population_is_heat(set, k))
            values[n] +=
                set->weight[k] * (density - 1.5 * (set->c[k][0] * g[0] + set->c[k][1] * g[1] + set->c[k][2] * g[2]));
    }
}

static void convert_mean_pressures(const struct passage *passage, int64_t first, double *values, size_t count)
{
    for (size_t n = 0; n < count && passage->saved.mean_samples; n++)
        values[n] += pressure_gained(passage, first + (int64_t)n);
}

/* Moves `count` numbers between a buffer, from byte `start` on, and the stream, `skipped` numbers past its place. */
static bool pass_reals(const struct passage *passage, int64_t skipped, cl_mem buffer, size_t start, size_t count,
                       struct error *error)
{
    const size_t piece = 1 << 20;
    const struct simulation *simulation = passage->simulation;
    const struct stream *stream = passage->stream;
    int size = passage->saved.real_size, own_size = simulation->plan.storage.real_size;
    g_autofree void *bytes = g_malloc_n(MIN(count, piece), size);
    bool as_is = size == own_size && !passage->convert;
    g_autofree double *values = g_new(double, as_is ? 0 : MIN(count, piece));
    bool ok = true;
    for (size_t done = 0; ok && done < count; done += piece) {
        size_t now = MIN(piece, count - done), at = start + done * own_size;
        ok = (!passage->saving || buffer_read(simulation->device, buffer, at, now * size, bytes, error)) &&
             stream->transfer(stream->context, stream->at + (skipped + done) * size, bytes, now * size, error);
        if (!ok || passage->saving)
            continue;
        if (!as_is)
            reals_widen(size, bytes, values, now);
        if (passage->convert)
            passage->convert(passage, skipped + (int64_t)done, values, now);
        ok = as_is ? buffer_write(simulation->device, buffer, at, now * size, bytes, error)
                   : reals_write(simulation, buffer, at, values, now, error);
    }
    return ok;
}

static void end_section(const struct passage *passage, int64_t numbers)
{
    passage->stream->at += numbers * passage->saved.real_size;
}

static bool pass_span(const struct passage *passage, struct span span, enum transfer form, struct error *error)
{
    struct simulation *simulation = passage->simulation;
    int64_t plane = slab_plane_cells(&simulation->plan.box), end = span.planes.end * plane;
    int values = passage->saved.values, slot = passage->slot;
    bool ok = true;
    for (int64_t first = span.planes.first * plane; ok && first < end; first += TRANSFER_CELLS) {
        int64_t count = MIN(TRANSFER_CELLS, end - first), in_box = first + span.shift * plane;
        ok = scratch_reserve(simulation, &simulation->transfer, count * values * simulation->plan.storage.real_size,
                             error) &&
             (!passage->saving || transfer_cells(simulation, KERNEL_EXPORT, slot, form, in_box, count, error)) &&
             pass_reals(passage, first * values, simulation->transfer.buffer, 0, count * values, error) &&
             (passage->saving || transfer_cells(simulation, KERNEL_IMPORT, slot, form, in_box, count, error));
    }
    return ok;
}

/* Halos are restored too. */
static bool pass_cells(const struct passage *passage, enum transfer form, struct error *error)
{
    bool ok = true;
    for (int span = 0; ok && span < SPAN_COUNT; span++)
        if (span == SPAN_OWN || !passage->saving)
            ok = pass_span(passage, plan_span(&passage->simulation->plan, span), form, error);
    end_section(passage, passage->saved.cells * passage->saved.values);
    return ok;
}

static bool pass_outlets(const struct passage *passage, struct error *error)
{
    const struct simulation *simulation = passage->simulation;
    size_t start = table_byte(simulation, passage->slot, TABLE_ADAPTED);
    bool ok = true;
    /* Format 1 had another rule, and its openings start afresh. */
    if (passage->stream->format == 1) {
        end_section(passage, passage->saved.outlet_links * ADAPTED_VALUES);
        return true;
    }
    for (int span = 0; ok && span < SPAN_COUNT; span++) {
        struct outlet_run run = simulation->slots[passage->slot].tables.outlet_runs[span];
        if (span == SPAN_OWN || !passage->saving)
            ok = pass_reals(passage, run.first_of_all * ADAPTED_VALUES, simulation->tables,
                            start + run.first * ADAPTED_VALUES * simulation->plan.storage.real_size,
                            run.count * ADAPTED_VALUES, error);
    }
    end_section(passage, passage->saved.outlet_links * ADAPTED_VALUES);
    size_t seals = simulation->all_parameters[passage->slot].table_count[TABLE_SEAL_SPEEDS];
    if (ok && (!passage->saving || ranks_lead(simulation->plan.traits.ranks)))
        ok = pass_reals(passage, 0, simulation->tables, table_byte(simulation, passage->slot, TABLE_SEAL_SPEEDS), seals,
                        error);
    end_section(passage, (int64_t)seals);
    return ok;
}

static bool pass_watched(const struct passage *passage, struct error *error)
{
    const struct simulation *simulation = passage->simulation;
    const struct grid *grid = &simulation->plan.traits.grid;
    bool ok = pass_reals(passage, defines_watched_below(grid, simulation->plan.slab.first) * WATCHED_VALUES,
                         simulation->tables, table_byte(simulation, passage->slot, TABLE_EARLIER),
                         (size_t)simulation->all_parameters[passage->slot].table_count[TABLE_EARLIER] * WATCHED_VALUES,
                         error);
    end_section(passage, defines_watched_below(grid, grid->cells[slab_axis(grid)]) * WATCHED_VALUES);
    return ok;
}

static int64_t statistics_of(const struct plan *plan)
{
    return 2 * (int64_t)storage_tracks(plan);
}

static bool pass_means(const struct passage *passage, struct error *error)
{
    const struct plan *plan = &passage->simulation->plan;
    int64_t plane = slab_plane_cells(&plan->box), statistics = statistics_of(plan);
    bool ok = true;
    for (int64_t k = 0; ok && k < statistics; k++) {
        int64_t first = (passage->slot * 2 + k % 2) * grid_count(&plan->box) + plan->halo[0] * plane;
        struct passage own = *passage;
        if (passage->stream->format == 1 && k == 2 * (plan->box.dimensions + 1))
            own.convert = convert_mean_pressures;
        ok = pass_reals(&own, plan->slab.first * plane, passage->simulation->means[k / 2],
                        first * plan->storage.real_size, plan_own_cells(plan), error);
        end_section(passage, passage->saved.cells);
    }
    return ok;
}

static bool pass_state(const struct passage *passage, struct error *error)
{
    struct passage cells = *passage;
    cells.convert = passage->stream->format == 1 ? convert_cells : NULL;
    return pass_cells(&cells, passage->saved.moments ? TRANSFER_MOMENTS : TRANSFER_POPULATIONS, error) &&
           pass_outlets(passage, error) && pass_watched(passage, error) && pass_means(passage, error);
}

static struct saved describe(const struct simulation *simulation, int slot)
{
    const struct plan *plan = &simulation->plan;
    return (struct saved){.step = simulation->slots[slot].step,
                          .cells = grid_count(&plan->traits.grid),
                          .outlet_links = simulation->slots[slot].tables.all_outlet_links,
                          .mean_values = statistics_of(plan) * grid_count(&plan->traits.grid),
                          .real_size = plan->storage.real_size,
                          .moments = plan->storage.moments,
                          .values = plan->storage.values,
                          .mean_samples = simulation->slots[slot].mean_samples};
}

/* The leader passes the head, and the others go on from its place. */
static bool pass_head(struct passage *passage, struct error *error)
{
    const struct ranks *ranks = passage->simulation->plan.traits.ranks;
    bool ok = !ranks_lead(ranks) || stream_transfer(passage->stream, &passage->saved, sizeof passage->saved, error);
    ranks_broadcast(ranks, 0, &passage->stream->at, sizeof passage->stream->at);
    ranks_broadcast(ranks, 0, &passage->saved, sizeof passage->saved);
    return ranks_agree(ranks, ok, error);
}

bool simulation_save(struct simulation *simulation, int slot, struct stream *stream, struct error *error)
{
    struct passage passage = {simulation, slot, stream, true, describe(simulation, slot)};
    return pass_head(&passage, error) && ranks_agree(simulation->plan.traits.ranks, pass_state(&passage, error), error);
}

bool simulation_restore(struct simulation *simulation, int slot, struct stream *stream, double earlier_pressure,
                        struct error *error)
{
    struct passage passage = {simulation, slot, stream, false, .earlier_pressure = earlier_pressure};
    bool earlier = stream->format == 1;
    struct saved own = describe(simulation, slot), *saved = &passage.saved;
    const struct population_set *set = &simulation->plan.set;
    if (!pass_head(&passage, error))
        return false;
    if (saved->step < 0 || saved->step > INT64_MAX / 2 || saved->cells != own.cells ||
        (earlier ? saved->outlet_links < 0 || saved->outlet_links > own.cells * set->links
                 : saved->outlet_links != own.outlet_links) ||
        saved->mean_values != own.mean_values || (saved->real_size != 4 && saved->real_size != 8) ||
        saved->values != (saved->moments ? set->moments : set->count))
        return error_set(error, ERROR_INPUT, "the saved state belongs to another lattice");
    simulation->slots[slot].step = saved->step;
    simulation->slots[slot].mean_samples = saved->mean_samples;
    bool ok =
        outlets_start(simulation, slot, earlier ? ADAPT_SETTLE : ADAPT_REFRESH, pass_state(&passage, error), error) &&
        device_wait(simulation->device, error);
    return ranks_agree(simulation->plan.traits.ranks, ok, error);
}

struct widening {
    int real_size;
    double *values;
};

static bool widen(void *context, uint64_t at, void *bytes, size_t size, G_GNUC_UNUSED struct error *error)
{
    const struct widening *widening = context;
    reals_widen(widening->real_size, bytes, widening->values + at / widening->real_size, size / widening->real_size);
    return true;
}

bool simulation_read_populations(struct simulation *simulation, int slot, double *populations, struct error *error)
{
    struct widening widening = {.real_size = simulation->plan.storage.real_size};
    widening.values = populations;
    struct passage passage = {simulation, slot, &(struct stream){widen, &widening}, true, describe(simulation, slot)};
    passage.saved.values = simulation->plan.set.count;
    return pass_cells(&passage, TRANSFER_POPULATIONS, error);
}
