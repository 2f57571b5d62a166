/* A single run on several ranks is the leader's: it alone keeps the clock, the results folder and the terminal, and it
 * runs the same code as a rank that is alone. Before each call that needs every rank it announces an errand, and the
 * others, in follower.c, make that call too. */
#pragma once

#include "app/output/file.h"
#include "app/output/volume_format.h"
#include "solver/geometry/cells.h"
#include "solver/simulation/simulation.h"

enum errand_kind {
    ERRAND_END,
    ERRAND_TRY_FOLDER,  /* file_try_sharing */
    ERRAND_SLOW_DOWN,   /* setup_slow_down */
    ERRAND_KEEP_STEP,   /* setup_keep_step */
    ERRAND_OPEN,        /* ranks_agree, then simulation_open */
    ERRAND_LOAD,        /* simulation_load */
    ERRAND_RUN,         /* simulation_run */
    ERRAND_READ,        /* simulation_read */
    ERRAND_READ_POINTS, /* ranks_broadcast of the points, then simulation_read_points */
    ERRAND_EXCERPT,     /* excerpt_open */
    ERRAND_VOLUME,      /* volume_save_shared */
    ERRAND_SAVE,        /* checkpoint_help */
    ERRAND_RESTORE,
};

struct errand {
    enum errand_kind kind;
    union {
        double peak_speed, dt;
        struct step_request asked;
        struct extract extract;
        struct box box;
        struct {
            struct field field;
            int point_count;
        };
        struct {
            struct volume_contents contents;
            enum file_durability durability;
        };
    };
};

static inline void errand_announce(const struct ranks *ranks, struct errand errand)
{
    ranks_broadcast(ranks, 0, &errand, sizeof errand);
}
