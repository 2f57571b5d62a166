#include "app/run/statistics.h"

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
