/* The time step: what the case fixes, or else the longest that the flow and its modulations allow. */
#include "app/setup/stages.h"

/* The largest difference of pressure in lattice units: 15% of the density. */
#define MOST_PRESSURE 0.05

enum { STEPS_A_PERIOD = 200 };

/* Sound is slow on the lattice, so fluid far from an oscillating boundary lags behind it. This is the largest lag
 * allowed across the box, in radians. The relative error is its square over 2 for a given velocity, and over 24 between
 * two pressures. A sliding wall makes sound only at its ends. */
static const double MOST_PHASE[] = {[SURFACE_WALL] = 1, [SURFACE_VELOCITY] = 0.1, [SURFACE_PRESSURE] = 0.25};

/* A body that travels takes its field of pressure along, which compresses the fluid: at 0.1 that adds 6% to a drag. */
double time_step_default_speed(const struct setup *setup)
{
    for (int i = 0; i < setup->state->body_count; i++) {
        const struct body_settings *body = setup->state->bodies[i].settings;
        if (body->free.choice || !value_is_uniform(&body->displacement))
            return 0.05;
    }
    return setup->state->drives.inlet_speed > 0 ? 0.075 : 0.1;
}

double time_step_for(const struct setup *setup, double peak)
{
    const struct lattice_settings *lattice = setup->state->settings.lattice;
    const struct fluid *fluid = &setup->fluid;
    double dx = setup->units.dx;
    if (setup->state->lattice_units)
        return 1;
    if (setup->state->kept_dt > 0 && peak == setup->state->first_speed)
        return setup->state->kept_dt;
    if (lattice->dt.given)
        return lattice->dt.number;
    if (lattice->tau.given)
        return (lattice->tau.number - 0.5) / 3 * dx * dx / fluid->viscosity;
    if (lattice->speed.given)
        return lattice->speed.number * dx / peak;
    if (setup->state->kept_dt > 0)
        return fmin(time_step_default_speed(setup) * dx / peak, setup->state->kept_dt);
    double at_tau_one = dx * setup_finest_spacing(setup) / (6 * fmax(fluid->viscosity, fluid->diffusivity));
    double span = fmax(setup->state->drives.pressure_span, zones_pressure(setup));
    double under_pressure = fmin(dx * sqrt(MOST_PRESSURE * fluid->density / span), zones_longest_step(setup, peak));
    double step = fmin(time_step_default_speed(setup) * dx / peak, fmin(at_tau_one, under_pressure));
    return setup->state->longest_dt > 0 ? fmin(step, setup->state->longest_dt) : step;
}

static bool makes_sound(const struct setup *setup, const struct surface *surface)
{
    bool endless = surface->kind == SURFACE_WALL && !setup->state->body_count;
    for (int a = 0; a < setup->units.dimensions; a++)
        endless &= function_is_zero(&surface->velocity[a]) || setup->problem.grid.periodic[a];
    return !endless;
}

static double step_for_period(const struct setup *setup, const struct surface *surface, double period)
{
    /* Where friction outweighs inertia, as in a capillary, pressure spreads by diffusion and lags all the more. */
    double frequency = 2 * G_PI / period, gap = drives_gap(setup);
    double friction = surface->kind == SURFACE_WALL ? 0 : 12 * setup->fluid.viscosity / (gap * gap);
    double wavenumber = sqrt(frequency * hypot(frequency, friction)) * sqrt(3) / setup->units.dx;
    double for_sound = MOST_PHASE[surface->kind] / (wavenumber * domain_longest_side(setup));
    return fmin(period / STEPS_A_PERIOD, makes_sound(setup, surface) ? for_sound : INFINITY);
}

static void advise_on_step(struct setup *setup, const char *name, double usual)
{
    double needed = setup->state->longest_dt, taken = time_step_for(setup, setup->state->peak_speed);
    if (taken < usual / 10)
        setup_note(setup, "the time step is %.0f times smaller than the flow needs, to follow the modulation of %s",
                   usual / taken, name);
    else if (taken > 2 * needed && setup->state->lattice_units)
        setup_warn(setup, "the modulation of %s is too fast for the lattice to follow; make it %.0f times slower", name,
                   ceil(taken / needed));
    else if (taken > 2 * needed)
        setup_warn(setup, "the modulation of %s is too fast for this time step; set lattice.dt = %.2g", name, needed);
}

/* The shortest of any of a value's formulas of time. */
static double period_of(const struct value *value, double horizon, double duration, double step)
{
    double period = INFINITY;
    for (int i = 0; !value_is_uniform(value) && i < value->count; i++)
        period = fmin(period, fmin(modulation_period(value->formulas[i], horizon, step / 1000),
                                   modulation_period(value->formulas[i], duration, step / 1000)));
    return period;
}

/* That of a swing which speeds up as suddenly as a formula does, though it may be only a ramp. */
static double period_of_start(const struct value *value, double duration)
{
    enum { SAMPLES = 200 };
    double period = INFINITY, step = duration / SAMPLES;
    for (int i = 0; !value_is_uniform(value) && i < value->count; i++) {
        double speed = 0, change = 0, at[3];
        for (int n = 0; n + 2 <= SAMPLES; n++) {
            for (int k = 0; k < 3; k++)
                at[k] = formula_at(value->formulas[i], (double[3]){(n + k) * step});
            speed = fmax(speed, fabs(at[2] - at[1]));
            change = fmax(change, fabs(at[2] - 2 * at[1] + at[0]));
        }
        if (change > 1e-6 * speed)
            period = fmin(period, modulation_rounded(2 * G_PI * step * speed / change));
    }
    return period;
}

void time_step_limit(struct setup *setup, double duration)
{
    struct setup_state *state = setup->state;
    double usual = time_step_for(setup, state->peak_speed), longest = INFINITY;
    /* It looks beyond a short run, so that extending one seldom needs another time step. */
    double horizon = 400 * sqrt(3) * domain_longest_side(setup) / setup->units.dx * usual;
    const char *name = NULL;
    for (int s = 0; s < setup->problem.surface_count; s++) {
        const struct body_settings *body =
            s >= body_surface(setup, 0) ? state->bodies[s - body_surface(setup, 0)].settings : NULL;
        double period = period_of(state->conditions[s].modulation, horizon, duration, usual);
        if (body)
            period = fmin(period_of(&body->displacement, horizon, duration, usual),
                          period_of(&body->angle, horizon, duration, usual));
        double step = isfinite(period) ? step_for_period(setup, &setup->problem.surfaces[s], period) : INFINITY;
        double start = body && !isfinite(period) ? fmin(period_of_start(&body->displacement, duration),
                                                        period_of_start(&body->angle, duration))
                                                 : INFINITY;
        /* No step would resolve a jolt. */
        if (isfinite(start))
            step = fmax(step_for_period(setup, &setup->problem.surfaces[s], start), usual / 10);
        state->period = fmin(state->period, period);
        name = step < longest ? setup->problem.surfaces[s].name : name;
        longest = fmin(longest, step);
    }
    if (!name)
        return;
    state->longest_dt = longest;
    advise_on_step(setup, name, usual);
}
