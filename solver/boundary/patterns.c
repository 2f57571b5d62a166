/* Gives each cell a class byte that leads to its cut links. Cells with equal links share them, so a plain box needs a
 * few dozen patterns that stay in cache, and only curved or profiled surfaces need memory of their own. */
#include "solver/boundary/tables.h"
#include "solver/plan/storage.h"

#include <string.h>

struct variety {
    struct pattern pattern;
    unsigned uses;
    unsigned cell_class; /* 0 unless it has a class of its own */
};

struct wall_cell {
    unsigned cell, variety;
};

struct builder {
    struct tables *tables;
    GArray *varieties;    /* struct variety */
    GArray *cells;        /* struct wall_cell */
    GHashTable *by_links; /* GBytes of rows of three doubles -> 1 + the index of a variety */
};

static unsigned add_variety(struct builder *builder, struct pattern pattern, double (*links)[3], int count)
{
    GArray *infos = builder->tables->rows[TABLE_LINK_INFO];
    struct variety variety = {pattern, 0, 0};
    variety.pattern.first_link = infos->len;
    for (int k = 0; k < count; k++) {
        unsigned info = (unsigned)links[k][2];
        g_array_append_val(infos, info);
        g_array_append_vals(builder->tables->rows[TABLE_LINK_NUMBERS], links[k], 1);
    }
    g_array_append_val(builder->varieties, variety);
    return builder->varieties->len - 1;
}

static unsigned find_variety(struct builder *builder, struct pattern pattern, double (*links)[3], int count)
{
    g_autoptr(GBytes) key = g_bytes_new(links, count * sizeof *links);
    unsigned known = GPOINTER_TO_UINT(g_hash_table_lookup(builder->by_links, key));
    if (!known) {
        known = 1 + add_variety(builder, pattern, links, count);
        g_hash_table_insert(builder->by_links, g_bytes_ref(key), GUINT_TO_POINTER(known));
    }
    return known - 1;
}

static void add_cell(struct builder *builder, const struct cut *cuts, int cut_count, int shift)
{
    const struct tables *tables = builder->tables;
    const struct population_set *set = &tables->plan->set;
    int at[3], count = 0;
    grid_position(&tables->problem->grid, cuts->cell, at);
    struct pattern pattern = {0};
    unsigned unfed = 0;
    for (int k = 0; k < cut_count; k++)
        for (int i = cuts[k].direction; i < set->links; i += set->flow_links) {
            pattern.cut |= 1U << i;
            /* An opening's reply stands for what the flow beyond it would send. */
            bool feeds = i < set->flow_links && surface_is_opening(&tables->problem->surfaces[cuts[k].surface]);
            unfed |= (unsigned)!feeds << (i ^ 1);
        }

    double links[MAX_LINKS][3];
    bool unique = false;
    for (int first = 0; first < set->links; first += set->flow_links)
        for (const struct cut *cut = cuts; cut < cuts + cut_count && first + cut->direction < set->links; cut++) {
            int i = first + cut->direction;
            struct rule rule = rule_of(tables, cut, i, unfed);
            pattern.ruled |= (unsigned)rule.ruled << i;
            pattern.sharing |= (unsigned)rule.sharing << i;
            unique |= rule.unique;
            memcpy(links[count++], (double[]){rule.value + 0, rule.shape + 0, rule.info}, sizeof *links);
        }
    struct wall_cell cell = {tables_cell(tables, at, shift),
                             (unique ? add_variety : find_variety)(builder, pattern, links, count)};
    g_array_index(builder->varieties, struct variety, cell.variety).uses++;
    g_array_append_val(builder->cells, cell);
}

static int by_uses(const void *a, const void *b)
{
    const struct variety *first = *(struct variety *const *)a, *second = *(struct variety *const *)b;
    return (second->uses > first->uses) - (second->uses < first->uses);
}

static int by_cell(const void *a, const void *b)
{
    const struct wall_cell *first = a, *second = b;
    return (first->cell > second->cell) - (first->cell < second->cell);
}

/* The commonest shared varieties get classes of their own. */
static void name_classes(struct builder *builder, GArray *patterns)
{
    g_autoptr(GPtrArray) shared = g_ptr_array_new();
    GHashTableIter iterator;
    gpointer known;
    for (g_hash_table_iter_init(&iterator, builder->by_links); g_hash_table_iter_next(&iterator, NULL, &known);)
        g_ptr_array_add(shared, &g_array_index(builder->varieties, struct variety, GPOINTER_TO_UINT(known) - 1));
    g_ptr_array_sort(shared, by_uses);
    for (unsigned k = 0; k < shared->len && patterns->len < CLASS_RANKED; k++) {
        struct variety *variety = shared->pdata[k];
        variety->cell_class = patterns->len;
        g_array_append_val(patterns, variety->pattern);
    }
}

static void mark_solids(const struct tables *tables, struct span span, unsigned char *classes)
{
    const struct problem *problem = tables->problem;
    const struct placement *storage = &tables->plan->storage;
    int64_t step = storage_cell(storage, (int[]){1, 0, 0}) - storage->first_cell;
    int64_t plane = slab_plane_cells(&problem->grid);
    for (int64_t cell = span.planes.first * plane; cell < span.planes.end * plane;) {
        int at[3];
        grid_position(&problem->grid, cell, at);
        unsigned char *row = classes + tables_cell(tables, at, span.shift);
        for (int x = 0; x < problem->grid.cells[0]; x++)
            row[x * step] = geometry_is_solid(&problem->geometry, cell++) ? CLASS_SOLID : CLASS_BULK;
    }
}

static void fill_classes(struct builder *builder)
{
    struct tables *tables = builder->tables;
    const struct plan *plan = tables->plan;
    GArray *patterns = tables_start(tables, TABLE_PATTERNS);
    struct pattern fixed[] = {[CLASS_BULK] = {0}, [CLASS_SOLID] = {.cut = ~0U >> (MAX_LINKS - plan->set.links)}};
    g_array_append_vals(patterns, fixed, G_N_ELEMENTS(fixed));
    name_classes(builder, patterns);
    g_array_set_size(patterns, CLASS_RANKED);

    g_array_set_size(tables_start(tables, TABLE_CLASSES), (guint)plan->storage.slot_pitch);
    g_array_set_size(tables_start(tables, TABLE_SEGMENTS), (guint)(plan->storage.slot_pitch / SEGMENT_CELLS));
    unsigned char *classes = &TABLE_ROW(tables, unsigned char, TABLE_CLASSES, 0);
    for (int span = 0; span < SPAN_COUNT && tables->problem->geometry.solid; span++)
        mark_solids(tables, plan_span(plan, span), classes);
    if (plan->traits.choices.order != ORDER_X_FASTEST)
        g_array_sort(builder->cells, by_cell);
    for (unsigned k = 0; k < builder->cells->len; k++) {
        struct wall_cell cell = g_array_index(builder->cells, struct wall_cell, k);
        const struct variety *variety = &g_array_index(builder->varieties, struct variety, cell.variety);
        classes[cell.cell] = (unsigned char)variety->cell_class;
        if (variety->cell_class)
            continue;
        unsigned *segment = &TABLE_ROW(tables, unsigned, TABLE_SEGMENTS, cell.cell / SEGMENT_CELLS);
        *segment = *segment ? *segment : patterns->len;
        classes[cell.cell] = (unsigned char)(CLASS_RANKED + patterns->len - *segment);
        g_array_append_val(patterns, variety->pattern);
    }
}

void patterns_build(struct tables *tables)
{
    const struct problem *problem = tables->problem;
    struct builder builder = {tables, g_array_new(false, false, sizeof(struct variety)),
                              g_array_new(false, false, sizeof(struct wall_cell)),
                              g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL)};
    tables_start(tables, TABLE_LINK_INFO);
    tables_start(tables, TABLE_LINK_NUMBERS);

    const struct cut *cuts = problem->geometry.cuts;
    for (int span = 0; span < SPAN_COUNT; span++) {
        struct span_cuts range = tables_cuts(tables, span);
        for (size_t first = range.first, end = first; first < range.end; first = end) {
            while (end < range.end && cuts[end].cell == cuts[first].cell)
                end++;
            add_cell(&builder, cuts + first, (int)(end - first), range.shift);
        }
    }
    fill_classes(&builder);
    g_array_unref(builder.varieties);
    g_array_unref(builder.cells);
    g_hash_table_unref(builder.by_links);
}

const struct pattern *pattern_at(const struct tables *tables, int64_t cell)
{
    unsigned tag = TABLE_ROW(tables, unsigned char, TABLE_CLASSES, cell);
    if (tag >= CLASS_RANKED)
        tag += TABLE_ROW(tables, unsigned, TABLE_SEGMENTS, cell / SEGMENT_CELLS) - CLASS_RANKED;
    return &TABLE_ROW(tables, struct pattern, TABLE_PATTERNS, tag);
}

unsigned pattern_link(const struct pattern *pattern, int i)
{
    return pattern->first_link + __builtin_popcount(pattern->cut & ((1U << i) - 1));
}
