/* A job in parts, on the host's cores. */
#pragma once

#include <stdint.h>

/* The parts for a job that visits this many cells. They do not depend on the machine, so neither do sums over them. */
int parallel_parts(int64_t cells);
/* How many threads parallel_run takes for these parts. */
int parallel_workers(int parts);
/* Calls `work` once for each part, in any order, and waits. No two calls at once have the same `worker`, which is
 * below parallel_workers(parts). */
void parallel_run(int parts, void (*work)(void *context, int part, int worker), void *context);
