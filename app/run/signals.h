/* SIGINT, SIGTERM and SIGHUP as requests to stop at the next checkpoint. */
#pragma once

#include "solver/ranks/ranks.h"

/* From here on those signals are only noted, and a closed pipe or a file size limit fails a write instead of ending the
 * program. Call it before any thread starts, so before MPI and OpenCL. Until signals_defer, and on a second
 * Ctrl-C, a signal still ends the program at once. */
void signals_watch(void);
/* There is now work worth saving. */
void signals_defer(void);
/* The number of the signal that asked the program to stop, or 0. */
int signals_caught(void);
/* Passes such a signal on to the other ranks, and takes one of theirs as its own. It never waits. */
void signals_share(const struct ranks *ranks);
