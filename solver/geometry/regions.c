/* Union-find over runs: stretches of fluid along x with no cut between their cells. */
#include "solver/geometry/regions.h"

#include "solver/geometry/geometry.h"

#include <glib.h>

enum { NO_SURFACE = -1, SEVERAL_SURFACES = -2 };

struct run {
    int first, last; /* along x */
    unsigned parent;
    int opening, pressure; /* at a root: the one opening, and the one pressure opening, that the region touches */
};

struct regions {
    const struct problem *problem;
    struct run *runs;
    unsigned *row_first; /* the index of each row's first run, and one entry more */
};

static void find_runs(struct regions *regions)
{
    const struct geometry *geometry = &regions->problem->geometry;
    int width = regions->problem->grid.cells[0];
    int64_t rows = grid_count(&regions->problem->grid) / width;
    GArray *runs = g_array_new(false, false, sizeof(struct run));
    regions->row_first = g_new(unsigned, rows + 1);
    size_t next = 0;
    for (int64_t row = 0; row < rows; row++) {
        regions->row_first[row] = runs->len;
        struct run run = {.opening = NO_SURFACE, .pressure = NO_SURFACE};
        for (; next < geometry->cut_count && geometry->cuts[next].cell < (row + 1) * width; next++) {
            const struct cut *cut = &geometry->cuts[next];
            int x = (int)(cut->cell - row * width);
            /* A cell's cut up x comes before its cut down x, so a run of one cell ends before it is known to start. */
            bool ends = cut->direction == 0 && x < width - 1;
            if (cut->direction == 1 ||
                (ends && next + 1 < geometry->cut_count && cut[1].cell == cut->cell && cut[1].direction == 1))
                run.first = x;
            run.last = x;
            run.parent = runs->len;
            if (ends)
                g_array_append_val(runs, run);
        }
        run.last = width - 1;
        run.parent = runs->len;
        if (!geometry_is_solid(geometry, row * width + run.last))
            g_array_append_val(runs, run);
    }
    regions->row_first[rows] = runs->len;
    regions->runs = (void *)g_array_free(runs, false);
}

static struct run *root_of(struct regions *regions, unsigned index)
{
    struct run *runs = regions->runs;
    while (runs[index].parent != index)
        index = runs[index].parent = runs[runs[index].parent].parent;
    return &runs[index];
}

/* Joins two runs if any of the cells `first` to `last` has an uncut link from one to the other. */
static void join(struct regions *regions, unsigned from, unsigned to, int64_t first, int64_t last, int direction)
{
    struct run *a = root_of(regions, from), *b = root_of(regions, to);
    for (int64_t cell = first; cell <= last && a->parent != b->parent; cell++)
        if (!geometry_find_cut(&regions->problem->geometry, cell, direction))
            a->parent = b->parent = MIN(a->parent, b->parent);
}

static void join_rows(struct regions *regions, int64_t row, int64_t other, int direction)
{
    int64_t start = row * regions->problem->grid.cells[0];
    unsigned i = regions->row_first[row], j = regions->row_first[other];
    while (i < regions->row_first[row + 1] && j < regions->row_first[other + 1]) {
        const struct run *a = &regions->runs[i], *b = &regions->runs[j];
        join(regions, i, j, start + MAX(a->first, b->first), start + MIN(a->last, b->last), direction);
        if (a->last < b->last)
            i++;
        else
            j++;
    }
}

static void join_neighbours(struct regions *regions, int64_t row)
{
    const struct grid *grid = &regions->problem->grid;
    int width = grid->cells[0];
    unsigned first = regions->row_first[row], end = regions->row_first[row + 1];
    if (grid->periodic[0] && first < end && regions->runs[first].first == 0)
        join(regions, first, end - 1, row * width, row * width, 1);
    for (int a = 1; a < grid->dimensions; a++) {
        int at[3], c[3] = {0};
        c[a] = 1;
        grid_position(grid, row * width, at);
        if (grid_follow(grid, at, c))
            join_rows(regions, row, grid_index(grid, at) / width, 2 * a);
    }
}

static struct run *region_of(struct regions *regions, int64_t cell)
{
    int width = regions->problem->grid.cells[0];
    unsigned index = regions->row_first[cell / width];
    while (regions->runs[index].last < cell % width)
        index++;
    return root_of(regions, index);
}

static void note(int *touched, int surface)
{
    *touched = *touched == NO_SURFACE || *touched == surface ? surface : SEVERAL_SURFACES;
}

struct regions *regions_find(const struct problem *problem)
{
    struct regions *regions = g_new0(struct regions, 1);
    regions->problem = problem;
    find_runs(regions);
    for (int64_t row = 0; row < grid_count(&problem->grid) / problem->grid.cells[0]; row++)
        join_neighbours(regions, row);
    for (size_t i = 0; i < problem->geometry.cut_count; i++) {
        const struct cut *cut = &problem->geometry.cuts[i];
        const struct surface *surface = &problem->surfaces[cut->surface];
        if (surface_is_opening(surface))
            note(&region_of(regions, cut->cell)->opening, cut->surface);
        if (surface->kind == SURFACE_PRESSURE)
            note(&region_of(regions, cut->cell)->pressure, cut->surface);
    }
    return regions;
}

void regions_free(struct regions *regions)
{
    g_free(regions->runs);
    g_free(regions->row_first);
    g_free(regions);
}

unsigned regions_reach(struct regions *regions, const struct cut *cut)
{
    const struct run *region = region_of(regions, cut->cell);
    bool reaches_pressure = region->pressure != NO_SURFACE && region->pressure != cut->surface;
    return (region->opening == SEVERAL_SURFACES ? REACHES_OPENING : 0) | (reaches_pressure ? REACHES_PRESSURE : 0);
}
