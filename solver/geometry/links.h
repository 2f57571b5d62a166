/* Who owns a link. */
#pragma once

#include "solver/geometry/bodies.h"

struct link_tracer {
    const struct problem *problem;
    const struct stencil *stencil;
    struct bodies bodies;
    bool has_ports[FACE_COUNT];
    int worker; /* each thread traces with a copy of its own */
};

void links_open(struct link_tracer *tracer, const struct problem *problem);
void links_close(struct link_tracer *tracer);

/* Appends the cuts of a fluid cell, and adds the areas that they stand for to their surfaces' entries. */
void links_trace_cell(const struct link_tracer *tracer, const int at[3], GArray *cuts, struct areas *areas);
