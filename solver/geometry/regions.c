/* Union-find over runs: stretches of fluid along x with no cut between their cells. */
#include "solver/geometry/regions.h"

#include "solver/geometry/geometry.h"
#include "solver/geometry/window.h"

/* The lowest and highest numbers among the openings that a region touches, and among its pressure openings. */
struct touched {
    int openings[2], pressures[2];
};

static const struct touched nothing = {{INT_MAX, -1}, {INT_MAX, -1}};

struct run {
    int first, last; /* along x */
    unsigned parent;
    struct touched touched; /* at a root */
};

struct regions {
    const struct problem *problem;
    struct run *runs;
    unsigned *row_first; /* the index of each row's first run, and one entry more; set for the rows within reach */
};

static void find_runs(struct regions *regions, GArray *runs, int64_t first_row, int64_t end_row)
{
    const struct geometry *geometry = &regions->problem->geometry;
    int width = regions->problem->grid.cells[0];
    size_t next = geometry_first_cut(geometry, first_row * width);
    for (int64_t row = first_row; row < end_row; row++) {
        regions->row_first[row] = runs->len;
        struct run run = {.touched = nothing};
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
    regions->row_first[end_row] = runs->len;
}

static struct run *root_of(struct run *runs, unsigned index)
{
    while (runs[index].parent != index)
        index = runs[index].parent = runs[runs[index].parent].parent;
    return &runs[index];
}

/* Joins two runs if any of the cells `first` to `last` has an uncut link from one to the other. */
static void join(struct regions *regions, unsigned from, unsigned to, int64_t first, int64_t last, int direction)
{
    struct run *a = root_of(regions->runs, from), *b = root_of(regions->runs, to);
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
        if (grid_follow(grid, at, c) &&
            window_distance(grid, regions->problem->ranks, at[slab_axis(grid)]) <= slab_reach(grid))
            join_rows(regions, row, grid_index(grid, at) / width, 2 * a);
    }
}

static struct run *region_of(struct regions *regions, int64_t cell)
{
    int width = regions->problem->grid.cells[0];
    unsigned index = regions->row_first[cell / width];
    while (regions->runs[index].last < cell % width)
        index++;
    return root_of(regions->runs, index);
}

static void note(struct touched *touched, struct touched more)
{
    *touched = (struct touched){
        {MIN(touched->openings[0], more.openings[0]), MAX(touched->openings[1], more.openings[1])},
        {MIN(touched->pressures[0], more.pressures[0]), MAX(touched->pressures[1], more.pressures[1])}};
}

/* A run in a plane where some rank's knowledge ends. Fluid can leave what a rank knows only through these. */
struct gate {
    int64_t cell, region; /* its first; and the rank with its root, which no other rank's region equals */
    struct touched touched;
};

static bool is_border(const struct problem *problem, int plane)
{
    for (struct ranks other = {.count = problem->ranks->count}; other.index < other.count; other.index++)
        if (window_distance(&problem->grid, &other, plane) == slab_reach(&problem->grid))
            return true;
    return false;
}

static GArray *gather_gates(struct regions *regions)
{
    const struct problem *problem = regions->problem;
    const struct grid *grid = &problem->grid;
    GArray *gates = g_array_new(false, false, sizeof(struct gate));
    int64_t rows = slab_plane_cells(grid) / grid->cells[0];
    for (int plane = 0; plane < grid->cells[slab_axis(grid)]; plane++) {
        if (window_distance(grid, problem->ranks, plane) > slab_reach(grid) || !is_border(problem, plane))
            continue;
        for (int64_t row = plane * rows; row < (plane + 1) * rows; row++)
            for (unsigned n = regions->row_first[row]; n < regions->row_first[row + 1]; n++) {
                const struct run *root = root_of(regions->runs, n);
                struct gate gate = {row * grid->cells[0] + regions->runs[n].first,
                                    (int64_t)problem->ranks->index << 32 | root->parent, root->touched};
                g_array_append_val(gates, gate);
            }
    }
    ranks_gather(problem->ranks, gates, true);
    return gates;
}

/* Joins a gate to the first that had the same key. */
static void join_by_key(struct run *nodes, GHashTable *firsts, int64_t *key, unsigned n)
{
    if (!g_hash_table_contains(firsts, key))
        g_hash_table_insert(firsts, key, GUINT_TO_POINTER(n));
    struct run *kept = root_of(nodes, GPOINTER_TO_UINT(g_hash_table_lookup(firsts, key))), *joined = root_of(nodes, n);
    note(&kept->touched, joined->touched);
    joined->parent = kept->parent;
}

/* Tells each region of the openings that it leads to through other ranks' slabs. */
static void join_ranks(struct regions *regions)
{
    g_autoptr(GArray) all = gather_gates(regions);
    struct gate *gates = (void *)all->data;
    g_autofree struct run *nodes = g_new(struct run, all->len);
    g_autoptr(GHashTable) by_cell = g_hash_table_new(g_int64_hash, g_int64_equal);
    g_autoptr(GHashTable) by_region = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (unsigned n = 0; n < all->len; n++) {
        nodes[n] = (struct run){.parent = n, .touched = gates[n].touched};
        join_by_key(nodes, by_cell, &gates[n].cell, n);
        join_by_key(nodes, by_region, &gates[n].region, n);
    }
    for (unsigned n = 0; n < all->len; n++)
        if (gates[n].region >> 32 == regions->problem->ranks->index)
            regions->runs[(unsigned)gates[n].region].touched = root_of(nodes, n)->touched;
}

static void find_and_join_runs(struct regions *regions)
{
    const struct grid *grid = &regions->problem->grid;
    struct box whole = box_of_grid(grid);
    struct window_boxes known = window_of_slab(regions->problem, slab_reach(grid), NULL);
    GArray *runs = g_array_new(false, false, sizeof(struct run));
    int64_t rows[2][2] = {{0}};
    regions->row_first = g_new0(unsigned, grid_count(grid) / grid->cells[0] + 1);
    for (int k = 0; k < known.count; k++) {
        rows[k][0] = window_first(&whole, &known.boxes[k]) / grid->cells[0];
        rows[k][1] = window_end(&whole, &known.boxes[k]) / grid->cells[0];
        find_runs(regions, runs, rows[k][0], rows[k][1]);
    }
    regions->runs = (void *)g_array_free(runs, false);
    for (int k = 0; k < known.count; k++)
        for (int64_t row = rows[k][0]; row < rows[k][1]; row++)
            join_neighbours(regions, row);
}

struct regions *regions_find(const struct problem *problem)
{
    struct regions *regions = g_new0(struct regions, 1);
    regions->problem = problem;
    find_and_join_runs(regions);
    for (size_t i = 0; i < problem->geometry.cut_count; i++) {
        const struct cut *cut = &problem->geometry.cuts[i];
        const struct surface *surface = &problem->surfaces[cut->surface];
        struct touched touched = {{cut->surface, cut->surface}, {cut->surface, cut->surface}};
        if (surface->kind != SURFACE_PRESSURE)
            memcpy(touched.pressures, nothing.pressures, sizeof touched.pressures);
        if (surface_is_opening(surface))
            note(&region_of(regions, cut->cell)->touched, touched);
    }
    if (problem->ranks)
        join_ranks(regions);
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
    struct touched touched = region_of(regions, cut->cell)->touched;
    bool reaches_pressure = touched.pressures[0] < cut->surface || touched.pressures[1] > cut->surface;
    return (touched.openings[0] < touched.openings[1] ? REACHES_OPENING : 0) |
           (reaches_pressure ? REACHES_PRESSURE : 0);
}

int regions_stream(struct regions *regions, int64_t cell)
{
    struct touched touched = region_of(regions, cell)->touched;
    return touched.pressures[1] >= 0 ? touched.openings[0] : -1;
}
