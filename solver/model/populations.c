#include "solver/model/populations.h"

#include <string.h>

struct population_set population_set_of(enum stencil_kind kind)
{
    const struct stencil *stencil = stencil_get(kind);
    int d = stencil->dimensions;
    struct population_set set = {stencil, stencil->links, stencil->links + 1, (d + 1) * (d + 2) / 2};
    memcpy(set.c, stencil->c, set.links * sizeof *set.c);
    for (int i = 0; i < set.count; i++)
        set.weight[i] = stencil_weight(stencil, i);
    return set;
}

int population_find(const struct population_set *set, const int c[3])
{
    for (int k = 0; k < set->count; k++)
        if (memcmp(set->c[k], c, sizeof set->c[k]) == 0)
            return k;
    return -1;
}
