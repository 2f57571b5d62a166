/* Units of measurement, as users write them. */
#pragma once

#include "solver/base/error.h"

#define CELSIUS_ZERO 273.15

/* A number n in this unit is scale * n + offset in SI, or in degrees if it is an angle. All zeros is no unit. */
struct unit {
    char text[40];
    char base[40]; /* equal for units of one dimension; "1" for a pure number */
    double scale, offset;
};

bool unit_parse(const char *text, struct unit *unit, struct error *error);

/* Whether it has the dimension of another unit. */
bool unit_measures(const struct unit *unit, const char *other);

/* As in "a length", or its base units where the dimension has no name here. */
const char *unit_dimension(const struct unit *unit);

/* Pure numbers and angles mean the same in any system of units. */
bool unit_implies_si(const struct unit *unit);

/* Without the last digit's rounding error, so that 10 um is 1e-5. */
double unit_tidy(double converted);
