#include "solver/geometry/geometry.h"
#include "solver/geometry/regions.h"

#include <glib.h>
#include <math.h>

struct span {
    double min[3], max[3];
};

static void measure_links(const struct problem *problem, struct surface_survey *surveys)
{
    const struct stencil *stencil = stencil_get(problem->stencil);
    g_autofree struct span *spans = g_new0(struct span, problem->surface_count);
    for (size_t i = 0; i < problem->geometry.cut_count; i++) {
        const struct cut *cut = &problem->geometry.cuts[i];
        struct surface_survey *survey = &surveys[cut->surface];
        struct span *span = &spans[cut->surface];
        survey->links++;
        survey->sides += cut->direction < 2 * problem->grid.dimensions;
        if (!problem->surfaces[cut->surface].shape)
            continue;
        int at[3];
        grid_position(&problem->grid, cut->cell, at);
        for (int a = 0; a < 3; a++) {
            double crossing = at[a] + (double)cut->fraction * stencil->c[cut->direction][a];
            span->min[a] = survey->links == 1 ? crossing : MIN(span->min[a], crossing);
            span->max[a] = survey->links == 1 ? crossing : MAX(span->max[a], crossing);
            survey->extent[a] = span->max[a] - span->min[a];
        }
    }
}

/* The share of the lines of cells along an axis that each body interrupts. */
static void measure_blockage(const struct problem *problem, int axis, struct surface_survey *surveys)
{
    const struct grid *grid = &problem->grid;
    int64_t lines = grid_count(grid) / grid->cells[axis];
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < problem->geometry.cut_count; i++) {
        const struct cut *cut = &problem->geometry.cuts[i];
        if (cut->direction / 2 != axis || !problem->surfaces[cut->surface].shape)
            continue;
        int at[3];
        grid_position(grid, cut->cell, at);
        at[axis] = 0;
        size_t key = (size_t)grid_index(grid, at) * problem->surface_count + cut->surface;
        if (g_hash_table_add(seen, GSIZE_TO_POINTER(key)))
            surveys[cut->surface].blockage[axis] += 1. / (double)lines;
    }
}

static void follow_openings(const struct problem *problem, struct surface_survey *surveys)
{
    struct regions *regions = NULL;
    for (size_t i = 0; i < problem->geometry.cut_count; i++) {
        const struct cut *cut = &problem->geometry.cuts[i];
        if (!surface_is_opening(&problem->surfaces[cut->surface]))
            continue;
        if (!regions)
            regions = regions_find(problem);
        unsigned reach = regions_reach(regions, cut);
        surveys[cut->surface].reaches_opening |= (reach & REACHES_OPENING) != 0;
        surveys[cut->surface].reaches_pressure |= (reach & REACHES_PRESSURE) != 0;
    }
    if (regions)
        regions_free(regions);
}

struct surface_survey *geometry_survey(const struct problem *problem)
{
    struct surface_survey *surveys = g_new0(struct surface_survey, problem->surface_count);
    for (int i = 0; i < problem->surface_count; i++)
        surveys[i].area = problem->geometry.areas[i];
    measure_links(problem, surveys);
    for (int a = 0; a < problem->grid.dimensions; a++)
        measure_blockage(problem, a, surveys);
    follow_openings(problem, surveys);
    return surveys;
}
