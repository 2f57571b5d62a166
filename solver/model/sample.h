/* What a simulation is asked to do between two looks at it, and what it answers. All is in lattice units. */
#pragma once

#include "solver/model/motion.h"

#include <stdbool.h>
#include <stdint.h>

enum measure {
    MEASURE_TOTALS = 1,       /* sums over the box, surfaces and probes */
    MEASURE_RESIDUAL = 2,     /* the change since it was last asked for, or since step 0 */
    MEASURE_CHECKERBOARD = 4, /* at the request's `checkerboard_step` */
    MEASURE_MEANS = 8,        /* adds this instant to the mean and rms fields */
};

/* Of a body or an opening; other surfaces give zeros. */
struct surface_sample {
    double force[3], torque[3]; /* on the surface, by gauge pressure; the torque is about its pivot */
    double flow_rate;           /* volume a step, out of the fluid */
    double pressure, sides;     /* the mean over an opening, and the sides of cells that it is over */
    double y_plus, area;        /* the same over a modelled wall */
    struct pose pose;           /* of a moving body */
};

struct probe_sample {
    double velocity[3], pressure;
};

struct scalar_sample {
    double low, high; /* over the fluid, and for heat the conductors; not finite if any value is not */
    bool strayed;     /* beyond what its start, its boundaries and its sources allow */
    struct scalar_exchange {
        double rate;                   /* value x volume a step into the fluid, conducted and carried */
        double flow, carried, squares; /* out through an opening: volume, and that times the value and its square */
        double peak;                   /* the highest value in a conductor, or on a wall */
    } * surfaces;
    double *probes;
};

struct sample {
    /* MEASURE_TOTALS */
    double kinetic_energy;                 /* mean of u^2 / 2 over the fluid */
    double mass;                           /* mean density of the fluid */
    double bulk[3];                        /* mean velocity over the whole box */
    double acceleration[3];                /* that holds a bulk velocity */
    double peak_speed;                     /* infinite if any value is not finite */
    double clamped;                        /* the share of the fluid that has the highest viscosity allowed */
    int peak_at[3];                        /* the cell that has it */
    const struct surface_sample *surfaces; /* one a surface; the lists last until the next request */
    const struct probe_sample *probes;
    const struct scalar_sample *scalars;
    double permeability[3], tortuosity[3]; /* of a permeameter, as far as they are known; else NaN */
    /* MEASURE_RESIDUAL: the relative L2 change of velocity, or of a scalar that is not solved for if that is larger */
    double residual, residual_size; /* the second is the square of what it is relative to */
    /* MEASURE_CHECKERBOARD: the largest |u(t) - 2 u(t-1) + u(t-2)| / (4 problem.speed), and its cell */
    double checkerboard;
    int checkerboard_at[3];
};

/* Adds a patch's part of the means over the fluid. */
static inline void sample_add_totals(struct sample *sample, const struct sample *part)
{
    sample->kinetic_energy += part->kinetic_energy;
    sample->mass += part->mass - 1;
    for (int a = 0; a < 3; a++)
        sample->bulk[a] += part->bulk[a];
}

/* What one slot does in a call of simulation_run: some steps (or none), then some measures. All zeros is idle. */
struct step_request {
    int64_t steps;
    unsigned measures;
    /* Unless 0, the step of the next checkerboard test. It looks at the two steps before as well, which may lie in
     * earlier requests; if they were not all seen, it finds nothing. */
    int64_t checkerboard_step;
    struct sample sample; /* the answer */
};
