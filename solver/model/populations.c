#include "solver/model/populations.h"

#include <string.h>

struct population_set population_set_of(enum stencil_kind kind, bool heat)
{
    const struct stencil *stencil = stencil_get(kind);
    int d = stencil->dimensions, links = stencil->links + (heat ? 2 * d : 0);
    struct population_set set = {.stencil = stencil,
                                 .flow_links = stencil->links,
                                 .links = links,
                                 .count = links + 1 + heat,
                                 .moments = (1 + d) * (1 + heat) + d * (d + 1) / 2,
                                 .heat_sound_squared = 1.0 / (d + 1)};
    for (int i = 0; i < links; i++) {
        memcpy(set.c[i], stencil->c[i % stencil->links], sizeof set.c[i]);
        set.weight[i] = i < stencil->links ? stencil_weight(stencil, i) : set.heat_sound_squared / 2;
    }
    set.weight[links] = stencil_weight(stencil, stencil->links);
    set.weight[links + 1] = set.heat_sound_squared;
    return set;
}

int population_find(const struct population_set *set, int i, const int c[3])
{
    for (int k = 0; k < set->count; k++)
        if (population_is_heat(set, k) == population_is_heat(set, i) && memcmp(set->c[k], c, sizeof set->c[k]) == 0)
            return k;
    return -1;
}
