/* An operator is anything that runs between passes. It has tables and kernels of its own, and leaves out the functions
 * that it has no use for. All ranks call each of them, but for `next`. */
#pragma once

#include "solver/blocks/archive.h"

/* The table of operators, in the order in which they run and in which a checkpoint holds them. */
#define EACH_OPERATOR_NAME(ROW)                                                                                        \
    ROW(multigrid)                                                                                                     \
    ROW(pressure_guess)                                                                                                \
    ROW(moving_bodies)                                                                                                 \
    ROW(outlets)                                                                                                       \
    ROW(drift)                                                                                                         \
    ROW(seals)                                                                                                         \
    ROW(wall_model)                                                                                                    \
    ROW(synthetic_eddies)                                                                                              \
    ROW(held_flow)                                                                                                     \
    ROW(transport)                                                                                                     \
    ROW(moving_scalars)                                                                                                \
    ROW(wall_films)                                                                                                    \
    ROW(conductor_levels)                                                                                              \
    ROW(steady_scalars)                                                                                                \
    ROW(totals) ROW(surfaces) ROW(probes) ROW(clamped_cells) ROW(watch) ROW(means) ROW(scalar_results) ROW(permeameter)

struct operator_info {
    bool (*applies)(const struct traits *traits);
    const char *sources[4];       /* files of kernels/, for the program that its first kernel is in */
    const char *other_sources[4]; /* for the other program */
    const struct table_info *tables[12];
    const struct kernel_info *kernels[6];
    bool writes_links;
    bool spans_patches; /* only the root's is started, run and measured, and it does the others' work too */
    bool exported;      /* it is part of the flow, so kernels/export/driver.h runs it too */

    /* Adds its tables to those of a block; or to those of all the rank's blocks, if they depend on each other. */
    void (*build)(struct tables *tables);
    void (*build_all)(struct tables *const *blocks, int count);
    /* Before a slot gets its initial state, and after. */
    bool (*load)(struct blocks *blocks, int slot, struct error *error);
    bool (*start)(struct blocks *blocks, int slot, struct error *error);
    /* The first step after this one at which it is due. A pass ends there, and `run` gets a 1 for each such slot. */
    int64_t (*next)(const struct slot *slot, int64_t step);
    bool (*run)(struct blocks *blocks, const unsigned *due, struct error *error);
    /* At the end of a request for any of these measures, with a 1 for each such slot; without `measure`, its kernels
     * are launched in their order. `collect` follows once the results are read. */
    unsigned measures;
    bool (*measure)(struct blocks *blocks, const unsigned *asked, struct error *error);
    void (*collect)(struct blocks *blocks, int slot, struct sample *sample);
    /* Saves or restores its part of a checkpoint. */
    bool (*keep)(const struct archive *archive, struct error *error);
};

#define OPERATOR_DECLARATION(name) extern const struct operator_info operator_##name;
EACH_OPERATOR_NAME(OPERATOR_DECLARATION)

/* Declares `name`, and takes it through a list. */
// NOLINTBEGIN(bugprone-macro-parentheses): it declares the name
#define EACH_OPERATOR(name, list) for (const struct operator_info *const *each = (list), *name; (name = *each); each++)
// NOLINTEND(bugprone-macro-parentheses)

/* Those that apply, or only those of them that are exported. The list ends in NULL; g_free it. */
const struct operator_info **operators_for(const struct traits *traits, bool only_exported);
/* The core tables, and the operators' tables, kernels and sources. */
struct inventory operators_inventory(const struct operator_info *const *operators);

/* Adds their tables to the core tables of a rank's blocks. */
void operators_build(const struct operator_info *const *operators, struct tables *const *blocks, int count);

/* ---- For the operators themselves ---- */

enum { FOLDED_ROWS = 64 }; /* of partial results, that the device adds into one for the host */

static inline int64_t operator_next_multiple(int64_t step, int period)
{
    return (step / period + 1) * period;
}

/* Adds up a table of results whose rows start with a peak, over all blocks of the grid. The sums start with the highest
 * peak, whose cell `at` becomes. */
void operator_add_results(struct blocks *blocks, int slot, const struct table_info *table, double *sums, int at[3]);
