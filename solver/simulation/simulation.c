/* Opening and closing. */
#include "solver/plan/storage.h"
#include "solver/simulation/internal.h"

static bool allocate(struct simulation *simulation, struct error *error)
{
    const struct plan *plan = &simulation->plan;
    const struct placement *storage = &plan->storage;
    for (int n = 0; n < storage->copies * storage->parts; n++)
        if (!buffer_create(simulation->device, storage_part_bytes(storage, n % storage->parts), &simulation->state[n],
                           error))
            return false;
    for (int track = 0; track < storage_tracks(plan); track++)
        if (!buffer_create(simulation->device, storage_track_bytes(plan) * plan->slots, &simulation->means[track],
                           error))
            return false;
    return buffer_create(simulation->device, plan->slots * sizeof(struct parameters), &simulation->parameter_buffer,
                         error) &&
           tables_reserve(simulation, storage->slot_pitch, error) && device_wait(simulation->device, error);
}

static struct simulation *simulation_new(const struct plan *plan, const struct device *device)
{
    struct simulation *simulation = g_new(struct simulation, 1);
    *simulation = (struct simulation){.plan = *plan,
                                      .device = device,
                                      .slots = g_new0(struct slot, plan->slots),
                                      .all_parameters = g_new0(struct parameters, plan->slots),
                                      .queued = g_array_new(false, false, sizeof(struct queued)),
                                      .queued_moves = g_array_new(false, false, sizeof(struct launch)),
                                      .queued_drives = g_array_new(false, false, sizeof(double))};
    return simulation;
}

/* The ranks take the same passes, and trade their planes as they are stored. */
static bool align_plans(struct plan *plan, const struct device *device, struct error *error)
{
    const struct ranks *ranks = plan->traits.ranks;
    const struct placement *storage = &plan->storage;
    int depth = (int)ranks_combined(ranks, COMBINE_MIN, plan->division.depth);
    bool fits = depth == plan->division.depth || plan_limit_depth(plan, depth, &device->info);
    plan->device_bytes = (uint64_t)ranks_combined(ranks, COMBINE_MAX, (double)plan->device_bytes);
    const int64_t shared[] = {fits,           plan->division.depth, plan->division.lanes, storage->in_place,
                              storage->words, storage->row_pitch,   storage->moments};
    return ranks_match(ranks, shared, sizeof shared) ||
           error_set(error, ERROR_DEVICE,
                     "the ranks' devices need different plans; give every rank the same kind of device, or set "
                     "lattice.schedule = plain");
}

bool simulation_open(struct simulation **simulation, const struct plan *plan, const struct device *device,
                     struct error *error)
{
    const struct ranks *ranks = plan->traits.ranks;
    struct plan attempt = *plan;
    for (bool retreats = true; retreats && align_plans(&attempt, device, error);) {
        *simulation = simulation_new(&attempt, device);
        bool allocated = ranks_agree(ranks, halos_open(*simulation, error) && allocate(*simulation, error), error);
        if (allocated && ranks_agree(ranks, kernels_open(*simulation, error), error))
            return true;
        g_debug("%s was refused: %s", schedule_names[attempt.schedule], error->message);
        g_clear_pointer(simulation, simulation_close);
        retreats = ranks_combined(ranks, COMBINE_MIN, allocated && plan_retreat(&attempt, &device->info)) != 0;
    }
    return false;
}

void simulation_close(struct simulation *simulation)
{
    if (!simulation)
        return;
    clFinish(simulation->device->queue);
    kernels_close(simulation);
    halos_close(simulation);
    for (size_t n = 0; n < G_N_ELEMENTS(simulation->state); n++)
        buffer_release(&simulation->state[n]);
    for (int track = 0; track < MOST_TRACKS; track++)
        buffer_release(&simulation->means[track]);
    cl_mem *others[] = {&simulation->parameter_buffer, &simulation->tables,          &simulation->moves.buffer,
                        &simulation->drives.buffer,    &simulation->transfer.buffer, &simulation->list.buffer};
    for (size_t n = 0; n < G_N_ELEMENTS(others); n++)
        buffer_release(others[n]);
    for (int s = 0; s < simulation->plan.slots; s++)
        slot_empty(&simulation->slots[s]);
    g_free(simulation->slots);
    g_free(simulation->all_parameters);
    g_array_unref(simulation->queued);
    g_array_unref(simulation->queued_moves);
    g_array_unref(simulation->queued_drives);
    g_free(simulation);
}

const struct plan *simulation_plan(const struct simulation *simulation)
{
    return &simulation->plan;
}

const struct device *simulation_device(const struct simulation *simulation)
{
    return simulation->device;
}

int simulation_stride(const struct simulation *simulation)
{
    return simulation->plan.division.depth;
}
