/* Threads that draw, encode and write while the solver goes on. One writer serves a whole command, and calls come from
 * one thread. After a job fails, later jobs are released without being run and every call returns that first error. */
#pragma once

#include "solver/base/error.h"

struct writer;

struct job {
    bool (*run)(void *data, struct error *error); /* on another thread */
    void (*release)(void *data);                  /* always called, last; may be NULL */
    void *data;
    size_t bytes; /* the memory that `data` holds */
    bool fenced;  /* it starts only when every job submitted before it has ended; later jobs may overtake it */
};

/* `threads` is the most that work at once; 0 means one a core. */
struct writer *writer_open(int threads);
/* Waits while the queue is full. It takes the job over even when it fails. */
bool writer_submit(struct writer *writer, struct job job, struct error *error);
/* Waits for every job. */
bool writer_drain(struct writer *writer, struct error *error);
/* Waits too, but drops any error. NULL is allowed. */
void writer_close(struct writer *writer);
