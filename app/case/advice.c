/* Warnings before a run, and remedies after one that failed. */
#include "app/case/stages.h"

#include <float.h>
#include <math.h>

#define FAST 0.2 /* a lattice speed at which compressibility errors reach several percent */

/* A drive that adds less of the speed in a step is rounded away by floats before the flow is steady. */
#define WEAK 1e-4
#define LAMINAR 2000 /* a Reynolds number below which no unsteadiness keeps that rounding unbiased */

enum { FEWEST_CELLS_ACROSS = 10, SMALLEST_OPENING = 3, MOST_BODIES_ADVISED_ON = 8 };

/* A file's own coordinates seldom suit the domain, and a part that is half outside still runs. */
static void advise_on_placing(struct setup *setup, const struct body *body)
{
    const struct body_settings *keys = body->settings;
    if (body->shape.kind != SHAPE_MESH || body->shape.invert || keys->center.given || keys->offset.given)
        return;
    const struct grid *grid = &setup->problem.grid;
    double min[3], max[3], inside = 1;
    shape_bounds(&body->shape, min, max);
    for (int a = 0; a < grid->dimensions; a++)
        if (!grid->periodic[a] && (min[a] > 0 || max[a] < grid->cells[a]))
            inside *= 1 - (fmax(-min[a], 0) + fmax(max[a] - grid->cells[a], 0)) / fmax(max[a] - min[a], 1);
    if (inside < 0.75)
        setup_warn(setup,
                   "body %s lies where its file has it, with %.0f%% of its bounding box outside the domain; "
                   "place it with center or offset",
                   keys->block.name, 100 * (1 - inside));
}

/* No file tells a bottle from a solid with a hole in its surface. */
static void advise_on_holes(struct setup *setup, int body)
{
    const struct body_settings *keys = setup->state->bodies[body].settings;
    double patched = setup->problem.geometry.areas[body_surface(setup, body)].patched;
    if (keys->shape.choice == BODY_MESH && !keys->hollow.given && !keys->invert.choice && patched >= SMALLEST_OPENING)
        setup_warn(setup,
                   "body %s has holes, about %.0f cells in all, and is taken for a solid with those closed; set "
                   "hollow = yes to let the fluid in, or hollow = no to confirm",
                   keys->block.name, patched);
}

static void advise_on_body(struct setup *setup, int body)
{
    advise_on_placing(setup, &setup->state->bodies[body]);
    advise_on_holes(setup, body);
    const struct surface *surface = &setup->problem.surfaces[body_surface(setup, body)];
    const struct surface_survey *survey = &setup->state->survey[body_surface(setup, body)];
    double across = shape_length(surface->shape);
    if (across == 0)
        across = fmax(fmax(survey->extent[0], survey->extent[1]), survey->extent[2]);
    if (survey->links > 0 && across < FEWEST_CELLS_ACROSS - 1e-6)
        setup_warn(setup, "body %s is under-resolved, at %.3g cells across; forces on it need %d cells or more",
                   surface->name, across, 2 * FEWEST_CELLS_ACROSS);
    for (int s = 0; s < FACE_COUNT && !surface->shape->invert; s++) {
        int axis = s / 2;
        double blockage = survey->blockage[axis];
        /* What blocks nearly all, or lines most of the way, is a porous medium or the channel's own wall. */
        bool obstacle = blockage < 0.9 && 2 * survey->extent[axis] < setup->problem.grid.cells[axis];
        if (setup->state->conditions[s].is_inlet && blockage > 0.1 && obstacle) {
            setup_note(setup, "body %s blocks %.0f%% of the channel, so its forces differ from those in an open stream",
                       surface->name, 100 * blockage);
            break;
        }
    }
}

void advise_on_geometry(struct setup *setup)
{
    guint said = setup->notes->len + setup->warnings->len;
    for (int i = 0;
         i < setup->state->body_count && setup->notes->len + setup->warnings->len < said + MOST_BODIES_ADVISED_ON; i++)
        advise_on_body(setup, i);
}

static double cell_reynolds(const struct setup *setup)
{
    return setup->state->peak_speed * setup->units.dx / setup->fluid.viscosity;
}

/* The cell Reynolds number up to which a lid-driven cavity stays clean. */
static double cell_reynolds_limit(const struct setup *setup)
{
    static const double limits[COLLISION_COUNT][2] = {
        [COLLISION_REGULARIZED] = {31.5, 23.5}, [COLLISION_BGK] = {12, 12}, [COLLISION_TRT] = {23.5, 23.5}};
    return limits[setup->problem.collision][setup->units.dimensions - 2];
}

/* The setting that brings the cell Reynolds number well below that limit; g_free it. */
static char *finer_grid(const struct setup *setup)
{
    double factor = fmax(1.25 * cell_reynolds(setup) / cell_reynolds_limit(setup), 1.5);
    if (setup->state->lattice_units)
        return g_strdup_printf("raise fluid.viscosity to %.2g, with more cells to keep the Reynolds number",
                               setup->fluid.viscosity * factor);
    if (!setup->state->settings.domain->size.given)
        return g_strdup_printf("lower domain.spacing to %.2g, with more cells to keep the size",
                               setup->units.dx / factor);
    return g_strdup_printf("raise domain.cells to %.0f", 16 * ceil(setup->problem.grid.cells[0] * factor / 16));
}

static char *too_coarse(const struct setup *setup)
{
    const struct reference *reference = &setup->reference;
    return reference->length_known
               ? g_strdup_printf("Re %.6g is too high for %.0f cells", reference->reynolds,
                                 reference->length / setup->units.dx)
               : g_strdup_printf("a cell Reynolds number (speed x spacing / viscosity) of %.3g is too high",
                                 cell_reynolds(setup));
}

/* The setting that brings a lattice speed down; g_free it. */
static char *slower_lattice(const struct setup *setup, double speed)
{
    if (setup->state->lattice_units)
        return g_strdup(
            "with cells alone the case is in lattice units, so lower its velocities and forces, or give domain.size");
    double expected = setup_lattice_speed(setup);
    return g_strdup_printf("set lattice.speed = %.2g", fmin(0.1, expected * fmin(0.1 / speed, 0.5)));
}

static const struct value *step_key(const struct setup *setup)
{
    const struct settings *settings = &setup->state->settings;
    const struct lattice_settings *lattice = settings->lattice;
    return setup->state->lattice_units ? &settings->domain->cells
           : lattice->tau.given        ? &lattice->tau
           : lattice->dt.given         ? &lattice->dt
                                       : &lattice->speed;
}

static bool advise_on_speed(struct setup *setup, struct error *error)
{
    double speed = setup_lattice_speed(setup);
    double prescribed = setup->state->drives.prescribed_peak * setup->units.dt / setup->units.dx;
    g_autofree char *slower = slower_lattice(setup, speed);
    if (prescribed > 1 - 1e-9)
        return value_fail(step_key(setup), error,
                          "the fluid would move %.3g cells a step, and the lattice needs about 0.1; %s", prescribed,
                          slower);
    if (speed > FAST * (1 + 1e-9))
        setup_warn(setup, "the lattice speed of %.3g is high, so the run is likely to be inaccurate or unstable; %s",
                   speed, slower);
    return true;
}

static void advise_on_resolution(struct setup *setup)
{
    const struct problem *problem = &setup->problem;
    /* Away from moving walls the default collision holds much longer: in 3D, to a sphere of 24 cells at Re 3000. */
    double limit = setup->state->drives.wall_speed > 0           ? cell_reynolds_limit(setup)
                   : problem->smagorinsky > 0                    ? INFINITY
                   : problem->collision != COLLISION_REGULARIZED ? (setup->state->drives.inlet_speed > 0 ? 40 : 120)
                   : problem->grid.dimensions == 3               ? 200
                                                                 : INFINITY;
    if (cell_reynolds(setup) > limit) {
        g_autofree char *remedy = setup_remedy(setup, TROUBLE_BLOWN_UP, 0);
        setup_warn(setup, "the run is likely to be unstable: %s", remedy);
    }
    if (problem->tau > 2 && problem->collision != COLLISION_TRT)
        setup_warn(
            setup,
            "tau = %.3g is high, so walls will seem to slip; set lattice.collision = trt, or a smaller time step",
            problem->tau);
}

static bool advise_on_precision(struct setup *setup, struct error *error)
{
    struct problem *problem = &setup->problem;
    const struct value *precision = &setup->state->settings.lattice->precision;
    double speed = setup_lattice_speed(setup), dt = setup->units.dt;
    double force = vector_length(setup->fluid.drive) * dt * dt / setup->units.dx;
    double shearing = setup->state->drives.force == 0 ? drives_settling_time(setup) : 0;
    if (shearing > 0)
        force = speed * dt / shearing;
    bool weakly_forced = force > 0 && force < WEAK * speed;
    if (precision->choice == PRECISION_FIXED16 && (speed < 0.02 || speed > FAST * (1 + 1e-9)))
        return value_fail(precision, error,
                          "fixed16 needs a lattice speed of 0.02 to %g, and this case has %.3g; use single", FAST,
                          speed);
    if (problem->choices.precision != PRECISION_SINGLE || !weakly_forced)
        return true;
    /* A run that is slowed down keeps its kernels, and so its precision. */
    bool may_choose = !precision->given && setup->state->first_dt == 0;
    if (may_choose && problem->smagorinsky == 0 && setup->reference.reynolds < LAMINAR) {
        problem->choices.precision = PRECISION_DOUBLE;
        setup_note(setup, "using double precision, as the drive adds only %.1e of the speed in a step", force / speed);
    } else {
        setup_note(setup,
                   "the drive adds only %.1e of the speed in a step, so in single precision a laminar flow may stall "
                   "%.1g%% short; lattice.precision = double does not",
                   force / speed, fmin(100 * FLT_EPSILON / 2 * speed / force, 100));
    }
    return true;
}

bool advise_on_lattice(struct setup *setup, struct error *error)
{
    if (!advise_on_speed(setup, error) || !advise_on_precision(setup, error))
        return false;
    advise_on_resolution(setup);
    return true;
}

/* An inlet's ramp is not in the case, so nothing else tells that a short run never reached the velocity given. */
static void advise_on_ramps(struct setup *setup)
{
    const struct requests *requests = &setup->requests;
    bool averages = requests->average.on && requests->average.from < requests->run.steps;
    double step = (double)(averages ? requests->average.from : requests->run.steps);
    for (int s = 0; s < setup->problem.surface_count; s++) {
        const struct surface *surface = &setup->problem.surfaces[s];
        if (surface->kind != SURFACE_VELOCITY || setup->state->conditions[s].modulation)
            continue;
        double reached = function_at(&surface->modulation, (double[3]){step});
        if (reached < 0.99) {
            setup_warn(setup,
                       "inlet %s rises to its velocity until time %.3g, and has only %.0f%% of it when %s; "
                       "choose a later time, or start from an initial.velocity",
                       surface->name, RAMP_TIMES * setup->state->flow_time, 100 * reached,
                       averages ? "[average] starts" : "the run ends");
            return;
        }
    }
}

void advise_on_timing(struct setup *setup)
{
    advise_on_ramps(setup);
    if (setup->problem.smagorinsky > 0 && !setup->state->settings.run->until.given &&
        cell_reynolds(setup) > cell_reynolds_limit(setup))
        setup_warn(setup, "a turbulent flow never becomes steady, so this run is likely to go on to its limit; "
                          "give run.until a duration, and average.from for the means");
}

char *setup_remedy(const struct setup *setup, enum trouble trouble, double peak_speed)
{
    const struct problem *problem = &setup->problem;
    double expected = setup_lattice_speed(setup), speed = fmax(expected, peak_speed);
    bool coarse = cell_reynolds(setup) > cell_reynolds_limit(setup) / 2;
    /* The last speeds of a flow that blows up for want of cells say nothing about the time step. */
    if (trouble == TROUBLE_TOO_FAST || expected > FAST || (trouble == TROUBLE_BLOWN_UP && !coarse)) {
        g_autofree char *slower = slower_lattice(setup, fmin(speed, 1));
        const char *other = problem->choices.precision == PRECISION_FIXED16 ? ", or lattice.precision = single"
                            : problem->collision != COLLISION_REGULARIZED   ? ", or lattice.collision = regularized"
                                                                            : "";
        return speed > FAST ? g_strdup_printf("a lattice speed of %.2g is too high; %s%s", speed, slower, other)
                            : g_strdup_printf("the flow may be faster or more abrupt than the time step allows; %s%s",
                                              slower, other);
    }
    g_autofree char *cause = too_coarse(setup), *finer = finer_grid(setup);
    /* The eddy viscosity does not cure the checkerboard under a moving wall. */
    bool model_helps =
        trouble == TROUBLE_BLOWN_UP && setup->state->drives.wall_speed == 0 && problem->smagorinsky < 0.17;
    const char *first = problem->collision != COLLISION_REGULARIZED ? "set lattice.collision = regularized or "
                        : !model_helps                              ? ""
                        : problem->smagorinsky < 0.1                ? "set lattice.smagorinsky = 0.1 or "
                                                                    : "set lattice.smagorinsky = 0.17 or ";
    return g_strdup_printf("%s; %s%s", cause, first, finer);
}
