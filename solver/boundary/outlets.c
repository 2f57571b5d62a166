/* The links of pressure openings, which adapt between passes. */
#include "solver/boundary/tables.h"

#include <math.h>

static bool is_outlet(const struct problem *problem, const struct cut *cut)
{
    return problem->surfaces[cut->surface].kind == SURFACE_PRESSURE;
}

static void add_link(struct tables *tables, const struct cut *cut, int span)
{
    const struct problem *problem = tables->problem;
    int at[3];
    double point[3], adapted[ADAPTED_VALUES] = {0};
    grid_position(&problem->grid, cut->cell, at);
    problem_cut_point(problem, cut, point);
    adapted[ADAPTED_DENSITY] = 3 * function_at(&problem->surfaces[cut->surface].pressure, point);
    unsigned cell = tables_cell(tables, at, plan_span(tables->plan, span).shift);
    struct outlet_link link = {cell, pattern_link(pattern_at(tables, cell), cut->direction),
                               span == SPAN_OWN && cut->direction < 2 * problem->grid.dimensions};
    g_array_append_val(tables->rows[TABLE_OUTLET_LINKS], link);
    g_array_append_vals(tables->rows[TABLE_ADAPTED], adapted, 1);
}

/* How many lie below each plane of the grid, and then how many in all; g_free the list. */
static double *count_below(const struct problem *problem)
{
    const struct geometry *geometry = &problem->geometry;
    int planes = problem->grid.cells[slab_axis(&problem->grid)];
    double *below = g_new0(double, planes + 1);
    for (size_t k = geometry->own_first; k < geometry->own_end; k++)
        if (is_outlet(problem, &geometry->cuts[k]))
            below[geometry->cuts[k].cell / slab_plane_cells(&problem->grid) + 1]++;
    ranks_combine(problem->ranks, COMBINE_SUM, below, planes + 1);
    for (int plane = 0; plane < planes; plane++)
        below[plane + 1] += below[plane];
    return below;
}

void outlets_build(struct tables *tables)
{
    const struct problem *problem = tables->problem;
    const GArray *links = tables_start(tables, TABLE_OUTLET_LINKS);
    tables_start(tables, TABLE_ADAPTED);
    g_autofree double *below = count_below(problem);
    for (int span = 0; span < SPAN_COUNT; span++) {
        struct span_cuts cuts = tables_cuts(tables, span);
        struct outlet_run *run = &tables->outlet_runs[span];
        *run = (struct outlet_run){links->len, (int64_t)below[plan_span(tables->plan, span).planes.first]};
        for (size_t k = cuts.first; k < cuts.end; k++)
            if (is_outlet(problem, &problem->geometry.cuts[k]))
                add_link(tables, &problem->geometry.cuts[k], span);
        run->count = links->len - run->first;
    }
    tables->all_outlet_links = (int64_t)below[problem->grid.cells[slab_axis(&problem->grid)]];
    /* A part's links take longer to survey than the parts take to add up. */
    tables->counts[TABLE_MISMATCHES] =
        1 + (size_t)fmin(4 * sqrt((double)tables->all_outlet_links), (double)tables->all_outlet_links);
    tables->counts[TABLE_GAUGE] = 1;
}
