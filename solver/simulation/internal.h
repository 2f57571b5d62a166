/* What the files of the simulation share. */
#pragma once

#include "solver/boundary/tables.h"
#include "solver/opencl/buffer.h"
#include "solver/opencl/program.h"
#include "solver/ranks/mailboxes.h"
#include "solver/simulation/simulation.h"

enum kernel {
    KERNEL_ADVANCE,
    KERNEL_WEDGES,
    KERNEL_SEND,
    KERNEL_ARRIVE,
    KERNEL_TOTALS,
    KERNEL_MEANS,
    KERNEL_COPY_PLANES,
    KERNEL_SURVEY, /* from here on, in the measuring program */
    KERNEL_ADAPT,
    KERNEL_GAUGE,
    KERNEL_SURVEY_LEAKS,
    KERNEL_ADAPT_SEALS,
    KERNEL_SEAL_LINKS,
    KERNEL_RESIDUAL,
    KERNEL_CHECKERBOARD,
    KERNEL_FOLD,
    KERNEL_SURFACES,
    KERNEL_PROBES,
    KERNEL_IMPORT,
    KERNEL_EXPORT,
    KERNEL_EXTRACT_FLOW,
    KERNEL_EXTRACT_GRADIENT,
    KERNEL_EXTRACT_SHEAR,
    KERNEL_COUNT
};

struct queued {
    enum kernel kernel;
    size_t items; /* a slot, unless the kernel spans the grid */
    int planes;   /* of a kernel that does */
};

struct slot {
    struct tables tables; /* its `problem` is NULL while the slot is empty */
    int64_t step;
    unsigned parity, mean_samples;
    unsigned checkerboard_stage; /* how many steps in a row the next test has seen */
    bool sent;                   /* wavefront: the pending values are those of the present state and links */
    size_t table_bytes;
    struct surface_sample *surfaces;
    struct probe_sample *probes;
};

/* A buffer that grows. */
struct scratch {
    cl_mem buffer;
    size_t size;
};

struct halos {
    cl_command_queue queue;
    struct mailboxes mailboxes;
    cl_mem sent[MAILBOX_TURNS][2], received[MAILBOX_TURNS][2]; /* by turn and side */
    cl_event packed;
    int64_t trades;
    int64_t reading, trading, writing; /* microseconds in all */
};

struct simulation {
    struct plan plan;
    const struct device *device;
    cl_program stepping, measuring;
    cl_kernel kernels[KERNEL_COUNT]; /* NULL where the plan has no use for one */
    size_t group_sizes[KERNEL_COUNT];
    cl_mem state[2 * MAX_PARTS], means[MOST_TRACKS], parameter_buffer;
    cl_mem tables;
    size_t table_room; /* bytes a slot */
    struct scratch moves, drives, transfer, list;
    struct halos halos;
    struct slot *slots;
    struct parameters *all_parameters;
    /* Launches that wait for queue_flush: struct queued, a row of moves for each, and their modulation factors. */
    GArray *queued, *queued_moves, *queued_drives;
    bool bound; /* the kernels' common arguments are current */
};

/* ---- queue.c ---- */

/* Creates the plan's kernels, and has the device compile and accept those that a run's loop launches. */
bool kernels_open(struct simulation *simulation, struct error *error);
void kernels_close(struct simulation *simulation);
bool scratch_reserve(struct simulation *simulation, struct scratch *scratch, size_t size, struct error *error);
/* Queues a launch with one count a slot (struct launch), unless all are 0. */
void queue_add(struct simulation *simulation, enum kernel kernel, const unsigned *counts);
/* The same for some planes of the only slot, unless there are none. */
void queue_planes(struct simulation *simulation, enum kernel kernel, unsigned count, struct slab planes);
/* Queues a launch of the only slot with its own move and a buffer, and sends it off. */
bool queue_move(struct simulation *simulation, enum kernel kernel, struct launch move, size_t items, cl_mem buffer,
                struct error *error);
/* Queues a launch for one slot and sends it off. `items` is for kernels that have neither a table nor the grid. */
bool queue_one(struct simulation *simulation, enum kernel kernel, int slot, unsigned count, size_t items,
               const struct argument *arguments, int argument_count, struct error *error);
/* Sends off all that is queued, without waiting for it. */
bool queue_flush(struct simulation *simulation, struct error *error);

/* ---- halos.c ---- */

/* All ranks take part. */
bool halos_open(struct simulation *simulation, struct error *error);
void halos_close(struct simulation *simulation);
/* Starts a pass: the edges of the slab, their packing, then the interior. */
bool halos_advance(struct simulation *simulation, unsigned depth, unsigned parity_after, struct error *error);
/* Follows that on all ranks, once the slot has its new parity. False on all of them if any was not `ok`. A failure
 * after the ranks have met only clears `ok`, so that none has to wait for the others again. */
bool halos_trade(struct simulation *simulation, bool *ok, struct error *error);
/* Adds up a table of partial sums over the ranks. All take part; it returns whether this one is still ok.
 */
bool halos_share_sums(struct simulation *simulation, enum table table, bool ok, struct error *error);

/* ---- reals.c: doubles on the host, the plan's precision on the device ---- */

bool reals_write(const struct simulation *simulation, cl_mem buffer, size_t start_byte, const double *values,
                 size_t count, struct error *error);
bool reals_read(const struct simulation *simulation, cl_mem buffer, size_t start_byte, double *values, size_t count,
                struct error *error);
void reals_widen(int real_size, const void *bytes, double *values, size_t count);
void reals_narrow(int real_size, const double *values, void *bytes, size_t count);

/* ---- load.c, samples.c and transfer.c ---- */

static inline size_t table_byte(const struct simulation *simulation, int slot, enum table table)
{
    return (size_t)simulation->all_parameters[slot].table_start[table] * TABLE_UNIT;
}

void slot_empty(struct slot *slot);
bool tables_reserve(struct simulation *simulation, size_t bytes_a_slot, struct error *error);
/* Has the pressure openings adapt in one of the ADAPT_ ways, and finds their gauge. All ranks take part, even one that
 * is not `ok`. */
bool outlets_start(struct simulation *simulation, int slot, unsigned how, bool ok, struct error *error);
/* Waits for the device, and turns the results of the steppings' measures into their samples. All ranks take part, even
 * one that is not `ok`. */
bool samples_collect(struct simulation *simulation, struct step_request *steppings, bool ok, struct error *error);
/* Moves cells, as the box numbers them, between the state and simulation->transfer. */
bool transfer_cells(struct simulation *simulation, enum kernel kernel, int slot, enum transfer form, int64_t first,
                    int64_t count, struct error *error);

enum { TRANSFER_CELLS = 1 << 17, CHECKERBOARD_STAGES = 3 };
