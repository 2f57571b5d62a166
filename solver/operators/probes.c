/* The flow at the probes. */
#include "solver/operators/operator.h"

#include "solver/geometry/interpolate.h"

/* What a cell gives to a probe. */
struct term {
    int probe;
    double weight;
};

static const struct table_info cells = {"PROBES", sizeof(unsigned)},
                               terms = {"PROBE_TERMS", sizeof(struct term), .use = FOR_HOST},
                               results = {"PROBE_VALUES", .reals = FLOW_VALUES, FOR_RESULTS};

static const struct kernel_info observe = {"probes", .over = &results};

static void build(struct tables *tables)
{
    for (int probe = 0; probe < tables->problem->probe_count; probe++) {
        struct interpolation around;
        interpolate_at(tables->problem, tables->problem->probes[probe], &around);
        for (int n = 0; n < around.count; n++) {
            unsigned cell;
            if (!tables_own_cell(tables, around.cells[n], &cell))
                continue;
            g_array_append_val(tables_rows(tables, &cells), cell);
            g_array_append_vals(tables_rows(tables, &terms), &((struct term){probe, around.weights[n]}), 1);
        }
    }
    tables_reserve(tables, &results, tables_rows(tables, &cells)->len);
}

static void collect(struct blocks *blocks, int slot, G_GNUC_UNUSED struct sample *sample)
{
    const struct slot *own = &blocks->slots[slot];
    const struct problem *problem = own->problem;
    g_autofree double *all = g_new0(double, (size_t)problem->probe_count *FLOW_VALUES);
    EACH_BLOCK (block, blocks) {
        const GArray *list = tables_rows(&block->tables[slot], &terms);
        const double *row = (void *)tables_rows(&block->tables[slot], &results)->data;
        for (guint n = 0; n < list->len; n++)
            for (int k = 0; k < FLOW_VALUES; k++)
                all[g_array_index(list, struct term, n).probe * FLOW_VALUES + k] +=
                    g_array_index(list, struct term, n).weight * *row++;
    }
    ranks_combine(problem->ranks, COMBINE_SUM, all, (size_t)problem->probe_count * FLOW_VALUES);
    for (int p = 0; p < problem->probe_count; p++) {
        const double *sums = all + p * FLOW_VALUES;
        own->probes[p] = (struct probe_sample){{sums[FLOW_UX], sums[FLOW_UY], sums[FLOW_UZ]},
                                               sums[FLOW_PRESSURE] + problem_hydrostatic(problem, problem->probes[p]),
                                               sums[FLOW_TEMPERATURE]};
        interpolate_on_wall(problem, problem->probes[p], (double)own->step, own->probes[p].velocity);
    }
}

const struct operator_info operator_probes = {
    .sources = {"operators/probes.cl"},
    .tables = {&cells, &terms, &results},
    .kernels = {&observe},
    .build = build,
    .measures = MEASURE_TOTALS,
    .collect = collect,
};
