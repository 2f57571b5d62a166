/* What the files of the simulation share. */
#pragma once

#include "solver/blocks/transfers.h"
#include "solver/levels/exchange.h"
#include "solver/operators/operator.h"
#include "solver/simulation/simulation.h"

/* That of a refined problem's root leads a list of those of its patches. */
struct simulation {
    struct blocks blocks;
    const struct operator_info **operators;
    struct transfers *transfers; /* NULL for a grid of one block */
    int depth;                   /* the steps in a pass, which all blocks can take */
    struct scratch list;
    struct walls **walls; /* one a slot, NULL until it is needed */
    unsigned owed;        /* 1 if the operators that are due at its present step have yet to run */
    struct simulation *next;
    struct step_request request; /* a patch's, in its own steps */
};

// NOLINTBEGIN(bugprone-macro-parentheses): it declares the name
#define EACH_SIMULATION(patch, root) for (struct simulation *patch = (root); patch; patch = patch->next)
// NOLINTEND(bugprone-macro-parentheses)

static inline const struct problem *problem_in(const struct simulation *simulation, int slot)
{
    return simulation->blocks.slots[slot].problem;
}

/* An operator that spans the patches is the root's to call. */
static inline bool simulation_calls(const struct simulation *simulation, const struct operator_info *info)
{
    const struct problem *problem = problem_in(simulation, 0);
    return !info->spans_patches || !problem || !problem->nest.level;
}

/* simulation.c. Gives a root a simulation for each further patch of a problem, keeping those that fit. */
bool simulation_open_patches(struct simulation *root, const struct problem *problem, struct error *error);

/* state.c. After its own cells have changed. */
bool state_fill_ghosts(struct simulation *simulation, struct error *error);

/* step.c, for one patch. The first takes steps in each slot; if it `defers`, the operators that are due at the end are
 * owed, and run with the next call of it, or of the second. The last answers the slots' requests. */
bool step_slots(struct simulation *simulation, const int64_t *steps, bool defers, struct error *error);
bool step_settle(struct simulation *simulation, struct error *error);
bool step_measure(struct simulation *simulation, struct error *error);
/* The steps from the first slot's present one until an operator that spans the patches is due. */
int64_t step_until_spanning(const struct simulation *simulation);

/* levels.c: simulation_run for a refined problem. */
bool levels_run(struct simulation *root, struct step_request *request, struct error *error);

/* composite.c: simulation_read for a refined problem. */
bool composite_read(struct simulation *root, const struct extract *extract, float *values, struct error *error);
/* fields.c: an extract of one patch's own grid, in its own units. */
bool fields_read_patch(struct simulation *root, struct simulation *patch, int slot, const struct extract *extract,
                       float *values, struct error *error);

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

/* moving.c. The first turns what has been read in the cells that moving bodies cover into what a solid shows. */
bool moving_hide(struct simulation *simulation, int slot, const struct extract *extract, float *values,
                 struct error *error);
/* Their walls are the root's, on every rank. All ranks take part in an update. */
void moving_wall_open(struct wall *wall, const struct problem *root, int surface);
bool moving_wall_update(struct simulation *simulation, int slot, struct wall *wall, struct error *error);
