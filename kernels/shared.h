/* What host and device must agree on. Both compile this file. */
#ifndef KERNELS_SHARED_H
#define KERNELS_SHARED_H

/* A value in the simulation's precision. */
#ifdef KERNEL_SOURCE
typedef union {
    scalar value;
    unsigned room[2];
} number;
#else
typedef union {
    float single;
    double twice;
} number;
#endif

/* The tables of a slot. They lie in one buffer, each on a multiple of TABLE_UNIT bytes. Those of the operators are
 * numbered after these. */
enum table {
    TABLE_CLASSES,        /* a byte a cell */
    TABLE_SEGMENTS,       /* for each SEGMENT_CELLS cells, the pattern of class CLASS_RANKED */
    TABLE_PATTERNS,       /* struct pattern */
    TABLE_LINK_INFO,      /* a word a link, read with the LINK_ macros */
    TABLE_LINK_NUMBERS,   /* two scalars a link: value and shape */
    TABLE_BULK_STRETCHES, /* march: for each plane and tile, the first and the end of the next planes of only bulk cells
                           */
    TABLE_LISTS,          /* in place: where each list of groups starts */
    TABLE_LINK_GROUPS,    /* in place: struct link_group */
    TABLE_PENDING,        /* in place: what links have sent and not yet delivered */
    TABLE_RESTING_LINKS,  /* in place, by rows: a word a link, of its column and its direction */
    TABLE_RESTING_NUMBERS, /* RESTING_VALUES scalars for each of those */
    TABLE_FLUID_CELLS,     /* sparse: struct fluid_cell, in the order in which they are stored */
    TABLE_FLUID_WORDS,     /* sparse: struct fluid_word */
    TABLE_SOURCES,         /* sparse, in vectors: struct sources, for each link of each vector */
    TABLE_INPUTS,          /* INPUT_VALUES scalars for each pattern from CLASS_RANKED on */
    TABLE_EDDIES,          /* for each cell along x, then y and z: a factor of the disturbance, and its slope */
    TABLE_GAUGE,           /* one scalar: what to add to the lattice's pressure */
    TABLE_SCALARS,         /* the arrays of enum scalar_array */
    TABLE_CELL_KINDS,      /* with scalars: an enum cell_kind a cell */
    CORE_TABLES
};
enum { MOST_TABLES = 98, TABLE_UNIT = 128 };

enum { INPUT_FORCE, INPUT_DRAG = 3, INPUT_INERTIAL_DRAG = 6, INPUT_VALUES = 9 };

/* A rheology: see solver/boundary/law.h. Its highest viscosity is a hundred times that of a tau of 1. */
enum { LAW_BASE, LAW_YIELD, LAW_CONSISTENCY, LAW_KNEE, LAW_POWER, LAW_LEAST_TAU, LAW_VALUES };
#define MOST_TAU 50.5f

/* All that can differ between the problems of a batch. */
struct parameters {
    number tau, omega, omega_odd, smagorinsky;
    number wall_tau, wall_smagorinsky; /* what a cell on a steered wall, and on any modelled one, adds */
    number acceleration[3], buoyancy[3];
    number law[LAW_VALUES];
    number impedance; /* of the pressure openings */
    unsigned table_start[MOST_TABLES], table_count[MOST_TABLES];
    int own_low[3], own_high[3]; /* the cells that are no ghosts */
    unsigned drive_count, sum_items;
};

/* What one slot does in one launch. */
struct launch {
    unsigned count;  /* of steps, or for a measuring kernel its own mode; 0 is idle */
    unsigned parity; /* which copy holds the state, or in place whether an odd number of steps is done */
    unsigned drives; /* the first of count + 1 rows of modulation factors, one row a step */
    unsigned step;
    int first_plane, end_plane; /* where a block has ghosts, the planes to work on */
    unsigned part;
    unsigned index, stage, stages, steps; /* for operators that launch a kernel in a series */
};

/* Of a pass. The rim has the cells that a neighbour along the columns or rows needs. */
enum { PART_ALL, PART_RIM, PART_INNER, PART_WEDGES };
/* The counts of a launch that copies a box of cells. */
enum { COPY_OUT = 1, COPY_IN };
enum { STATE_ARRAY = -1 };

/* A class below CLASS_RANKED is itself the number of a pattern. The others count on from their segment's,
 * to numbers from CLASS_RANKED on; only those patterns can have links that share. */
enum { CLASS_BULK, CLASS_SOLID, CLASS_RANKED = 128, SEGMENT_CELLS = 128 };

/* The cut links of a cell, as bits by direction. Cells with equal links share one. */
struct pattern {
    unsigned cut;
    unsigned ruled;      /* those that do more than bounce back */
    unsigned sharing;    /* those that return a share of the population arriving along them */
    unsigned first_link; /* the cut links' records follow in order of direction */
};
/* Above the links' bits, `sharing` is 1 for a cell on a modelled wall, and more on one that is steered. */
enum { PATTERN_WALL_SHIFT = 28 };

enum link_kind {
    LINK_WALL,
    LINK_INFLOW,  /* a given velocity that points into the fluid when its modulation is positive */
    LINK_OUTFLOW, /* and one that points out */
    LINK_PRESSURE,
};
enum { MODELLED_SHAPE = 1 }; /* see physics/links.cl */
#define LINK_INFO(kind, direction, face, is_exit, drive)                                                               \
    ((kind) | (direction) << 4 | (face) << 9 | (is_exit) << 12 | (drive) << 13)
#define LINK_KIND(info) ((info)&15)
#define LINK_DIRECTION(info) ((int)((info) >> 4 & 31))
#define LINK_FACE(info) ((int)((info) >> 9 & 7))
#define LINK_IS_EXIT(info) ((info)&1 << 12)
#define LINK_DRIVE(info) ((info) >> 13) /* 0 if constant, else 1 + the column of its modulation */

/* Where a pressure opening is slanted, the highest bits tilt the normal of the face towards the next two axes, and
 * leave fewer for the column. */
enum { SLOPE_STEPS = 31, MOST_SLANTED_DRIVES = 127 };
#define LINK_SLOPES(first, second) ((unsigned)((first)&63) << 20 | (unsigned)((second)&63) << 26)
#define LINK_SLOPE(info, k) ((int)(((info) >> (20 + 6 * (k)) & 63) ^ 32) - 32)

/* With pressure openings, a row of drives starts with two columns for all of them, and each that changes has two. */
enum { DRIVE_GAUGE, DRIVE_EXPECTED, SHARED_DRIVES };
enum { DRIVE_MODULATION, DRIVE_RISE, PRESSURE_DRIVES };

enum { FLOW_UX, FLOW_UY, FLOW_UZ, FLOW_PRESSURE, FLOW_VALUES };
enum { EXPORTED_VALUES = FLOW_VALUES + 1 };            /* an export's flow ends in the temperature */
enum { PEAK_VALUE, PEAK_HIGH, PEAK_LOW, PEAK_VALUES }; /* a largest value, and its cell in two halves */
/* Velocity, speed and pressure: each has a buffer of its own for its statistics. */
enum { MOST_TRACKS = 5 };

/* How cells' values are laid out on their way to or from the host. */
enum cell_format { CELLS_AS_UNIFORM_FLOW, CELLS_AS_FLOW, CELLS_AS_EXPORTED, CELLS_AS_MOMENTS, CELLS_AS_POPULATIONS };

/* The counts of a launch that imports. */
enum { IMPORT_PLAIN = 1, IMPORT_DISTURBED };

#define ASSERT_UNPADDED(type, bytes) typedef char type##_is_unpadded[sizeof(struct type) == (bytes) ? 1 : -1]
ASSERT_UNPADDED(parameters, (13 + LAW_VALUES) * 8 + 4 * (2 * MOST_TABLES + 8));

#endif
