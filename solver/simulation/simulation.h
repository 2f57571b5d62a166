/* Problems of one shape, stepped together on one device. A single run is a batch with one slot.
 * All values are in lattice units. Calls come from one thread.
 *
 * A grid of several blocks has one slot. Where ranks share it, they all make each call, unless it says otherwise;
 * places are always those of the whole grid. A refined problem has one slot too; its plan, steps and units are those of
 * its root, and its values come from the finest patch that has them. */
#pragma once

#include "solver/blocks/stream.h"
#include "solver/model/field.h"
#include "solver/model/sample.h"
#include "solver/motion/placed.h"
#include "solver/opencl/device.h"
#include "solver/plan/plan.h"
#include "solver/walls/wall.h"

struct simulation;

/* Builds the kernels and allocates plan->slots empty slots. Where the user left the choice open and the device
 * refuses the plan's kernel, the next best plan is taken. */
bool simulation_open(struct simulation **simulation, const struct plan *plan, const struct device *device,
                     struct error *error);
void simulation_close(struct simulation *simulation);
/* Of its first block. */
const struct plan *simulation_plan(const struct simulation *simulation);
/* As in a plan, but of all patches. */
uint64_t simulation_device_bytes(const struct simulation *simulation);

/* Puts a problem of the plan's shape in a slot, in its initial state at step 0. The problem must last until the slot is
 * loaded again or is used no more. */
bool simulation_load(struct simulation *simulation, int slot, const struct problem *problem, struct error *error);

/* Takes one request a slot, and returns when the device has done them all. The flow does not depend on how a run is
 * cut into requests. */
bool simulation_run(struct simulation *simulation, struct step_request *requests, struct error *error);
/* Puts each scalar that is `solved` into its steady state in the present flow. The slot's last sample is brought up to
 * date, and its residual raised to what is left of theirs. */
bool simulation_solve_scalars(struct simulation *simulation, int slot, double tolerance, struct sample *sample,
                              struct error *error);
/* How many instants its means hold. */
unsigned simulation_mean_samples(const struct simulation *simulation, int slot);
/* A request whose steps are a multiple of this runs at full speed. */
int simulation_stride(const struct simulation *simulation);

/* A field on the cells first + k * stride, 0 <= k < count, as scale * value + offset, and `in_solids` in solid cells
 * but for the field `solid`. Values are floats, indexed [z][y][x][component]. */
struct extract {
    struct field field;
    int first[3], count[3], stride[3];
    double scale, offset, in_solids;
    int level; /* of a refined problem: the cells are those that the whole box would have on it */
};

/* Any rank may read any part of the grid, as long as each of the others is reading too or is in simulation_serve. */
bool simulation_read(struct simulation *simulation, int slot, const struct extract *extract, float *values,
                     struct error *error);
/* The same into a buffer of the caller's on the device; it may only be queued. */
bool simulation_extract(struct simulation *simulation, int slot, const struct extract *extract, cl_mem values,
                        struct error *error);
/* Gives the other ranks what they read, until all have come here. */
bool simulation_serve(struct simulation *simulation, struct error *error);
/* A scalar field interpolated at points in lattice coordinates; NaN in solids. */
bool simulation_read_points(struct simulation *simulation, int slot, struct field field, const double (*points)[3],
                            int count, double *values, struct error *error);

/* A struct placed_body for each that moves, at the present step; NULL on failure. Any rank may ask. */
GArray *simulation_place_bodies(struct simulation *simulation, int slot, struct error *error);

/* Brings the walls that are mapped up to the present step, at which MEASURE_TOTALS has been asked for. It must precede
 * simulation_wall, and any reading of the field `wall_shear`. */
bool simulation_measure_walls(struct simulation *simulation, int slot, struct error *error);
/* Only the leader has them. */
const struct wall *simulation_wall(const struct simulation *simulation, int slot, int surface);

/* The populations of every cell just after its collision, minus their weights, indexed [cell][population] in the order
 * of struct population_set; 0 in solid cells. A rank gets those of its own share. */
bool simulation_read_populations(struct simulation *simulation, int slot, double *populations, struct error *error);

/* Everything that a slot needs to go on, its step included, in pieces of a few megabytes. Each rank writes its own
 * parts. */
bool simulation_save(struct simulation *simulation, int slot, struct stream *stream, struct error *error);
/* Follows simulation_load of the same problem, on any plan, device, blocks and ranks. On the same ones, it repeats
 * the run exactly. A lattice of format 1 held `earlier_pressure` as 0. */
bool simulation_restore(struct simulation *simulation, int slot, struct stream *stream, double earlier_pressure,
                        struct error *error);
