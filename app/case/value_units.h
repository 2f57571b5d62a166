/* The units of values against those that their keys take. */
#pragma once

#include "app/case/value.h"

/* The SI unit of a key, or NULL for a pure number. */
const char *option_unit(const struct option *option);

/* Checks the units of a value's item, which has just been read, and notes them. */
bool value_take_units(struct value *value, int item, const struct formula_units *units, struct error *error);

bool value_check_units(const struct value *value, int dimensions, struct error *error);

/* Moves a temperature from kelvins to degC, and leaves any other value alone. */
void value_to_celsius(struct value *value);
