/* The inside of a setup, and the steps that fill it. Values here are in the user's units. */
#pragma once

#include "app/case/settings.h"
#include "app/case/setup.h"
#include "solver/geometry/geometry.h"
#include "solver/geometry/shape.h"

#include <math.h>

/* The flow times over which an inlet with no modulation rises to its velocity, so as to send no shock down the box. */
enum { RAMP_TIMES = 5 };

struct tally {
    double low, high, sum;
    int64_t count; /* of the terms in `sum` */
};

/* What a case prescribes on one surface, and what that comes to on its links. */
struct condition {
    const struct block *block; /* NULL for a face never mentioned */
    const struct value *velocity, *pressure, *modulation, *temperature, *heat_flux; /* NULL where not given */
    bool is_inlet;
    struct tally speeds, pressures, temperatures, fluxes;
    double inflow;          /* volume a time */
    double started_inflow;  /* the part of it that the initial velocity has */
    double peak_modulation; /* 1 where there is none */
};

/* An inlet with no temperature of its own, unless it draws fluid out. */
static inline bool condition_takes_reference_temperature(const struct condition *condition)
{
    return condition->is_inlet && !condition->temperature && condition->inflow >= 0;
}

struct body {
    const struct body_settings *settings;
    struct shape shape;
    struct mesh mesh;
    struct voxels voxels;
};

/* The sizes of what sets the fluid moving. */
struct drives {
    double inlet_speed;               /* the mean */
    double wall_speed, initial_speed; /* the largest */
    double prescribed_peak;           /* of all these, with modulation */
    double throat_speed;              /* the inflow over the narrowest cross-section */
    double pressure_span;             /* over openings, the initial state and the fluid's weight */
    double force;                     /* the acceleration that can drive a flow, pressure gradients included */
    struct tally initial_pressures, initial_temperatures;
};

struct setup_state {
    struct case_file *file;
    struct settings settings;
    bool lattice_units;
    struct surface *surfaces;
    struct condition *conditions;  /* one a surface */
    struct surface_survey *survey; /* one a surface */
    struct body *bodies;           /* the last of the surfaces */
    int body_count;
    double (*probes)[3];
    struct drives drives;
    double peak_speed; /* the largest expected in the fluid */
    double flow_time;  /* length / velocity, or the time of diffusion where that is shorter */
    double longest_dt; /* at which sound keeps up with an oscillating opening; 0 where there is no such limit */
    double first_dt;   /* before any setup_slow_down */
    guint lasting_notes, lasting_warnings; /* those that do not depend on the time step come first */
    GPtrArray *contexts;                   /* of the problem's functions */
};

void setup_note(struct setup *setup, const char *format, ...) G_GNUC_PRINTF(2, 3);
void setup_warn(struct setup *setup, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* domain.c */
bool domain_lay_out(struct setup *setup, struct error *error);
double domain_side(const struct setup *setup, int axis);
double domain_longest_side(const struct setup *setup);
/* Of those between walls or openings, if there are any. */
double domain_shortest_side(const struct setup *setup);
/* A point of the case in lattice coordinates. Fails if it is outside the box. */
bool domain_point(const struct setup *setup, const struct value *value, double at[3], struct error *error);

/* boundaries.c */
bool boundaries_lay_out(struct setup *setup, struct error *error);
bool boundaries_check_links(struct setup *setup, struct error *error);

/* bodies.c */
/* Reads the file of an image body, unless that is done. */
bool body_read_mask(struct body *body, struct error *error);
bool bodies_lay_out(struct setup *setup, struct error *error);
bool bodies_build(struct setup *setup, struct error *error);
bool bodies_check_links(struct setup *setup, struct error *error);
void body_clear(struct body *body);

static inline int body_surface(const struct setup *setup, int body)
{
    return setup->problem.surface_count - setup->state->body_count + body;
}

/* sampling.c: what the case's formulas come to on the lattice. */
bool sample_surfaces(struct setup *setup, struct error *error);
bool sample_initial_state(struct setup *setup, struct error *error);
/* The least area of fluid in a plane across an axis. */
double sample_narrowest_area(const struct setup *setup, int axis);

static inline double vector_length(const double vector[3])
{
    return sqrt(vector[0] * vector[0] + vector[1] * vector[1] + vector[2] * vector[2]);
}

static inline double tally_mean(const struct tally *tally)
{
    return tally->count ? tally->sum / (double)tally->count : 0;
}

static inline double tally_peak(const struct tally *tally)
{
    return tally->count ? MAX(tally->high, -tally->low) : 0;
}

/* modulations.c */
/* Fills in each condition's peak_modulation for a run of this length. */
bool modulations_measure(struct setup *setup, double duration, struct error *error);
/* The highest angular frequency at which an opening's modulation swings within a time; 0 for a ramp or one pulse. */
double modulations_frequency(const struct setup *setup, double duration);

/* drives.c */
void drives_measure(struct setup *setup);
/* The speed that a force, a pressure or buoyancy is likely to give the fluid; 0 if there is none. */
double drives_estimate_speed(const struct setup *setup);
/* The time that viscosity takes to carry the walls' drag across a driven or sheared channel; 0 for other flows. */
double drives_settling_time(const struct setup *setup);
/* Whether a force drives the fluid with no wall to hold it back. */
bool drives_are_unchecked(const struct setup *setup);

/* scales.c */
bool scales_check(const struct setup *setup, struct error *error);
bool scales_choose(struct setup *setup, struct error *error);
/* From state->peak_speed. */
bool scales_choose_step(struct setup *setup, struct error *error);

/* temperatures.c */
void temperatures_choose(struct setup *setup);

/* convert.c: puts the case's values into the problem, by the units as they stand. */
void convert_problem(struct setup *setup);
/* For a body's formula: in lattice coordinates, with its own value. */
void convert_level(struct setup *setup, struct formula *formula, struct shape *shape);

/* requests.c and timing.c */
bool requests_lay_out(struct setup *setup, struct error *error);
bool timing_check(const struct setup *setup, struct error *error);
bool timing_resolve(struct setup *setup, struct error *error);

/* names.c */
bool names_check(const struct settings *settings, struct error *error);

/* advice.c */
void advise_on_geometry(struct setup *setup);
/* Fails for what cannot give a right answer. */
bool advise_on_lattice(struct setup *setup, struct error *error);
void advise_on_timing(struct setup *setup);

static inline double setup_lattice_speed(const struct setup *setup)
{
    return setup->state->peak_speed * setup->units.dt / setup->units.dx;
}
