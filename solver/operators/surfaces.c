/* The force and flow that cross each body and opening. */
#include "solver/operators/operator.h"

#include "kernels/operators/surfaces.h"
#include "solver/motion/distance_field.h"

#include <math.h>

/* A chunk is the links of one surface that a work-item adds up. */
struct chunk {
    int surface;
    double buoyancy[SUM_FLOW]; /* the force and torque of the weight of the fluid at rest */
};

static const struct table_info links = {"SURFACE_LINKS", sizeof(struct surface_link)},
                               starts = {"CHUNKS", sizeof(unsigned)},
                               chunks = {"CHUNK_SURFACES", sizeof(struct chunk), .use = FOR_HOST},
                               results = {"SURFACE_SUMS", .reals = SUM_VALUES, FOR_RESULTS};

static const struct kernel_info add = {"surfaces", .over = &results, .driven = true};

static bool applies(const struct traits *traits)
{
    return (traits->bodies || traits_has_openings(traits)) && !traits->permeameter;
}

static bool is_measured(const struct surface *surface)
{
    return surface->face < 0 || surface_is_opening(surface);
}

static bool is_slanted_inlet(const struct surface *surface)
{
    return surface->end && surface->kind == SURFACE_VELOCITY;
}

static void add_cells(const struct tables *tables, const struct end *end, GArray *found)
{
    g_autoptr(GArray) cells = end_extrapolation(end, &tables->problem->grid);
    for (guint n = 0; n < cells->len; n++) {
        struct weighted_cell cell = g_array_index(cells, struct weighted_cell, n);
        struct surface_link row = {.link = ONLY_THE_CELL, .weight = (float)cell.weight};
        if (tables_own_cell(tables, cell.cell, &row.cell) &&
            !geometry_is_solid(&tables->problem->geometry, cell.cell) && nest_counts_cell(tables->problem, cell.cell))
            g_array_append_val(found, row);
    }
}

static void add_cut(const struct tables *tables, const struct cut_span *span, const struct cut *cut, GArray *found,
                    double buoyancy[SUM_FLOW])
{
    const struct problem *problem = tables->problem;
    const struct population_set *set = &tables->plan->set;
    bool own;
    struct surface_link link = {.cell = tables_cut_cell(tables, span, cut, &own),
                                .weight = !is_slanted_inlet(&problem->surfaces[cut->surface])};
    if (!own || !nest_counts_cell(problem, cut->cell))
        return;
    double point[3];
    problem_cut_point(problem, cut, point);
    for (int a = 0; a < set->stencil->dimensions; a++) {
        /* A body may stick out through a periodic face and come back in through the other. */
        double arm = point[a] - problem->surfaces[cut->surface].pivot[a];
        link.arm[a] = (float)(problem->grid.periodic[a] ? remainder(arm, problem->grid.cells[a]) : arm);
    }
    const int *c = set->c[cut->direction];
    double push = 6 * set->weight[cut->direction] * problem_hydrostatic(problem, point);
    for (int a = 0; a < 3 && push != 0; a++) {
        int b = (a + 1) % 3, d = (a + 2) % 3;
        buoyancy[SUM_FORCE + a] += push * c[a];
        buoyancy[SUM_TORQUE + a] += push * ((double)link.arm[b] * c[d] - (double)link.arm[d] * c[b]);
    }
    link.link = pattern_link(pattern_at(tables, link.cell), cut->direction);
    g_array_append_val(found, link);
}

static void build(struct tables *tables)
{
    const struct problem *problem = tables->problem;
    g_autoptr(GPtrArray) by_surface = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_autofree struct chunk *firsts = g_new0(struct chunk, problem->surface_count);
    for (int s = 0; s < problem->surface_count; s++)
        g_ptr_array_add(by_surface, g_array_new(false, false, sizeof(struct surface_link)));
    EACH_SPAN (span, tables)
        for (const struct cut *cut = span->first; cut != span->end; cut++)
            if (is_measured(&problem->surfaces[cut->surface]))
                add_cut(tables, span, cut, by_surface->pdata[cut->surface], firsts[cut->surface].buoyancy);

    GArray *all = tables_rows(tables, &links);
    for (int s = 0; s < problem->surface_count; s++) {
        GArray *own = by_surface->pdata[s];
        if (is_slanted_inlet(&problem->surfaces[s]))
            add_cells(tables, problem->surfaces[s].end, own);
        firsts[s].surface = s;
        for (unsigned start = all->len; start < all->len + own->len; start += CLAMP(own->len / 16384, 8, 256)) {
            g_array_append_val(tables_rows(tables, &starts), start);
            g_array_append_vals(tables_rows(tables, &chunks), start == all->len ? &firsts[s] : &(struct chunk){s}, 1);
        }
        g_array_append_vals(all, own->data, own->len);
    }
    g_array_append_val(tables_rows(tables, &starts), all->len);
    tables_reserve(tables, &results, tables_rows(tables, &chunks)->len);
}

static void collect(struct blocks *blocks, int slot, G_GNUC_UNUSED struct sample *sample)
{
    const struct problem *problem = blocks->slots[slot].problem;
    g_autofree double *all = g_new0(double, (size_t)problem->surface_count *SUM_VALUES);
    EACH_BLOCK (block, blocks) {
        const GArray *list = tables_rows(&block->tables[slot], &chunks);
        const double *row = (void *)tables_rows(&block->tables[slot], &results)->data;
        for (guint n = 0; n < list->len; n++) {
            const struct chunk *chunk = &g_array_index(list, struct chunk, n);
            for (int k = 0; k < SUM_VALUES; k++)
                all[chunk->surface * SUM_VALUES + k] += *row++ + (k < SUM_FLOW ? chunk->buoyancy[k] : 0);
        }
    }
    ranks_combine(problem->ranks, COMBINE_SUM, all, (size_t)problem->surface_count * SUM_VALUES);
    for (int s = 0; s < problem->surface_count; s++) {
        if (problem_moves(problem, &problem->surfaces[s]))
            continue;
        const double *sums = all + s * SUM_VALUES;
        struct surface_sample *surface = &blocks->slots[slot].surfaces[s];
        memcpy(surface->force, sums + SUM_FORCE, sizeof surface->force);
        memcpy(surface->torque, sums + SUM_TORQUE, sizeof surface->torque);
        surface->flow_rate = sums[SUM_FLOW];
        surface->sides = sums[SUM_CELLS];
        surface->pressure = sums[SUM_DENSITY] / (3 * fmax(sums[SUM_CELLS], 1)) +
                            problem_hydrostatic(nest_root(problem), nest_root(problem)->geometry.apertures[s].middle);
    }
}

const struct operator_info operator_surfaces = {
    .applies = applies,
    .sources = {"operators/surfaces.h", "operators/surfaces.cl"},
    .tables = {&links, &starts, &chunks, &results},
    .kernels = {&add},
    .build = build,
    .measures = MEASURE_TOTALS,
    .collect = collect,
};
