/* A cell is narrow if a line through it meets walls less than NARROWEST_PASSAGE apart. The narrow cells are walled in,
 * and the fluid's regions show what that cuts off. */
#include "solver/geometry/narrows.h"

#include "solver/geometry/geometry.h"
#include "solver/geometry/regions.h"
#include "solver/geometry/shape.h"
#include "solver/geometry/window.h"

#include <math.h>
#include <stdlib.h>

struct narrow_cell {
    int64_t cell;
    double width;
};

static bool is_narrowing(const struct problem *problem, const struct cut *cut)
{
    const struct surface *surface = cut ? &problem->surfaces[cut->surface] : NULL;
    return surface && surface->kind == SURFACE_WALL && (!surface->shape || surface->shape->kind != SHAPE_VOXELS);
}

/* The cut of a link of the cell that another link leads to; NULL if either is not there. */
static const struct cut *cut_beside(const struct problem *problem, int64_t cell, int step, int direction)
{
    const struct stencil *stencil = stencil_get(problem->stencil);
    int at[3], c[3];
    memcpy(c, stencil->c[step], sizeof c);
    grid_position(&problem->grid, cell, at);
    if (!grid_follow(&problem->grid, at, c))
        return NULL;
    return geometry_find_cut(&problem->geometry, grid_index(&problem->grid, at),
                             direction == step ? stencil_find(stencil, c) : direction);
}

/* From a wall, back along the link that meets it, to the wall opposite. */
static double chord_from(const struct problem *problem, const struct cut *cut)
{
    const int *c = stencil_get(problem->stencil)->c[cut->direction];
    double length = sqrt(c[0] * c[0] + c[1] * c[1] + c[2] * c[2]), links = cut->fraction;
    const struct cut *other = geometry_find_cut(&problem->geometry, cut->cell, cut->direction ^ 1);
    if (!other && ++links * length < NARROWEST_PASSAGE)
        other = cut_beside(problem, cut->cell, cut->direction ^ 1, cut->direction ^ 1);
    return is_narrowing(problem, other) ? (links + other->fraction) * length : INFINITY;
}

/* A thin plate or a face of the box that this cut meets may have a hole that only the next cell's link passes. */
static int64_t lone_hole_beside(const struct problem *problem, const struct cut *cut, int step)
{
    const struct geometry *geometry = &problem->geometry;
    int at[3], c[3] = {0};
    c[step / 2] = 1;
    grid_position(&problem->grid, cut->cell, at);
    if (geometry_find_cut(geometry, cut->cell, step) || !grid_follow(&problem->grid, at, c) || c[step / 2] < 0)
        return -1;
    int64_t cell = grid_index(&problem->grid, at);
    const struct cut *through = geometry_find_cut(geometry, cell, cut->direction);
    /* Where the cell beyond has a wall beside it, the hole is the mouth of a slit, whose own cells tell its width. */
    bool passes = through ? problem->surfaces[through->surface].kind == SURFACE_PRESSURE
                          : !cut_beside(problem, cell, cut->direction, step);
    return passes && !geometry_find_cut(geometry, cell, step) &&
                   is_narrowing(problem, cut_beside(problem, cell, step, cut->direction))
               ? cell
               : -1;
}

static void add_narrow(GArray *cells, struct narrow_cell narrow)
{
    struct narrow_cell *last = cells->len ? &g_array_index(cells, struct narrow_cell, cells->len - 1) : NULL;
    if (narrow.cell < 0 || narrow.width > NARROWEST_PASSAGE - 1e-3)
        return;
    if (last && last->cell == narrow.cell)
        last->width = fmin(last->width, narrow.width);
    else
        g_array_append_val(cells, narrow);
}

static int narrowest_first(const void *first, const void *second)
{
    const struct narrow_cell *a = first, *b = second;
    return a->width != b->width ? (a->width > b->width) - (a->width < b->width)
                                : (a->cell > b->cell) - (a->cell < b->cell);
}

static GArray *find_narrow_cells(const struct problem *problem)
{
    GArray *cells = g_array_new(false, false, sizeof(struct narrow_cell));
    EACH_OWN_CUT (cut, problem) {
        if (!is_narrowing(problem, cut))
            continue;
        add_narrow(cells, (struct narrow_cell){cut->cell, chord_from(problem, cut)});
        for (int a = 0; a < problem->grid.dimensions && cut->direction < 2 * problem->grid.dimensions; a++)
            if (a != cut->direction / 2)
                add_narrow(cells, (struct narrow_cell){lone_hole_beside(problem, cut, 2 * a), 1});
    }
    ranks_gather(problem->ranks, cells, true);
    g_array_sort(cells, narrowest_first);
    return cells;
}

/* A problem with only the cuts along the axes. A periodic axis may be opened into two pressure openings. */
struct probe {
    struct problem problem;
    const struct problem *original;
    int opened; /* that axis, or -1 */
    const GArray *narrow;
};

static void add_cut(const struct probe *probe, GArray *cuts, int64_t cell, int direction, int surface)
{
    struct cut cut = {cell, .surface = (uint16_t)surface, .direction = (uint8_t)direction};
    if (window_distance_of_cell(&probe->problem, cell) <= share_reach(&probe->problem.grid) &&
        !geometry_is_solid(&probe->problem.geometry, cell))
        g_array_append_val(cuts, cut);
}

static void open_axis(const struct probe *probe, GArray *cuts)
{
    const struct grid *grid = &probe->problem.grid;
    for (int face = 2 * probe->opened; face < 2 * probe->opened + 2; face++) {
        struct box box = box_of_grid(grid);
        box.low[face / 2] = face & 1 ? grid->cells[face / 2] - 1 : 0;
        box.high[face / 2] = box.low[face / 2] + 1;
        EACH_CELL (at, &box)
            add_cut(probe, cuts, grid_index(grid, at), face ^ 1, face);
    }
}

/* Of the cuts of one link, the first stays. */
static void keep_distinct(GArray *cuts)
{
    g_array_sort(cuts, geometry_compare_cuts);
    struct cut *all = (void *)cuts->data;
    guint kept = 0;
    for (guint n = 0; n < cuts->len; n++)
        if (!kept || geometry_compare_cuts(&all[kept - 1], &all[n]))
            all[kept++] = all[n];
    g_array_set_size(cuts, kept);
}

/* With the first `walled` narrow cells walled in: for each surface, 1 if it is an opening that leads to another. */
static double *find_reaches(struct probe *probe, guint walled)
{
    struct problem *problem = &probe->problem;
    const struct geometry *original = &probe->original->geometry;
    int wall = problem->surface_count - 1, axes = 2 * problem->grid.dimensions;
    g_autoptr(GArray) cuts = g_array_new(false, false, sizeof(struct cut));
    for (guint n = 0; n < walled; n++)
        for (int i = 0; i < axes; i++) {
            int64_t cell = g_array_index(probe->narrow, struct narrow_cell, n).cell;
            int at[3], c[3] = {0};
            c[i / 2] = i & 1 ? -1 : 1;
            add_cut(probe, cuts, cell, i, wall);
            grid_position(&problem->grid, cell, at);
            if (grid_follow(&problem->grid, at, c) && grid_index(&problem->grid, at) != cell)
                add_cut(probe, cuts, grid_index(&problem->grid, at), i ^ 1, wall);
        }
    for (size_t n = 0; n < original->cut_count; n++)
        if (original->cuts[n].direction < axes)
            add_cut(probe, cuts, original->cuts[n].cell, original->cuts[n].direction,
                    probe->opened < 0 ? original->cuts[n].surface : wall);
    if (probe->opened >= 0)
        open_axis(probe, cuts);
    keep_distinct(cuts);
    problem->geometry.cuts = (void *)cuts->data;
    problem->geometry.cut_count = cuts->len;

    double *reaches = g_new0(double, problem->surface_count);
    struct regions *regions = regions_find(problem);
    for (const struct cut *cut = problem->geometry.cuts; cut < problem->geometry.cuts + cuts->len; cut++)
        if (surface_is_opening(&problem->surfaces[cut->surface]) && regions_reach(regions, cut) & REACHES_OPENING)
            reaches[cut->surface] = 1;
    regions_free(regions);
    ranks_combine(problem->ranks, COMBINE_MAX, reaches, problem->surface_count);
    return reaches;
}

/* The first opening that leads to no other, though it did in `before` unless that is NULL; or -1. */
static int cut_off(struct probe *probe, guint walled, const double *before)
{
    g_autofree double *reaches = find_reaches(probe, walled);
    for (int s = 0; s < probe->problem.surface_count; s++)
        if (surface_is_opening(&probe->problem.surfaces[s]) && reaches[s] == 0 && (!before || before[s] != 0) &&
            (probe->opened < 0 || s / 2 == probe->opened))
            return s;
    return -1;
}

static bool find_on_paths(struct probe *probe, struct narrows *narrows)
{
    guint open = 0, closed = probe->narrow->len;
    if (cut_off(probe, closed, NULL) < 0)
        return false;
    g_autofree double *before = find_reaches(probe, 0);
    if ((narrows->surface = cut_off(probe, closed, before)) < 0)
        return false;
    while (closed - open > 1) {
        guint middle = open + (closed - open) / 2;
        int surface = cut_off(probe, middle, before);
        narrows->surface = surface < 0 ? narrows->surface : surface;
        *(surface < 0 ? &open : &closed) = middle;
    }
    struct narrow_cell last = g_array_index(probe->narrow, struct narrow_cell, open);
    int at[3];
    grid_position(&probe->problem.grid, last.cell, at);
    *narrows = (struct narrows){last.width, {at[0] + 0.5, at[1] + 0.5, at[2] + 0.5}, narrows->surface};
    return true;
}

bool narrows_find(const struct problem *problem, unsigned axes, struct narrows *narrows)
{
    int openings = 0, count = problem->surface_count;
    for (int s = 0; s < count; s++)
        openings += surface_is_opening(&problem->surfaces[s]);
    if (openings < 2 && !axes)
        return false;
    g_autoptr(GArray) narrow = find_narrow_cells(problem);
    bool found = false;
    for (int opened = openings < 2 ? 0 : -1; opened < 3 && narrow->len && !found; opened++) {
        if (opened >= 0 && !(axes >> opened & 1))
            continue;
        /* One more surface is the wall round the narrow cells. */
        g_autofree struct surface *surfaces = g_new0(struct surface, count + 1);
        memcpy(surfaces, problem->surfaces, count * sizeof *surfaces);
        struct probe probe = {*problem, problem, opened, narrow};
        probe.problem.surfaces = surfaces;
        probe.problem.surface_count++;
        if (opened >= 0) {
            probe.problem.grid.periodic[opened] = false;
            surfaces[2 * opened].kind = surfaces[2 * opened + 1].kind = SURFACE_PRESSURE;
        }
        found = find_on_paths(&probe, narrows);
    }
    return found;
}
