#include "app/run/statistics.h"

#include <glib.h>
#include <math.h>
#include <stdbool.h>

struct statistics series_statistics(const struct series *series)
{
    /* Welford's update keeps a small rms exact beside a large mean. */
    struct statistics result = {0, 0, INFINITY, -INFINITY};
    double count = 0, squares = 0;
    for (size_t i = 0; i < series->count; i++) {
        double value = series->value[i * series->stride];
        if (!isfinite(value))
            continue;
        double change = value - result.mean;
        result.mean += change / ++count;
        squares += change * (value - result.mean);
        result.min = fmin(result.min, value);
        result.max = fmax(result.max, value);
    }
    if (count == 0)
        return (struct statistics){NAN, NAN, NAN, NAN};
    result.rms = sqrt(squares / count);
    return result;
}

/* The variance of the whole mean, from the means of all runs of `length` samples: overlapping batch means. `sums` are
 * the running sums of the deviations from the mean. */
static double batch_variance(const double *sums, size_t count, size_t length)
{
    double squares = 0, rest = (double)(count - length);
    for (size_t i = 0; i + length <= count; i++)
        squares += pow(sums[i + length] - sums[i], 2);
    return squares / ((double)length * rest * (rest + 1));
}

double series_mean_error(const struct series *series)
{
    enum { FEWEST = 8, CORRELATION_TIMES = 8 };
    struct statistics statistics = series_statistics(series);
    g_autofree double *sums = g_new0(double, series->count + 1);
    size_t count = 0;
    for (size_t i = 0; i < series->count; i++)
        if (isfinite(series->value[i * series->stride])) {
            sums[count + 1] = sums[count] + (series->value[i * series->stride] - statistics.mean);
            count++;
        }
    if (count < FEWEST)
        return NAN;
    /* Batches grow until they are far longer than the signal's memory. Two lengths are tried, as one may happen to be a
     * whole number of the signal's periods. */
    for (size_t length = MAX(count / 32, 2);; length = MIN(2 * length, count / 4)) {
        double variance = fmax(batch_variance(sums, count, length), batch_variance(sums, count, length + length / 2));
        if (length >= count / 4 ||
            (double)length * pow(statistics.rms, 2) >= CORRELATION_TIMES * (double)count * variance)
            return sqrt(variance);
    }
}

double series_frequency(const struct series *series, double noise)
{
    struct statistics statistics = series_statistics(series);
    if (!(statistics.rms > noise))
        return NAN;
    /* A cycle counts once the signal has gone from well below the mean to well above it, so ripples add none. */
    double band = statistics.rms / 2, rise = NAN, first = NAN, last = NAN;
    int cycles = -1;
    bool was_low = false;
    for (size_t i = 1; i < series->count; i++) {
        size_t now = i * series->stride, before = now - series->stride;
        double from = series->value[before] - statistics.mean, to = series->value[now] - statistics.mean;
        was_low = was_low || from < -band;
        if (from <= 0 && to > 0)
            rise = series->time[before] + (series->time[now] - series->time[before]) * from / (from - to);
        if (was_low && to > band) {
            was_low = false;
            last = rise;
            if (++cycles == 0)
                first = rise;
        }
    }
    return cycles >= 2 ? cycles / (last - first) : NAN;
}
