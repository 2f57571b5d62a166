/* The keys of the sections that describe the flow and the run. */
#pragma once

#include "app/case/output_options.h"

struct domain_settings {
    struct heading heading;
    struct value size, around, cells, spacing, accuracy, origin, periodic;
};

struct fluid_settings {
    struct heading heading;
    struct value material, viscosity, dynamic_viscosity, reynolds, density, acceleration, bulk_velocity;
    struct value rheology, consistency, index, yield_stress, zero_viscosity, infinite_viscosity, relaxation_time;
};

enum rheology_kind { RHEOLOGY_NEWTONIAN, RHEOLOGY_POWER_LAW, RHEOLOGY_CARREAU, RHEOLOGY_HERSCHEL_BULKLEY };

struct reference_settings {
    struct heading heading;
    struct value length, velocity, area, temperature_difference;
};

struct lattice_settings {
    struct heading heading;
    struct value stencil, collision, smagorinsky, speed, tau, dt, precision, layout, order, schedule, blocks;
};

struct initial_settings {
    struct heading heading;
    struct value from, velocity, pressure, temperature;
};

enum boundary_type { BOUNDARY_WALL, BOUNDARY_SLIP, BOUNDARY_INLET, BOUNDARY_OUTLET };

enum wall_choice { WALL_CHOICE_AUTO, WALL_CHOICE_NO_SLIP, WALL_CHOICE_MODELLED };

enum inlet_profile { PROFILE_DEVELOPED, PROFILE_UNIFORM };

struct boundary_settings {
    struct heading heading;
    struct value type, velocity, flow_rate, profile, pressure, resistance, body, near, modulation, temperature,
        heat_flux, face, min, max, wall, roughness, turbulence;
};

enum body_shape {
    BODY_CIRCLE,
    BODY_SPHERE,
    BODY_CYLINDER,
    BODY_BOX,
    BODY_NACA,
    BODY_FORMULA,
    BODY_MESH,
    BODY_IMAGE,
    BODY_VOXELS,
    BODY_AIRFOIL,
};

enum body_surface { BODY_CURVED, BODY_STAIRCASE };

struct body_settings {
    struct heading heading;
    struct value shape, center, radius, axis, length, min, max, digits, chord, at, attack, inside, file, scale, fit,
        offset, hollow, ground, counts, solid, angle, pivot, invert, velocity, surface, temperature, heat_flux,
        material, conductivity, density, specific_heat, power, wall, roughness, spin, displacement, free;
};

static inline bool body_is_mask(const struct body_settings *body)
{
    return body->shape.choice == BODY_IMAGE || body->shape.choice == BODY_VOXELS;
}

struct heat_settings {
    struct heading heading;
    struct value diffusivity, prandtl, conductivity, buoyancy, reference_temperature, specific_heat, source;
};

enum run_variant { RUN_STEADY, RUN_DURATION };

struct run_settings {
    struct heading heading;
    struct value until, limit, tolerance;
};

struct checkpoint_settings {
    struct heading heading;
    struct value minutes, final;
};

enum sweep_mode { SWEEP_GRID, SWEEP_ZIP };

struct sweep_settings {
    struct heading heading;
    struct value mode, points;
};

extern const char *const face_names[];

extern const struct option domain_options[], fluid_options[], reference_options[], lattice_options[], initial_options[],
    boundary_options[], body_options[], heat_options[], run_options[], checkpoint_options[], sweep_options[];
