/* A case with every value read and checked by itself: one struct a section, one member a key. */
#pragma once

#include "app/case/value.h"

/* The first member of each section's struct. */
struct block {
    enum section_id id;
    const char *name, *title, *where;
    bool given; /* the case has the section */
};

struct domain_settings {
    struct block block;
    struct value size, cells, spacing, origin, periodic;
};

struct fluid_settings {
    struct block block;
    struct value viscosity, reynolds, density, acceleration;
};

struct reference_settings {
    struct block block;
    struct value length, velocity, area, temperature_difference;
};

struct lattice_settings {
    struct block block;
    struct value stencil, collision, smagorinsky, speed, tau, dt, precision, layout, order, schedule;
};

struct initial_settings {
    struct block block;
    struct value velocity, pressure, temperature;
};

enum boundary_type { BOUNDARY_WALL, BOUNDARY_SLIP, BOUNDARY_INLET, BOUNDARY_OUTLET };

struct boundary_settings {
    struct block block;
    struct value type, velocity, pressure, modulation, temperature, heat_flux, face, min, max;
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
};

enum body_surface { BODY_CURVED, BODY_STAIRCASE };

struct body_settings {
    struct block block;
    struct value shape, center, radius, axis, length, min, max, digits, chord, at, attack, inside, file, scale, fit,
        offset, hollow, counts, angle, pivot, invert, velocity, surface, temperature;
};

struct heat_settings {
    struct block block;
    struct value diffusivity, prandtl, buoyancy, reference_temperature, specific_heat;
};

enum run_variant { RUN_STEADY, RUN_DURATION };

struct run_settings {
    struct block block;
    struct value until, limit, tolerance;
};

struct history_settings {
    struct block block;
    struct value every;
};

struct average_settings {
    struct block block;
    struct value from;
};

struct probe_settings {
    struct block block;
    struct value at;
};

struct line_settings {
    struct block block;
    struct value from, to, points;
};

struct image_settings {
    struct block block;
    struct value view, field, every, range, colormap, streamlines, region, width, slice, level, camera, bare, animate;
};

/* [vtk] and [array] */
struct volume_settings {
    struct block block;
    struct value fields, every, region, stride, compress;
};

struct checkpoint_settings {
    struct block block;
    struct value minutes, final;
};

enum sweep_mode { SWEEP_GRID, SWEEP_ZIP };

struct sweep_settings {
    struct block block;
    struct value mode;
};

struct settings {
    GHashTable *parameters;
    GPtrArray *blocks[SECTION_COUNT]; /* in the file's order; a section that takes no name always has one */
    char *where;                      /* the file */
    const struct domain_settings *domain;
    const struct fluid_settings *fluid;
    const struct reference_settings *reference;
    const struct lattice_settings *lattice;
    const struct initial_settings *initial;
    const struct heat_settings *heat;
    const struct run_settings *run;
};

/* The file must outlast the settings. Clear them after a failure too. */
bool settings_read(struct settings *settings, const struct case_file *file, struct error *error);
/* What depends on the number of dimensions. */
bool settings_check_dimensions(const struct settings *settings, int dimensions, struct error *error);
void settings_clear(struct settings *settings);

/* The compiled [parameters] of a case; NULL on failure. */
GHashTable *settings_parameters(const struct case_file *file, struct error *error);

static inline int settings_count(const struct settings *settings, enum section_id id)
{
    return (int)settings->blocks[id]->len;
}

static inline const void *settings_get(const struct settings *settings, enum section_id id, int index)
{
    return settings->blocks[id]->pdata[index];
}

static inline const struct value *block_value(const struct block *block, const struct option *option)
{
    return (const struct value *)((const char *)block + option->offset);
}

/* An input error that starts with the section's place and title. Returns false. */
bool block_fail(const struct block *block, struct error *error, const char *format, ...) G_GNUC_PRINTF(3, 4);
