/* The time step that a case's modulations need. */
#include "app/setup/stages.h"

#include <math.h>

enum { STEPS_A_PERIOD = 200 };

/* The lattice's sound is slow, so a fluid that should move as one lags behind what drives it. These are the phases that
 * a wave may gain across the box. The error is their square over 2 behind a given velocity, and over 24 between two
 * pressures. A wall that slides makes sound only where it ends. */
static const double MOST_PHASE[] = {[SURFACE_WALL] = 1, [SURFACE_VELOCITY] = 0.1, [SURFACE_PRESSURE] = 0.25};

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
    double needed = setup->state->longest_dt, taken = scales_step_for(setup, setup->state->peak_speed);
    if (taken < usual / 10)
        setup_note(setup, "the time step is %.0f times smaller than the flow needs, to follow the modulation of %s",
                   usual / taken, name);
    else if (taken > 2 * needed && setup->state->lattice_units)
        setup_warn(setup, "the modulation of %s is too fast for the lattice to follow; make it %.0f times slower", name,
                   ceil(taken / needed));
    else if (taken > 2 * needed)
        setup_warn(setup, "the modulation of %s is too fast for this time step; set lattice.dt = %.2g", name, needed);
}

void periods_resolve(struct setup *setup, double duration)
{
    struct setup_state *state = setup->state;
    double usual = scales_step_for(setup, state->peak_speed), longest = INFINITY;
    /* It looks beyond a short run, so that extending one seldom needs another time step. */
    double horizon = 400 * sqrt(3) * domain_longest_side(setup) / setup->units.dx * usual;
    const char *name = NULL;
    for (int s = 0; s < setup->problem.surface_count; s++) {
        const struct value *modulation = state->conditions[s].modulation;
        if (!modulation)
            continue;
        double period = fmin(modulation_period(modulation->formulas[0], horizon, usual / 1000),
                             modulation_period(modulation->formulas[0], duration, usual / 1000));
        double step = isfinite(period) ? step_for_period(setup, &setup->problem.surfaces[s], period) : INFINITY;
        state->period = fmin(state->period, period);
        name = step < longest ? setup->problem.surfaces[s].name : name;
        longest = fmin(longest, step);
    }
    if (!name)
        return;
    state->longest_dt = longest;
    advise_on_step(setup, name, usual);
}
