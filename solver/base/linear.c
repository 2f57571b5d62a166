#include "solver/base/linear.h"

#include <stddef.h>

void linear_eliminate(double *rows, int count, int width, double *pivots)
{
    for (int i = 0; i < count; i++) {
        double *row = rows + (size_t)i * (size_t)width, pivot = row[i];
        if (pivots)
            pivots[i] = pivot;
        for (int k = i; k < width; k++)
            row[k] /= pivot;
        for (int n = 0; n < count; n++) {
            double *other = rows + (size_t)n * (size_t)width, factor = other[i];
            for (int k = i; n != i && k < width; k++)
                other[k] -= factor * row[k];
        }
    }
}
