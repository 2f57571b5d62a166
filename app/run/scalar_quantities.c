#include "app/run/scalar_quantities.h"

#include <math.h>

static double user_value(const struct reading *reading, int scalar, double lattice_value)
{
    return units_convert(setup_scalar_units(reading->setup, scalar), lattice_value);
}

static const struct scalar_exchange *exchange_of(const struct reading *reading, int surface, int scalar)
{
    return &reading->sample->scalars[scalar].surfaces[surface];
}

SCALAR_QUANTITY(scalar_low)
{
    return user_value(reading, axis, reading->sample->scalars[axis].low);
}

SCALAR_QUANTITY(scalar_high)
{
    return user_value(reading, axis, reading->sample->scalars[axis].high);
}

SCALAR_QUANTITY(scalar_at_opening)
{
    const struct scalar_exchange *exchange = exchange_of(reading, index, axis);
    return user_value(reading, axis,
                      exchange->flow != 0 ? exchange->carried / exchange->flow
                                          : reading->setup->problem.scalars[axis].rest);
}

static double deviation_of(const struct scalar_exchange *exchange)
{
    return sqrt(fmax(exchange->squares / exchange->flow - pow(exchange->carried / exchange->flow, 2), 0));
}

SCALAR_QUANTITY(scalar_mixing)
{
    struct scalar_exchange inlets = {0};
    for (int s = 0; s < reading->setup->problem.surface_count; s++)
        if (setup_is_inlet(reading->setup, s)) {
            inlets.flow += exchange_of(reading, s, axis)->flow;
            inlets.carried += exchange_of(reading, s, axis)->carried;
            inlets.squares += exchange_of(reading, s, axis)->squares;
        }
    const struct scalar_exchange *own = exchange_of(reading, index, axis);
    return own->flow > 0 && deviation_of(&inlets) > 0 ? 1 - deviation_of(own) / deviation_of(&inlets) : NAN;
}

SCALAR_QUANTITY(scalar_peak)
{
    double peak = exchange_of(reading, index, axis)->peak;
    return isfinite(peak) ? user_value(reading, axis, peak) : NAN;
}

SCALAR_QUANTITY(scalar_at_probe)
{
    return user_value(reading, axis, reading->sample->scalars[axis].probes[index]);
}

/* The lattice counts what is carried from its own 0, and results from the reference temperature, or the user's 0. */
SCALAR_QUANTITY(scalar_inflow)
{
    const struct setup *setup = reading->setup;
    const struct scalar_exchange *exchange = exchange_of(reading, index, axis);
    return (exchange->rate + exchange->flow * setup->problem.scalars[axis].rest) *
           setup_scalar_units(setup, axis).scale * units_flow_rate(&setup->units);
}

SCALAR_QUANTITY(heat_rate)
{
    return scalar_inflow(reading, index, axis) * reading->setup->units.density * reading->setup->units.specific_heat;
}

SCALAR_QUANTITY(nusselt)
{
    const struct setup *setup = reading->setup;
    double flux = heat_rate(reading, index, axis) / setup->scales[index].wetted;
    return flux * setup->scales[index].length / (setup->fluid.conductivity * setup->reference.temperature_difference);
}
