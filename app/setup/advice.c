/* Warnings before a run. */
#include "app/setup/stages.h"

enum { FEWEST_CELLS_ACROSS = 10, SMALLEST_OPENING = 3, MOST_BODIES_ADVISED_ON = 8 };

/* A file's own coordinates seldom suit the domain, and a part that is half outside still runs. */
static void advise_on_placing(struct setup *setup, const struct body *body)
{
    const struct body_settings *keys = body->settings;
    if (body->shape.kind != SHAPE_MESH || body->shape.invert || keys->ground.given || keys->center.given ||
        keys->offset.given)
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
                   keys->heading.name, 100 * (1 - inside));
}

/* A mesh with a hole may be a bottle or a faulty solid, and the file does not say which. */
static void advise_on_holes(struct setup *setup, int body)
{
    const struct body_settings *keys = setup->state->bodies[body].settings;
    double patched = setup->problem.geometry.areas[body_surface(setup, body)].patched;
    if (keys->shape.choice == BODY_MESH && !keys->hollow.given && !keys->ground.given && !keys->invert.choice &&
        patched >= SMALLEST_OPENING)
        setup_warn(setup,
                   "body %s has holes, about %.0f cells in all, and is taken for a solid with those closed; set "
                   "hollow = yes to let the fluid in, or hollow = no to confirm",
                   keys->heading.name, patched);
}

static void advise_on_body(struct setup *setup, int body)
{
    advise_on_placing(setup, &setup->state->bodies[body]);
    advise_on_holes(setup, body);
    const struct surface *surface = &setup->problem.surfaces[body_surface(setup, body)];
    const struct surface_survey *survey = &setup->state->survey[body_surface(setup, body)];
    if (surface->motion.kind && surface->motion.field->thickened > 0.1)
        setup_note(setup, "%.0f%% of body %s is thinner than %d cells, and moves as if it were that thick",
                   100 * surface->motion.field->thickened, surface->name, THINNEST_PART);
    double across = shape_length(surface->shape);
    if (across == 0)
        across = fmax(fmax(survey->extent[0], survey->extent[1]), survey->extent[2]);
    across /= survey->spacing;
    if (survey->links > 0 && across < FEWEST_CELLS_ACROSS - 1e-6) {
        setup->under_resolved = true;
        setup_warn(setup, "body %s is under-resolved, at %.3g cells across; forces on it need %d cells or more",
                   surface->name, across, 2 * FEWEST_CELLS_ACROSS);
    }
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
    g_autofree char *slower = remedy_slower(setup, speed);
    if (prescribed > 1 - 1e-9)
        return value_fail(step_key(setup), error,
                          "the fluid would move %.3g cells a step, and the lattice needs about 0.1; %s", prescribed,
                          slower);
    if (speed > FAST_SPEED * (1 + 1e-9))
        setup_warn(setup, "the lattice speed of %.3g is high, so the run is likely to be inaccurate or unstable; %s",
                   speed, slower);
    return true;
}

static void advise_on_resolution(struct setup *setup)
{
    const struct problem *problem = &setup->problem;
    /* Away from moving walls the default collision holds much longer: in 3D, to a sphere of 24 cells at Re 3000. */
    double limit = setup->state->drives.wall_speed > 0           ? remedy_cell_reynolds_limit(setup, problem->collision)
                   : problem->smagorinsky > 0                    ? INFINITY
                   : problem->collision != COLLISION_REGULARIZED ? (setup->state->drives.inlet_speed > 0 ? 40 : 120)
                   : problem->grid.dimensions == 3               ? 200
                                                                 : INFINITY;
    if (remedy_cell_reynolds(setup) > limit && !setup_can_stabilize(setup) && !setup->state->caution) {
        g_autofree char *remedy = setup_remedy(setup, TROUBLE_BLOWN_UP, 0);
        setup_warn(setup, "the run is likely to be unstable: %s", remedy);
    }
    double tau = 0.5 + ldexp(problem->tau - 0.5, nest_finest_level(problem));
    if (tau > 2 && problem->collision != COLLISION_TRT)
        setup_warn(setup, "tau = %.3g is high, so walls will seem to slip; set lattice.collision = trt", tau);
}

static bool advise_on_precision(const struct setup *setup, struct error *error)
{
    const struct value *precision = &setup->state->settings.lattice->precision;
    double speed = setup_lattice_speed(setup);
    return precision->choice != PRECISION_FIXED16 || (speed >= 0.02 && speed <= FAST_SPEED * (1 + 1e-9)) ||
           value_fail(
               precision, error,
               "fixed16 needs a lattice speed of 0.02 to %g, and this case has %.3g; set lattice.precision = single",
               FAST_SPEED, speed);
}

bool advise_on_lattice(struct setup *setup, struct error *error)
{
    if (!advise_on_speed(setup, error) || !advise_on_precision(setup, error))
        return false;
    advise_on_resolution(setup);
    return true;
}

/* The case does not mention an inlet's ramp, so its user may not know that a short run never reaches the velocity. */
static void advise_on_ramps(struct setup *setup)
{
    const struct requests *requests = &setup->requests;
    bool averages = requests->average.on && !requests->average.earliest && requests->average.from < requests->run.steps;
    double step = (double)(averages ? requests->average.from : requests->run.steps);
    for (int s = 0; s < setup->problem.surface_count; s++) {
        const struct surface *surface = &setup->problem.surfaces[s];
        if (surface->kind != SURFACE_VELOCITY || setup->state->conditions[s].modulation)
            continue;
        double reached = surface_modulation(surface, step);
        if (reached < 0.99) {
            setup_warn(setup,
                       "inlet %s rises to its velocity until time %.3g, and has only %.0f%% of it when %s; "
                       "set boundary.%s.modulation = 1 to start at once, or choose a later time",
                       surface->name, RAMP_TIMES * setup->state->flow_time, 100 * reached,
                       averages ? "[average] starts" : "the run ends", surface->name);
            return;
        }
    }
}

void advise_on_timing(struct setup *setup)
{
    advise_on_ramps(setup);
    if (setup->state->turbulent && setup->requests.run.steady && !setup->requests.average.on)
        setup_warn(setup, "a turbulent flow seldom becomes steady, so this run is likely to go on to its limit; "
                          "leave out run.until, and it runs until its means are known");
}
