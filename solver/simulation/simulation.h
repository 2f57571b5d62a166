/* Problems of one shape, stepped together on one device. A single run is a batch with one slot.
 * All values are in lattice units. Calls come from one thread.
 *
 * With ranks there is one slot, which holds the rank's slab of the problem. All ranks then make each call together and
 * fail together, unless it says otherwise; places are always those of the whole grid. */
#pragma once

#include "solver/model/field.h"
#include "solver/opencl/device.h"
#include "solver/plan/plan.h"

struct simulation;

/* Builds the kernels and allocates plan->slots empty slots. Where the user left the choice open and the device
 * refuses the plan's kernel, the next best plan is taken. */
bool simulation_open(struct simulation **simulation, const struct plan *plan, const struct device *device,
                     struct error *error);
void simulation_close(struct simulation *simulation);
const struct plan *simulation_plan(const struct simulation *simulation);
const struct device *simulation_device(const struct simulation *simulation);

/* Puts a problem of the plan's shape in a slot, in its initial state at step 0. The problem must last until the slot is
 * loaded again or is used no more. */
bool simulation_load(struct simulation *simulation, int slot, const struct problem *problem, struct error *error);

enum measure {
    MEASURE_TOTALS = 1,       /* sums over the box, surfaces and probes */
    MEASURE_RESIDUAL = 2,     /* the change since it was last asked for, or since step 0 */
    MEASURE_CHECKERBOARD = 4, /* at the stepping's `checkerboard_step` */
    MEASURE_MEANS = 8,        /* adds this instant to the mean and rms fields */
};

/* Of a body, an opening, or a surface with a temperature or heat flux; other surfaces give zeros. */
struct surface_sample {
    double force[3], torque[3]; /* on the surface, by gauge pressure; the torque is about its pivot */
    double flow_rate;           /* volume a step, out of the fluid */
    double pressure;            /* mean over an opening */
    double temperature;         /* flow-weighted mean over an opening */
    double heat_rate;           /* temperature x volume a step into the fluid, conducted and carried */
};

struct probe_sample {
    double velocity[3], pressure, temperature;
};

struct sample {
    /* MEASURE_TOTALS */
    double kinetic_energy;                 /* mean of u^2 / 2 over the fluid */
    double mass;                           /* mean density of the fluid */
    double bulk[3];                        /* mean velocity over the whole box */
    double peak_speed;                     /* infinite if any value is not finite */
    int peak_at[3];                        /* the cell that has it */
    const struct surface_sample *surfaces; /* one a surface; both lists last until the next stepping */
    const struct probe_sample *probes;
    /* MEASURE_RESIDUAL: the relative L2 change of velocity or of temperature, whichever is larger */
    double residual;
    /* MEASURE_CHECKERBOARD: the largest |u(t) - 2 u(t-1) + u(t-2)| / (4 problem.speed), and its cell */
    double checkerboard;
    int checkerboard_at[3];
};

/* What one slot does in a call of simulation_run: some steps (or none), then some measures. All zeros is idle. */
struct step_request {
    int64_t steps;
    unsigned measures;
    /* Unless 0, the step of the next checkerboard test. It looks at the two steps before as well, which may lie in
     * earlier steppings; if they were not all seen, it finds nothing. */
    int64_t checkerboard_step;
    struct sample sample; /* the answer */
};

/* Takes one stepping a slot, and returns when the device has done them all. The flow does not depend on how a run is
 * cut into steppings. */
bool simulation_run(struct simulation *simulation, struct step_request *steppings, struct error *error);
/* A stepping whose steps are a multiple of this runs at full speed. */
int simulation_stride(const struct simulation *simulation);

/* A field on the cells first + k * stride, 0 <= k < count, as scale * value + offset, and `in_solids` in solid cells
 * but for the field `solid`. Values are floats, indexed [z][y][x][component]. */
struct extract {
    struct field field;
    int first[3], count[3], stride[3];
    double scale, offset, in_solids;
};

/* Only the leader gets the values. */
bool simulation_read(struct simulation *simulation, int slot, const struct extract *extract, float *values,
                     struct error *error);
/* The part of an extract that lies in this rank's slab, and how many of its planes lie below. Each rank by itself. */
struct extract simulation_own_part(const struct simulation *simulation, const struct extract *extract, int *below);
/* Reads an extract within that slab; each rank by itself. */
bool simulation_read_own(struct simulation *simulation, int slot, const struct extract *extract, float *values,
                         struct error *error);
/* The same into a buffer of the caller's on the device; it is queued, not waited for. */
bool simulation_extract(struct simulation *simulation, int slot, const struct extract *extract, cl_mem values,
                        struct error *error);
/* A scalar field interpolated at points in lattice coordinates; NaN in solids. */
bool simulation_read_points(struct simulation *simulation, int slot, struct field field, const double (*points)[3],
                            int count, double *values, struct error *error);

/* The populations of every cell just after its collision, minus their weights, indexed [cell][population] in the order
 * of struct population_set; 0 in solid cells. For a rank that is alone. */
bool simulation_read_populations(struct simulation *simulation, int slot, double *populations, struct error *error);

/* `transfer` writes or reads exactly `size` bytes at a place. */
struct stream {
    bool (*transfer)(void *context, uint64_t at, void *bytes, size_t size, struct error *error);
    void *context;
    uint64_t at;     /* where it goes on */
    unsigned format; /* of the checkpoint that is read; 1 needs converting */
};

static inline bool stream_transfer(struct stream *stream, void *bytes, size_t size, struct error *error)
{
    stream->at += size;
    return stream->transfer(stream->context, stream->at - size, bytes, size, error);
}

/* Everything that a slot needs to go on, its step included, in pieces of a few megabytes. It starts at the
 * leader's place, and each rank writes its own parts. */
bool simulation_save(struct simulation *simulation, int slot, struct stream *stream, struct error *error);
/* Follows simulation_load of the same problem, on any plan, device and number of ranks. On the same ones, it repeats
 * the run exactly. A lattice of format 1 held `earlier_pressure` as 0. */
bool simulation_restore(struct simulation *simulation, int slot, struct stream *stream, double earlier_pressure,
                        struct error *error);
