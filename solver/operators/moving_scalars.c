/* Keeps the scalars out of moving bodies: see kernels/operators/moving_scalars.cl. */
#include "solver/blocks/transfers.h"
#include "solver/operators/moving_bodies.h"
#include "solver/operators/operator.h"
#include "solver/operators/transport.h"

static const struct kernel_info extend = {"extend_scalars", .over = &table_body_rows, .driven = true, .most_items = 64};

static bool applies(const struct traits *traits)
{
    return traits->moving && traits->scalars.count;
}

static int64_t next(const struct slot *slot, int64_t step)
{
    return operator_next_multiple(step, slot->problem->scalar_period);
}

static bool run(struct blocks *blocks, const unsigned *due, struct error *error)
{
    g_autofree struct launch *launches = g_new(struct launch, blocks->slot_count);
    for (int index = 0; index < blocks->list->plan.traits.scalars.count; index++) {
        for (unsigned stage = 0; stage < 2; stage++) {
            for (int s = 0; s < blocks->slot_count; s++)
                launches[s] = (struct launch){due[s], .index = (unsigned)index, .stage = stage};
            queue_launches(blocks, &extend, launches);
        }
        if (!transfers_fill_array(blocks, transport_array(blocks, ARRAY_NOW, index), error))
            return false;
    }
    return true;
}

const struct operator_info operator_moving_scalars = {
    .applies = applies,
    .sources = {"operators/moving_scalars.cl"},
    .kernels = {&extend},
    .next = next,
    .run = run,
};
