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
    struct walls **walls; /* one a slot, NULL until it is needed */
};

/* Each adds the kernels that its file launches. */
void step_list_kernels(GPtrArray *kernels, const struct plan *plan);
void state_list_kernels(GPtrArray *kernels);
void fields_list_kernels(GPtrArray *kernels, const struct plan *plan);
void walls_list_kernels(GPtrArray *kernels);

/* fields.c. A scalar field in those of a list of cells, as int64_t, that this rank owns; `owned` marks them, unless it
 * is NULL. All ranks take part. */
bool fields_read_cells(struct simulation *simulation, int slot, struct field field, const GArray *cells, double *values,
                       bool *owned, struct error *error);

/* walls.c. All ranks take part in the first three. */
bool walls_gather(struct simulation *simulation, int slot, struct error *error);
bool walls_save(struct simulation *simulation, int slot, struct stream *stream, struct error *error);
bool walls_restore(struct simulation *simulation, int slot, struct stream *stream, struct error *error);
void walls_forget(struct simulation *simulation, int slot);
/* Turns the field `solid` of an extract into its wall shear. */
void walls_fill_cells(const struct simulation *simulation, int slot, const struct extract *extract, float *values);
