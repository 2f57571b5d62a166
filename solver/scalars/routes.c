/* How the lattice's links pass the faces of cells beside a boundary. With these shares the faces carry exactly what the
 * links do, so their flows are as free of divergence as the lattice is. */
#include "solver/plan/storage.h"
#include "solver/scalars/tables.h"

const struct table_info table_routed_cells = {"ROUTED_CELLS", sizeof(struct routed_cell)},
                        table_routes = {"ROUTES", sizeof(unsigned)};

enum { AROUND = 27, ORDERS = 6, MOST_SHARES = 3 * STENCIL_MAX_LINKS * ROUTE_SETS };

/* The 3 x 3 x 3 cells round one. */
struct surroundings {
    unsigned cut[AROUND]; /* all links, for a place that is no cell */
    unsigned mirrors;     /* a bit for each link along an axis that would take the middle cell into a mirror */
    unsigned at_end;      /* of the block, where links may lead round */
};

static int place_of(const int shift[3])
{
    return 13 + shift[0] + 3 * shift[1] + 9 * shift[2];
}

static int axis_link(int a, int way)
{
    return 2 * a + (way < 0);
}

static struct surroundings surroundings_of(const struct tables *tables, const int at[3])
{
    const struct grid *block = &tables->plan->block;
    struct surroundings found = {0};
    int near[3][3];
    for (int a = 0; a < 3; a++)
        for (int way = -1; way <= 1; way++) {
            int to = at[a] + way, count = block->cells[a];
            bool beyond = to < 0 || to >= count, used = a < block->dimensions;
            near[a][way + 1] = !beyond ? to : block->periodic[a] && used ? (to + count) % count : -1;
            found.at_end |= beyond && used;
            if (beyond && used && !block->periodic[a] && block->mirror[2 * a + (way > 0)])
                found.mirrors |= 1U << axis_link(a, way);
        }
    for (int n = 0; n < AROUND; n++) {
        int place[3] = {near[0][n % 3], near[1][n / 3 % 3], near[2][n / 9]};
        bool is_cell = place[0] >= 0 && place[1] >= 0 && place[2] >= 0;
        found.cut[n] = is_cell ? pattern_at(tables, storage_cell(&tables->plan->storage, place))->cut : ~0U;
    }
    return found;
}

/* Follows a link from its tail along the axes in one order. False if something is in the way; else `before` has the
 * axes that it has crossed when it crosses `a`. */
static bool follow(const struct surroundings *around, const int tail[3], const int c[3], const int order[3], int a,
                   unsigned *before)
{
    int at[3] = {tail[0], tail[1], tail[2]};
    unsigned crossed = 0;
    for (int k = 0; k < 3; k++) {
        int b = order[k];
        if (!c[b] || (at[b] == 0 && around->mirrors >> axis_link(b, c[b]) & 1))
            continue;
        if (around->cut[place_of(at)] >> axis_link(b, c[b]) & 1)
            return false;
        *before = b == a ? crossed : *before;
        crossed |= 1U << b;
        at[b] += c[b];
    }
    return crossed >> a & 1;
}

static uint8_t share_of(const struct surroundings *around, const int c[3], int i, int a, int set)
{
    static const int orders[ORDERS][3] = {{0, 1, 2}, {0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}};
    int tail[3] = {0}, open = 0, through = 0;
    unsigned crossed = 0;
    for (int k = 0; k < 2; k++) {
        int b = (a + 1 + k) % 3;
        tail[b] = set >> k & 1 ? -c[b] : 0;
        crossed |= (unsigned)(set >> k & 1) << b;
    }
    if (c[a] <= 0 || around->cut[place_of(tail)] >> i & 1)
        return 0;
    for (int n = 0; n < ORDERS; n++) {
        unsigned before = 0;
        bool passes = follow(around, tail, c, orders[n], a, &before);
        open += passes;
        through += passes && before == crossed;
    }
    return (uint8_t)(through ? ROUTE_WHOLE * through / open : 0);
}

/* The population that comes back along a link has crossed the axes that the link has still to cross. Off a mirror it
 * has not, and it sets out the same way as the link there. */
static int place_of_return(const struct stencil *stencil, const struct surroundings *around, int i, int a, int set)
{
    int c[3] = {0}, crossed = 0;
    c[a] = -1;
    for (int k = 0; k < 2; k++) {
        int b = (a + 1 + k) % 3, way = stencil->c[i][b];
        bool is_ahead = way && !(set >> k & 1), turns = is_ahead && around->mirrors >> axis_link(b, way) & 1;
        c[b] = turns ? way : -way;
        crossed |= (is_ahead && !turns) << k;
    }
    return (a * stencil->links + stencil_find(stencil, c)) * ROUTE_SETS + crossed;
}

static GBytes *route_of(const struct stencil *stencil, const struct surroundings *around)
{
    uint8_t shares[MOST_SHARES] = {0};
    for (int a = 0; a < stencil->dimensions; a++)
        for (int i = 0; i < stencil->links; i++)
            for (int set = 0; set < ROUTE_SETS; set++) {
                uint8_t share = share_of(around, stencil->c[i], i, a, set);
                if (share)
                    shares[(a * stencil->links + i) * ROUTE_SETS + set] =
                        shares[place_of_return(stencil, around, i, a, set)] = share;
            }
    return g_bytes_new(shares, (size_t)stencil->dimensions * stencil->links * ROUTE_SETS);
}

/* Only a cell at an end of the block, or beside one with a cut along an axis, can differ from the bulk. */
static uint8_t *mark_candidates(const struct tables *tables)
{
    const struct plan *plan = tables->plan;
    struct box block = box_of_grid(&plan->block);
    uint8_t *marks = g_malloc0(box_count(&block));
    EACH_SPAN (span, tables)
        for (const struct cut *cut = span->first; cut != span->end; cut++) {
            if (cut != span->first && cut->cell == cut[-1].cell)
                continue;
            struct box around;
            storage_position(&plan->storage, tables_cut_cell(tables, span, cut, NULL), around.low);
            for (int a = 0; a < 3; a++)
                around.high[a] = around.low[a]-- + 2;
            around = box_overlap(around, &block);
            EACH_ROW (at, &around)
                memset(marks + box_index(&block, at), 1, box_side(&around, 0));
        }
    EACH_ROW (at, &block) {
        uint8_t *row = marks + box_index(&block, at);
        row[0] = row[block.high[0] - 1] = 1;
        for (int a = 1; a < plan->block.dimensions; a++)
            if (at[a] == 0 || at[a] == block.high[a] - 1)
                memset(row, 1, block.high[0]);
    }
    return marks;
}

/* Returns 1 + where the route starts in its table. Takes the route over. */
static unsigned keep_route(struct tables *tables, GHashTable *routes, GBytes *route)
{
    GArray *rows = tables_rows(tables, &table_routes);
    unsigned known = GPOINTER_TO_UINT(g_hash_table_lookup(routes, route));
    if (!known) {
        known = 1 + rows->len * (unsigned)sizeof(unsigned);
        g_array_append_vals(rows, g_bytes_get_data(route, NULL), (guint)(g_bytes_get_size(route) / sizeof(unsigned)));
    }
    g_hash_table_insert(routes, route, GUINT_TO_POINTER(known));
    return known;
}

void routes_build(struct tables *tables)
{
    const struct plan *plan = tables->plan;
    struct box block = box_of_grid(&plan->block);
    g_autofree uint8_t *marks = mark_candidates(tables);
    g_autoptr(GHashTable) routes = tables_by_bytes();
    g_autoptr(GHashTable) seen = tables_by_bytes();
    struct surroundings last = {0};
    unsigned bulk = keep_route(tables, routes, route_of(plan->set.stencil, &last)), route = bulk;
    GArray *cells = tables_rows(tables, &table_routed_cells);
    const uint8_t *mark = marks;
    EACH_CELL (at, &block) {
        unsigned cell = *mark++ ? (unsigned)storage_cell(&plan->storage, at) : ~0U;
        if (cell == ~0U || TABLE_ROW(tables, unsigned char, TABLE_CLASSES, cell) == CLASS_SOLID)
            continue;
        struct surroundings around = surroundings_of(tables, at);
        if (memcmp(&around, &last, sizeof last) != 0) {
            GBytes *key = g_bytes_new(&around, sizeof around);
            route = GPOINTER_TO_UINT(g_hash_table_lookup(seen, key));
            route = route ? route : keep_route(tables, routes, route_of(plan->set.stencil, &around));
            g_hash_table_insert(seen, key, GUINT_TO_POINTER(route));
            last = around;
        }
        if (route != bulk || around.at_end)
            g_array_append_vals(cells, &((struct routed_cell){cell, route - 1}), 1);
    }
}
