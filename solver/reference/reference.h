/* The scheme once more, on the host: one cell at a time, in double precision, from the textbook formulas and the
 * problem's own cuts. It shares no arithmetic with the kernels, and exists to check them. */
#pragma once

#include "solver/model/populations.h"
#include "solver/model/problem.h"

struct host_flow {
    const struct problem *problem;
    struct population_set set;
    int64_t step;
    double *f;             /* after the collision, minus the weights, indexed [cell][population] */
    double *speed, *shear; /* of absorbing openings, one a cut */
    double (*forces)[3];   /* on each surface in the last step */
};

void reference_open(struct host_flow *flow, const struct problem *problem);
void reference_close(struct host_flow *flow);
void reference_step(struct host_flow *flow);

/* ---- Between its two files ---- */

struct cell_moments {
    double density, j[3], temperature;
};

struct cell_moments reference_moments(const struct population_set *set, const double *f);
/* Fills the populations that come back along cut links into `arrived`, which holds all the others. */
void reference_bounce(struct host_flow *flow, double *arrived);
void reference_adapt(struct host_flow *flow);

static inline double reference_dot(const int c[3], const double v[3])
{
    return c[0] * v[0] + c[1] * v[1] + c[2] * v[2];
}

/* The second-order part of the equilibrium, over the weight. */
static inline double reference_quadratic(const int c[3], const double u[3])
{
    return 4.5 * reference_dot(c, u) * reference_dot(c, u) - 1.5 * (u[0] * u[0] + u[1] * u[1] + u[2] * u[2]);
}
