/* Small dense systems of linear equations. */
#pragma once

/* Gauss-Jordan elimination without pivoting, for positive definite matrices. Each of the `count` rows has `width`
 * entries: the matrix, then the right-hand sides, which become the solutions. Unless NULL, `pivots` receives each
 * row's pivot, which is small where the row nearly follows from those above it. */
void linear_eliminate(double *rows, int count, int width, double *pivots);
