/* All the bodies of a problem, with their periodic copies, sorted by place. */
#pragma once

#include "solver/geometry/body.h"

struct bodies {
    const struct grid *grid;
    GPtrArray *copies;
    struct box bin_box;
    GSList **bins;      /* the copies that reach into each block of cells, in the order of the surfaces */
    struct marks marks; /* NULL without bodies */
};

void bodies_open(struct bodies *bodies, const struct problem *problem);
void bodies_close(struct bodies *bodies);

/* A list of `struct body` that has every copy which a link of the cell can meet within the box. */
const GSList *bodies_near(const struct bodies *bodies, const int at[3]);
/* The first that makes the cell solid. */
const struct body *bodies_holding(const struct bodies *bodies, const int at[3], int worker);
