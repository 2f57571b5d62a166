/* Putting a problem into a slot. */
#include "solver/plan/storage.h"
#include "solver/simulation/internal.h"

void slot_empty(struct slot *slot)
{
    tables_free(&slot->tables);
    g_free(slot->surfaces);
    g_free(slot->probes);
    *slot = (struct slot){0};
}

/* Gives every slot at least this much room for its tables, keeping those that are there. */
bool tables_reserve(struct simulation *simulation, size_t bytes_a_slot, struct error *error)
{
    size_t old_room = simulation->table_room;
    int slots = simulation->plan.slots;
    if (bytes_a_slot <= old_room)
        return true;
    size_t room = round_up((int64_t)(slots > 1 ? bytes_a_slot + bytes_a_slot / 4 : bytes_a_slot), TABLE_UNIT);
    cl_mem old = simulation->tables;
    if (slots == 1)
        buffer_release(&old);
    bool ok = buffer_create(simulation->device, room * slots, &simulation->tables, error);
    for (int s = 0; ok && s < slots; s++) {
        size_t used = simulation->slots[s].table_bytes;
        if (used)
            ok = device_check(clEnqueueCopyBuffer(simulation->device->queue, old, simulation->tables, s * old_room,
                                                  s * room, used, 0, NULL, NULL),
                              "moving tables", error);
        for (int table = 0; table < TABLE_COUNT; table++)
            simulation->all_parameters[s].table_start[table] += (unsigned)(s * (room - old_room) / TABLE_UNIT);
    }
    buffer_release(&old);
    simulation->table_room = room;
    simulation->bound = false;
    return ok;
}

static bool upload_tables(struct simulation *simulation, int s, struct error *error)
{
    struct slot *slot = &simulation->slots[s];
    const struct tables *tables = &slot->tables;
    size_t starts[TABLE_COUNT + 1] = {0};
    for (enum table table = TABLE_CLASSES; table < TABLE_COUNT; table++) {
        size_t bytes = tables->counts[table] * table_row_of(table, &simulation->plan).bytes;
        starts[table + 1] = starts[table] + round_up((int64_t)bytes, TABLE_UNIT);
    }
    if (!tables_reserve(simulation, starts[TABLE_COUNT], error))
        return false;
    size_t base = s * simulation->table_room;
    slot->table_bytes = starts[TABLE_COUNT];
    bool ok = buffer_clear(simulation->device, simulation->tables, base, slot->table_bytes, error);
    for (enum table table = TABLE_CLASSES; ok && table < TABLE_COUNT; table++) {
        const GArray *rows = tables->rows[table];
        struct table_row row = table_row_of(table, &simulation->plan);
        size_t start = base + starts[table], count = tables->counts[table];
        simulation->all_parameters[s].table_start[table] = (unsigned)(start / TABLE_UNIT);
        simulation->all_parameters[s].table_count[table] = (unsigned)count;
        if (rows && row.reals)
            ok = reals_write(simulation, simulation->tables, start, (double *)(void *)rows->data, count * row.reals,
                             error);
        else if (rows)
            ok = buffer_write(simulation->device, simulation->tables, start, count * row.bytes, rows->data, error);
    }
    return ok;
}

static bool upload_parameters(struct simulation *simulation, int s, struct error *error)
{
    const struct plan *plan = &simulation->plan;
    struct parameters *parameters = &simulation->all_parameters[s];
    tables_fill_parameters(&simulation->slots[s].tables, parameters);
    simulation->bound = false;
    return buffer_write(simulation->device, simulation->parameter_buffer, 0, plan->slots * sizeof *parameters,
                        simulation->all_parameters, error);
}

static bool start_flow(struct simulation *simulation, int s, struct span span, struct error *error)
{
    const struct problem *problem = simulation->slots[s].tables.problem;
    bool uniform = problem_starts_uniform(problem);
    int64_t plane = slab_plane_cells(&problem->grid), start = span.planes.first * plane, end = span.planes.end * plane;
    int64_t piece = uniform ? end - start : MIN(end - start, TRANSFER_CELLS);
    size_t most = (uniform ? 1 : piece) * FLOW_VALUES;
    g_autofree double *values = g_new(double, most);
    bool ok = scratch_reserve(simulation, &simulation->transfer, most * sizeof(double), error);
    for (int64_t first = start; ok && first < end; first += piece) {
        int64_t count = MIN(piece, end - first), given = uniform ? 1 : count;
        for (int64_t n = 0; n < given; n++)
            problem_initial_flow(problem, first + n, values + n * FLOW_VALUES);
        ok = reals_write(simulation, simulation->transfer.buffer, 0, values, given * FLOW_VALUES, error) &&
             transfer_cells(simulation, KERNEL_IMPORT, s, uniform ? TRANSFER_UNIFORM_FLOW : TRANSFER_FLOW,
                            first + span.shift * plane, count, error);
    }
    return ok;
}

bool simulation_load(struct simulation *simulation, int slot, const struct problem *problem, struct error *error)
{
    struct slot *own = &simulation->slots[slot];
    slot_empty(own);
    tables_build(&own->tables, problem, &simulation->plan);
    own->surfaces = g_new0(struct surface_sample, problem->surface_count);
    own->probes = g_new0(struct probe_sample, problem->probe_count);
    bool ok = upload_tables(simulation, slot, error);
    tables_forget_rows(&own->tables);
    size_t bytes = storage_track_bytes(&simulation->plan);
    ok = ok && upload_parameters(simulation, slot, error);
    for (int track = 0; ok && track < storage_tracks(&simulation->plan); track++)
        ok = buffer_clear(simulation->device, simulation->means[track], slot * bytes, bytes, error);
    for (int span = 0; ok && span < SPAN_COUNT; span++)
        ok = start_flow(simulation, slot, plan_span(&simulation->plan, span), error);
    ok = outlets_start(simulation, slot, ADAPT_SETTLE, ok, error) &&
         queue_one(simulation, KERNEL_RESIDUAL, slot, 1, 0, NULL, 0, error) && device_wait(simulation->device, error);
    return ranks_agree(problem->ranks, ok, error);
}
