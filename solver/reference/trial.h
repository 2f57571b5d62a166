/* Seeded random problems, run on a device and on the host reference. */
#pragma once

#include "solver/geometry/shape.h"
#include "solver/plan/plan.h"

enum scene_kind {
    SCENE_BOX,     /* closed, with a lid */
    SCENE_ARRAY,   /* periodic and forced, with a moving sphere across a face and a plate thinner than a cell */
    SCENE_TUNNEL,  /* a reversing inlet, an absorbing outlet, slip faces, a sphere on one of them, and Smagorinsky */
    SCENE_PULSE,   /* a pressure that varies in time, a port, a staircase, and a periodic axis */
    SCENE_MIRRORS, /* slip on every face, forced */
    SCENE_COUNT
};

struct trial {
    enum scene_kind scene;
    enum stencil_kind stencil;
    enum collision collision;
    bool heat;
    struct choices choices;
    int cells[3];
    int slots; /* problems run together, each with its own seed, geometry and number of steps; 0 means 1 */
    int steps;
    unsigned seed;
    int depth, caution;       /* as a timing trial may set them in the plan */
    int units;                /* unless 0, it is planned as for this many compute units, as a large grid would be */
    int slabs, band_rows;     /* unless 0, a wavefront is divided so, as only a large grid would be */
    bool inputs;              /* the cells of a box have them */
    enum schedule resumed_on; /* unless auto, the state is saved part of the way and this schedule does the rest */
};

/* A problem with all that it points to. It must not move. */
struct random_problem {
    struct problem problem;
    struct surface surfaces[FACE_COUNT + 2];
    struct scalar heat;
    struct scalar_boundary boundaries[FACE_COUNT + 2];
    struct shape shapes[2];
    struct noise {
        unsigned seed;
        double mean, amplitude;
    } noises[32];
    int noise_count;
    GRand *random;
};

void random_problem_open(struct random_problem *made, const struct trial *trial, unsigned seed);
void random_problem_close(struct random_problem *made);

/* The plan that the trial starts from. */
bool trial_plan(const struct trial *trial, const struct device_info *device, struct plan *plan, struct error *error);
/* The largest difference from the reference, in any population, temperature or (over the root of the number of links)
 * any body's force, relative to the largest population. */
bool trial_run(const struct trial *trial, const struct device *device, double *difference, struct error *error);
/* What rounding explains. */
double trial_tolerance(const struct trial *trial);
/* As in "march packed d3q19 regularized single x-fastest, tunnel with heat"; free it with g_free. */
char *trial_describe(const struct trial *trial);
