/* The mean and the rms of the flow in each cell. */
#include "solver/operators/operator.h"

#include "solver/plan/storage.h"

static const struct kernel_info gather = {"gather_means", SPAN_TEAMS, .takes_means = true, .in_lanes = true};

static bool applies(const struct traits *traits)
{
    return traits->means;
}

static bool start(struct blocks *blocks, int slot, struct error *error)
{
    bool ok = true;
    EACH_BLOCK (block, blocks)
        for (int track = 0; ok && track < storage_tracks(&block->plan); track++)
            ok = buffer_clear(blocks->device, block->means[track], slot * storage_track_bytes(&block->plan),
                              storage_track_bytes(&block->plan), error);
    return ok;
}

static bool measure(struct blocks *blocks, const unsigned *asked, G_GNUC_UNUSED struct error *error)
{
    g_autofree unsigned *numbers = g_new(unsigned, blocks->slot_count);
    for (int s = 0; s < blocks->slot_count; s++)
        numbers[s] = asked[s] ? ++blocks->slots[s].mean_samples : 0;
    queue_add(blocks, &gather, numbers);
    return true;
}

static void convert_pressure(const struct archive *archive, const int at[3], double *values)
{
    if (archive->blocks->slots[archive->slot].mean_samples)
        *values += archive_pressure_gained(archive, at);
}

/* Each track has its means, and then its sums of squares. */
static bool keep(const struct archive *archive, struct error *error)
{
    const struct plan *plan = &archive->blocks->list->plan;
    bool ok = true;
    for (int k = 0; ok && k < 2 * storage_tracks(plan); k++) {
        bool converts = archive->stream->format == 1 && k == 2 * (plan->block.dimensions + 1);
        EACH_BLOCK (block, archive->blocks)
            for (int64_t cells = box_count(&block->plan.own), first = 0; ok && first < cells; first += ARCHIVE_CELLS)
                ok = archive_cells(archive, &(struct cell_section){1, converts ? convert_pressure : NULL}, block, first,
                                   MIN(ARCHIVE_CELLS, cells - first), block->means[k / 2],
                                   ((archive->slot * 2 + k % 2) * cells + first) * plan->storage.real_size, error);
        archive_skip(archive, grid_count(&plan->traits.grid));
    }
    return ok;
}

const struct operator_info operator_means = {
    .applies = applies,
    .sources = {"operators/means.cl"},
    .kernels = {&gather},
    .start = start,
    .measures = MEASURE_MEANS,
    .measure = measure,
    .keep = keep,
};
