/* Cutting a box into parts, by halving it again and again across its longest side. */
#pragma once

#include "solver/model/box.h"

/* The mean work of a cell in each bin of a grid. Bins are cubes of `side` cells. */
struct load {
    int side;
    struct box bins;
    double *work;
};

/* Part `index` of `count`. They have about equal work, or for a NULL load equal cells. A part is empty if the box is
 * too small. */
struct box partition_part(struct box box, int index, int count, const struct load *load);
