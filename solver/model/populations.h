/* The populations of a cell. */
#pragma once

#include "solver/model/stencil.h"

enum { MAX_POPULATIONS = STENCIL_MAX_LINKS + 1 };

/* Those that move come first, in the order of the stencil's links. */
struct population_set {
    const struct stencil *stencil;
    int links, count;
    int moments; /* density, momentum and stress */
    int c[MAX_POPULATIONS][3];
    double weight[MAX_POPULATIONS];
};

struct population_set population_set_of(enum stencil_kind kind);
/* The population with velocity c; -1 if there is none. */
int population_find(const struct population_set *set, const int c[3]);
