/* The inside of a setup, and the steps that fill it. Values here are in the user's units. */
#pragma once

#include "app/case/settings.h"
#include "app/setup/setup.h"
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
    bool draws; /* its velocity points out of the box at some link of this rank */
    struct tally speeds, pressures, temperatures, fluxes;
    double inflow;          /* volume a time */
    double peak_modulation; /* 1 where there is none */
    /* Of a pressure opening: the point that it is hydrostatic about, and its pressures at time 0, less the hydrostatic
     * pressure and the offset. */
    double middle[3];
    struct tally heads;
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
    double head;                      /* the largest difference between the openings' pressures at any one time */
    int head_face;                    /* where the highest then is */
    double pressure_span;             /* over the openings and the initial state */
    double force;                     /* the acceleration that can drive a flow, pressure gradients included */
    struct tally initial_pressures, initial_temperatures;
};

struct setup_state {
    struct case_file *file;
    struct settings settings;
    bool lattice_units, has_double;
    struct surface *surfaces;
    struct condition *conditions;  /* one a surface */
    struct surface_survey *survey; /* one a surface */
    struct body *bodies;           /* the last of the surfaces */
    int body_count;
    double (*probes)[3];
    struct drives drives;
    double peak_speed;           /* the largest expected in the fluid */
    double flow_time;            /* length / velocity, or the time of diffusion where that is shorter */
    double gravity[3], datum[3]; /* the acceleration that only adds a hydrostatic pressure, and where that is 0 */
    double *depths[3]; /* how far each border of cells lies along an axis, where a narrow cross-section counts more */
    int stream;        /* the inlet whose velocity fills the box at the start, or -1 */
    double period;     /* the shortest of any modulation; infinite if none swings */
    double longest_dt; /* that resolves it; 0 where there is no such limit */
    double kept_dt;    /* that a run of an earlier version had, and goes on with; else 0 */
    enum collision first_collision;
    double first_speed, first_dt;          /* before any setup_slow_down */
    guint lasting_notes, lasting_warnings; /* those that do not depend on the time step come first */
    GPtrArray *contexts;                   /* of the problem's functions */
};

void setup_note(struct setup *setup, const char *format, ...) G_GNUC_PRINTF(2, 3);
void setup_warn(struct setup *setup, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Derives the time step and all that follows from it, from state->peak_speed. */
bool setup_derive(struct setup *setup, struct error *error);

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
/* The solid cells in each plane across an axis; g_free the list. */
double *sample_solids(const struct setup *setup, int axis);
/* The least area of fluid in a plane across an axis, and where the fluid's centre lies along it. */
double sample_narrowest_area(const struct setup *setup, int axis);
double sample_centre(const struct setup *setup, int axis);

static inline double vector_length(const double vector[3])
{
    return sqrt(vector[0] * vector[0] + vector[1] * vector[1] + vector[2] * vector[2]);
}

/* Only `counted` terms enter the mean. */
static inline void tally_add(struct tally *tally, double term, bool counted)
{
    tally->low = fmin(tally->low, term);
    tally->high = fmax(tally->high, term);
    tally->sum += counted ? term : 0;
    tally->count += counted;
}

/* Over the ranks, each of which has sampled its own cells. */
void tally_combine(const struct setup *setup, struct tally *tally);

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
/* The i-th of MODULATION_SAMPLES + 1 times from 0 to `duration`. They are uneven, so that no period hides between them.
 */
double modulation_sample_time(double duration, int i);
/* The shortest period of a formula up to a time, where a pulse counts as half of one. Infinite for a ramp or a step,
 * and for noise that still swings within `finest`. */
double modulation_period(struct formula *formula, double duration, double finest);
/* Up to two digits, so that a longer run finds the same. */
double modulation_rounded(double size);

enum { MODULATION_SAMPLES = 20000 };

static inline double condition_modulation(const struct condition *condition, double time)
{
    return condition->modulation ? formula_at(condition->modulation->formulas[0], (double[3]){time}) : 1;
}

/* pressures.c: the lattice holds a pressure less units.pressure_offset, the fluid's weight and the openings' mean. */
/* Chooses the datum and the offset. It follows sample_surfaces. */
void pressures_lay_out(struct setup *setup);
/* What a value of the case comes to at a point, less the weight: the case states it only along axes that it names. */
double pressures_head(const struct setup *setup, const struct value *pressure, const double middle[3],
                      const double at[3]);
/* Fills in the head and the span of the drives, for a run of this length. */
void pressures_measure(struct setup *setup, double duration);
void pressures_convert(struct setup *setup);

/* start.c */
void start_choose_stream(struct setup *setup);
void start_convert(struct setup *setup);

/* periods.c: shortens the time step to resolve the modulations of a run of this length. */
void periods_resolve(struct setup *setup, double duration);

/* scheme.c: the collision and the precision, where the case leaves them open. */
void scheme_choose_collision(struct setup *setup);
void scheme_choose_precision(struct setup *setup);

/* drives.c */
/* For a run of this length, or with 0 for its start. */
void drives_measure(struct setup *setup, double duration);
/* The speed that a force, a pressure or buoyancy is likely to give the fluid; 0 if there is none. */
double drives_estimate_speed(const struct setup *setup);
/* The time that viscosity takes to carry the walls' drag across a driven or sheared channel; 0 for other flows. */
double drives_settling_time(const struct setup *setup);
/* The width of the fluid's passages, from its ratio of volume to wall; infinite with no walls. */
double drives_gap(const struct setup *setup);
/* Whether a force drives the fluid with no wall to hold it back. */
bool drives_are_unchecked(const struct setup *setup);

/* scales.c */
bool scales_check(const struct setup *setup, struct error *error);
bool scales_choose(struct setup *setup, struct error *error);
/* The time step for a flow whose largest speed is `peak`. */
double scales_step_for(const struct setup *setup, double peak);
/* From state->peak_speed. */
bool scales_choose_step(struct setup *setup, struct error *error);

/* temperatures.c */
void temperatures_choose(struct setup *setup);

/* convert.c: puts the case's values into the problem, by the units as they stand. */
void convert_problem(struct setup *setup);
/* A function whose context is copied, and lasts as long as the setup. */
struct function convert_function(struct setup *setup, double (*call)(void *, const double[3]), const void *context,
                                 size_t size);
/* For a body's formula: in lattice coordinates, with its own value. */
void convert_level(struct setup *setup, struct formula *formula, struct shape *shape);

/* requests.c and timing.c */
bool requests_lay_out(struct setup *setup, struct error *error);
bool timing_check(const struct setup *setup, struct error *error);
bool timing_resolve(struct setup *setup, struct error *error);

/* names.c */
bool names_check(const struct settings *settings, struct error *error);

/* refusals.c */
bool refusals_check(const struct setup *setup, struct error *error);

/* remedies.c: each text names keys and values that can be set as they stand. g_free them. */
/* For cells smaller by a factor; NULL if no device could hold that many. */
char *remedy_finer(const struct setup *setup, double factor);
/* For a flow at this lattice speed. */
char *remedy_slower(const struct setup *setup, double speed);
double remedy_cell_reynolds(const struct setup *setup);
/* The cell Reynolds number up to which a lid-driven cavity stays clean. */
double remedy_cell_reynolds_limit(const struct setup *setup);

/* A lattice speed at which compressibility errors reach several percent. */
#define FAST_SPEED 0.2

/* advice.c */
void advise_on_geometry(struct setup *setup);
/* Fails for what cannot give a right answer. */
bool advise_on_lattice(struct setup *setup, struct error *error);
void advise_on_timing(struct setup *setup);

static inline double setup_lattice_speed(const struct setup *setup)
{
    return setup->state->peak_speed * setup->units.dt / setup->units.dx;
}
