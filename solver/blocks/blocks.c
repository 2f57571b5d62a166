#include "solver/blocks/blocks.h"

#include "solver/plan/storage.h"

void inventory_clear(struct inventory *inventory)
{
    g_ptr_array_unref(inventory->tables);
    g_ptr_array_unref(inventory->kernels);
    for (int n = 0; n < 2; n++)
        g_string_free(inventory->sources[n], true);
}

bool scratch_reserve(struct blocks *blocks, struct scratch *scratch, size_t size, struct error *error)
{
    if (scratch->buffer && size <= scratch->size)
        return true;
    buffer_release(&scratch->buffer);
    scratch->size = round_up((int64_t)size + 1, 1 << 16);
    blocks->generation++;
    return buffer_create(blocks->device, scratch->size, &scratch->buffer, error);
}

static bool allocate(struct block *block, const struct device *device, struct error *error)
{
    const struct plan *plan = &block->plan;
    const struct placement *storage = &plan->storage;
    bool ok = true;
    for (int n = 0; ok && n < storage->copies * storage->parts; n++)
        ok = buffer_create(device, storage_part_bytes(storage, n % storage->parts), &block->state[n], error);
    for (int track = 0; ok && track < storage_tracks(plan); track++)
        ok = buffer_create(device, storage_track_bytes(plan) * plan->slots, &block->means[track], error);
    block->table_room = storage->slot_pitch;
    return ok && buffer_create(device, plan->slots * sizeof(struct parameters), &block->parameter_buffer, error) &&
           buffer_create(device, plan->slots * block->table_room, &block->table_buffer, error) &&
           device_wait(device, error);
}

bool blocks_open(struct blocks *blocks, const struct plan *plan, const struct device *device,
                 struct inventory inventory, struct error *error)
{
    int count = traits_blocks(&plan->traits), slots = plan->slots;
    *blocks = (struct blocks){device,
                              plan->traits.ranks,
                              inventory,
                              g_new0(struct block, count),
                              g_new0(struct slot, slots),
                              count,
                              slots,
                              .queued_launches = g_array_new(false, false, sizeof(struct launch)),
                              .queued_drives = g_array_new(false, false, sizeof(double))};
    bool ok = true;
    EACH_BLOCK (block, blocks) {
        *block = (struct block){*plan, .kernels = g_new0(struct compiled, inventory.kernels->len),
                                .tables = g_new0(struct tables, slots), .parameters = g_new0(struct parameters, slots),
                                .table_bytes = g_new0(struct table_bytes, slots)};
        ok = ok &&
             (block == blocks->list || plan_move_to_block(&block->plan, (int)(block - blocks->list), &device->info) ||
              error_set(error, ERROR_DEVICE, "%s cannot take this plan in every block", device->info.name)) &&
             allocate(block, device, error);
    }
    return ok;
}

void blocks_set_problem(struct blocks *blocks, int slot, const struct problem *problem)
{
    struct slot *own = &blocks->slots[slot];
    EACH_BLOCK (block, blocks) {
        tables_close(&block->tables[slot]);
        block->table_bytes[slot].all = 0;
    }
    drives_close(&own->drives);
    g_free(own->surfaces);
    g_free(own->probes);
    for (struct scalar_sample *scalar = own->scalars; scalar && scalar->surfaces; scalar++) {
        g_free(scalar->surfaces);
        g_free(scalar->probes);
    }
    g_free(own->scalars);
    *own = (struct slot){problem};
    if (!problem)
        return;
    drives_open(&own->drives, problem);
    own->surfaces = g_new0(struct surface_sample, problem->surface_count);
    own->probes = g_new0(struct probe_sample, problem->probe_count);
    own->scalars = g_new0(struct scalar_sample, problem->scalar_count + 1);
    for (int n = 0; n < problem->scalar_count; n++)
        own->scalars[n] = (struct scalar_sample){.surfaces = g_new0(struct scalar_exchange, problem->surface_count),
                                                 g_new0(double, problem->probe_count)};
}

static void close_block(struct block *block, guint kernels)
{
    for (guint n = 0; n < kernels; n++)
        g_clear_pointer(&block->kernels[n].kernel, clReleaseKernel);
    for (int n = 0; n < 2; n++)
        g_clear_pointer(&block->programs[n], clReleaseProgram);
    for (size_t n = 0; n < G_N_ELEMENTS(block->state); n++)
        buffer_release(&block->state[n]);
    for (int track = 0; track < MOST_TRACKS; track++)
        buffer_release(&block->means[track]);
    buffer_release(&block->parameter_buffer);
    buffer_release(&block->table_buffer);
    g_free(block->kernels);
    g_free(block->tables);
    g_free(block->parameters);
    g_free(block->table_bytes);
}

void blocks_close(struct blocks *blocks)
{
    for (int slot = 0; slot < blocks->slot_count; slot++)
        blocks_set_problem(blocks, slot, NULL);
    EACH_BLOCK (block, blocks)
        close_block(block, blocks->inventory.kernels->len);
    buffer_release(&blocks->cells.buffer);
    buffer_release(&blocks->launches.buffer);
    buffer_release(&blocks->drives.buffer);
    inventory_clear(&blocks->inventory);
    g_free(blocks->list);
    g_free(blocks->slots);
    g_clear_pointer(&blocks->queued, g_array_unref);
    g_array_unref(blocks->queued_launches);
    g_array_unref(blocks->queued_drives);
}
