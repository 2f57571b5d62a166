/* The reference scales, the fluid's properties and the largest speed to expect. */
#include "app/setup/stages.h"

#include "app/case/materials.h"

/* Only this share of a throat's mean speed counts towards the peak. A throat may then reach a lattice speed of 0.1,
 * which is still accurate, where an inlet is held to 0.075. */
#define THROAT_SHARE 0.75

static bool states_viscosity(const struct fluid_settings *fluid)
{
    return fluid->material.given || fluid->viscosity.given || fluid->dynamic_viscosity.given || fluid->reynolds.given ||
           fluid->rheology.choice != RHEOLOGY_NEWTONIAN;
}

static bool check_lattice_units(const struct settings *settings, struct error *error)
{
    const struct lattice_settings *lattice = settings->lattice;
    const struct value *step = lattice->speed.given ? &lattice->speed : &lattice->dt;
    if (step->given && !(step == &lattice->dt && step->number == 1))
        return value_fail(
            step, error,
            "with cells alone the case is in lattice units, where dt = 1; give domain.size to choose the time step");
    if (lattice->tau.given && states_viscosity(settings->fluid))
        return value_fail(
            &lattice->tau, error,
            "in lattice units tau sets the viscosity, which [fluid] also does; give one of them, or domain.size");
    return true;
}

bool scales_check(const struct setup *setup, struct error *error)
{
    const struct settings *settings = &setup->state->settings;
    const struct fluid_settings *fluid = settings->fluid;
    const struct value *tau = &settings->lattice->tau;
    bool lattice_units = setup->state->lattice_units;
    if (tau->given && tau->number <= 0.5)
        return value_fail(tau, error, "must be above 0.5, not %g", tau->number);
    if (lattice_units && !check_lattice_units(settings, error))
        return false;
    if (!states_viscosity(fluid) && !(lattice_units && tau->given) && !setup->problem.permeameter.on)
        return heading_fail(&fluid->heading, error, "needs \"viscosity\" or \"reynolds\", or a \"material\"");
    if (fluid->dynamic_viscosity.given && !fluid->density.given && !fluid->material.given)
        return value_fail(&fluid->dynamic_viscosity, error, "needs \"density\" or \"material\" beside it");
    if (fluid->reynolds.given && !settings->reference->length.given &&
        (setup->state->body_count || setup->state->has_inlet))
        return value_fail(&fluid->reynolds, error,
                          "with a body or an inlet it needs the length that it is based on; set length in [reference]");
    return true;
}

static void choose_length(struct setup *setup)
{
    const struct setup_state *state = setup->state;
    const struct value *stated = &state->settings.reference->length;
    double least = INFINITY, most = 0;
    for (int i = 0; i < state->body_count; i++) {
        double own = shape_length(&state->bodies[i].shape) * setup->units.dx;
        least = fmin(least, own);
        most = fmax(most, own);
    }
    setup->reference.length = stated->given              ? stated->number
                              : most > 0                 ? fmin(most, domain_longest_side(setup))
                              : state->tunnel_length > 0 ? state->tunnel_length
                                                         : domain_shortest_side(setup);
    setup->reference.length_known =
        stated->given || (state->body_count ? least == setup->reference.length : !state->has_inlet);
}

static void choose_surface_scales(struct setup *setup)
{
    const struct reference_settings *stated = setup->state->settings.reference;
    struct reference *reference = &setup->reference;
    int dimensions = setup->units.dimensions, body_count = setup->state->body_count;
    double cell_side = pow(setup->units.dx, dimensions - 1);
    reference->area = stated->area.given                           ? stated->area.number
                      : dimensions == 2 && reference->length_known ? reference->length
                                                                   : 0;
    for (int s = 0; s < setup->problem.surface_count; s++) {
        const struct shape *shape = setup->problem.surfaces[s].shape;
        const struct problem *holder = setup->state->survey[s].holder;
        struct surface_scales *scales = &setup->scales[s];
        scales->spacing = setup_spacing_on(setup, s);
        scales->wetted = setup->state->survey[s].area * cell_side;
        if (stated->length.given || (!body_count && reference->length_known))
            scales->length = reference->length;
        else if (shape)
            scales->length = shape_length(shape) * setup->units.dx;
        /* A coefficient from an estimated velocity would be a guess. */
        if (!shape || reference->velocity_estimated || (shape->invert && !stated->area.given))
            continue;
        scales->area = stated->area.given ? stated->area.number
                       : dimensions == 2  ? scales->length
                                         : shape_frontal_area(holder->surfaces[s].shape, &holder->grid, holder->ranks) *
                                               nest_area(holder) * cell_side;
        if (body_count == 1)
            reference->area = scales->area;
    }
}

static bool choose_fluid(struct setup *setup, double velocity, struct error *error)
{
    const struct settings *settings = &setup->state->settings;
    const struct fluid_settings *stated = settings->fluid;
    struct fluid *fluid = &setup->fluid;
    if (stated->reynolds.given && velocity == 0)
        return value_fail(&stated->reynolds, error,
                          "no inlet, wall or initial state gives the velocity that it is based on; set one of those, "
                          "or velocity in [reference], or give viscosity instead");
    fluid->viscosity = setup->state->rheology.on         ? rheology_usual_viscosity(setup, velocity)
                       : stated->viscosity.given         ? stated->viscosity.number
                       : stated->reynolds.given          ? velocity * setup->reference.length / stated->reynolds.number
                       : stated->dynamic_viscosity.given ? stated->dynamic_viscosity.number / setup->units.density
                       : stated->material.given
                           ? material_of(&stated->material)->dynamic_viscosity / setup->units.density
                           : (settings->lattice->tau.number - 0.5) / 3;
    if (setup->units.si && !stated->material.given && !stated->density.given)
        setup_note(setup,
                   "pressures and forces are those of a density of 1 kg/m3; set fluid.density or fluid.material");
    fluid->density = setup->units.density;
    scalars_choose_diffusivities(setup);
    return true;
}

/* The speed that the fluid gains by the end of the run, where nothing holds it back. */
static double unchecked_speed(const struct setup *setup)
{
    const struct value *until = &setup->state->settings.run->until;
    double force = setup->state->drives.force;
    if (!until->in_steps)
        return force * until->number;
    double at_default_speed = sqrt(force * until->number * time_step_default_speed(setup) * setup->units.dx);
    return force * until->number * time_step_for(setup, at_default_speed);
}

/* `known` is the velocity that the case states or prescribes, or 0. */
static void choose_speeds(struct setup *setup, double known)
{
    const struct settings *settings = &setup->state->settings;
    const struct drives *drives = &setup->state->drives;
    struct reference *reference = &setup->reference;
    /* Buoyancy and modulations are known only now. */
    if (setup->state->rheology.on)
        setup->fluid.viscosity = rheology_usual_viscosity(setup, known);
    double estimate =
        drives_are_unchecked(setup) ? drives->initial_speed + unchecked_speed(setup) : drives_estimate_speed(setup);
    double peak = fmax(drives->prescribed_peak, THROAT_SHARE * drives->throat_speed);
    bool stated = settings->reference->velocity.given;
    bool fixed = stated || settings->fluid->reynolds.given || drives->inlet_speed > 0 || drives->wall_speed > 0 ||
                 drives->held_speed > 0;
    /* A small initial velocity in a driven flow is only there to disturb it. */
    reference->velocity_estimated = known == 0 || (!fixed && estimate > 2 * known);
    if (!reference->velocity_estimated) {
        reference->velocity = known;
        /* A stated velocity is trusted over the estimate, within a factor of two. */
        peak = fmax(peak, stated && estimate > 0 && drives->held_speed == 0 ? fmax(known, estimate / 2) : estimate);
        setup->state->peak_speed = peak > 0 ? peak : known;
        return;
    }
    double diffusion = fmax(setup->fluid.viscosity, setup->fluid.diffusivity) / reference->length;
    estimate = setup->state->earlier ? fmax(estimate, drives->initial_speed) : estimate;
    setup->state->peak_speed = reference->velocity = estimate > 0 ? estimate : diffusion;
}

/* The speeds so far give the length of a run that is counted in steps, and the modulations over it may raise them. */
static bool include_modulations(struct setup *setup, double known, struct error *error)
{
    const struct value *until = &setup->state->settings.run->until;
    double duration = until->number * (until->in_steps ? time_step_for(setup, setup->state->peak_speed) : 1);
    if (!modulations_measure(setup, duration, error))
        return false;
    drives_measure(setup, duration);
    choose_speeds(setup, known);
    time_step_limit(setup, duration);
    return true;
}

bool scales_choose(struct setup *setup, struct error *error)
{
    const struct settings *settings = &setup->state->settings;
    const struct drives *drives = &setup->state->drives;
    if (!motions_measure(setup, error))
        return false;
    drives_measure(setup, 0);
    choose_length(setup);
    double known = settings->reference->velocity.given ? settings->reference->velocity.number
                   : drives->held_speed > 0            ? drives->held_speed
                   : drives->inlet_speed > 0
                       ? drives->inlet_speed
                       : fmax(drives->wall_speed, setup->state->earlier ? 0 : drives->initial_speed);
    if (!choose_fluid(setup, known, error) || !scalar_scales_choose(setup, error))
        return false;
    if (drives_are_unchecked(setup) && settings->run->until.choice == RUN_STEADY)
        return value_fail(&settings->run->until, error,
                          "no wall or body holds the driven fluid back, so it never becomes steady; give a duration");
    choose_speeds(setup, known);
    if ((setup->state->has_modulation || setup->state->has_motion) && !include_modulations(setup, known, error))
        return false;
    if (known == 0 && drives->initial_speed == 0 && drives->force == 0 && drives->pressure_span == 0 &&
        !setup->problem.scalar_count && motions_falling_speed(setup) == 0)
        setup_warn(setup, "nothing sets the fluid moving: there is no moving wall, inlet, force or initial velocity");
    choose_surface_scales(setup);
    const struct lattice_settings *lattice = settings->lattice;
    bool speed_is_fixed =
        lattice->speed.given && (!setup->reference.velocity_estimated || lattice->speed.number > 0.15);
    setup->dt_is_free = !setup->state->lattice_units && !lattice->tau.given && !lattice->dt.given && !speed_is_fixed;
    return true;
}

bool scales_choose_step(struct setup *setup, struct error *error)
{
    struct reference *reference = &setup->reference;
    const struct fluid *fluid = &setup->fluid;
    double length = reference->length, slowest_diffusion = setup_slowest_diffusion(setup);
    reference->reynolds = reference->velocity * length / fluid->viscosity;
    setup->state->flow_time = fmin(length / reference->velocity, 0.1 * length * length / slowest_diffusion);
    setup->units.dt = time_step_for(setup, setup->state->peak_speed);
    setup->state->flow_time = fmin(setup->state->flow_time, zones_settling_time(setup));
    const double derived[] = {reference->reynolds,           setup->state->flow_time, setup->units.dt,
                              setup_lattice_speed(setup),    slowest_diffusion,       units_torque(&setup->units),
                              units_heat_rate(&setup->units)};
    for (size_t i = 0; i < G_N_ELEMENTS(derived); i++)
        if (!isnormal(derived[i]))
            return error_set(
                error, ERROR_INPUT,
                "%s the case's numbers are too large or too small to compute with: length %g, velocity %g, "
                "viscosity %g, density %g",
                setup->state->settings.where, length, reference->velocity, fluid->viscosity, fluid->density);
    return true;
}
