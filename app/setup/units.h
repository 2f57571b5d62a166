/* The user's units against the lattice's. */
#pragma once

#include "solver/model/field.h"

#include <stdint.h>

struct units {
    int dimensions;
    double dx, dt, origin[3]; /* the origin is the low corner of the box; origin[2] is 0 in 2D */
    double density, specific_heat;
    double pressure_offset; /* an outlet's pressure, which the lattice holds as 0 */
    double temperature_offset, temperature_scale;
    const struct conversion *scalars; /* of the named ones */
    bool si;                          /* the case has units or a material, so all is in SI */
    bool celsius;                     /* but for temperatures, which are then in degC */
};

/* user's value = scale * lattice value + offset */
struct conversion {
    double scale, offset;
};

struct conversion units_of(const struct units *units, enum dimension dimension);
/* As units_of, but an rms and a shear stress have no offset. */
struct conversion units_of_field(const struct units *units, struct field field);

static inline double units_convert(struct conversion conversion, double lattice_value)
{
    return conversion.scale * lattice_value + conversion.offset;
}

static inline double units_time(const struct units *units, int64_t step)
{
    return (double)step * units->dt;
}

/* In lattice coordinates cell i has its centre at i + 1/2. In 2D the user's z is 0 and the lattice's is 1/2. */
void units_to_user(const struct units *units, const double lattice[3], double user[3]);
void units_to_lattice(const struct units *units, const double user[3], double lattice[3]);

/* A point in lattice coordinates, as in "(0.5, 1.25)"; g_free it. */
char *units_place_text(const struct units *units, const double lattice[3]);

/* The user's value of one lattice unit of each; in 2D, for a unit depth. */
double units_force(const struct units *units);
double units_torque(const struct units *units);
double units_flow_rate(const struct units *units);
double units_heat_rate(const struct units *units);
