/* A flow problem in lattice units (dx = dt = density = 1). It does not change once a simulation has it. */
#pragma once

#include "solver/model/box.h"
#include "solver/model/end.h"
#include "solver/model/field.h"
#include "solver/model/function.h"
#include "solver/model/motion.h"
#include "solver/model/permeameter.h"
#include "solver/model/profile.h"
#include "solver/model/rheology.h"
#include "solver/model/scalar.h"
#include "solver/model/stencil.h"
#include "solver/ranks/ranks.h"

#include <stddef.h>

/* The product (tau_even - 1/2)(tau_odd - 1/2) at which TRT's walls stay half way along a link at any viscosity. */
#define TRT_MAGIC (3.0 / 16)

enum collision { COLLISION_REGULARIZED, COLLISION_BGK, COLLISION_TRT, COLLISION_COUNT };
enum precision { PRECISION_SINGLE, PRECISION_DOUBLE, PRECISION_FIXED16, PRECISION_COUNT };
enum layout { LAYOUT_AUTO, LAYOUT_SOA, LAYOUT_AOS, LAYOUT_PACKED, LAYOUT_COUNT };
enum order { ORDER_X_FASTEST, ORDER_X_SLOWEST, ORDER_COUNT };

/* The table of schedules. Each has a file of its name in solver/plan and in kernels/schedules. */
#define EACH_SCHEDULE(ROW)                                                                                             \
    ROW(PLAIN, plain) ROW(INPLACE, inplace) ROW(MARCH, march) ROW(WAVEFRONT, wavefront) ROW(SPARSE, sparse)
#define SCHEDULE_NUMBER(NAME, name) SCHEDULE_##NAME,
enum schedule { SCHEDULE_AUTO, EACH_SCHEDULE(SCHEDULE_NUMBER) SCHEDULE_COUNT };

/* The spelling of each value above, ending in NULL. */
extern const char *const collision_names[], *const precision_names[], *const layout_names[],
                                                                          *const order_names[], *const schedule_names[];

/* How the user wants the problem computed. All zeros is the default. */
struct choices {
    enum precision precision;
    enum layout layout;
    enum order order;
    enum schedule schedule;
    int blocks; /* on all ranks together; each has at least one */
};

enum surface_kind {
    SURFACE_WALL,
    SURFACE_SLIP,
    SURFACE_VELOCITY, /* an opening with a given velocity */
    SURFACE_PRESSURE, /* an opening with a given pressure: an outlet or a pressure inlet */
};

enum wall_rule {
    WALL_NO_SLIP,
    WALL_MODELLED, /* it slips as the law of the wall says */
    WALL_STEERED,  /* and that slip is steered until the wall as a whole takes the friction of that law */
};

struct shape;

/* A face of the box, a port within a face, an opening on an end of a mesh, or a body. Functions take lattice
 * coordinates. */
struct surface {
    const char *name;
    enum surface_kind kind;
    int face;                  /* of a face or port; -1 for the others */
    const struct end *end;     /* of an opening on a mesh */
    double min[3], max[3];     /* of a port; the axis normal to its face is ignored */
    const struct shape *shape; /* of a body */
    bool staircase;            /* a body whose links are all cut half way */
    double pivot[3];           /* torques are taken about it */
    struct motion motion;      /* a body that has one cuts no links */
    struct function velocity[3];
    double flow_rate;           /* inwards; unless 0, it stands in for `velocity` */
    bool developed;             /* the profile of that flow, which is otherwise uniform */
    struct function modulation; /* scales `velocity` and `swing` where it has a `call`; at[0] is the time in steps */
    /* An opening holds pressure(x) + swing(x) modulation(t) + rise(t). That is a third of the density's excess. */
    struct function pressure, swing, rise;
    double resistance; /* its pressure is higher by this times the flow out through it */
    bool may_draw;     /* a velocity inlet whose flow may point outwards, somewhere or at some time */
    bool is_exit; /* the flow leaves by it unless the velocity inlets draw fluid out, so any that enters is backflow */
    bool mapped, averaged; /* a wall whose fields are wanted, and their statistics too */
    struct conductor conductor;
    enum wall_rule rule;
    double roughness; /* of a modelled wall: the height of equivalent sand grains */
    double turbulence,
        eddy_speed; /* of a velocity inlet's synthetic eddies: the rms of each component, and their drift */
};

/* A link that leaves a fluid cell and meets a wall or an opening. Slip and periodic faces cut no links. */
struct __attribute__((packed, aligned(4))) cut {
    int64_t cell;
    float fraction;   /* of the link that lies in the fluid, 0 to 1; 1/2 at faces, ends and staircases */
    uint16_t surface; /* the owner */
    uint8_t direction;
    bool pinned : 1;   /* the link also crosses a wall at rest, as at the corner of a lid, so it has no wall velocity */
    bool foreign : 1;  /* its cell is in another rank's share */
    unsigned area : 6; /* along an axis: the wetted area that it stands for, times CUT_AREA_UNITS */
    uint32_t normal;   /* of a body, where it is known: see solver/geometry/normal.h */
};
enum { CUT_AREA_UNITS = 48 };

/* An opening as the case describes it, before it is rounded to cells. Integrals are over its open area, and take the
 * velocities as they were when the geometry was built. */
struct aperture {
    double area, middle[3];
    double speed, inflow;  /* the integrals of a given velocity's size, and of its inward part */
    double started_inflow; /* the same of the initial velocity */
    double gain[2]; /* on the velocity across the face, inwards and outwards, for the links to pass its true flow */
    int joined;     /* the first of the pressure openings that adjoin this one, itself included */
    struct profile *profile; /* NULL unless it is developed */
};

/* Every link of a fluid cell is either cut, or leads (grid_follow) to a fluid cell whose link back is not cut.
 *
 * A rank knows the solid cells and cuts within share_reach of its share. It numbers cells as the whole grid does; the
 * bits that it never touches take no memory. Counts and areas are those of the whole grid. */
struct geometry {
    uint8_t *solid; /* one bit a cell; NULL where no cell is solid */
    int64_t solid_cells;
    struct cut *cuts; /* by cell, then direction */
    size_t cut_count;
    bool has_cuts; /* on any rank */
    struct areas {
        double wetted;
        double patched;            /* the holes in a mesh that its solid cells close */
        double unfilled;           /* above 0 for a mesh that is too open to be taken for a solid */
    } * areas;                     /* one a surface, of the cells that count; lengths in 2D */
    int surface_count;             /* that have apertures */
    struct aperture *apertures;    /* of the root alone: one a surface, zeros unless it is an opening */
    struct regions *regions;       /* NULL without openings */
    struct conductors *conductors; /* NULL unless a body conducts heat */
    int pressure_stretches;        /* the separate stretches that the pressure openings make together */
};

/* Declares `cut`, and takes it through the cuts of the rank's share. */
// NOLINTBEGIN(bugprone-macro-parentheses): it declares the name
#define EACH_OWN_CUT(cut, problem)                                                                                     \
    for (const struct cut *cut = (problem)->geometry.cuts;                                                             \
         cut != (problem)->geometry.cuts + (problem)->geometry.cut_count; cut++)                                       \
        if (!cut->foreign)
// NOLINTEND(bugprone-macro-parentheses)

static inline bool surface_is_opening(const struct surface *surface)
{
    return surface->kind == SURFACE_VELOCITY || surface->kind == SURFACE_PRESSURE;
}

/* Of a face, a port or an end: the unit vector that leaves the fluid. */
static inline void surface_outward(const struct surface *surface, double normal[3])
{
    for (int a = 0; a < 3; a++)
        normal[a] = surface->end ? surface->end->normal[a] : a == surface->face / 2 ? face_outward(surface->face) : 0;
}

static inline bool surface_moves(const struct surface *surface)
{
    const struct function *velocity = surface->velocity;
    return surface->flow_rate != 0 || !function_is_zero(velocity) || !function_is_zero(velocity + 1) ||
           !function_is_zero(velocity + 2);
}

static inline bool geometry_is_solid(const struct geometry *geometry, int64_t cell)
{
    return geometry->solid && geometry->solid[cell >> 3] >> (cell & 7) & 1;
}

/* What the collision takes in the fluid cells of a box, which may be empty: a further acceleration, and a drag that
 * accelerates by -(drag + inertial_drag |u|) u along each axis. Its slope against u is below 2. */
struct cell_inputs {
    struct box box;
    struct function force[3], drag[3], inertial_drag[3];
};

/* A refined problem is a list of patches, from coarse to fine. Each is a problem of its own, in lattice units of its
 * own, and the first is the root: the whole box on the coarsest cells. Without refinement, all here is zeros. */
struct nest {
    const struct problem *root;
    struct problem *next;
    int level;           /* its cells and steps are the root's, halved this often */
    struct box box;      /* its own cells, among those that the whole box has on this level */
    int origin[3];       /* where its grid starts among those: it has ghosts beyond each interface */
    GArray *covers;      /* struct box: the parts of `box` that finer patches compute */
    double fluid_volume; /* of the rest, in the root's cells */
    GPtrArray *owned;    /* its shapes and the contexts of its functions */
};

struct problem {
    struct grid grid;
    enum stencil_kind stencil;
    enum collision collision;
    struct choices choices;
    double tau, smagorinsky, acceleration[3];
    double bulk_velocity[3]; /* unless zeros, a force along it holds the mean velocity of the fluid at this */
    double speed;            /* the largest speed expected; the scale of floors in the steady and checkerboard tests */
    const struct scalar *scalars;    /* with heat, the temperature is the first */
    int scalar_count, scalar_period; /* they take one step of their own for this many, a power of 2 */
    struct heat heat;
    /* The pressure that is reported is the lattice's, plus gauge(t), plus gravity . (x - datum). Neither moves the
     * fluid, so the lattice is spared them. */
    struct function gauge;
    double gravity[3], datum[3];
    bool pressures_differ; /* between or within the pressure openings, at some time */
    struct function initial_velocity[3], initial_pressure;
    double disturbance, disturbance_length; /* the speed and size of eddies added to the initial velocity */
    double stirring; /* the rms of synthetic eddies of that size, which start a flow into turbulence */
    /* The six faces (those of periodic axes, and of z in 2D, own no links), then ports and ends, then bodies. */
    const struct surface *surfaces;
    int surface_count;
    struct geometry geometry;
    const double (*probes)[3];
    int probe_count;
    bool means;          /* mean and rms fields are gathered */
    bool walls_in_cells; /* every wall is mapped, for the field `wall_shear` */
    struct cell_inputs inputs;
    struct rheology rheology; /* with one, `tau` is only the usual one */
    struct permeameter permeameter;
    bool guesses_pressure; /* it starts from the pressure of solver/geometry/seepage.h */
    /* Those that share the grid; NULL for one. Each computes a box of it, and knows the geometry only near that. */
    const struct ranks *ranks;
    struct box share;
    double solid_work; /* of a solid cell beside a fluid one, for balancing the shares */
    struct nest nest;
};

static inline bool problem_is_buoyant(const struct problem *problem)
{
    const double *buoyancy = problem->heat.buoyancy;
    return buoyancy[0] != 0 || buoyancy[1] != 0 || buoyancy[2] != 0;
}

static inline struct box problem_share(const struct problem *problem)
{
    return problem->ranks ? problem->share : box_of_grid(&problem->grid);
}

/* How far beyond its share a rank knows the geometry. No block has wider ghosts. */
static inline int share_reach(const struct grid *grid)
{
    return grid->dimensions == 3 ? 8 : 48;
}

static inline double problem_hydrostatic(const struct problem *problem, const double at[3])
{
    double pressure = 0;
    for (int a = 0; a < 3; a++)
        pressure += problem->gravity[a] * (at[a] - problem->datum[a]);
    return pressure;
}

/* The last port that holds a point of a face, or else the face itself. */
const struct surface *problem_surface_at(const struct problem *problem, int face, const double at[3]);
/* Where a link is cut, in lattice coordinates. */
void problem_cut_point(const struct problem *problem, const struct cut *cut, double point[3]);
/* The velocity that a wall or an inlet prescribes at a point, before any modulation. */
void problem_surface_velocity(const struct problem *problem, int surface, const double point[3], double velocity[3]);

/* The same for a cut link, scaled so that an inlet's links pass its true flow. */
void problem_cut_velocity(const struct problem *problem, const struct cut *cut, double velocity[3]);
/* What a surface's velocity and swing are multiplied by, at a time in steps. */
double surface_modulation(const struct surface *surface, double time);

struct field problem_scalar_field(const struct problem *problem, int index, enum field_form form);
/* How fast diffusion and decay can change a cell, relatively, in a step. */
double scalar_rate(const struct problem *problem, int index, bool conductors_held);

bool problem_starts_uniform(const struct problem *problem);
/* A cell's initial velocity and pressure. */
void problem_initial_flow(const struct problem *problem, const int at[3], double flow[4]);
