/* A slot's state on its way to or from the host.
 *
 * The saved form is struct saved, then these as numbers of its real_size: each cell's values, with x fastest; the state
 * of absorbing links; the watched cells at the last steady test; the means. None of it depends on the plan but whether
 * a cell's values are moments or populations. Checkpoints hold it, so a change needs a new checkpoint format. */
#include "solver/plan/storage.h"
#include "solver/simulation/internal.h"

struct saved {
    int64_t step, cells, absorbers, mean_values;
    int32_t real_size, moments, values;
    uint32_t mean_samples;
};

bool transfer_cells(struct simulation *simulation, enum kernel kernel, int slot, enum transfer form, int64_t first,
                    int64_t count, struct error *error)
{
    unsigned numbers[] = {(unsigned)slot, form, (unsigned)first, (unsigned)count};
    struct argument arguments[] = {ARGUMENT(numbers[0]), ARGUMENT(simulation->transfer.buffer), ARGUMENT(numbers[1]),
                                   ARGUMENT(numbers[2]), ARGUMENT(numbers[3])};
    return queue_one(simulation, kernel, slot, 1, count, arguments, G_N_ELEMENTS(arguments), error);
}

struct passage {
    struct simulation *simulation;
    int slot;
    const struct stream *stream;
    bool saving;
    struct saved saved;
};

/* Moves `count` numbers between the stream and a buffer. */
static bool pass_reals(const struct passage *passage, cl_mem buffer, size_t start, size_t count, struct error *error)
{
    const size_t piece = 1 << 20;
    const struct simulation *simulation = passage->simulation;
    const struct stream *stream = passage->stream;
    int size = passage->saved.real_size, own_size = simulation->plan.storage.real_size;
    g_autofree void *bytes = g_malloc_n(MIN(count, piece), size);
    g_autofree double *values = g_new(double, size == own_size ? 0 : MIN(count, piece));
    bool ok = true;
    for (size_t done = 0; ok && done < count; done += piece) {
        size_t now = MIN(piece, count - done), at = start + done * own_size;
        ok = (!passage->saving || buffer_read(simulation->device, buffer, at, now * size, bytes, error)) &&
             stream->transfer(stream->context, bytes, now * size, error);
        if (!ok || passage->saving)
            continue;
        if (size != own_size)
            reals_widen(size, bytes, values, now);
        ok = size == own_size ? buffer_write(simulation->device, buffer, at, now * size, bytes, error)
                              : reals_write(simulation, buffer, at, values, now, error);
    }
    return ok;
}

static bool pass_cells(const struct passage *passage, enum transfer form, struct error *error)
{
    struct simulation *simulation = passage->simulation;
    int64_t cells = passage->saved.cells;
    int values = passage->saved.values;
    bool ok = scratch_reserve(simulation, &simulation->transfer,
                              (size_t)MIN(cells, TRANSFER_CELLS) * values * simulation->plan.storage.real_size, error);
    for (int64_t first = 0; ok && first < cells; first += TRANSFER_CELLS) {
        int64_t count = MIN(TRANSFER_CELLS, cells - first);
        ok =
            (!passage->saving || transfer_cells(simulation, KERNEL_EXPORT, passage->slot, form, first, count, error)) &&
            pass_reals(passage, simulation->transfer.buffer, 0, count * values, error) &&
            (passage->saving || transfer_cells(simulation, KERNEL_IMPORT, passage->slot, form, first, count, error));
    }
    return ok;
}

static bool pass_state(const struct passage *passage, struct error *error)
{
    const struct simulation *simulation = passage->simulation;
    int slot = passage->slot;
    size_t means = passage->saved.mean_values;
    return pass_cells(passage, passage->saved.moments ? TRANSFER_MOMENTS : TRANSFER_POPULATIONS, error) &&
           pass_reals(passage, simulation->tables, table_byte(simulation, slot, TABLE_ADAPTED),
                      passage->saved.absorbers * ADAPTED_VALUES, error) &&
           pass_reals(passage, simulation->tables, table_byte(simulation, slot, TABLE_EARLIER),
                      (size_t)simulation->members[slot].table_count[TABLE_EARLIER] * WATCHED_VALUES, error) &&
           pass_reals(passage, simulation->means, slot * means * simulation->plan.storage.real_size, means, error);
}

static struct saved describe(const struct simulation *simulation, int slot)
{
    const struct plan *plan = &simulation->plan;
    return (struct saved){.step = simulation->slots[slot].step,
                          .cells = grid_count(&plan->form.grid),
                          .absorbers = simulation->members[slot].table_count[TABLE_ABSORBERS],
                          .mean_values = (int64_t)storage_mean_values(plan),
                          .real_size = plan->storage.real_size,
                          .moments = plan->storage.moments,
                          .values = plan->storage.values,
                          .mean_samples = simulation->slots[slot].mean_samples};
}

bool simulation_save(struct simulation *simulation, int slot, const struct stream *stream, struct error *error)
{
    struct passage passage = {simulation, slot, stream, true, describe(simulation, slot)};
    return stream->transfer(stream->context, &passage.saved, sizeof passage.saved, error) &&
           pass_state(&passage, error);
}

bool simulation_restore(struct simulation *simulation, int slot, const struct stream *stream, struct error *error)
{
    struct passage passage = {simulation, slot, stream, false, {0}};
    struct saved own = describe(simulation, slot), *saved = &passage.saved;
    const struct population_set *set = &simulation->plan.set;
    if (!stream->transfer(stream->context, saved, sizeof *saved, error))
        return false;
    if (saved->step < 0 || saved->step > INT64_MAX / 2 || saved->cells != own.cells ||
        saved->absorbers != own.absorbers || saved->mean_values != own.mean_values ||
        (saved->real_size != 4 && saved->real_size != 8) ||
        saved->values != (saved->moments ? set->moments : set->count))
        return error_set(error, ERROR_INPUT, "the saved state belongs to another lattice");
    simulation->slots[slot].step = saved->step;
    simulation->slots[slot].mean_samples = saved->mean_samples;
    return pass_state(&passage, error) && openings_refresh(simulation, slot, error) &&
           device_wait(simulation->device, error);
}

struct widening {
    int real_size;
    double *next;
};

static bool widen(void *context, void *bytes, size_t size, struct error *error)
{
    (void)error;
    struct widening *widening = context;
    reals_widen(widening->real_size, bytes, widening->next, size / widening->real_size);
    widening->next += size / widening->real_size;
    return true;
}

bool simulation_read_populations(struct simulation *simulation, int slot, double *populations, struct error *error)
{
    struct widening widening = {.real_size = simulation->plan.storage.real_size};
    widening.next = populations;
    struct passage passage = {simulation, slot, &(struct stream){widen, &widening}, true, describe(simulation, slot)};
    passage.saved.values = simulation->plan.set.count;
    return pass_cells(&passage, TRANSFER_POPULATIONS, error);
}
