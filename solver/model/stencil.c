#include "solver/model/stencil.h"

#include <stdlib.h>
#include <string.h>

// clang-format off
#define PAIR(x, y, z) {x, y, z}, {-(x), -(y), -(z)}
#define AXES_AND_EDGES PAIR(1, 0, 0), PAIR(0, 1, 0), PAIR(0, 0, 1), PAIR(1, 1, 0), PAIR(1, -1, 0), \
                       PAIR(1, 0, 1), PAIR(1, 0, -1), PAIR(0, 1, 1), PAIR(0, 1, -1)

static const struct stencil stencils[STENCIL_COUNT] = {
    {"d2q9", 2, 8, {4. / 9, 1. / 9, 1. / 36}, {PAIR(1, 0, 0), PAIR(0, 1, 0), PAIR(1, 1, 0), PAIR(1, -1, 0)}},
    {"d3q19", 3, 18, {1. / 3, 1. / 18, 1. / 36}, {AXES_AND_EDGES}},
    {"d3q27", 3, 26, {8. / 27, 2. / 27, 1. / 54, 1. / 216},
     {AXES_AND_EDGES, PAIR(1, 1, 1), PAIR(1, 1, -1), PAIR(1, -1, 1), PAIR(1, -1, -1)}},
};
// clang-format on

const struct stencil *stencil_get(enum stencil_kind kind)
{
    return &stencils[kind];
}

double stencil_weight(const struct stencil *stencil, int direction)
{
    const int *c = stencil->c[direction];
    return stencil->weight_by_norm[abs(c[0]) + abs(c[1]) + abs(c[2])];
}

int stencil_find(const struct stencil *stencil, const int c[3])
{
    for (int i = 0; i <= stencil->links; i++)
        if (memcmp(stencil->c[i], c, sizeof stencil->c[i]) == 0)
            return i;
    return -1;
}
