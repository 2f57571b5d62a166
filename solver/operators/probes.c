/* The flow and the scalars at the probes. */
#include "solver/operators/operator.h"

#include "solver/geometry/interpolate.h"

/* What a cell gives to a probe. */
struct term {
    int probe;
    double weight;
    bool in_conductor; /* where only the temperature counts */
};

static const struct table_info cells = {"PROBES", sizeof(unsigned)},
                               terms = {"PROBE_TERMS", sizeof(struct term), .use = FOR_HOST},
                               results = {"PROBE_VALUES", .reals = 1, FOR_RESULTS};

static const struct kernel_info observe = {"probes", .over = &cells};

static void build(struct tables *tables)
{
    for (int probe = 0; probe < tables->problem->probe_count; probe++) {
        struct interpolation around;
        interpolate_at(tables->problem, tables->problem->probes[probe], &around);
        bool in_conductor = !around.count;
        if (in_conductor)
            interpolate_in_conductor(tables->problem, tables->problem->probes[probe], &around);
        for (int n = 0; n < around.count; n++) {
            unsigned cell;
            if (!tables_own_cell(tables, around.cells[n], &cell))
                continue;
            g_array_append_val(tables_rows(tables, &cells), cell);
            g_array_append_vals(tables_rows(tables, &terms), &((struct term){probe, around.weights[n], in_conductor}),
                                1);
        }
    }
    tables_reserve(tables, &results,
                   tables_rows(tables, &cells)->len * (size_t)(FLOW_VALUES + tables->problem->scalar_count));
}

static void collect(struct blocks *blocks, int slot, G_GNUC_UNUSED struct sample *sample)
{
    const struct slot *own = &blocks->slots[slot];
    const struct problem *problem = own->problem;
    size_t width = FLOW_VALUES + problem->scalar_count;
    g_autofree double *all = g_new0(double, problem->probe_count *width);
    EACH_BLOCK (block, blocks) {
        const GArray *list = tables_rows(&block->tables[slot], &terms);
        const double *row = (void *)tables_rows(&block->tables[slot], &results)->data;
        for (guint n = 0; n < list->len; n++, row += width) {
            const struct term *term = &g_array_index(list, struct term, n);
            for (size_t k = 0; k < width; k++)
                all[term->probe * width + k] += !term->in_conductor || k == FLOW_VALUES ? term->weight * row[k] : 0;
        }
    }
    ranks_combine(problem->ranks, COMBINE_SUM, all, problem->probe_count * width);
    for (int p = 0; p < problem->probe_count; p++) {
        const double *sums = all + p * width;
        own->probes[p] = (struct probe_sample){{sums[FLOW_UX], sums[FLOW_UY], sums[FLOW_UZ]},
                                               sums[FLOW_PRESSURE] + problem_hydrostatic(problem, problem->probes[p])};
        for (int n = 0; n < problem->scalar_count; n++)
            own->scalars[n].probes[p] = sums[FLOW_VALUES + n];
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
