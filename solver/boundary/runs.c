/* The lists of kernels/schedules/lists.cl: one a row for the wavefront, and one for each cell with links otherwise. */
#include "solver/boundary/tables.h"
#include "solver/plan/storage.h"

struct edge_cell {
    unsigned cell;
    int at[3];
    const struct pattern *pattern;
    unsigned transfers; /* its links that leave the box uncut */
};

struct builder {
    struct tables *tables;
    GArray *runs, *cells;
    unsigned leaving[FACE_COUNT]; /* the links that cross each face */
    int64_t face_start[3];        /* of the pending values of transfers, by the first axis of memory that they cross */
    unsigned pending;
    struct run growing;
};

static unsigned links_leaving(const struct builder *builder, const int at[3], int a)
{
    return (at[a] == 0 ? builder->leaving[2 * a] : 0) |
           (at[a] == builder->tables->problem->grid.cells[a] - 1 ? builder->leaving[2 * a + 1] : 0);
}

/* Both ends of a transfer must find each other's pending value, so its place is a formula. */
static unsigned transfer_index(const struct builder *builder, const int at[3], int i)
{
    const struct placement *storage = &builder->tables->plan->storage;
    int m = 0;
    while (m < 2 && !(links_leaving(builder, at, storage->axis[m]) >> i & 1))
        m++;
    int64_t index = i;
    for (int other = 2; other >= 0; other--)
        if (other != m)
            index = index * storage->extent[other] + at[storage->axis[other]];
    return (unsigned)(builder->face_start[m] + index);
}

/* A run shorter than a vector goes back into single cells. */
static void finish_run(struct builder *builder)
{
    struct run run = builder->growing;
    bool whole = run.count >= (unsigned)builder->tables->plan->division.lanes;
    for (unsigned k = 0; k < run.count; k += whole ? run.count : 1) {
        struct run part = {run.cell + k,   whole ? run.count : 1, run.link,  run.own + k,
                           run.source + k, run.direction,         run.ruled, run.sharing};
        g_array_append_val(builder->runs, part);
    }
    builder->growing.count = 0;
}

static void add_run(struct builder *builder, struct run run)
{
    struct run *last = &builder->growing;
    if (last->count && !run.ruled && last->direction == run.direction && last->cell + last->count == run.cell &&
        last->own + last->count == run.own && last->source + last->count == run.source) {
        last->count++;
        return;
    }
    finish_run(builder);
    *last = run;
}

static void add_transfer(struct builder *builder, const struct edge_cell *cell, int i)
{
    const struct population_set *set = &builder->tables->plan->set;
    int there[3] = {cell->at[0], cell->at[1], cell->at[2]}, c[3] = {set->c[i][0], set->c[i][1], set->c[i][2]};
    grid_follow(&builder->tables->problem->grid, there, c);
    add_run(builder,
            (struct run){cell->cell, 1, 0, transfer_index(builder, cell->at, i),
                         transfer_index(builder, there, population_find(set, i, c) ^ 1), (unsigned short)i, 0, 0});
}

static void add_cut(struct builder *builder, const struct edge_cell *cell, int i, bool ruled)
{
    unsigned own = builder->pending++;
    add_run(builder, (struct run){cell->cell, 1, pattern_link(cell->pattern, i), own, own, (unsigned short)i, ruled,
                                  cell->pattern->sharing >> i & 1});
}

/* See kernels/schedules/inplace.cl. */
static bool bounces_directly(const struct plan *plan)
{
    return plan->schedule == SCHEDULE_INPLACE && !plan->form.bodies;
}

/* Transfers and plain links go by direction, so that they merge into runs; ruled ones by cell, to share its moments. */
static void close_list(struct builder *builder)
{
    const struct edge_cell *cells = (const struct edge_cell *)(void *)builder->cells->data;
    int links = builder->tables->plan->set.links, count = (int)builder->cells->len;
    for (int i = 0; i < links; i++)
        for (int k = 0; k < count; k++)
            if (cells[k].transfers >> i & 1)
                add_transfer(builder, &cells[k], i);
    for (int i = 0; i < links && !bounces_directly(builder->tables->plan); i++)
        for (int k = 0; k < count; k++)
            if ((cells[k].pattern->cut & ~cells[k].pattern->ruled) >> i & 1)
                add_cut(builder, &cells[k], i, false);
    for (int k = 0; k < count; k++)
        for (int i = 0; i < links; i++)
            if (cells[k].pattern->ruled >> i & 1)
                add_cut(builder, &cells[k], i, true);
    finish_run(builder);
    g_array_append_val(builder->tables->rows[TABLE_LISTS], builder->runs->len);
    g_array_set_size(builder->cells, 0);
}

static void add_row(struct builder *builder, int row, int plane)
{
    const struct plan *plan = builder->tables->plan;
    const int *axis = plan->storage.axis;
    struct edge_cell cell = {0};
    cell.at[axis[1]] = row;
    cell.at[axis[2]] = plane;
    unsigned first = (unsigned)storage_cell(&plan->storage, cell.at);
    unsigned row_leaving = links_leaving(builder, cell.at, axis[1]) | links_leaving(builder, cell.at, axis[2]);
    const unsigned char *classes = &TABLE_ROW(builder->tables, unsigned char, TABLE_CLASSES, first);
    for (int column = 0, last = plan->storage.extent[0] - 1; column <= last; column++) {
        bool inner = !row_leaving && column > 0 && column < last;
        if (classes[column] == CLASS_SOLID || (inner && classes[column] == CLASS_BULK))
            continue;
        cell.at[axis[0]] = column;
        cell.cell = first + column;
        cell.pattern = pattern_at(builder->tables, cell.cell);
        cell.transfers = (row_leaving | links_leaving(builder, cell.at, axis[0])) & ~cell.pattern->cut;
        if (bounces_directly(plan) && !cell.transfers && !cell.pattern->ruled)
            continue;
        g_array_append_val(builder->cells, cell);
        if (plan->schedule == SCHEDULE_INPLACE)
            close_list(builder);
    }
    if (plan->schedule != SCHEDULE_INPLACE)
        close_list(builder);
}

void runs_build(struct tables *tables)
{
    const struct plan *plan = tables->plan;
    const struct grid *grid = &plan->form.grid;
    g_autoptr(GArray) cells = g_array_new(false, false, sizeof(struct edge_cell));
    struct builder builder = {.tables = tables, .runs = tables_start(tables, TABLE_RUNS), .cells = cells};
    g_array_set_size(tables_start(tables, TABLE_LISTS), 1);
    for (int m = 0; m < 3; m++) {
        int a = plan->storage.axis[m];
        for (int i = 0; i < plan->set.links; i++)
            if (plan->set.c[i][a])
                builder.leaving[2 * a + (plan->set.c[i][a] > 0)] |= 1U << i;
        builder.face_start[m] = builder.pending;
        if (a < grid->dimensions && (grid->periodic[a] || grid->mirror[2 * a] || grid->mirror[2 * a + 1]))
            builder.pending += (unsigned)(plan->set.links * (grid_count(grid) / grid->cells[a]));
    }
    for (int plane = 0; plane < plan->storage.extent[2]; plane++)
        for (int row = 0; row < plan->storage.extent[1]; row++)
            add_row(&builder, row, plane);
    tables->counts[TABLE_PENDING] = builder.pending;
}
