/* How many steps the loop asks of the device at once. It never changes the flow, only how well the device is used and
 * how soon a signal is seen. */
#pragma once

#include <stdint.h>

struct pace {
    int stride;          /* as simulation_stride */
    double step_seconds; /* of the last round; 0 before the first */
};

/* The length of the next round, given each busy slot's steps to its next event; it sorts them. A slot with fewer steps
 * to go idles for the rest of the round. */
int64_t pace_choose(const struct pace *pace, int64_t *distances, int count);
/* After a round whose longest request had this many steps. */
void pace_learn(struct pace *pace, int64_t steps, double seconds);
