/* How problems of one shape are computed on one device. */
#pragma once

#include "solver/model/populations.h"
#include "solver/model/problem.h"
#include "solver/opencl/device.h"

/* All that the kernels' source depends on. Problems with equal traits can share a simulation. */
struct traits {
    struct grid grid;
    enum stencil_kind stencil;
    enum collision collision;
    struct choices choices; /* as asked for */
    bool forced, smagorinsky, heat, means;
    bool bodies, curved, velocity_openings, pressure_openings, suction, modulated;
    bool porous;               /* curved walls are so dense that a march of populations is slower than single steps */
    const struct ranks *ranks; /* unless NULL, the device has one slab of the grid */
};

/* Without the geometry, nothing is porous. */
struct traits traits_of(const struct problem *problem);
bool traits_equal(const struct traits *a, const struct traits *b);

/* Curved walls leak. Where fluid can leave, each body makes up for its leak as a whole, between passes. Elsewhere each
 * cell does so at once, which keeps the mass exactly but roughens the wall a little. */
static inline bool traits_seals_bodies(const struct traits *traits)
{
    return traits->curved && traits->pressure_openings;
}

static inline bool traits_seals(const struct traits *traits)
{
    return traits_seals_bodies(traits) || traits->suction;
}

static inline bool traits_has_openings(const struct traits *traits)
{
    return traits->velocity_openings || traits->pressure_openings;
}

enum {
    MAX_PARTS = 8,
    MOST_CAUTION = 3,
    MOST_GROUPS = 65535, /* that a launch may have along its second axis */
};

/* Where values lie in memory. Its three axes are columns, rows and planes, from the fastest; 2D has one row. */
struct placement {
    int axis[3], extent[3];
    struct slab own; /* the planes that are no halo */
    bool one_plane;  /* a small 2D lattice that marches has columns and rows instead */
    int copies;
    bool in_place, moments;   /* moments: stored instead of the populations */
    int values, words;        /* of a cell: its numbers, and the words they are stored in */
    int real_size;            /* bytes of a word, and of the numbers computed with */
    int group;                /* words of a cell that lie together */
    int parts, groups_a_part; /* a copy is split over buffers that the device allows */
    int64_t first_cell, row_pitch, plane_pitch, slot_pitch; /* in cells */
    int64_t value_pitch;
};

/* How the work is divided. Each schedule reads its own fields. */
struct division {
    int depth;                 /* steps in a pass */
    int items;                 /* work-items a group, where each takes a cell or a link */
    int lanes;                 /* cells that a work-item updates at once */
    int stages;                /* march: the steps of a pass that stream through local memory */
    int tile[2], tiles[2];     /* march: work-items along columns and rows, halo included, and tiles along each */
    int walk, buffers;         /* march: planes a work-group completes, and its buffers in local memory */
    bool in_rings;             /* march: the work-items of a tile are numbered from the inside out */
    bool bulk_walks;           /* march: walks that meet no boundary get code of their own */
    int slabs, block_rows;     /* wavefront */
    int team_items, sum_items; /* sums: work-items that share a row, and work-items a slot */
};

struct plan {
    struct traits traits;
    enum schedule schedule; /* never auto */
    enum layout layout;     /* never auto */
    int slots;
    uint64_t device_bytes; /* of all slots, without the tables of cut links; once ranks agree, the largest of theirs */
    int caution;           /* how many bolder divisions the device has refused */
    int wanted_depth;      /* steps in a pass, to be tried instead of the rule's; 0 for none */
    struct slab slab;      /* the planes of the traits's grid that the device computes */
    int halo[2];           /* the planes of its neighbours that it keeps below and above: as many as a pass has steps */
    struct grid box;       /* the slab with its halos; for a single rank, the grid */
    struct population_set set;
    struct placement storage;
    struct division division;
};

static inline bool plan_has_halos(const struct plan *plan)
{
    return plan->traits.ranks != NULL;
}

static inline int64_t plan_own_cells(const struct plan *plan)
{
    return (plan->slab.end - plan->slab.first) * slab_plane_cells(&plan->traits.grid);
}

/* Planes of the grid that lie together in the box, each at its own number plus `shift`. */
struct span {
    struct slab planes;
    int shift;
};

enum { SPAN_BELOW, SPAN_OWN, SPAN_ABOVE, SPAN_COUNT };

/* A halo that is not there has no planes. */
struct span plan_span(const struct plan *plan, int which);

/* The fastest plan for up to `slots` problems with these traits; plan->slots says how many it takes at once. Refuses
 * choices that cannot be honoured (ERROR_INPUT) and a grid that does not fit the device (ERROR_DEVICE), before
 * allocating. */
bool plan_choose(struct plan *plan, const struct traits *traits, int slots, const struct device_info *device,
                 struct error *error);
/* The next plan to try after the device has refused this one's kernels; false if there is none. */
bool plan_retreat(struct plan *plan, const struct device_info *device);
/* Keeps the schedule, but takes at most `depth` steps a pass; false if that does not fit. */
bool plan_limit_depth(struct plan *plan, int depth, const struct device_info *device);

/* Why a schedule cannot run these traits with a layout; NULL if it can. */
const char *plan_objection(const struct traits *traits, enum schedule schedule, enum layout layout);
