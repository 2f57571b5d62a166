/* The functions of the quantities of heat and the named scalars. `axis` is the scalar's number. */
#pragma once

#include "app/run/quantity.h"

#define SCALAR_QUANTITY(name) double name(const struct reading *reading, G_GNUC_UNUSED int index, int axis)

SCALAR_QUANTITY(scalar_low);
SCALAR_QUANTITY(scalar_high);
SCALAR_QUANTITY(scalar_at_opening);
SCALAR_QUANTITY(scalar_mixing);
SCALAR_QUANTITY(scalar_peak);
SCALAR_QUANTITY(scalar_at_probe);
SCALAR_QUANTITY(scalar_inflow);
SCALAR_QUANTITY(heat_rate);
SCALAR_QUANTITY(nusselt);
