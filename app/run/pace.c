#include "app/run/pace.h"

#include <glib.h>
#include <stdlib.h>

static const double ROUND_SECONDS = 0.25;
/* What ending a round costs: the wait for the device, and measuring. */
static const double OVERHEAD_SECONDS = 2e-4;
static const double OVERHEAD_STEPS = 4;

static int compare(const void *a, const void *b)
{
    int64_t left = *(const int64_t *)a, right = *(const int64_t *)b;
    return (left > right) - (left < right);
}

static int64_t round_up(int64_t steps, int stride)
{
    return MAX((steps + stride - 1) / stride, 1) * stride;
}

int64_t pace_choose(const struct pace *pace, int64_t *distances, int count)
{
    if (pace->step_seconds == 0)
        return pace->stride;
    int64_t longest = round_up((int64_t)(ROUND_SECONDS / pace->step_seconds), pace->stride);
    double overhead = OVERHEAD_STEPS + OVERHEAD_SECONDS / pace->step_seconds;

    /* Short rounds pay the overhead often and long ones leave slots idle. The best rate of useful steps lies at one of
     * the distances. */
    qsort(distances, count, sizeof *distances, compare);
    int64_t best = longest;
    double best_rate = -1, shorter = 0;
    for (int i = 0; i < count; i++) {
        double steps = (double)MIN(distances[i], longest);
        double rate = (shorter + steps * (count - i)) / (steps + overhead);
        if (rate > best_rate) {
            best_rate = rate;
            best = MIN(distances[i], longest);
        }
        shorter += steps;
    }
    return round_up(best, pace->stride);
}

void pace_learn(struct pace *pace, int64_t steps, double seconds)
{
    if (steps > 0)
        pace->step_seconds = MAX(seconds, 1e-6) / (double)steps;
}
