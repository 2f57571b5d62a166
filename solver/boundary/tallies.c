/* The links of the surfaces that are measured. */
#include "solver/boundary/tables.h"

#include <math.h>

static bool is_measured(const struct problem *problem, const struct surface *surface)
{
    return surface->face < 0 || surface_is_opening(surface) ||
           (problem->heat.on && surface->thermal != THERMAL_INSULATED);
}

static void tally_cut(const struct tables *tables, const struct cut *cut, GArray *tallies)
{
    const struct population_set *set = &tables->plan->set;
    int at[3];
    double point[3];
    grid_position(&tables->problem->grid, cut->cell, at);
    problem_cut_point(tables->problem, cut, point);
    struct tally tally = {.cell = tables_cell(tables, at, plan_span(tables->plan, SPAN_OWN).shift)};
    for (int a = 0; a < set->stencil->dimensions; a++) {
        /* A body may stick out through a periodic face and come back in through the other. */
        const struct grid *grid = &tables->problem->grid;
        double arm = point[a] - tables->problem->surfaces[cut->surface].pivot[a];
        tally.arm[a] = (float)(grid->periodic[a] ? remainder(arm, grid->cells[a]) : arm);
    }
    struct buoyancy *buoyancy = &tables->buoyancies[cut->surface];
    const int *c = set->c[cut->direction];
    double push = 6 * set->weight[cut->direction] * problem_hydrostatic(tables->problem, point);
    for (int a = 0; a < 3 && push != 0; a++) {
        int b = (a + 1) % 3, d = (a + 2) % 3;
        buoyancy->force[a] += push * c[a];
        buoyancy->torque[a] += push * ((double)tally.arm[b] * c[d] - (double)tally.arm[d] * c[b]);
    }
    for (int i = cut->direction; i < set->links; i += set->flow_links) {
        tally.link = pattern_link(pattern_at(tables, tally.cell), i);
        g_array_append_val(tallies, tally);
    }
}

void tallies_build(struct tables *tables)
{
    const struct problem *problem = tables->problem;
    g_autoptr(GPtrArray) by_surface = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (int s = 0; s < problem->surface_count; s++)
        g_ptr_array_add(by_surface, g_array_new(false, false, sizeof(struct tally)));
    tables->buoyancies = g_new0(struct buoyancy, problem->surface_count);
    for (size_t k = problem->geometry.own_first; k < problem->geometry.own_end; k++) {
        const struct cut *cut = &problem->geometry.cuts[k];
        if (is_measured(problem, &problem->surfaces[cut->surface]))
            tally_cut(tables, cut, by_surface->pdata[cut->surface]);
    }
    ranks_combine(problem->ranks, COMBINE_SUM, (double *)tables->buoyancies,
                  problem->surface_count * sizeof(struct buoyancy) / sizeof(double));

    GArray *tallies = tables_start(tables, TABLE_TALLIES), *chunks = tables_start(tables, TABLE_CHUNKS);
    tables->chunk_surfaces = g_array_new(false, false, sizeof(int));
    for (int s = 0; s < problem->surface_count; s++) {
        const GArray *own = by_surface->pdata[s];
        unsigned size = MAX(own->len / 16384, 8);
        for (unsigned start = tallies->len; start < tallies->len + own->len; start += size) {
            g_array_append_val(chunks, start);
            g_array_append_val(tables->chunk_surfaces, s);
        }
        g_array_append_vals(tallies, own->data, own->len);
    }
    g_array_append_val(chunks, tallies->len);
}
