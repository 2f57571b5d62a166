/* Disjoint sets of numbers (union-find). Each is named by its lowest member. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* g_free it. */
static inline unsigned *sets_new(size_t count)
{
    unsigned *parents = g_new(unsigned, count + 1);
    for (unsigned n = 0; n <= count; n++)
        parents[n] = n;
    return parents;
}

static inline unsigned sets_find(unsigned *parents, unsigned member)
{
    while (parents[member] != member)
        member = parents[member] = parents[parents[member]];
    return member;
}

/* False if they were in one set already. */
static inline bool sets_join(unsigned *parents, unsigned first, unsigned second)
{
    first = sets_find(parents, first);
    second = sets_find(parents, second);
    parents[MAX(first, second)] = MIN(first, second);
    return first != second;
}
