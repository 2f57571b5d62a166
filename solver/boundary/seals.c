/* The tables of kernels/measure/seals.cl. */
#include "solver/boundary/tables.h"
#include "solver/geometry/regions.h"

#include <stdlib.h>

enum { MOST_PARTS = 1024, LINKS_A_PART = 8 };

/* A seal, by its body and its stream. */
struct key {
    int surface, stream;
};

struct found {
    struct key key;
    struct leaky_link link;
    double area; /* 0 in a halo */
};

static int by_key(const void *first, const void *second)
{
    const struct key *a = first, *b = second;
    return a->surface != b->surface ? a->surface - b->surface : a->stream - b->stream;
}

static int by_key_own_first(const void *first, const void *second)
{
    const struct found *a = first, *b = second;
    return by_key(a, b) ? by_key(a, b) : (b->area > 0) - (a->area > 0);
}

static void find_links(const struct tables *tables, int span, GArray *found)
{
    const struct problem *problem = tables->problem;
    struct span_cuts cuts = tables_cuts(tables, span);
    for (const struct cut *cut = problem->geometry.cuts + cuts.first; cut < problem->geometry.cuts + cuts.end; cut++) {
        const struct surface *surface = &problem->surfaces[cut->surface];
        if (!surface->may_draw && !(surface->shape && traits_seals_bodies(&tables->plan->traits)))
            continue;
        int at[3], stream = surface->may_draw ? 0 : regions_stream(problem->geometry.regions, cut->cell);
        grid_position(&problem->grid, cut->cell, at);
        unsigned cell = tables_cell(tables, at, cuts.shift);
        const struct pattern *pattern = pattern_at(tables, cell);
        if (stream < 0 || !(pattern->ruled >> cut->direction & 1))
            continue;
        unsigned link = pattern_link(pattern, cut->direction);
        number value = number_of(tables->plan,
                                 TABLE_ROW(tables, double, TABLE_LINK_NUMBERS, 2 * (size_t)link + surface->may_draw));
        struct found entry = {{cut->surface, stream},
                              {value, cell, link},
                              span == SPAN_OWN ? 6 * tables->plan->set.weight[cut->direction] : 0};
        g_array_append_val(found, entry);
    }
}

/* Those of all ranks, in order. */
static GArray *list_keys(const struct tables *tables, const GArray *found)
{
    GArray *keys = g_array_new(false, false, sizeof(struct key));
    const struct found *entries = (const void *)found->data;
    for (guint n = 0; n < found->len; n++)
        if (!n || by_key(&entries[n], &entries[n - 1]))
            g_array_append_val(keys, entries[n].key);
    ranks_gather(tables->problem->ranks, keys, true);
    g_array_sort(keys, by_key);
    for (guint n = keys->len; n-- > 1;)
        if (!by_key(&g_array_index(keys, struct key, n), &g_array_index(keys, struct key, n - 1)))
            g_array_remove_index(keys, n);
    return keys;
}

/* Every rank has as many parts for a seal, so that they can add theirs up. */
static void add_seal(struct tables *tables, struct range own, double all_links, double area)
{
    GArray *parts = tables->rows[TABLE_LEAK_PARTS];
    uint64_t count = (uint64_t)CLAMP(all_links / LINKS_A_PART, 1, MOST_PARTS), links = own.end - own.first;
    struct seal seal = {number_of(tables->plan, area), {parts->len, parts->len + (unsigned)count}};
    g_array_append_val(tables->rows[TABLE_SEALS], seal);
    for (uint64_t n = 0; n < count; n++) {
        struct range part = {own.first + (unsigned)(links * n / count),
                             own.first + (unsigned)(links * (n + 1) / count)};
        g_array_append_val(parts, part);
    }
}

void seals_build(struct tables *tables)
{
    g_autoptr(GArray) found = g_array_new(false, false, sizeof(struct found));
    for (int span = 0; span < SPAN_COUNT; span++)
        find_links(tables, span, found);
    g_array_sort(found, by_key_own_first);
    g_autoptr(GArray) keys = list_keys(tables, found);
    g_autofree struct range *own = g_new0(struct range, keys->len);
    g_autofree double *sums = g_new0(double, 2 * (size_t)keys->len);
    GArray *links = tables_start(tables, TABLE_LEAKY_LINKS);
    for (unsigned n = 0, seal = 0; n < found->len; n++) {
        struct found *entry = &g_array_index(found, struct found, n);
        while (by_key(entry, &g_array_index(keys, struct key, seal)))
            seal++;
        entry->link.seal = seal;
        g_array_append_val(links, entry->link);
        if (entry->area > 0) {
            own[seal] = (struct range){own[seal].end ? own[seal].first : n, n + 1};
            sums[2 * seal] += 1;
            sums[2 * seal + 1] += entry->area;
        }
    }
    ranks_combine(tables->problem->ranks, COMBINE_SUM, sums, 2 * (size_t)keys->len);
    tables_start(tables, TABLE_SEALS);
    tables_start(tables, TABLE_LEAK_PARTS);
    for (guint seal = 0; seal < keys->len; seal++) {
        const struct surface *surface = &tables->problem->surfaces[g_array_index(keys, struct key, seal).surface];
        add_seal(tables, own[seal], sums[2 * seal],
                 sums[2 * seal + 1] / (surface->shape ? 1 : tables->outlets.suction_rate));
    }
    tables->counts[TABLE_LEAKS] = tables->rows[TABLE_LEAK_PARTS]->len;
    tables->counts[TABLE_SEAL_SPEEDS] = keys->len;
}
