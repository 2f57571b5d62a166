/* The inside of a setup, which the stages fill. Values here are in the user's units. */
#pragma once

#include "app/case/settings.h"
#include "app/setup/setup.h"
#include "solver/geometry/geometry.h"
#include "solver/geometry/nesting.h"
#include "solver/geometry/shape.h"
#include "solver/model/nest.h"

#include <math.h>

/* The flow times over which an inlet with no modulation rises to its velocity, so as to send no shock down the box. */
enum { RAMP_TIMES = 5 };

/* A lattice speed at which compressibility errors reach several percent. */
#define FAST_SPEED 0.2

/* The extremes and the mean of some samples. */
struct tally {
    double low, high, sum;
    int64_t count; /* of the terms in `sum` */
};

/* What a case prescribes on one surface, and what that comes to on its links. */
struct condition {
    const struct heading *heading;                        /* NULL for a face never mentioned */
    const struct value *velocity, *pressure, *modulation; /* NULL where not given */
    const struct value *wall, *roughness;                 /* NULL for a face never mentioned */
    bool is_inlet;
    bool is_blunt;                        /* its developed profile is that of turbulent flow */
    double intensity;                     /* of its synthetic eddies */
    const struct boundary_settings *keys; /* of a boundary */
    double flow_rate;                     /* as given, or its peak where it varies; 0 if there is none */
    double resistance;
    bool draws; /* its velocity points out of the box at some link of this rank */
    struct tally speeds, pressures;
    double inflow;          /* volume per unit of time */
    double peak_modulation; /* 1 where there is none */
    double middle[3];       /* of a pressure opening: where its given pressure holds; elsewhere it is hydrostatic */
    struct tally heads;     /* of a pressure opening, at time 0; see sample_head */
};

/* What a case says of heat, or of a named scalar. */
struct carried {
    const struct scalar_settings *keys;   /* NULL for heat */
    const struct value *source, *initial; /* the second is NULL where not given, as are those below */
    struct given {
        const struct value *value, *flux;
    } * on;                             /* one a surface */
    struct scalar_boundary *boundaries; /* the problem's */
    double diffusivity;
    double unstated; /* its value at the start and at an inlet, where the case gives none */
    bool has_sink;   /* so its steady state does not depend on its start */
    bool inlets_differ;
};

struct body {
    const struct body_settings *settings;
    struct shape shape;
    struct mesh mesh;
    struct voxels voxels;
    struct outline outline;
    char *values;                 /* those found in a voxel file, in words */
    GArray *ends;                 /* struct mesh_end; NULL until they are asked for */
    struct distance_field *field; /* if it moves */
    struct extent swept;          /* and then the box round its path */
    struct value sliding;         /* the velocity of its surface, if it spins in place */
};

/* The sizes of what sets the fluid moving. */
struct drives {
    double inlet_speed;               /* the mean */
    double held_speed;                /* of fluid.bulk_velocity */
    double wall_speed, initial_speed; /* the largest */
    double prescribed_peak;           /* of all these, with modulation */
    double throat_speed;              /* the inflow over the narrowest cross-section */
    double head;                      /* the largest difference between the openings' pressures at any one time */
    int head_face;                    /* where the highest then is; -1 on an end */
    double pressure_span;             /* over the openings and the initial state */
    double force;                     /* the acceleration that can drive a flow, pressure gradients included */
    struct tally initial_pressures;
};

/* The way that the flow takes, between the walls that confine it. */
struct conduit {
    int axis;        /* of the stream; -1 if there is none */
    double diameter; /* hydraulic; infinite without such walls */
    bool is_long;    /* so that their boundary layers fill it */
    bool has_obstacles;
};

struct setup_state {
    struct case_file *file;
    struct settings settings;
    bool lattice_units, has_double;
    bool is_tunnel;       /* the box is fitted round an obstacle, so a face that is never mentioned slips */
    double tunnel_length; /* the longest side of that obstacle; 0 for ground */
    bool has_inlet, has_modulation, has_modulated_pressure;
    bool has_motion; /* a body moves, once they are built */
    struct surface *surfaces;
    struct condition *conditions;  /* one a surface */
    struct surface_survey *survey; /* one a surface */
    struct body *bodies;           /* the last of the surfaces */
    int body_count;
    struct zone *zones;
    int zone_count, flow_axis; /* the second is only known with zones */
    struct rheology rheology;
    double (*probes)[3];
    GArray *earlier; /* of struct vti: the fields of initial.from, and then of its patches; or NULL */
    bool has_earlier_pressure;
    struct carried *carried; /* these have one a scalar */
    struct scalar *scalars;
    struct conversion *conversions;
    struct drives drives;
    struct conduit conduit;
    bool turbulent;              /* by its Reynolds numbers, or as the case says */
    bool may_average;            /* until that is known */
    int caution;                 /* how often setup_stabilize has made the choices safer */
    double peak_speed;           /* the largest expected in the fluid */
    double flow_time;            /* length / velocity, or the time of diffusion where that is shorter */
    double gravity[3], datum[3]; /* the acceleration that only adds a hydrostatic pressure, and where that is 0 */
    double *depths[3];           /* for the initial pressure; see measure_depths */
    int stream;                  /* the inlet whose velocity fills the box at the start, or -1 */
    double period;               /* the shortest of any modulation; infinite if none oscillates */
    double longest_dt;           /* that resolves it; 0 where there is no such limit */
    double kept_dt;              /* that a run of an earlier version had, and goes on with; else 0 */
    enum collision first_collision;
    double first_speed, first_dt;          /* before any setup_slow_down */
    guint lasting_notes, lasting_warnings; /* those that do not depend on the time step come first */
    GPtrArray *contexts;                   /* of the problem's functions */
};

#define setup_note(setup, ...) g_ptr_array_add((setup)->notes, g_strdup_printf(__VA_ARGS__))
#define setup_warn(setup, ...) g_ptr_array_add((setup)->warnings, g_strdup_printf(__VA_ARGS__))

/* A typed `auto` states nothing. */
static inline bool setup_states_smagorinsky(const struct setup *setup)
{
    return setup->state->settings.lattice->smagorinsky.count > 0;
}

static inline double setup_lattice_speed(const struct setup *setup)
{
    return setup->state->peak_speed * setup->units.dt / setup->units.dx;
}

/* The side of the largest cells on a surface, and of the smallest anywhere. */
static inline double setup_spacing_on(const struct setup *setup, int surface)
{
    return setup->state->survey[surface].spacing * setup->units.dx;
}

static inline double setup_finest_spacing(const struct setup *setup)
{
    return ldexp(setup->units.dx, -nest_finest_level(&setup->problem));
}

/* The least of the viscosity and the diffusivities of the scalars that a run has to wait for. */
static inline double setup_slowest_diffusion(const struct setup *setup)
{
    double least = setup->fluid.viscosity;
    for (int n = 0; n < setup->problem.scalar_count; n++)
        least = setup->problem.scalars[n].solved ? least : fmin(least, setup->state->carried[n].diffusivity);
    return least;
}

static inline int body_surface(const struct setup *setup, int body)
{
    return setup->problem.surface_count - setup->state->body_count + body;
}

static inline double condition_modulation(const struct condition *condition, double time)
{
    return condition->modulation ? value_at(condition->modulation, (double[3]){time}) : 1;
}

/* Only `counted` terms enter the mean. */
static inline void tally_add(struct tally *tally, double term, bool counted)
{
    tally->low = fmin(tally->low, term);
    tally->high = fmax(tally->high, term);
    tally->sum += counted ? term : 0;
    tally->count += counted;
}

static inline double tally_mean(const struct tally *tally)
{
    return tally->count ? tally->sum / (double)tally->count : 0;
}

static inline double tally_peak(const struct tally *tally)
{
    return tally->count ? MAX(tally->high, -tally->low) : 0;
}
