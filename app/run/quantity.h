/* The table of quantities: the numbers that a run measures, for the history, the summary and a sweep's table. */
#pragma once

#include "app/setup/setup.h"
#include "solver/simulation/simulation.h"

/* What a quantity belongs to. That thing's name goes in front of the quantity's, as in "wing.cd". */
enum owner { OWNER_BOX, OWNER_OPENING, OWNER_BODY, OWNER_PROBE, OWNER_SURFACE };

/* What a case must have for a quantity to exist in it. */
enum need {
    NEED_3D = 1,
    NEED_DRIVE = 2,          /* a force or a pressure drop, and nothing else, drives the flow */
    NEED_AREA = 4,           /* the body has a reference area */
    NEED_HEAT = 8,           /* [heat] */
    NEED_EXCHANGE = 16,      /* heat, or the scalar, can cross the surface */
    NEED_NUSSELT = 32,       /* it is a wall, with the scales of a Nusselt number */
    NEED_THROUGH = 64,       /* an inlet and an outlet */
    NEED_SCALAR = 128,       /* there is one for each [scalar], whose name takes the place of NAME */
    NEED_MIXING = 256,       /* it is an outlet, and the inlets differ */
    NEED_HEATED = 512,       /* it conducts, or has a flux */
    NEED_RHEOLOGY = 1 << 10, /* the viscosity depends on the shear rate */
    NEED_HELD = 1 << 11,     /* fluid.bulk_velocity */
    NEED_MODELLED = 1 << 12, /* it is a modelled wall */
    NEED_SAMPLE = 1 << 13,   /* [permeability], and the axes that it measures */
    NEED_SAMPLE_X = 1 << 14,
    NEED_SAMPLE_Y = 1 << 15,
    NEED_SAMPLE_Z = 1 << 16,
    NEED_TRAVEL = 1 << 17, /* the body moves as a whole */
    NEED_MOTION = 1 << 18, /* or it spins in place */
    NEED_FREE = 1 << 19,
};

enum plotting { PLOT_NEVER, PLOT_LINEAR, PLOT_LOG, PLOT_WITHOUT_AREA, PLOT_IF_FREE };

/* One instant of a run. */
struct reading {
    const struct setup *setup;
    const struct sample *sample;
    double initial_mass, residual;
};

struct quantity {
    const char *name;
    enum owner owner;
    /* In the user's units. `index` is the surface's or the probe's. */
    double (*value)(const struct reading *reading, int index, int axis);
    int axis;
    unsigned needs;
    enum plotting plotting; /* in history.png */
    const char *help;
};

/* Ends in a NULL name. */
extern const struct quantity quantities[];

/* A quantity of one owner. */
struct column {
    char *name;
    char *owner_name;                /* NULL for the box */
    const struct quantity *quantity; /* NULL for a formula of [results] */
    int index, axis;                 /* the second is a scalar's number for the quantities of those */
    bool plotted;
};

/* The columns of a case, owner by owner. The array frees their names. */
GArray *quantity_columns(const struct setup *setup);
/* The position of an owner's quantity among the columns, or -1. */
int quantity_find(const GArray *columns, enum owner owner, int index, const char *name);
/* The unit of a result such as "wing.fx.mean", or of "time", for a figure. NULL if it has none, or the case has none.
 */
const char *quantity_unit(const struct units *units, const char *result);
