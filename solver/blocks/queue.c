/* Kernels and their launches. Launches are gathered first, so that what each slot does in each of them crosses to the
 * device in one piece, and no launch has to wait for the one before. */
#include "solver/blocks/blocks.h"
#include "solver/plan/generate.h"
#include "solver/plan/schedule.h"
#include "solver/plan/storage.h"

struct queued {
    struct block *block;
    const struct kernel_info *kernel;
    size_t size; /* its work-items a slot, or for a pass its planes */
};

static struct compiled *compiled_of(const struct blocks *blocks, const struct block *block,
                                    const struct kernel_info *kernel)
{
    guint index = 0;
    g_ptr_array_find(blocks->inventory.kernels, kernel, &index);
    return &block->kernels[index];
}

/* The index of the last of LATTICE_PARAMETERS, which changes with each launch. */
static int launch_argument(const struct plan *plan)
{
    return plan->storage.copies * plan->storage.parts + 3 + (plan->slots > 1);
}

static bool bind_common(const struct blocks *blocks, struct queued queued, cl_kernel kernel, struct error *error)
{
    const struct block *block = queued.block;
    struct argument arguments[2 * MAX_PARTS + 4];
    int count = 0;
    for (; count < block->plan.storage.copies * block->plan.storage.parts; count++)
        arguments[count] = ARGUMENT(block->state[count]);
    arguments[count++] = ARGUMENT(block->table_buffer);
    arguments[count++] = ARGUMENT(blocks->drives.buffer);
    arguments[count++] = blocks->slot_count > 1 ? ARGUMENT(block->parameter_buffer) : ARGUMENT(*block->parameters);
    if (blocks->slot_count > 1)
        arguments[count++] = ARGUMENT(blocks->launches.buffer);
    bool ok = program_bind(kernel, 0, arguments, count, error);
    for (int track = 0; ok && queued.kernel->takes_means && track < MOST_TRACKS; track++)
        ok = program_bind(kernel, count + 1 + track, &ARGUMENT(block->means[track]), 1, error);
    return ok;
}

static bool send_off(const struct blocks *blocks, unsigned n, struct error *error)
{
    struct queued queued = g_array_index(blocks->queued, struct queued, n);
    const struct plan *plan = &queued.block->plan;
    struct compiled *compiled = compiled_of(blocks, queued.block, queued.kernel);
    struct launch_size size = {{divide_up((int64_t)queued.size, (int64_t)compiled->group),
                                queued.kernel->span == SPAN_GIVEN ? 1 : plan->slots, 1},
                               {compiled->group, 1, 1}};
    if (queued.kernel->span == SPAN_PASS)
        size = schedule_info(plan->schedule)->size(plan, (int)queued.size, compiled->group);
    if (compiled->bound != blocks->generation && !bind_common(blocks, queued, compiled->kernel, error))
        return false;
    compiled->bound = blocks->generation;
    struct argument which =
        plan->slots > 1 ? ARGUMENT(n) : ARGUMENT(g_array_index(blocks->queued_launches, struct launch, n));
    return program_bind(compiled->kernel, launch_argument(plan), &which, 1, error) &&
           program_launch(blocks->device, compiled->kernel, size.groups, size.items, error);
}

bool queue_flush(struct blocks *blocks, struct error *error)
{
    GArray *launches = blocks->queued_launches, *drives = blocks->queued_drives;
    size_t launch_bytes = blocks->slot_count > 1 ? launches->len * sizeof(struct launch) : 0;
    bool ok = scratch_reserve(blocks, &blocks->launches, launch_bytes, error) &&
              scratch_reserve(blocks, &blocks->drives, drives->len * sizeof(double), error) &&
              buffer_write(blocks->device, blocks->launches.buffer, 0, launch_bytes, launches->data, error) &&
              reals_write(blocks, blocks->drives.buffer, 0, (double *)(void *)drives->data, drives->len, error);
    for (unsigned n = 0; ok && n < blocks->queued->len; n++)
        ok = send_off(blocks, n, error);
    g_array_set_size(blocks->queued, 0);
    g_array_set_size(launches, 0);
    g_array_set_size(drives, 0);
    return ok;
}

/* A copy of `launch` for each slot, with its own count; with NULL, only `slot` works. g_free them. */
static struct launch *launches_of(const struct blocks *blocks, struct launch launch, const unsigned *counts, int slot)
{
    struct launch *launches = g_new(struct launch, blocks->slot_count);
    for (int s = 0; s < blocks->slot_count; s++) {
        launches[s] = launch;
        launches[s].count = counts ? counts[s] : s == slot ? launch.count : 0;
    }
    return launches;
}

/* A slot that works, or is `only`, gets the drives for its steps. */
static void add_launch(struct blocks *blocks, struct queued queued, const struct launch *launches, int only)
{
    GArray *drives = blocks->queued_drives;
    for (int s = 0; s < blocks->slot_count; s++) {
        const struct slot *slot = &blocks->slots[s];
        struct launch launch = launches[s];
        launch.parity = slot->parity;
        launch.drives = drives->len;
        launch.step = (unsigned)slot->step;
        g_array_append_val(blocks->queued_launches, launch);
        unsigned rows = 1 + (queued.kernel->span == SPAN_PASS ? launch.count : 0);
        for (unsigned row = 0; queued.kernel->driven && (launch.count || s == only) && slot->drives.count && row < rows;
             row++) {
            g_array_set_size(drives, drives->len + slot->drives.count);
            drives_fill(&slot->drives, slot->step + row,
                        &g_array_index(drives, double, drives->len - slot->drives.count));
        }
    }
    g_array_append_val(blocks->queued, queued);
}

void queue_launches(struct blocks *blocks, const struct kernel_info *kernel, const struct launch *launches)
{
    int table = kernel->span == SPAN_TABLE ? tables_number(blocks->inventory.tables, kernel->over) : -1;
    EACH_BLOCK (block, blocks) {
        size_t items = 0;
        for (int s = 0; s < blocks->slot_count; s++)
            if (launches[s].count)
                items =
                    MAX(items, table < 0 ? block->parameters[s].sum_items : block->parameters[s].table_count[table]);
        if (items)
            add_launch(blocks, (struct queued){block, kernel, items}, launches, -1);
    }
}

void queue_add(struct blocks *blocks, const struct kernel_info *kernel, const unsigned *counts)
{
    g_autofree struct launch *launches = launches_of(blocks, (struct launch){0}, counts, -1);
    queue_launches(blocks, kernel, launches);
}

void queue_slot(struct blocks *blocks, const struct kernel_info *kernel, int slot, unsigned count)
{
    g_autofree struct launch *launches = launches_of(blocks, (struct launch){count}, NULL, slot);
    queue_launches(blocks, kernel, launches);
}

void queue_items(struct blocks *blocks, struct block *block, const struct kernel_info *kernel, int slot,
                 struct launch launch, size_t items)
{
    g_autofree struct launch *launches = launches_of(blocks, launch, NULL, slot);
    if (items)
        add_launch(blocks, (struct queued){block, kernel, items}, launches, slot);
}

void queue_pass(struct blocks *blocks, struct block *block, const struct kernel_info *kernel, const unsigned *steps,
                int first_plane, int end_plane, unsigned part)
{
    g_autofree struct launch *launches = launches_of(
        blocks, (struct launch){.first_plane = first_plane, .end_plane = end_plane, .part = part}, steps, -1);
    if (first_plane < end_plane)
        add_launch(blocks, (struct queued){block, kernel, end_plane - first_plane}, launches, -1);
}

bool queue_with(struct blocks *blocks, struct block *block, const struct kernel_info *kernel, int slot, unsigned count,
                size_t items, const struct argument *arguments, int argument_count, struct error *error)
{
    queue_items(blocks, block, kernel, slot, (struct launch){count}, items);
    int first = launch_argument(&block->plan) + 1 + kernel->takes_means * MOST_TRACKS;
    return program_bind(compiled_of(blocks, block, kernel)->kernel, first, arguments, argument_count, error) &&
           queue_flush(blocks, error);
}

static bool build_kernels(struct blocks *blocks, struct block *block, struct error *error)
{
    const struct inventory *inventory = &blocks->inventory;
    g_autofree char *measuring = generate_measuring_source(&block->plan, inventory->sources[false]->str);
    g_autofree char *stepping = generate_source(&block->plan, inventory->sources[true]->str);
    if (!program_build(blocks->device, stepping, &block->programs[true], error) ||
        !program_build(blocks->device, measuring, &block->programs[false], error))
        return false;
    g_autofree struct launch *idle = g_new0(struct launch, blocks->slot_count);
    for (guint n = 0; n < inventory->kernels->len; n++) {
        const struct kernel_info *kernel = inventory->kernels->pdata[n];
        cl_int status;
        block->kernels[n].kernel = clCreateKernel(block->programs[kernel->in_lanes], kernel->name, &status);
        if (!device_check(status, "creating kernels", error))
            return false;
        block->kernels[n].group =
            program_group_size(blocks->device, block->kernels[n].kernel,
                               MIN(block->plan.division.items, kernel->most_items ? kernel->most_items : INT_MAX));
        size_t size = kernel->span == SPAN_PASS ? box_side(&block->plan.storage.own, 2) : 1;
        if (kernel->span != SPAN_GIVEN)
            add_launch(blocks, (struct queued){block, kernel, size}, idle, -1);
    }
    return true;
}

bool queue_open(struct blocks *blocks, struct error *error)
{
    blocks->queued = g_array_new(false, false, sizeof(struct queued));
    EACH_BLOCK (block, blocks)
        if (!build_kernels(blocks, block, error))
            return false;
    return queue_flush(blocks, error) && device_wait(blocks->device, error);
}
