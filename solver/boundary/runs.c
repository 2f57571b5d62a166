/* The lists of kernels/schedules/lists.cl: one a row for the wavefront, and one for each cell with links otherwise. */
#include "solver/boundary/tables.h"
#include "solver/plan/storage.h"

struct edge_cell {
    unsigned cell;
    int at[3];
    const struct pattern *pattern;
    unsigned transfers; /* its links that leave the box uncut */
    unsigned listed;    /* its cut links that need runs of their own */
};

struct builder {
    struct tables *tables;
    GArray *cells, *runs[RUN_KINDS]; /* of the open list */
    unsigned leaving[FACE_COUNT];    /* the links that cross each face */
    int64_t face_start[3]; /* of the pending values of transfers, by the first axis of memory that they cross */
    unsigned pending;
    struct run growing;
};

static unsigned links_leaving(const struct builder *builder, const int at[3], int a)
{
    return (at[a] == 0 ? builder->leaving[2 * a] : 0) |
           (at[a] == builder->tables->plan->box.cells[a] - 1 ? builder->leaving[2 * a + 1] : 0);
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

static void append_run(struct builder *builder, struct run run)
{
    g_array_append_val(builder->runs[run.kind], run);
}

/* A run shorter than a vector goes back into single cells. */
static void finish_run(struct builder *builder)
{
    struct run run = builder->growing;
    builder->growing.count = 0;
    if (run.count >= MAX(builder->tables->plan->division.lanes, 2)) {
        run.kind = run.kind < RUN_DIRECT ? RUN_SPAN : RUN_DIRECT + RUN_SPAN;
        append_run(builder, run);
        return;
    }
    for (unsigned left = run.count; left > 0; left--, run.cell++, run.to++, run.source++)
        append_run(builder, run);
}

static bool continues(const struct run *last, const struct run *run)
{
    return last->count && last->count < USHRT_MAX && last->direction == run->direction && last->kind == run->kind &&
           last->arrival == run->arrival && (!run->ruled || last->link == run->link) &&
           last->cell + last->count == run->cell && last->to + last->count == run->to &&
           last->source + last->count == run->source;
}

static void add_run(struct builder *builder, struct run run)
{
    if (continues(&builder->growing, &run)) {
        builder->growing.count++;
        return;
    }
    finish_run(builder);
    builder->growing = run;
}

/* Whether a link leads to a cell that nothing writes to. A row's last vector may reach into the margin, and a halo is
 * replaced with its margins. */
static bool ends_in_margin(const struct plan *plan, const int at[3], int i)
{
    const struct placement *storage = &plan->storage;
    bool outside = false;
    int place = 0;
    for (int m = 0; m < 3; m++) {
        place = at[storage->axis[m]] + plan->set.c[i][storage->axis[m]];
        outside |= place < 0 || place >= round_up(storage->extent[m], m ? 1 : plan->division.lanes);
    }
    return outside && !(plan->halo[0] && place < storage->own.first) && !(plan->halo[1] && place >= storage->own.end);
}

/* A run of one link, whose population goes to the cell `there` and takes the place of what its link `j` brings. */
static struct run direct_run(const struct plan *plan, struct run run, const int there[3], int j)
{
    run.kind += RUN_DIRECT;
    run.to = run.source = (unsigned)storage_cell(&plan->storage, there);
    run.arrival = (unsigned char)(j ^ 1);
    return run;
}

static void add_transfer(struct builder *builder, const struct edge_cell *cell, int i)
{
    const struct plan *plan = builder->tables->plan;
    int there[3] = {cell->at[0], cell->at[1], cell->at[2]},
        c[3] = {plan->set.c[i][0], plan->set.c[i][1], plan->set.c[i][2]};
    grid_follow(&plan->box, there, c);
    int j = population_find(&plan->set, i, c) ^ 1;
    struct run run = {.cell = cell->cell,
                      .to = transfer_index(builder, cell->at, i),
                      .source = transfer_index(builder, there, j),
                      .count = 1,
                      .direction = (unsigned char)i,
                      .kind = RUN_COPY};
    bool direct = ends_in_margin(plan, cell->at, i) && ends_in_margin(plan, there, j);
    add_run(builder, direct ? direct_run(plan, run, there, j) : run);
}

/* Wall links merge only where they share a record, and no curved link shares its record. */
static void add_cut(struct builder *builder, const struct edge_cell *cell, int i, enum run_kind kind)
{
    const struct tables *tables = builder->tables;
    struct run run = {.cell = cell->cell,
                      .link = pattern_link(cell->pattern, i),
                      .count = 1,
                      .direction = (unsigned char)i,
                      .kind = kind,
                      .ruled = kind != RUN_COPY,
                      .sharing = cell->pattern->sharing >> i & 1};
    bool curved = run.sharing ||
                  (kind == RUN_WALL && TABLE_ROW(tables, double, TABLE_LINK_NUMBERS, 2 * (size_t)run.link + 1) != 0);
    if (!curved && ends_in_margin(tables->plan, cell->at, i))
        run = direct_run(tables->plan, run, cell->at, i);
    else
        run.to = run.source = builder->pending++;
    (kind == RUN_OTHER ? append_run : add_run)(builder, run);
}

static enum run_kind kind_of(const struct builder *builder, const struct edge_cell *cell, int i)
{
    if (!(cell->pattern->ruled >> i & 1))
        return RUN_COPY;
    unsigned info = TABLE_ROW(builder->tables, unsigned, TABLE_LINK_INFO, pattern_link(cell->pattern, i));
    return LINK_KIND(info) != LINK_WALL ? RUN_OTHER : cell->pattern->sharing >> i & 1 ? RUN_NEAR_WALL : RUN_WALL;
}

/* Returns the links that the run takes care of. */
static unsigned add_end(struct builder *builder, const struct edge_cell *cell, int side)
{
    const struct plan *plan = builder->tables->plan;
    int a = plan->storage.axis[0];
    unsigned leaving = builder->leaving[2 * a + side];
    if (leaving & ~(links_leaving(builder, cell->at, a) & cell->pattern->cut & ~cell->pattern->ruled))
        return 0;
    for (unsigned left = leaving; left; left &= left - 1)
        if (!ends_in_margin(plan, cell->at, __builtin_ctz(left)))
            return 0;
    append_run(builder, (struct run){.cell = cell->cell, .direction = (unsigned char)side, .kind = RUN_END});
    return leaving;
}

static unsigned links_to_list(struct builder *builder, const struct edge_cell *cell)
{
    const struct plan *plan = builder->tables->plan;
    /* See kernels/schedules/inplace.cl. */
    if (plan->schedule == SCHEDULE_INPLACE)
        return plan->form.bodies ? cell->pattern->cut : cell->pattern->ruled;
    unsigned listed = cell->pattern->cut;
    for (int side = 0; side < 2; side++)
        listed &= ~add_end(builder, cell, side);
    return listed;
}

/* Transfers and walls go by direction, so that they merge into spans; the rest by cell, to share its moments. */
static void close_list(struct builder *builder)
{
    const struct edge_cell *cells = (const struct edge_cell *)(void *)builder->cells->data;
    int links = builder->tables->plan->set.links, count = (int)builder->cells->len;
    for (int i = 0; i < links; i++)
        for (const struct edge_cell *cell = cells; cell < cells + count; cell++)
            if (cell->transfers >> i & 1)
                add_transfer(builder, cell, i);
            else if (cell->listed >> i & 1 && kind_of(builder, cell, i) != RUN_OTHER)
                add_cut(builder, cell, i, kind_of(builder, cell, i));
    finish_run(builder);
    for (const struct edge_cell *cell = cells; cell < cells + count; cell++)
        for (unsigned ruled = cell->pattern->ruled; ruled; ruled &= ruled - 1)
            if (kind_of(builder, cell, __builtin_ctz(ruled)) == RUN_OTHER)
                add_cut(builder, cell, __builtin_ctz(ruled), RUN_OTHER);

    GArray *runs = builder->tables->rows[TABLE_RUNS];
    for (int kind = 0; kind < RUN_KINDS; kind++) {
        g_array_append_vals(runs, builder->runs[kind]->data, builder->runs[kind]->len);
        g_array_set_size(builder->runs[kind], 0);
    }
    g_array_append_val(builder->tables->rows[TABLE_LISTS], runs->len);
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
    /* What leaves through a halo's far side does not matter. */
    unsigned lost = plane < plan->storage.own.first || plane >= plan->storage.own.end
                        ? links_leaving(builder, cell.at, axis[2])
                        : 0;
    const unsigned char *classes = &TABLE_ROW(builder->tables, unsigned char, TABLE_CLASSES, first);
    for (int column = 0, last = plan->storage.extent[0] - 1; column <= last; column++) {
        bool inner = !row_leaving && column > 0 && column < last;
        if (classes[column] == CLASS_SOLID || (inner && classes[column] == CLASS_BULK))
            continue;
        cell.at[axis[0]] = column;
        cell.cell = first + column;
        cell.pattern = pattern_at(builder->tables, cell.cell);
        cell.transfers = (row_leaving | links_leaving(builder, cell.at, axis[0])) & ~cell.pattern->cut & ~lost;
        cell.listed = links_to_list(builder, &cell);
        if (!cell.transfers && !cell.listed)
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
    const struct grid *grid = &plan->box;
    g_autoptr(GArray) cells = g_array_new(false, false, sizeof(struct edge_cell));
    struct builder builder = {.tables = tables, .cells = cells};
    for (int kind = 0; kind < RUN_KINDS; kind++)
        builder.runs[kind] = g_array_new(false, false, sizeof(struct run));
    tables_start(tables, TABLE_RUNS);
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
    for (int kind = 0; kind < RUN_KINDS; kind++)
        g_array_unref(builder.runs[kind]);
}
