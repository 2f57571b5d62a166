/* Sums over the fluid, and its highest speed. */
#include "solver/operators/operator.h"

#include "kernels/operators/totals.h"
#include "solver/plan/storage.h"

#include <math.h>

static const struct table_info partial = {"TOTALS", .reals = TOTAL_VALUES},
                               folded = {"FOLDED_TOTALS", .reals = TOTAL_VALUES, FOR_RESULTS};

static const struct kernel_info add = {"totals", .over = &partial, .in_lanes = true},
                                fold = {"fold_totals", .over = &folded, .in_lanes = true};

static void build(struct tables *tables)
{
    tables_reserve(tables, &partial, tables->plan->division.sum_items);
    tables_reserve(tables, &folded, divide_up(tables->plan->division.sum_items, FOLDED_ROWS));
}

static void collect(struct blocks *blocks, int slot, struct sample *sample)
{
    const struct problem *problem = blocks->slots[slot].problem;
    double cells = (double)grid_count(&problem->grid), fluid = fmax(cells - (double)problem->geometry.solid_cells, 1);
    double sums[TOTAL_VALUES];
    operator_add_results(blocks, slot, &folded, sums, sample->peak_at);
    sample->peak_speed = sqrt(sums[PEAK_VALUE]);
    sample->kinetic_energy = sums[TOTAL_ENERGY] / fluid;
    sample->mass = 1 + sums[TOTAL_DENSITY] / fluid;
    for (int a = 0; a < 3; a++)
        sample->bulk[a] = sums[TOTAL_UX + a] / cells;
}

const struct operator_info operator_totals = {
    .sources = {"operators/totals.h", "operators/totals.cl"},
    .tables = {&partial, &folded},
    .kernels = {&add, &fold},
    .build = build,
    .measures = MEASURE_TOTALS,
    .collect = collect,
};
