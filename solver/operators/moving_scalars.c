/* Keeps the scalars out of moving bodies, and whole in a closed box: see kernels/operators/moving_scalars.cl and
 * scalar_budget.cl. */
#include "kernels/operators/scalar_budget.h"
#include "solver/blocks/transfers.h"
#include "solver/operators/moving_bodies.h"
#include "solver/operators/operator.h"
#include "solver/operators/transport.h"

enum { STEPS_A_BUDGET = 32 };

static const struct table_info budgets = {"BUDGETS", .reals = BUDGET_VALUES},
                               covered = {"COVERED_BUDGETS", .reals = BUDGET_VALUES},
                               mend = {"MEND", .reals = MEND_VALUES},
                               means = {"FIRST_MEANS", sizeof(double), .use = FOR_HOST};

static const struct kernel_info extend = {"extend_scalars", .over = &table_body_rows, .driven = true, .most_items = 64},
                                budget = {"budget_scalar", .over = &budgets, .in_lanes = true};

static bool applies(const struct traits *traits)
{
    return traits->moving && traits->scalars.count;
}

static void build(struct tables *tables)
{
    tables_reserve(tables, &budgets, tables->plan->division.sum_items);
    tables_reserve(tables, &covered, tables_count(tables, tables_number(tables->infos, &table_body_rows)));
    tables_reserve(tables, &mend, 1);
    g_array_set_size(tables_rows(tables, &means), tables->problem->scalar_count);
}

/* Of each scalar over the fluid, at the start. */
static double *first_means(struct blocks *blocks, int slot)
{
    return (void *)tables_rows(&blocks->list->tables[slot], &means)->data;
}

static bool is_sealed(const struct problem *problem, int index)
{
    const struct scalar *scalar = &problem->scalars[index];
    bool sealed = !problem->nest.root && scalar->decay == 0 && function_is_zero(&scalar->source);
    for (int s = 0; s < problem->surface_count; s++)
        sealed &= scalar->boundaries[s].kind == EXCHANGE_NONE && !surface_is_opening(&problem->surfaces[s]) &&
                  !problem->surfaces[s].conductor.on;
    return sealed;
}

static void queue_stage(struct blocks *blocks, const struct kernel_info *kernel, int slot, int index, unsigned stage)
{
    g_autofree struct launch *launches = g_new0(struct launch, blocks->slot_count);
    launches[slot] = (struct launch){1, .index = (unsigned)index, .stage = stage};
    queue_launches(blocks, kernel, launches);
}

static bool set_mend(struct blocks *blocks, int slot, int index, double factor, struct error *error)
{
    struct bounds bounds = transport_bounds(blocks, slot)[index];
    bool ok = queue_flush(blocks, error);
    EACH_BLOCK (block, blocks)
        ok = ok && reals_write(blocks, block->table_buffer, block_table_byte(blocks, block, slot, &mend),
                               (double[MEND_VALUES]){bounds.low, bounds.high, factor}, MEND_VALUES, error);
    return ok;
}

static bool add_rows(struct blocks *blocks, int slot, const struct table_info *table, double sign, double *sums,
                     struct error *error)
{
    EACH_BLOCK (block, blocks) {
        size_t count =
            BUDGET_VALUES * tables_count(&block->tables[slot], tables_number(blocks->inventory.tables, table));
        g_autofree double *rows = g_new(double, count + 1);
        if (!reals_read(blocks, block->table_buffer, block_table_byte(blocks, block, slot, table), rows, count, error))
            return false;
        for (size_t n = 0; n < count; n++)
            sums[n % BUDGET_VALUES] += sign * rows[n];
    }
    return true;
}

/* The first budget sets the mean that the later ones restore. */
static bool balance(struct blocks *blocks, int slot, int index, struct error *error)
{
    double sums[BUDGET_VALUES] = {0}, *mean = first_means(blocks, slot) + index;
    bool ok = set_mend(blocks, slot, index, 0, error);
    queue_stage(blocks, &budget, slot, index, 0);
    queue_stage(blocks, &extend, slot, index, EXTEND_SUM);
    ok = ok && queue_flush(blocks, error) && add_rows(blocks, slot, &budgets, 1, sums, error) &&
         add_rows(blocks, slot, &covered, -1, sums, error);
    if (!ranks_agree(blocks->ranks, ok, error))
        return false;
    ranks_combine(blocks->ranks, COMBINE_SUM, sums, BUDGET_VALUES);
    if (blocks->slots[slot].step == 0)
        *mean = sums[BUDGET_AMOUNT] / fmax(sums[BUDGET_VOLUME], 1);
    struct bounds bounds = transport_bounds(blocks, slot)[index];
    double factor = (*mean * sums[BUDGET_VOLUME] - sums[BUDGET_AMOUNT]) / fmax(sums[BUDGET_ROOM], 1e-9);
    double most = 1 / fmax(bounds.high - bounds.low, 1e-9);
    ok = set_mend(blocks, slot, index, CLAMP(factor, -most, most), error);
    queue_stage(blocks, &budget, slot, index, 1);
    return ranks_agree(blocks->ranks, ok, error);
}

static bool start(struct blocks *blocks, int slot, struct error *error)
{
    const struct problem *problem = blocks->slots[slot].problem;
    bool ok = true;
    for (int index = 0; ok && index < problem->scalar_count; index++)
        ok = !is_sealed(problem, index) || balance(blocks, slot, index, error);
    return ok;
}

static int64_t next(const struct slot *slot, int64_t step)
{
    return operator_next_multiple(step, slot->problem->scalar_period);
}

static bool run(struct blocks *blocks, const unsigned *due, struct error *error)
{
    g_autofree struct launch *launches = g_new(struct launch, blocks->slot_count);
    bool ok = true;
    for (int index = 0; ok && index < blocks->list->plan.traits.scalars.count; index++) {
        for (unsigned stage = EXTEND_FIND; stage <= EXTEND_COPY; stage++) {
            for (int s = 0; s < blocks->slot_count; s++)
                launches[s] = (struct launch){due[s], .index = (unsigned)index, .stage = stage};
            queue_launches(blocks, &extend, launches);
        }
        for (int s = 0; ok && s < blocks->slot_count; s++)
            if (due[s] && blocks->slots[s].step % STEPS_A_BUDGET == 0 && is_sealed(blocks->slots[s].problem, index))
                ok = balance(blocks, s, index, error);
        ok = ok && transfers_fill_array(blocks, transport_array(blocks, ARRAY_NOW, index), error);
    }
    return ok;
}

static bool keep(const struct archive *archive, struct error *error)
{
    return stream_transfer(archive->stream, first_means(archive->blocks, archive->slot),
                           archive->blocks->list->plan.traits.scalars.count * sizeof(double), error);
}

const struct operator_info operator_moving_scalars = {
    .applies = applies,
    .sources = {"operators/scalar_budget.h", "operators/moving_scalars.cl"},
    .other_sources = {"operators/scalar_budget.h", "operators/scalar_budget.cl"},
    .tables = {&budgets, &covered, &mend, &means},
    .kernels = {&extend, &budget},
    .build = build,
    .start = start,
    .next = next,
    .run = run,
    .keep = keep,
};
