/* The fields on one wall, now and on average. */
#pragma once

#include "solver/model/field.h"
#include "solver/walls/heat.h"

enum wall_track {
    WALL_PRESSURE,
    WALL_SHEAR,
    WALL_Y_PLUS,
    WALL_TEMPERATURE,
    WALL_HEAT_FLUX,
    WALL_SHEAR_X,
    WALL_TRACKS = WALL_SHEAR_X + 3
};

/* Welford's mean and sum of squared deviations. */
struct wall_statistics {
    double means[WALL_TRACKS], squares[WALL_SHEAR_X];
};

struct wall {
    const struct problem *problem;
    const struct surface *surface;
    struct wall_mesh *mesh;
    struct wall_mesh *unmoved; /* of a moving body, which has no fit */
    struct stress_fit *fit;
    struct stress *stresses;            /* one a facet */
    struct wall_heat *heats;            /* the same, with heat */
    struct wall_statistics *statistics; /* one a facet, if the surface is averaged */
    unsigned samples;                   /* in those */
};

/* From all the cuts of one surface, by cell and then direction. */
void wall_open(struct wall *wall, const struct problem *problem, int surface, const struct cut *cuts, size_t count);
/* The part of that which follows the mesh. */
void wall_allocate(struct wall *wall);
/* Harmless on zeros. */
void wall_close(struct wall *wall);
/* Takes an exchange for each of those cuts. */
void wall_update(struct wall *wall, const struct exchange *exchanges, int64_t step);
/* Adds the present values to the statistics. */
void wall_gather(struct wall *wall);

/* A field of surfaces on a facet, in lattice units. Cp is the pressure without the fluid's weight, and is not scaled.
 */
double wall_value(const struct wall *wall, struct field field, int facet);
/* The shear stress as a vector, or its mean. */
struct vec wall_shear_vector(const struct wall *wall, enum field_form form, int facet);
