/* The links of each surface: those that are measured, and those of openings that adapt. */
#include "solver/boundary/tables.h"
#include "solver/plan/division.h"
#include "solver/plan/storage.h"

#include <limits.h>
#include <math.h>

static bool is_measured(const struct problem *problem, const struct surface *surface)
{
    return surface->face < 0 || surface->kind == SURFACE_VELOCITY || surface->kind == SURFACE_PRESSURE ||
           (problem->heat.on && surface->thermal != THERMAL_INSULATED);
}

static void tally_cut(const struct tables *tables, const struct cut *cut, GArray *tallies)
{
    const struct population_set *set = &tables->plan->set;
    int at[3];
    double point[3];
    grid_position(&tables->problem->grid, cut->cell, at);
    cut_point(set->stencil, cut, at, point);
    struct tally tally = {.cell = (unsigned)storage_cell(&tables->plan->storage, at)};
    for (int a = 0; a < set->stencil->dimensions; a++) {
        /* A body may stick out through a periodic face and come back in through the other. */
        const struct grid *grid = &tables->problem->grid;
        double arm = point[a] - tables->problem->surfaces[cut->surface].pivot[a];
        tally.arm[a] = (float)(grid->periodic[a] ? remainder(arm, grid->cells[a]) : arm);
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
    for (size_t k = 0; k < problem->geometry.cut_count; k++) {
        const struct cut *cut = &problem->geometry.cuts[k];
        if (is_measured(problem, &problem->surfaces[cut->surface]))
            tally_cut(tables, cut, by_surface->pdata[cut->surface]);
    }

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

/* The opening's narrowest extent between walls, in cells. */
static int opening_width(const struct problem *problem, int surface)
{
    const struct grid *grid = &problem->grid;
    int low[3] = {INT_MAX, INT_MAX, INT_MAX}, high[3] = {0}, at[3];
    for (size_t k = 0; k < problem->geometry.cut_count; k++)
        if (problem->geometry.cuts[k].surface == surface) {
            grid_position(grid, problem->geometry.cuts[k].cell, at);
            for (int a = 0; a < 3; a++) {
                low[a] = MIN(low[a], at[a]);
                high[a] = MAX(high[a], at[a]);
            }
        }
    int narrowest = INT_MAX, widest = 1;
    for (int a = 0; a < grid->dimensions; a++)
        if (a != problem->surfaces[surface].face / 2 && low[a] <= high[a]) {
            widest = MAX(widest, high[a] - low[a] + 1);
            narrowest = grid->periodic[a] ? narrowest : MIN(narrowest, high[a] - low[a] + 1);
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

static void add_absorber(struct tables *tables, const struct cut *cut)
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
    unsigned cell = (unsigned)storage_cell(&tables->plan->storage, at);
    struct absorber absorber = {cell, pattern_link(pattern_at(tables, cell), cut->direction),
                                tables->rows[TABLE_OPENINGS]->len};
    g_array_append_val(tables->rows[TABLE_ABSORBERS], absorber);
    g_array_append_vals(tables->rows[TABLE_ADAPTED], adapted, 1);
}

static unsigned add_absorbers(struct tables *tables, int surface, bool along_axis)
{
    const struct geometry *geometry = &tables->problem->geometry;
    unsigned count = 0;
    for (size_t k = 0; k < geometry->cut_count; k++)
        if (geometry->cuts[k].surface == surface &&
            (geometry->cuts[k].direction < 2 * tables->problem->grid.dimensions) == along_axis) {
            add_absorber(tables, &geometry->cuts[k]);
            count++;
        }
    return count;
}

void openings_build(struct tables *tables)
{
    const struct problem *problem = tables->problem;
    GArray *openings = tables_start(tables, TABLE_OPENINGS), *absorbers = tables_start(tables, TABLE_ABSORBERS);
    tables_start(tables, TABLE_ADAPTED);
    for (int s = 0; s < problem->surface_count; s++) {
        if (problem->surfaces[s].kind != SURFACE_PRESSURE)
            continue;
        double mean_rate, local_rate;
        opening_rates(problem, s, &mean_rate, &local_rate);
        struct opening opening = {number_of(tables->plan, mean_rate), number_of(tables->plan, local_rate),
                                  .first = absorbers->len};
        opening.cells = add_absorbers(tables, s, true);
        add_absorbers(tables, s, false);
        opening.parts = CLAMP(opening.cells / 4, 1, OPENING_PARTS);
        g_array_append_val(openings, opening);
    }
}
