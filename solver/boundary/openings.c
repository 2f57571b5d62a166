/* The links of openings that adapt. */
#include "solver/boundary/tables.h"
#include "solver/plan/division.h"

#include <limits.h>
#include <math.h>

/* The opening's narrowest extent between walls, in cells. */
static int opening_width(const struct problem *problem, int surface)
{
    const struct grid *grid = &problem->grid;
    double low[3] = {INFINITY, INFINITY, INFINITY}, high[3] = {0};
    for (size_t k = problem->geometry.own_first; k < problem->geometry.own_end; k++)
        if (problem->geometry.cuts[k].surface == surface) {
            int at[3];
            grid_position(grid, problem->geometry.cuts[k].cell, at);
            for (int a = 0; a < 3; a++) {
                low[a] = MIN(low[a], at[a]);
                high[a] = MAX(high[a], at[a]);
            }
        }
    ranks_combine(problem->ranks, COMBINE_MIN, low, 3);
    ranks_combine(problem->ranks, COMBINE_MAX, high, 3);
    int narrowest = INT_MAX, widest = 1;
    for (int a = 0; a < grid->dimensions; a++)
        if (a != problem->surfaces[surface].face / 2 && low[a] <= high[a]) {
            int width = (int)(high[a] - low[a]) + 1;
            widest = MAX(widest, width);
            narrowest = grid->periodic[a] ? narrowest : MIN(narrowest, width);
        }
    return MIN(narrowest, widest);
}

/* The mean follows at the pace of sound along the box, more slowly where an inlet reflects it; differences across the
 * opening follow at the pace of sound across it. */
void opening_rates(const struct problem *problem, int surface, double *mean_rate, double *local_rate)
{
    double travel = division_adaptation_steps(&problem->grid) / sqrt(3);
    double pace = form_of(problem).velocity_openings ? 0.5 : 2;
    *mean_rate = fmin(pace * travel / problem->grid.cells[problem->surfaces[surface].face / 2], 0.25);
    *local_rate = fmin(travel / opening_width(problem, surface), 0.25);
}

static void add_absorber(struct tables *tables, const struct cut *cut, int shift)
{
    const struct problem *problem = tables->problem;
    const struct surface *surface = &problem->surfaces[cut->surface];
    int at[3];
    double point[3], adapted[ADAPTED_VALUES] = {0};
    grid_position(&problem->grid, cut->cell, at);
    cut_point(tables->plan->set.stencil, cut, at, point);
    adapted[ADAPTED_DENSITY] = 3 * function_at(&surface->pressure, point);
    adapted[ADAPTED_SPEED] =
        (surface->face & 1 ? 1 : -1) *
        function_at(&problem->initial_velocity[surface->face / 2], (double[]){at[0] + 0.5, at[1] + 0.5, at[2] + 0.5});
    unsigned cell = tables_cell(tables, at, shift);
    struct absorber absorber = {cell, pattern_link(pattern_at(tables, cell), cut->direction),
                                tables->rows[TABLE_OPENINGS]->len};
    g_array_append_val(tables->rows[TABLE_ABSORBERS], absorber);
    g_array_append_vals(tables->rows[TABLE_ADAPTED], adapted, 1);
}

/* An opening's absorbers come in two sets: those along its axis, then the others. */
struct absorber_set {
    int surface;
    bool along_axis;
};

static bool is_in_set(const struct problem *problem, const struct cut *cut, struct absorber_set set)
{
    return cut->surface == set.surface && (cut->direction < 2 * problem->grid.dimensions) == set.along_axis;
}

/* How many lie below each plane of the grid, and then how many in all; g_free the list. */
static double *count_below(const struct problem *problem, struct absorber_set set)
{
    const struct geometry *geometry = &problem->geometry;
    int planes = problem->grid.cells[slab_axis(&problem->grid)];
    double *below = g_new0(double, planes + 1);
    for (size_t k = geometry->own_first; k < geometry->own_end; k++)
        if (is_in_set(problem, &geometry->cuts[k], set))
            below[geometry->cuts[k].cell / slab_plane_cells(&problem->grid) + 1]++;
    ranks_combine(problem->ranks, COMBINE_SUM, below, planes + 1);
    for (int plane = 0; plane < planes; plane++)
        below[plane + 1] += below[plane];
    return below;
}

static void add_absorbers(struct tables *tables, struct absorber_set set, struct opening *opening)
{
    const struct problem *problem = tables->problem;
    g_autofree double *below = count_below(problem, set);
    for (int span = 0; span < SPAN_COUNT; span++) {
        struct span_cuts cuts = tables_cuts(tables, span);
        struct absorber_run run = {tables->rows[TABLE_ABSORBERS]->len,
                                   tables->all_absorbers + (int64_t)below[plan_span(tables->plan, span).planes.first],
                                   .own = span == SPAN_OWN};
        for (size_t k = cuts.first; k < cuts.end; k++)
            if (is_in_set(problem, &problem->geometry.cuts[k], set)) {
                add_absorber(tables, &problem->geometry.cuts[k], cuts.shift);
                run.count++;
            }
        g_array_append_val(tables->absorber_runs, run);
        if (run.own && set.along_axis) {
            opening->first = (unsigned)run.first;
            opening->cells = (unsigned)run.count;
        }
    }
    double all = below[problem->grid.cells[slab_axis(&problem->grid)]];
    tables->all_absorbers += (int64_t)all;
    if (set.along_axis)
        opening->all_cells = (unsigned)all;
}

void openings_build(struct tables *tables)
{
    const struct problem *problem = tables->problem;
    GArray *openings = tables_start(tables, TABLE_OPENINGS);
    tables_start(tables, TABLE_ABSORBERS);
    tables_start(tables, TABLE_ADAPTED);
    for (int s = 0; s < problem->surface_count; s++) {
        if (problem->surfaces[s].kind != SURFACE_PRESSURE)
            continue;
        double mean_rate, local_rate;
        opening_rates(problem, s, &mean_rate, &local_rate);
        struct opening opening = {number_of(tables->plan, mean_rate), number_of(tables->plan, local_rate)};
        add_absorbers(tables, (struct absorber_set){s, true}, &opening);
        add_absorbers(tables, (struct absorber_set){s, false}, &opening);
        opening.parts = CLAMP(opening.all_cells / 4, 1, OPENING_PARTS);
        g_array_append_val(openings, opening);
    }
}
