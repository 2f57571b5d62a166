/* The reference temperature and the scale of temperature differences. */
#include "app/setup/stages.h"

struct prescribed {
    struct tally all, inlets; /* each surface adds its mean once, and its extremes */
    double peak_flux;
};

static void include(struct tally *total, const struct tally *part)
{
    if (!part->count)
        return;
    total->low = total->count ? fmin(total->low, part->low) : part->low;
    total->high = total->count ? fmax(total->high, part->high) : part->high;
    total->sum += tally_mean(part);
    total->count++;
}

static struct prescribed survey_temperatures(const struct setup *setup)
{
    struct prescribed prescribed = {0};
    for (int s = 0; s < setup->problem.surface_count; s++) {
        const struct condition *condition = &setup->state->conditions[s];
        include(&prescribed.all, &condition->temperatures);
        if (condition->is_inlet)
            include(&prescribed.inlets, &condition->temperatures);
        prescribed.peak_flux = fmax(prescribed.peak_flux, tally_peak(&condition->fluxes));
    }
    /* Beside hot and cold surfaces, an initial field is only a first guess. */
    if (prescribed.all.high == prescribed.all.low)
        include(&prescribed.all, &setup->state->drives.initial_temperatures);
    return prescribed;
}

/* Adds a note for each inlet that lets in fluid at the reference temperature, and returns whether there is any. */
static bool note_open_inlets(struct setup *setup)
{
    bool any = false;
    for (int s = 0; s < setup->problem.surface_count; s++)
        if (condition_takes_reference_temperature(&setup->state->conditions[s])) {
            setup_note(setup, "inlet %s has no temperature, so it lets in fluid at the reference temperature, %g",
                       setup->problem.surfaces[s].name, setup->units.temperature_offset);
            any = true;
        }
    return any;
}

/* Equal samples do not prove this, as they may all miss a small hot spot. */
static bool are_all_uniform(const struct setup *setup)
{
    bool uniform = value_is_uniform(&setup->state->settings.initial->temperature);
    for (int s = 0; s < setup->problem.surface_count; s++)
        uniform &= value_is_uniform(setup->state->conditions[s].temperature) &&
                   value_is_uniform(setup->state->conditions[s].heat_flux);
    return uniform;
}

void temperatures_choose(struct setup *setup)
{
    const struct settings *settings = &setup->state->settings;
    const struct value *stated = &settings->heat->reference_temperature;
    struct prescribed prescribed = survey_temperatures(setup);
    double offset =
        stated->given ? stated->number : tally_mean(prescribed.inlets.count ? &prescribed.inlets : &prescribed.all);
    setup->units.temperature_offset = offset;

    double span = prescribed.all.high - prescribed.all.low;
    bool reference_enters = note_open_inlets(setup) || (span == 0 && !settings->initial->temperature.given);
    if (reference_enters && prescribed.all.count)
        span = fmax(prescribed.all.high, offset) - fmin(prescribed.all.low, offset);
    if (span == 0)
        span = prescribed.peak_flux * setup->reference.length / setup->fluid.conductivity;
    if (span == 0 && are_all_uniform(setup))
        setup_warn(
            setup,
            "every temperature in the case is %g, so no heat will flow; give an inlet, a wall or [initial] another",
            prescribed.all.count ? prescribed.all.low : offset);
    const struct value *difference = &settings->reference->temperature_difference;
    setup->reference.temperature_difference = difference->given ? difference->number : span > 0 ? span : 1;
    setup->units.temperature_scale = span > 0 ? span : setup->reference.temperature_difference;
}
