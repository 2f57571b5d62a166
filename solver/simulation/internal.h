/* What the files of the simulation share. */
#pragma once

#include "solver/blocks/transfers.h"
#include "solver/operators/operator.h"
#include "solver/simulation/simulation.h"

struct simulation {
    struct blocks blocks;
    const struct operator_info **operators;
    struct transfers *transfers; /* NULL for a grid of one block */
    int depth;                   /* the steps in a pass, which all blocks can take */
    struct scratch list;
};

/* Each adds the kernels that its file launches. */
void step_list_kernels(GPtrArray *kernels, const struct plan *plan);
void state_list_kernels(GPtrArray *kernels);
void fields_list_kernels(GPtrArray *kernels);
