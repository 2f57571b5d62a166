/* The models of turbulence, where the case leaves them open. */
#include "app/setup/stages.h"

/* Smagorinsky's constant, by how often the run has diverged. */
static const double SMAGORINSKY[] = {0.1, 0.1, 0.17, 0.25};
/* Below these, the cells resolve a turbulent flow, and the viscous layer on its wall. */
static const double RESOLVED_CELL_REYNOLDS = 20, RESOLVED_Y_PLUS = 3.5;
/* The rms of the eddies in a boundary layer, and that of those which start a periodic flow, in friction velocities. */
static const double LAYER_EDDIES = 1.9, FIRST_EDDIES = 2.5;
/* What a duct that is no part of the case delivers. */
static const double DUCT_INTENSITY = 0.06;
/* A turbulent flow's forces need this many cells across a duct or through a body, or ten times as many along a thin
 * one. */
static const double FEWEST_CELLS = 24;
/* A duct whose roughness is this share of its diameter needs twice as many. */
static const double ROUGH_DUCT = 0.005;

static bool check_bulk_velocity(const struct setup *setup, struct error *error)
{
    const struct fluid_settings *fluid = setup->state->settings.fluid;
    if (!fluid->bulk_velocity.given)
        return true;
    if (value_is_zero(&fluid->bulk_velocity))
        return value_fail(&fluid->bulk_velocity, error, "must not be 0; leave it out for a flow that nothing drives");
    for (int a = 0; a < 3; a++) {
        if (fluid->bulk_velocity.numbers[a] != 0 && !setup->problem.grid.periodic[a])
            return value_fail(&fluid->bulk_velocity, error,
                              "needs domain.periodic to include %s; between openings, give an inlet a flow_rate",
                              axis_names[a]);
        if (fluid->acceleration.numbers[a] != 0 && setup->problem.grid.periodic[a])
            return value_fail(&fluid->bulk_velocity, error,
                              "sets the force along periodic axes, which acceleration also does; give one of them");
    }
    return true;
}

bool turbulence_check(const struct setup *setup, struct error *error)
{
    for (int s = 0; s < setup->problem.surface_count; s++) {
        const struct condition *condition = &setup->state->conditions[s];
        if (!condition->wall)
            continue;
        bool rough = condition->roughness->number > 0;
        if (rough && condition->wall->choice == WALL_CHOICE_NO_SLIP)
            return value_fail(condition->roughness, error,
                              "acts through the wall model, which wall = no-slip turns off");
        if (condition->modulation && (rough || condition->wall->choice == WALL_CHOICE_MODELLED))
            return value_fail(rough ? condition->roughness : condition->wall, error,
                              "a wall with a modulation cannot be modelled");
    }
    return check_bulk_velocity(setup, error);
}

static enum wall_rule choose_rule(const struct setup *setup, int surface)
{
    const struct setup_state *state = setup->state;
    const struct condition *condition = &state->conditions[surface];
    int choice = condition->wall ? condition->wall->choice : WALL_CHOICE_AUTO;
    if (!regime_is_wall(setup, surface) || choice == WALL_CHOICE_NO_SLIP || condition->modulation ||
        state->kept_dt > 0 || setup->problem.surfaces[surface].motion.kind)
        return WALL_NO_SLIP;
    bool rough = condition->roughness && condition->roughness->number > 0;
    bool needed = state->turbulent && regime_has_turbulent_layer(setup, surface) &&
                  (rough || regime_y_plus(setup, surface) > RESOLVED_Y_PLUS);
    /* A fast wall makes the cells beside it flicker, unless it slips. */
    bool flickers = state->caution > 1 && surface_moves(&setup->problem.surfaces[surface]);
    if (!needed && !flickers && choice != WALL_CHOICE_MODELLED)
        return WALL_NO_SLIP;
    /* On a body, a gradient of pressure would pass for friction. */
    return setup_is_obstacle(setup, surface) ? WALL_MODELLED : WALL_STEERED;
}

/* The largest of any wall that confines the flow, or of those that are rough. */
static double conduit_friction(const struct setup *setup, bool only_rough)
{
    double most = 0;
    for (int s = 0; s < setup->problem.surface_count; s++) {
        const struct value *roughness = setup->state->conditions[s].roughness;
        if (regime_is_wall(setup, s) && !setup_is_obstacle(setup, s) &&
            (!only_rough || (roughness && roughness->number > 0)))
            most = fmax(most, regime_friction_velocity(setup, s));
    }
    return most;
}

static bool is_turbulent_profile(const struct setup *setup, int surface)
{
    return setup->state->turbulent && setup->problem.geometry.apertures[surface].profile &&
           regime_is_turbulent_inlet(setup, surface);
}

/* Without its eddies, the boundary layer that comes in would not keep its shape. */
static double choose_intensity(const struct setup *setup, int surface)
{
    const struct condition *condition = &setup->state->conditions[surface];
    double speed = regime_inlet_speed(setup, surface);
    if (speed == 0 || condition->keys->turbulence.given)
        return speed > 0 ? condition->keys->turbulence.number : 0;
    if (!setup->state->turbulent || setup->units.dimensions == 2)
        return 0;
    if (is_turbulent_profile(setup, surface) && !regime_fills_conduit(setup))
        return DUCT_INTENSITY;
    bool duct = regime_fills_conduit(setup);
    return duct || !value_is_uniform(condition->velocity) ? LAYER_EDDIES * conduit_friction(setup, !duct) / speed : 0;
}

void turbulence_choose(struct setup *setup)
{
    struct setup_state *state = setup->state;
    struct problem *problem = &setup->problem;
    const struct run_settings *run = state->settings.run;
    state->turbulent = regime_is_turbulent(setup) && state->kept_dt == 0;
    bool unresolved = state->peak_speed * setup->units.dx / setup->fluid.viscosity > RESOLVED_CELL_REYNOLDS;
    if (!setup_states_smagorinsky(setup))
        problem->smagorinsky = state->caution || (state->turbulent && unresolved) ? SMAGORINSKY[state->caution] : 0;
    for (int s = 0; s < problem->surface_count; s++) {
        state->surfaces[s].rule = choose_rule(setup, s);
        struct condition *condition = &state->conditions[s];
        condition->intensity = choose_intensity(setup, s);
        if (is_turbulent_profile(setup, s) && !condition->is_blunt)
            geometry_blunt_profile(problem, s);
        condition->is_blunt |= is_turbulent_profile(setup, s);
    }
    const struct heading *average = settings_get(&state->settings, SECTION_AVERAGE, 0);
    problem->means = state->may_average =
        average->given || ((state->turbulent || state->has_motion) && !run->until.given);
    for (int n = 0; n < problem->scalar_count; n++)
        state->scalars[n].solved &= !problem->means;
}

/* A periodic flow starts at its mean speed. If it is turbulent, it starts with its eddies too. */
static void convert_start(struct setup *setup)
{
    const struct setup_state *state = setup->state;
    struct problem *problem = &setup->problem;
    double per_speed = setup->units.dt / setup->units.dx, force = vector_length(problem->acceleration);
    problem->stirring = 0;
    if (state->settings.initial->velocity.given || state->earlier || state->conduit.axis < 0 ||
        !problem->grid.periodic[state->conduit.axis])
        return;
    bool turbulent = state->turbulent && regime_fills_conduit(setup);
    double forced = turbulent && force > 0 && !state->conduit.has_obstacles && !zones_hold_back(setup)
                        ? regime_friction_speed(setup) / force
                        : 0;
    for (int a = 0; a < 3 && state->stream < 0; a++)
        problem->initial_velocity[a].constant =
            problem->bulk_velocity[a] + forced * per_speed * problem->acceleration[a];
    if (turbulent) {
        problem->stirring = FIRST_EDDIES * conduit_friction(setup, false) * per_speed;
        problem->disturbance_length = state->conduit.diameter / 4 / setup->units.dx;
        problem->disturbance = 0;
    }
}

void turbulence_convert(struct setup *setup)
{
    struct setup_state *state = setup->state;
    double per_speed = setup->units.dt / setup->units.dx;
    for (int a = 0; a < 3; a++)
        setup->problem.bulk_velocity[a] = state->settings.fluid->bulk_velocity.numbers[a] * per_speed;
    if (!state->survey)
        return;
    for (int s = 0; s < setup->problem.surface_count; s++) {
        const struct condition *condition = &state->conditions[s];
        struct surface *surface = &state->surfaces[s];
        surface->roughness = condition->roughness ? condition->roughness->number / setup->units.dx : 0;
        surface->eddy_speed = regime_inlet_speed(setup, s) * per_speed;
        surface->turbulence = condition->intensity * surface->eddy_speed;
    }
    convert_start(setup);
}

static void advise_on_body(struct setup *setup, int surface)
{
    const double *extent = setup->state->survey[surface].extent;
    const struct shape *shape = setup->problem.surfaces[surface].shape;
    double least = INFINITY, most = 0;
    for (int a = 0; a < setup->units.dimensions; a++)
        if (extent[a] < setup->problem.grid.cells[a] - 1) {
            least = fmin(least, extent[a]);
            most = fmax(most, extent[a]);
        }
    double cells = shape->kind == SHAPE_NACA ? shape->chord / 10
                   : shape_length(shape) > 0 ? shape_length(shape)
                                             : fmax(least, most / 10);
    /* A run to an accuracy ends on twice its first cells at the soonest. */
    setup->under_resolved |= 2 * cells / setup->state->survey[surface].spacing < FEWEST_CELLS - 0.5;
    if (cells / setup->state->survey[surface].spacing < FEWEST_CELLS - 0.5)
        setup_warn(
            setup,
            "body %s has too few cells for its forces in a turbulent flow to be trusted; a spacing of %.2g would do",
            setup->problem.surfaces[surface].name, 0.95 * setup->units.dx * cells / FEWEST_CELLS);
}

static void advise_on_duct(struct setup *setup)
{
    double diameter = setup->state->conduit.diameter, fewest = FEWEST_CELLS, spacing = 0;
    for (int s = 0; s < setup->problem.surface_count; s++) {
        if (regime_is_wall(setup, s) && !setup_is_obstacle(setup, s))
            spacing = fmax(spacing, setup_spacing_on(setup, s));
        const struct value *roughness = setup->state->conditions[s].roughness;
        if (roughness && roughness->number >= ROUGH_DUCT * diameter && !setup_is_obstacle(setup, s))
            fewest = 2 * FEWEST_CELLS;
    }
    if (regime_fills_conduit(setup) && diameter / spacing < fewest - 0.5)
        setup_warn(setup,
                   "the duct has too few cells for the pressure drop of a turbulent flow to be trusted; a spacing of "
                   "%.2g would do",
                   0.95 * diameter / fewest);
}

static void describe_choices(struct setup *setup)
{
    enum { MOST_NAMED = 8 };
    const struct problem *problem = &setup->problem;
    g_autoptr(GString) text = g_string_new(setup->state->turbulent ? "the flow is turbulent: " : "");
    if (problem->smagorinsky > 0)
        g_string_append_printf(text, "Smagorinsky's constant is %g", problem->smagorinsky);
    else
        g_string_append(text, "the cells need no eddy viscosity");
    for (int s = problem->surface_count - 1, named = 0; s >= 0 && named < MOST_NAMED; s--) {
        const struct surface *surface = &problem->surfaces[s];
        named += regime_is_wall(setup, s) || surface->turbulence > 0;
        if (surface->turbulence > 0)
            g_string_append_printf(text, "; %s has %.2g%% turbulence", surface->name,
                                   100 * setup->state->conditions[s].intensity);
        else if (regime_is_wall(setup, s) && surface->rule == WALL_NO_SLIP && !regime_has_turbulent_layer(setup, s))
            g_string_append_printf(text, "; %s is no-slip, with a laminar boundary layer", surface->name);
        else if (regime_is_wall(setup, s))
            g_string_append_printf(text, "; %s is %s, at a y+ near %.0f", surface->name,
                                   surface->rule == WALL_NO_SLIP ? "no-slip" : "modelled", regime_y_plus(setup, s));
    }
    setup_note(setup, "%s", text->str);
}

void turbulence_advise(struct setup *setup)
{
    enum { MOST_BODIES = 8 };
    const struct setup_state *state = setup->state;
    if (state->turbulent || state->caution)
        describe_choices(setup);
    if (state->turbulent)
        advise_on_duct(setup);
    guint said = setup->warnings->len;
    for (int s = 0; s < setup->problem.surface_count && setup->warnings->len < said + MOST_BODIES; s++) {
        const struct value *roughness = state->conditions[s].roughness;
        if (state->turbulent && setup->problem.smagorinsky > 0 && setup_is_obstacle(setup, s))
            advise_on_body(setup, s);
        if (roughness && roughness->number > 0 && regime_is_wall(setup, s) && !state->turbulent)
            setup_note(setup, "the flow is laminar, so the roughness of %s has no effect",
                       setup->problem.surfaces[s].name);
    }
    if (state->caution && !state->turbulent) {
        g_autofree char *finer = remedy_finer(
            setup, 1.25 * remedy_cell_reynolds(setup) / remedy_cell_reynolds_limit(setup, COLLISION_REGULARIZED) + 0.5);
        setup_warn(setup,
                   "the cells are too coarse for this flow, which runs only with an eddy viscosity, so its results are "
                   "rough%s%s",
                   finer ? "; " : "", finer ? finer : "");
    }
}

bool setup_can_stabilize(const struct setup *setup)
{
    return !setup_states_smagorinsky(setup) && !setup->state->settings.lattice->collision.choice &&
           setup->state->kept_dt == 0 && setup->state->caution + 1 < (int)G_N_ELEMENTS(SMAGORINSKY) &&
           setup_lattice_speed(setup) <= FAST_SPEED &&
           remedy_cell_reynolds(setup) > remedy_cell_reynolds_limit(setup, COLLISION_REGULARIZED) / 2;
}
