/* How problems of one shape are computed on one device. */
#pragma once

#include "kernels/operators/wall_model.h"
#include "solver/model/nest.h"
#include "solver/model/populations.h"
#include "solver/opencl/device.h"

/* All that the kernels' source depends on. Problems with equal traits can share a simulation. */
struct traits {
    struct grid grid;
    enum stencil_kind stencil;
    enum collision collision;
    struct choices choices; /* as asked for */
    bool forced, smagorinsky, means;
    struct scalar_traits {
        int count;
        bool heat, buoyant, conductors, source_fields;
        bool solved; /* some are solved for, and not only stepped */
    } scalars;
    bool bodies, curved, velocity_openings, pressure_openings, suction, modulated;
    bool vented;    /* fluid can leave by a pressure opening, if only on another patch */
    int pass_limit; /* of a refined problem's patch: the steps between two exchanges; 0 without refinement */
    bool slanted;   /* a pressure opening lies on an end of a mesh */
    bool porous;    /* curved walls are so dense that a march of populations is slower than single steps */
    bool wall_model, synthetic_eddies, held_flow;
    bool moving, free_bodies; /* it has bodies that move, and some of those freely */
    bool rheology;            /* the viscosity depends on the shear rate */
    bool inputs;              /* some cells have inputs of their own */
    bool permeameter, guesses_pressure;
    /* Both are rounded up, and 0 where a list of the fluid cells is not worth considering: their share of the grid, and
     * the most that a block of this rank has, ghosts included, for each of its own cells. */
    double porosity, fluid_share;
    bool fine_pores;           /* with those: the gaps between walls are narrower than a CPU's vector */
    const struct ranks *ranks; /* that share the grid */
    struct box share;
};

/* Without the geometry, nothing is porous. */
struct traits traits_of(const struct problem *problem);
bool traits_equal(const struct traits *a, const struct traits *b);

/* Curved walls leak. Where fluid can leave, each body makes up for its leak as a whole, between passes. Elsewhere each
 * cell does so at once, which keeps the mass exactly but roughens the wall a little. */
static inline bool traits_seals_bodies(const struct traits *traits)
{
    return traits->curved && traits->vented;
}

static inline bool traits_seals(const struct traits *traits)
{
    return traits_seals_bodies(traits) || traits->suction;
}

static inline bool traits_has_openings(const struct traits *traits)
{
    return traits->velocity_openings || traits->pressure_openings;
}

/* The blocks of this rank's share. */
static inline int traits_blocks(const struct traits *traits)
{
    int count = ranks_count(traits->ranks);
    return MAX((traits->choices.blocks + ranks_index(traits->ranks)) / count, 1);
}

static inline bool traits_have_ghosts(const struct traits *traits)
{
    return traits->ranks || traits->choices.blocks > 1;
}

/* Whether a gauge is added to the lattice's pressure. */
static inline bool traits_have_gauge(const struct traits *traits)
{
    return traits->vented || traits->pass_limit;
}

/* The own cells of one of them. */
struct box traits_block_box(const struct traits *traits, int block);
/* Sets the porosity and the fluid's share. Without the geometry they are the least that is likely. */
void traits_count_fluid(struct traits *traits, const struct problem *problem);

/* The ghosts that a pass steps have wall models of their own, which need the cells this far beyond them. */
static inline int traits_model_reach(const struct traits *traits)
{
    return traits->wall_model ? WALL_SAMPLE_CELLS + 1 : 0;
}

/* For passes of this many steps. A scalar's fluxes reach two cells far. */
static inline int traits_ghost_layers(const struct traits *traits, int depth)
{
    return MAX(depth + traits_model_reach(traits), traits->scalars.count ? 2 : 1);
}

enum {
    MAX_PARTS = 8,
    MOST_CAUTION = 3,
    MOST_GROUPS = 65535, /* that a launch may have along its second axis */
};

/* Where values lie in memory. Its three axes are columns, rows and planes, from the fastest; 2D has one row. */
struct placement {
    int axis[3], extent[3];
    struct box own; /* the cells that are no ghosts, along those axes */
    bool one_plane; /* a small 2D lattice that marches has columns and rows instead */
    int copies;
    bool in_place, moments;   /* moments: stored instead of the populations */
    bool sparse;              /* only the fluid cells have a place in the state */
    int values, words;        /* of a cell: its numbers, and the words they are stored in */
    int real_size;            /* bytes of a word, and of the numbers computed with */
    int group;                /* words of a cell that lie together */
    int parts, groups_a_part; /* a copy is split over buffers that the device allows */
    int64_t first_cell, row_pitch, plane_pitch, slot_pitch; /* in cells */
    int64_t state_pitch, value_pitch;                       /* places in the state: of a slot, and of all slots */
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
    int slabs, band_rows;      /* wavefront */
    int team_items, sum_items; /* sums: work-items that share a row, and work-items a slot */
};

/* Of one block: a box of the grid, with the ghost cells round it that a pass needs of its neighbours. */
struct plan {
    struct traits traits;
    enum schedule schedule; /* never auto */
    enum layout layout;     /* never auto */
    int slots;
    uint64_t device_bytes; /* of all slots and all the rank's blocks, without the tables of cut links */
    int caution;           /* how many bolder divisions the device has refused */
    int wanted_depth;      /* steps in a pass, to be tried instead of the rule's; 0 for none */
    struct box own;        /* in the grid */
    int origin[3];         /* where the block starts in the grid, with its ghosts; it may be beyond a periodic face */
    struct grid block;     /* its own cells and its ghosts */
    struct population_set set;
    struct placement storage;
    struct division division;
};

/* The fastest plan of the first block, for up to `slots` problems with these traits; plan->slots says how many it takes
 * at once. Refuses choices that cannot be honoured (ERROR_INPUT) and a grid that does not fit the device
 * (ERROR_DEVICE), before allocating. */
bool plan_choose(struct plan *plan, const struct traits *traits, int slots, const struct device_info *device,
                 struct error *error);
/* The same for a patch of a refined problem, with the choices that the root's plan has. */
bool plan_choose_for_patch(struct plan *plan, const struct problem *patch, struct choices choices,
                           const struct device_info *device, struct error *error);
/* Adds the memory of a problem's further patches to its plan, and refuses more than the device has. */
bool plan_add_patches(struct plan *plan, const struct problem *root, const struct device_info *device,
                      struct error *error);
/* The next plan to try after the device has refused this one's kernels; false if there is none. */
bool plan_retreat(struct plan *plan, const struct device_info *device);
/* Turns a plan into that of another of the rank's blocks; false if the device cannot take that. */
bool plan_move_to_block(struct plan *plan, int block, const struct device_info *device);

/* Why a schedule cannot run these traits with a layout; NULL if it can. */
const char *plan_objection(const struct traits *traits, enum schedule schedule, enum layout layout);
