/* The collision and the precision, where the case leaves them open. */
#include "app/setup/stages.h"

/* With the regularized collision a wall seems shifted by part of a cell, and by more as tau grows. That matters in
 * narrow passages. TRT has no such shift, and is as stable while the cell Reynolds number is low. */
static const double CREEPING_REYNOLDS = 2, NARROW_CELLS = 16, MOST_CELL_REYNOLDS = 2, HIGH_TAU = 1.5;

/* A drive that adds less than this share of the speed in a step is lost in the rounding of single precision. */
static const double WEAK_DRIVE = 1e-4;
/* Above this Reynolds number the flow is unsteady, so that the rounding errors average out. */
static const double LAMINAR_REYNOLDS = 2000;

static bool is_creeping(const struct setup *setup)
{
    double gap = drives_gap(setup), per_length = setup->state->peak_speed / setup->fluid.viscosity;
    /* The coarsest cells of a refined case may be larger than its gaps. */
    if (!isfinite(gap) || (setup->problem.nest.root && per_length * setup->units.dx > 2 * MOST_CELL_REYNOLDS))
        return false;
    return 0.5 + ldexp(setup->problem.tau - 0.5, nest_finest_level(&setup->problem)) > HIGH_TAU ||
           per_length * fmin(gap, setup->reference.length) <= CREEPING_REYNOLDS ||
           (gap <= NARROW_CELLS * setup->units.dx && per_length * setup->units.dx <= MOST_CELL_REYNOLDS);
}

static bool is_weakly_driven(const struct setup *setup)
{
    double speed = setup_lattice_speed(setup), dt = setup->units.dt;
    double shearing = setup->state->drives.force == 0 ? drives_settling_time(setup) : 0;
    double force = shearing > 0 ? speed * dt / shearing : vector_length(setup->fluid.drive) * dt * dt / setup->units.dx;
    return force > 0 && ldexp(force, -nest_finest_level(&setup->problem)) < WEAK_DRIVE * speed &&
           setup->problem.smagorinsky == 0 && setup->reference.reynolds < LAMINAR_REYNOLDS;
}

void scheme_choose_precision(struct setup *setup)
{
    struct problem *problem = &setup->problem;
    if (problem->choices.precision != PRECISION_SINGLE || !is_weakly_driven(setup))
        return;
    if (setup->state->settings.lattice->precision.given)
        setup_warn(setup, "the drive is so weak that single precision may leave the flow short of its speed; set "
                          "lattice.precision = double");
    else if (!setup->state->has_double)
        setup_warn(setup,
                   "the drive is so weak that single precision, which is all that this device has, may leave the "
                   "flow short of its speed; choose a device with double precision");
    else
        problem->choices.precision = PRECISION_DOUBLE;
    if (problem->choices.precision == PRECISION_DOUBLE)
        setup_note(setup, "using double precision, as the drive adds too little in a step for single");
}

/* With TRT, a flow that meets a body all at once would flicker from step to step for a long time. */
static bool starts_suddenly(const struct setup *setup)
{
    const struct value *velocity = &setup->state->settings.initial->velocity;
    return setup->state->body_count && value_is_uniform(velocity) && !value_is_zero(velocity);
}

void scheme_choose_collision(struct setup *setup)
{
    struct problem *problem = &setup->problem;
    if (setup->state->settings.lattice->collision.choice)
        return;
    bool free = problem->smagorinsky == 0 && !setup->state->has_motion && !setup->state->turbulent &&
                problem->choices.precision != PRECISION_FIXED16 && setup->state->kept_dt == 0;
    problem->collision = free && is_creeping(setup) && !starts_suddenly(setup) ? COLLISION_TRT : COLLISION_REGULARIZED;
}
