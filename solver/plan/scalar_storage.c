#include "solver/plan/scalar_storage.h"

#include "solver/plan/storage.h"

/* Numbers a cell in a grid that is not thin. */
enum { MULTIGRID_REALS = 27 };

struct scalar_storage scalar_storage_of(const struct plan *plan)
{
    const struct traits *traits = &plan->traits;
    const struct placement *cells = &plan->storage;
    int scalars = traits->scalars.count, lanes = MAX(plan->division.lanes, 1);
    const int counts[ARRAY_KINDS] = {[ARRAY_NOW] = scalars,
                                     [ARRAY_SHOWN] = scalars,
                                     [ARRAY_EARLIER] = scalars,
                                     [ARRAY_SOURCE] = scalars * traits->scalars.source_fields,
                                     [ARRAY_MEAN] = scalars * traits->means,
                                     [ARRAY_SQUARES] = scalars * traits->means,
                                     [ARRAY_FLOW] = traits->grid.dimensions,
                                     [ARRAY_STAGE] = 2,
                                     [ARRAY_EDDY] = traits->smagorinsky,
                                     [ARRAY_POTENTIAL] = traits->curved,
                                     [ARRAY_CARRY] = traits->scalars.conductors,
                                     [ARRAY_GAIN] = traits->scalars.conductors};
    struct scalar_storage storage = {.slack = round_up(2 * cells->plane_pitch + 16, SEGMENT_CELLS), .items = 1};
    storage.pitch = cells->slot_pitch + 2 * storage.slack;
    /* Arrays a power of two apart would fight for one set of a cache. */
    storage.pitch += storage.pitch / SEGMENT_CELLS % 2 ? 0 : SEGMENT_CELLS;
    for (int kind = 0; kind < ARRAY_KINDS; storage.count += counts[kind++])
        storage.first[kind] = storage.count;
    storage.tile[0] = lanes > 1 ? (int)divide_up(cells->extent[0], lanes) : 32;
    storage.tile[1] = lanes > 1 || cells->extent[1] == 1 ? 1 : 4;
    storage.tile[2] = lanes > 1 || cells->extent[2] == 1 ? 1 : 8 / storage.tile[1];
    for (int m = 0; m < 3; m++)
        storage.items *= round_up(divide_up(cells->extent[m], m ? 1 : lanes), storage.tile[m]);
    return storage;
}

uint64_t scalar_storage_bytes(const struct plan *plan)
{
    if (!plan->traits.scalars.count)
        return 0;
    struct scalar_storage storage = scalar_storage_of(plan);
    int64_t solver = plan->traits.scalars.solved ? MULTIGRID_REALS * box_count(&plan->own) : 0;
    return (uint64_t)(storage.count * storage.pitch + solver) * plan->storage.real_size + plan->storage.slot_pitch;
}
