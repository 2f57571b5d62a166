/* The pictures, lines and field files of one run. Frame k of a series shows step k * every, from frame 0 on.
 *
 * Each call takes what it needs from the simulation before it returns, and leaves the rest to the writer; those jobs
 * own their data, so the slot, the setup and the outputs themselves may go at once. A series keeps all its state in the
 * results folder, and a checkpoint needs none of it.
 *
 * Ranks that share a grid all make each call. They write field files together, and the leader writes the rest. */
#pragma once

#include "app/output/writer.h"
#include "app/setup/setup.h"
#include "solver/render/render.h"
#include "solver/simulation/simulation.h"

struct outputs;

/* All of these outlast the outputs. */
struct output_context {
    const struct setup *setup; /* after setup_build */
    const char *folder;
    struct simulation *simulation;
    int slot;
    struct renderer *renderer; /* of the simulation's device; one serves all runs */
    struct writer *writer;
    bool tiles; /* for a sweep's point: keep a small copy of each final image for contact_sheet_save */
};

/* `resumed_step` is the step of the checkpoint that the run goes on from, or -1 for a new run. Frames up to that step
 * are kept, and later ones removed. The outputs need closing after a failure too. */
bool outputs_open(struct outputs **outputs, const struct output_context *context, int64_t resumed_step,
                  struct error *error);
/* NULL is allowed. */
void outputs_close(struct outputs *outputs);

/* The first step with a frame that is not yet written (0 in a new run with a series), or INT64_MAX. */
int64_t outputs_next_step(const struct outputs *outputs);
/* Writes the frames that are due at the slot's present step, if any. */
bool outputs_write_due(struct outputs *outputs, int64_t step, struct error *error);
/* Waits until every frame so far is safely on disk. Call it after outputs_write_due and before saving a checkpoint. */
bool outputs_flush(struct outputs *outputs, struct error *error);

enum ending {
    ENDING_FINAL,      /* the run is over for good */
    ENDING_EXTENDABLE, /* a checkpoint is kept, so the series keep what they need to go on */
    ENDING_DIVERGED,   /* the series are completed, but there are no final files */
};

/* Completes the series and writes the final files. An interrupted run does not call it. The files are there after
 * writer_drain, or when a fenced job starts. */
bool outputs_finish(struct outputs *outputs, int64_t step, enum ending ending, struct error *error);

/* The rest need no device. */

/* The files that the outputs may make at the top of a results folder, and their series as from frames_text; g_strfreev
 * the list. */
char **outputs_names(const struct requests *requests);
/* Roughly the most disk space that they take in a run of requests.run.steps, in bytes. */
double outputs_disk_bytes(const struct setup *setup);
/* Writes a picture of the box, its openings, probes and lines, and the bodies in an excerpt of all of it. */
bool outputs_draw_geometry(const struct setup *setup, const struct problem *bodies, const char *path,
                           struct error *error);
