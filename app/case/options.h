/* The table of sections and keys. It drives reading, overrides, defaults, ranges, the fingerprint and the manual. */
#pragma once

#include "app/case/value.h"

enum section_id {
    SECTION_PARAMETERS,
    SECTION_DOMAIN,
    SECTION_FLUID,
    SECTION_REFERENCE,
    SECTION_LATTICE,
    SECTION_INITIAL,
    SECTION_BOUNDARY,
    SECTION_BODY,
    SECTION_HEAT,
    SECTION_RUN,
    SECTION_HISTORY,
    SECTION_AVERAGE,
    SECTION_PROBE,
    SECTION_LINE,
    SECTION_IMAGE,
    SECTION_VTK,
    SECTION_ARRAY,
    SECTION_CHECKPOINT,
    SECTION_SWEEP,
    SECTION_COUNT
};

/* Each section is read into a struct that starts with this, and has a member for each key. */
struct heading {
    enum section_id id;
    const char *name, *title, *where;
    bool given; /* the case has the section */
};

struct domain_settings {
    struct heading heading;
    struct value size, cells, spacing, origin, periodic;
};

struct fluid_settings {
    struct heading heading;
    struct value viscosity, reynolds, density, acceleration;
};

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
    struct value velocity, pressure, temperature;
};

enum boundary_type { BOUNDARY_WALL, BOUNDARY_SLIP, BOUNDARY_INLET, BOUNDARY_OUTLET };

struct boundary_settings {
    struct heading heading;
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
    struct heading heading;
    struct value shape, center, radius, axis, length, min, max, digits, chord, at, attack, inside, file, scale, fit,
        offset, hollow, counts, angle, pivot, invert, velocity, surface, temperature;
};

struct heat_settings {
    struct heading heading;
    struct value diffusivity, prandtl, buoyancy, reference_temperature, specific_heat;
};

enum run_variant { RUN_STEADY, RUN_DURATION };

struct run_settings {
    struct heading heading;
    struct value until, limit, tolerance;
};

struct history_settings {
    struct heading heading;
    struct value every;
};

struct average_settings {
    struct heading heading;
    struct value from;
};

struct probe_settings {
    struct heading heading;
    struct value at;
};

struct line_settings {
    struct heading heading;
    struct value from, to, points;
};

struct image_settings {
    struct heading heading;
    struct value view, field, every, range, colormap, streamlines, region, width, slice, level, camera, bare, animate;
};

/* [vtk] and [array] */
struct volume_settings {
    struct heading heading;
    struct value fields, every, region, stride, compress;
};

struct checkpoint_settings {
    struct heading heading;
    struct value minutes, final;
};

enum sweep_mode { SWEEP_GRID, SWEEP_ZIP };

struct sweep_settings {
    struct heading heading;
    struct value mode;
};

struct section_type {
    const char *name;
    const char *example_name;     /* NULL for a section that takes no name */
    const struct option *options; /* ends with a NULL key */
    size_t size;                  /* of its settings */
    const char *help;
};

extern const struct section_type section_types[SECTION_COUNT];
extern const char *const face_names[];

/* Whatever the letter case; NULL if there is none. */
const struct option *option_find(enum section_id section, const char *key);
/* NULL for a section without variants. */
const struct option *option_selector(enum section_id section);

static inline bool option_applies(const struct option *option, int variant)
{
    return !option->variants || option->variants >> variant & 1;
}
