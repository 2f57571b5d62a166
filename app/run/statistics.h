/* Statistics of a sampled signal. */
#pragma once

#include <stddef.h>

/* Sample i was taken at time[i * stride] and has value[i * stride]. Times rise. */
struct series {
    const double *time, *value;
    size_t count, stride;
};

/* Over the finite values; all NaN if there are none. The rms is about the mean. */
struct statistics {
    double mean, rms, min, max;
};

struct statistics series_statistics(const struct series *series);
/* The standard error of the mean, allowing for the correlation of the samples, which are taken as evenly spaced. NaN
 * with fewer than eight finite values. */
double series_mean_error(const struct series *series);
/* Cycles per unit time of a signal that swings about its mean by more than `noise`, from the times at which it rises
 * through the mean. NaN with fewer than two whole cycles. */
double series_frequency(const struct series *series, double noise);
