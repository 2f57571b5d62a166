/* The tables of the moving bodies' kernels, for host and device. Places in a body's frame are from its pivot. */
#ifndef KERNELS_MOVING_BODIES_H
#define KERNELS_MOVING_BODIES_H

/* A body's frame is divided into cubes with sides of BRICK cells, of which those that come within SKIN of it are
 * listed. */
enum { BRICK = 4, ROWS_A_FOLD = 64 };
#define SKIN 0.8f

struct moving_body {
    int origin[3], periods[3]; /* where the block starts in the grid, and the grid's cells along its periodic axes */
    unsigned team;             /* the work-items that share a brick */
    unsigned first_node, nodes[3];
    float corner[3], spacing; /* the low corner of the nodes' cells, and their side */
    float radius;             /* that holds it and its skin */
    unsigned first_fold, end_fold;
    float gravity[3], datum[3]; /* of the hydrostatic pressure, as in struct problem */
    float drive[3];             /* what accelerates the fluid inside it */
    unsigned free;
    /* Of a free body: its mass; its weight less its buoyancy, and the second
     * alone; its tensor of inertia for a unit of mass, and the inverse of that. */
    float mass, weight[3], buoyancy[3], inertia[3][3], mobility[3][3];
};

struct brick {
    int at[3];
    unsigned body;
};

/* The position is a whole number of cells and the rest, so that a slow body loses nothing to rounding. */
enum {
    POSE_CELL,
    POSE_REST = 3,
    POSE_ROTATION = 6,
    POSE_VELOCITY = 15,
    POSE_SPIN = 18,
    POSE_ACCELERATION = 21,
    POSE_SPIN_ACCELERATION = 24,
    POSE_VALUES = 27
};
/* Sums over a body: the fluid's force and torque, those of its contacts, and the weight that the second are over. */
enum { LOAD_FORCE, LOAD_TORQUE = 3, LOAD_CONTACT = 6, LOAD_CONTACT_TORQUE = 9, LOAD_CONTACTS = 12, LOAD_VALUES };
/* What a body keeps: its force and torque, and if it is free its pose, at the present step; and its next pose. */
enum {
    KEPT_LOAD,
    KEPT_POSE = LOAD_CONTACT,
    KEPT_NEXT = KEPT_POSE + POSE_VALUES,
    KEPT_VALUES = KEPT_NEXT + POSE_VALUES
};

/* The counts of a launch that drives the fluid, and the bits of one that settles the loads. */
enum { BODIES_STEP = 1, BODIES_START };
enum { LOADS_ADD = 1, LOADS_KEEP = 2 };

#endif
