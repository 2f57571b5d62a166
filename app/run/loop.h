/* The run loop. It takes points from a source, steps as many with equal traits together as the device takes, and gives
 * each one's results back. A single run is a source of one point. */
#pragma once

#include "app/run/outcome.h"
#include "solver/opencl/device.h"

struct setup;

struct point {
    struct setup *setup; /* the loop frees it; it builds the geometry when the point gets a slot */
    char *folder;        /* for its results; the loop frees the name */
    int number;          /* the source's own */
    int alike;           /* how many points with these traits come in a row from here on, this one included */
    bool built;          /* setup_build has been called already */
};

struct source {
    /* Fills in the next point, or leaves its setup NULL when there are no more. Points with equal traits
     * should come together: a change of traits waits for every slot to empty. */
    bool (*next)(void *context, struct point *point, struct error *error);
    /* Called once for each point, when its files are written: also if it diverged, never settled or was interrupted.
     * Both arguments last only for the call. */
    bool (*done)(void *context, const struct point *point, const struct outcome *outcome, struct error *error);
    void *context;
    int count; /* of the points that `next` will give */
    bool is_sweep;
    /* If not NULL, it is called before a point's folder is first read or written. */
    bool (*enter)(void *context, const struct point *point, struct error *error);
};

/* What the command line says about running. */
struct run_options {
    const struct device_info *device;
    bool quiet;
    /* Called once, if not NULL, when a point is first known to agree with what its folder holds and is about to run. */
    bool (*accepted)(void *context, struct error *error);
    void *context;
    const struct ranks *ranks; /* that a signal stops together, whether they share a point or have their own */
    /* If not NULL, old results are in the way, and this removes them. It is called once, before any folder is touched,
     * when the device has built and loaded the first point or, if not `ready`, has failed to; it then fails too. */
    bool (*make_room)(void *context, bool ready, struct error *error);
};

/* A point goes on from the checkpoint in its folder; with none, it starts again. One that has ended goes straight to
 * `done`, unless its case now asks for more.
 *
 * Fails only for what stops every point: bad input, the device, the disk. After a signal it takes no more points,
 * checkpoints those under way, and returns true; see signals_caught. */
bool loop_run(const struct source *source, const struct run_options *options, struct error *error);
