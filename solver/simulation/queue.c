/* Kernels and their launches. Launches are gathered first, so that what each slot does in each of them crosses to the
 * device in one piece, and no launch has to wait for the one before. */
#include "solver/plan/generate.h"
#include "solver/plan/storage.h"
#include "solver/simulation/internal.h"

enum extent { OVER_SCHEDULE, OVER_TABLE, OVER_GIVEN };

static const struct kernel_info {
    const char *name;
    enum extent over;
    enum table table; /* OVER_TABLE: a work-item for each row */
    bool takes_means; /* their buffers come before its own arguments */
    bool driven;      /* it reads modulation factors */
} kernel_infos[KERNEL_COUNT] = {
    [KERNEL_ADVANCE] = {"advance", OVER_SCHEDULE, .driven = true},
    [KERNEL_WEDGES] = {"advance", OVER_SCHEDULE, .driven = true},
    [KERNEL_SEND] = {"send", OVER_TABLE, TABLE_LISTS, .driven = true},
    [KERNEL_ARRIVE] = {"arrive", OVER_TABLE, TABLE_LISTS, .driven = true},
    [KERNEL_SURVEY] = {"survey_outlets", OVER_TABLE, TABLE_MISMATCHES, .driven = true},
    [KERNEL_ADAPT] = {"adapt_outlets", OVER_TABLE, TABLE_OUTLET_LINKS, .driven = true},
    [KERNEL_GAUGE] = {"find_gauge", OVER_TABLE, TABLE_GAUGE, .driven = true},
    [KERNEL_SURVEY_LEAKS] = {"survey_leaks", OVER_TABLE, TABLE_LEAKS, .driven = true},
    [KERNEL_ADAPT_SEALS] = {"adapt_seals", OVER_TABLE, TABLE_SEALS},
    [KERNEL_SEAL_LINKS] = {"seal_links", OVER_TABLE, TABLE_LEAKY_LINKS, .driven = true},
    [KERNEL_TOTALS] = {"totals", OVER_TABLE, TABLE_TOTALS},
    [KERNEL_RESIDUAL] = {"residual", OVER_TABLE, TABLE_RESIDUALS},
    [KERNEL_CHECKERBOARD] = {"checkerboard", OVER_TABLE, TABLE_CHECKERBOARD},
    [KERNEL_FOLD] = {"fold", OVER_TABLE, TABLE_FOLDED},
    [KERNEL_SURFACES] = {"surfaces", OVER_TABLE, TABLE_SURFACE_SUMS, .driven = true},
    [KERNEL_PROBES] = {"probes", OVER_TABLE, TABLE_PROBE_VALUES},
    [KERNEL_MEANS] = {"gather_means", OVER_TABLE, TABLE_TOTALS, .takes_means = true},
    [KERNEL_COPY_PLANES] = {"copy_planes", OVER_GIVEN},
    [KERNEL_IMPORT] = {"import_cells", OVER_GIVEN},
    [KERNEL_EXPORT] = {"export_cells", OVER_GIVEN},
    [KERNEL_EXTRACT_FLOW] = {"extract_flow", OVER_GIVEN, .takes_means = true},
    [KERNEL_EXTRACT_GRADIENT] = {"extract_gradient", OVER_GIVEN, .takes_means = true},
    [KERNEL_EXTRACT_SHEAR] = {"extract_shear", OVER_GIVEN, .takes_means = true, .driven = true},
};

static bool plan_uses(const struct plan *plan, enum kernel kernel)
{
    switch (kernel) {
    case KERNEL_WEDGES:
        return plan->schedule == SCHEDULE_WAVEFRONT;
    case KERNEL_SEND:
        return plan->storage.in_place;
    case KERNEL_ARRIVE:
        return plan->schedule == SCHEDULE_INPLACE;
    case KERNEL_SURVEY:
    case KERNEL_ADAPT:
    case KERNEL_GAUGE:
        return plan->traits.pressure_openings;
    case KERNEL_SURVEY_LEAKS:
    case KERNEL_ADAPT_SEALS:
    case KERNEL_SEAL_LINKS:
        return traits_seals(&plan->traits);
    case KERNEL_SURFACES:
        return plan->traits.bodies || traits_has_openings(&plan->traits) || plan->traits.heat;
    case KERNEL_MEANS:
        return plan->traits.means;
    case KERNEL_COPY_PLANES:
        return plan_has_halos(plan);
    default:
        return true;
    }
}

/* The index of the last of LATTICE_PARAMETERS, which changes with each launch. */
static int launch_argument(const struct simulation *simulation)
{
    return simulation->plan.storage.copies * simulation->plan.storage.parts + 3 + (simulation->plan.slots > 1);
}

static bool bind_common(struct simulation *simulation, struct error *error)
{
    struct argument arguments[2 * MAX_PARTS + 4];
    int count = 0;
    for (; count < simulation->plan.storage.copies * simulation->plan.storage.parts; count++)
        arguments[count] = ARGUMENT(simulation->state[count]);
    arguments[count++] = ARGUMENT(simulation->tables);
    arguments[count++] = ARGUMENT(simulation->drives.buffer);
    bool batch = simulation->plan.slots > 1;
    arguments[count++] = batch ? ARGUMENT(simulation->parameter_buffer) : ARGUMENT(*simulation->all_parameters);
    if (batch)
        arguments[count++] = ARGUMENT(simulation->moves.buffer);
    for (int k = 0; k < KERNEL_COUNT; k++) {
        cl_kernel kernel = simulation->kernels[k];
        int wedges = k == KERNEL_WEDGES;
        bool takes_phase = simulation->plan.schedule == SCHEDULE_WAVEFRONT && kernel_infos[k].over == OVER_SCHEDULE;
        bool ok = !kernel || (program_bind(kernel, 0, arguments, count, error) &&
                              program_bind(kernel, count + 1, &ARGUMENT(wedges), takes_phase, error));
        for (int track = 0; ok && kernel && kernel_infos[k].takes_means && track < MOST_TRACKS; track++)
            ok = program_bind(kernel, count + 1 + track, &ARGUMENT(simulation->means[track]), 1, error);
        if (!ok)
            return false;
    }
    return simulation->bound = true;
}

static void size_launch(const struct simulation *simulation, struct queued launch, size_t groups[3], size_t items[3])
{
    const struct plan *plan = &simulation->plan;
    const struct division *division = &plan->division;
    const int *extent = plan->storage.extent;
    enum extent over = kernel_infos[launch.kernel].over;
    items[0] = simulation->group_sizes[launch.kernel];
    items[1] = items[2] = groups[2] = 1;
    groups[1] = over == OVER_GIVEN ? 1 : plan->slots;
    if (over != OVER_SCHEDULE) {
        groups[0] = divide_up((int64_t)launch.items, (int64_t)items[0]);
    } else if (plan->schedule == SCHEDULE_WAVEFRONT) {
        items[0] = 1;
        groups[0] = division->slabs;
    } else if (plan->schedule == SCHEDULE_MARCH) {
        items[0] = (size_t)division->tile[0] * division->tile[1];
        groups[0] = (size_t)division->tiles[0] * division->tiles[1];
        groups[1] = divide_up(launch.planes, division->walk);
        groups[2] = plan->slots;
    } else {
        int64_t layers = divide_up(launch.planes, MOST_GROUPS);
        groups[0] = divide_up((int64_t)extent[0] * extent[1], (int64_t)items[0]);
        groups[1] = divide_up(launch.planes, layers);
        groups[2] = plan->slots * layers;
    }
}

bool scratch_reserve(struct simulation *simulation, struct scratch *scratch, size_t size, struct error *error)
{
    if (scratch->buffer && size <= scratch->size)
        return true;
    buffer_release(&scratch->buffer);
    scratch->size = round_up((int64_t)size + 1, 1 << 16);
    simulation->bound = false;
    return buffer_create(simulation->device, scratch->size, &scratch->buffer, error);
}

static void add_drives(struct simulation *simulation, const struct slot *slot, unsigned steps)
{
    GArray *drives = simulation->queued_drives;
    for (unsigned step = 0; step <= steps && slot->tables.drive_count; step++) {
        guint start = drives->len;
        g_array_set_size(drives, start + slot->tables.drive_count);
        drives_fill(&slot->tables, slot->step + step, &g_array_index(drives, double, start));
    }
}

static void add_launch(struct simulation *simulation, enum kernel kernel, size_t items, struct slab planes,
                       const unsigned *counts, int only)
{
    struct queued launch = {kernel, items, planes.end - planes.first};
    const struct kernel_info *info = &kernel_infos[launch.kernel];
    for (int s = 0; s < simulation->plan.slots; s++) {
        const struct slot *slot = &simulation->slots[s];
        struct launch move = {counts[s],    slot->parity, simulation->queued_drives->len, (unsigned)slot->step,
                              planes.first, planes.end};
        if (info->driven && (move.count || s == only))
            add_drives(simulation, slot, info->over == OVER_SCHEDULE ? move.count : 0);
        g_array_append_val(simulation->queued_moves, move);
    }
    g_array_append_val(simulation->queued, launch);
}

static void add_planes(struct simulation *simulation, enum kernel kernel, const unsigned *counts, struct slab planes)
{
    const struct kernel_info *info = &kernel_infos[kernel];
    size_t items = 0;
    for (int s = 0; s < simulation->plan.slots; s++)
        if (counts[s])
            items = MAX(items, info->over == OVER_TABLE ? simulation->all_parameters[s].table_count[info->table] : 1);
    if (items && simulation->kernels[kernel] && planes.first < planes.end)
        add_launch(simulation, kernel, items, planes, counts, -1);
}

/* Only links are sent in halos too. */
void queue_add(struct simulation *simulation, enum kernel kernel, const unsigned *counts)
{
    const struct placement *storage = &simulation->plan.storage;
    add_planes(simulation, kernel, counts, kernel == KERNEL_SEND ? (struct slab){0, storage->extent[2]} : storage->own);
}

void queue_planes(struct simulation *simulation, enum kernel kernel, unsigned count, struct slab planes)
{
    add_planes(simulation, kernel, &count, planes);
}

static bool bind_and_flush(struct simulation *simulation, enum kernel kernel, const struct argument *arguments,
                           int count, struct error *error)
{
    return program_bind(simulation->kernels[kernel],
                        launch_argument(simulation) + 1 + kernel_infos[kernel].takes_means * MOST_TRACKS, arguments,
                        count, error) &&
           queue_flush(simulation, error);
}

bool queue_move(struct simulation *simulation, enum kernel kernel, struct launch move, size_t items, cl_mem buffer,
                struct error *error)
{
    struct queued launch = {kernel, items};
    g_array_append_val(simulation->queued, launch);
    g_array_append_val(simulation->queued_moves, move);
    return bind_and_flush(simulation, kernel, &ARGUMENT(buffer), 1, error);
}

bool queue_one(struct simulation *simulation, enum kernel kernel, int slot, unsigned count, size_t items,
               const struct argument *arguments, int argument_count, struct error *error)
{
    g_autofree unsigned *counts = g_new0(unsigned, simulation->plan.slots);
    counts[slot] = count;
    if (kernel_infos[kernel].over != OVER_GIVEN)
        queue_add(simulation, kernel, counts);
    else if (items)
        add_launch(simulation, kernel, items, simulation->plan.storage.own, counts, slot);
    return bind_and_flush(simulation, kernel, arguments, argument_count, error);
}

bool queue_flush(struct simulation *simulation, struct error *error)
{
    const GArray *moves = simulation->queued_moves, *drives = simulation->queued_drives;
    bool batch = simulation->plan.slots > 1;
    size_t move_bytes = batch ? moves->len * sizeof(struct launch) : 0;
    bool ok =
        scratch_reserve(simulation, &simulation->moves, move_bytes, error) &&
        scratch_reserve(simulation, &simulation->drives, drives->len * sizeof(double), error) &&
        buffer_write(simulation->device, simulation->moves.buffer, 0, move_bytes, moves->data, error) &&
        reals_write(simulation, simulation->drives.buffer, 0, (double *)(void *)drives->data, drives->len, error) &&
        (simulation->bound || bind_common(simulation, error));
    for (unsigned n = 0; ok && n < simulation->queued->len; n++) {
        struct queued launch = g_array_index(simulation->queued, struct queued, n);
        size_t groups[3], items[3];
        size_launch(simulation, launch, groups, items);
        cl_kernel kernel = simulation->kernels[launch.kernel];
        struct argument which = batch ? ARGUMENT(n) : ARGUMENT(g_array_index(moves, struct launch, n));
        ok = program_bind(kernel, launch_argument(simulation), &which, 1, error) &&
             program_launch(simulation->device, kernel, groups, items, error);
    }
    g_array_set_size(simulation->queued, 0);
    g_array_set_size(simulation->queued_moves, 0);
    g_array_set_size(simulation->queued_drives, 0);
    return ok;
}

bool kernels_open(struct simulation *simulation, struct error *error)
{
    const struct plan *plan = &simulation->plan;
    g_autofree char *stepping = generate_source(plan), *measuring = generate_measuring_source(plan);
    if (!program_build(simulation->device, stepping, &simulation->stepping, error) ||
        !program_build(simulation->device, measuring, &simulation->measuring, error))
        return false;
    cl_int status = CL_SUCCESS;
    for (int k = 0; k < KERNEL_COUNT && status == CL_SUCCESS; k++)
        if (plan_uses(plan, (enum kernel)k))
            simulation->kernels[k] = clCreateKernel(k < KERNEL_SURVEY ? simulation->stepping : simulation->measuring,
                                                    kernel_infos[k].name, &status);
    if (!device_check(status, "creating kernels", error))
        return false;
    for (int k = 0; k < KERNEL_COUNT; k++)
        if (simulation->kernels[k])
            simulation->group_sizes[k] =
                program_group_size(simulation->device, simulation->kernels[k], plan->division.items);
    g_autofree unsigned *idle = g_new0(unsigned, plan->slots);
    for (enum kernel k = KERNEL_ADVANCE; k < KERNEL_IMPORT; k++)
        if (simulation->kernels[k])
            add_launch(simulation, k, 1, plan->storage.own, idle, -1);
    cl_mem unused = simulation->parameter_buffer;
    return bind_and_flush(simulation, KERNEL_COPY_PLANES, &ARGUMENT(unused), plan_has_halos(plan), error) &&
           device_wait(simulation->device, error);
}

void kernels_close(struct simulation *simulation)
{
    for (int k = 0; k < KERNEL_COUNT; k++)
        g_clear_pointer(&simulation->kernels[k], clReleaseKernel);
    g_clear_pointer(&simulation->stepping, clReleaseProgram);
    g_clear_pointer(&simulation->measuring, clReleaseProgram);
}
