/* Vectors of three numbers. */
#pragma once

#include <math.h>

static inline double vector_dot(const double a[3], const double b[3])
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static inline double vector_length(const double vector[3])
{
    return sqrt(vector_dot(vector, vector));
}

static inline void vector_cross(const double a[3], const double b[3], double product[3])
{
    for (int k = 0; k < 3; k++)
        product[k] = a[(k + 1) % 3] * b[(k + 2) % 3] - a[(k + 2) % 3] * b[(k + 1) % 3];
}

/* Adds factor times `term` to `sum`. */
static inline void vector_add(double sum[3], double factor, const double term[3])
{
    for (int k = 0; k < 3; k++)
        sum[k] += factor * term[k];
}

static inline void vector_between(const double from[3], const double to[3], double way[3])
{
    for (int k = 0; k < 3; k++)
        way[k] = to[k] - from[k];
}

/* Returns the length that it had. Zeros stay zeros. */
static inline double vector_normalize(double vector[3])
{
    double length = vector_length(vector);
    for (int k = 0; k < 3 && length > 0; k++)
        vector[k] /= length;
    return length;
}
