/* The populations of a cell: the flow's stencil and, with heat, D2Q5 or D3Q7. */
#pragma once

#include "solver/model/stencil.h"

#include <stdbool.h>

enum { MAX_LINKS = STENCIL_MAX_LINKS + 6, MAX_POPULATIONS = MAX_LINKS + 2 };

/* The flow's moving populations come first, then the heat's (in the order of the stencil's axis links), then the flow's
 * rest population and the heat's. */
struct population_set {
    const struct stencil *stencil;
    int flow_links, links, count;
    int moments; /* density, momentum and stress; temperature and its flux */
    int c[MAX_POPULATIONS][3];
    double weight[MAX_POPULATIONS];
    double heat_sound_squared;
};

struct population_set population_set_of(enum stencil_kind kind, bool heat);
/* The population of i's kind, flow or heat, with velocity c; -1 if there is none. */
int population_find(const struct population_set *set, int i, const int c[3]);

static inline bool population_is_heat(const struct population_set *set, int i)
{
    return i >= set->flow_links && i != set->links;
}
