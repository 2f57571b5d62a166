/* Wing sections that are given by points. */
#pragma once

/* A polygon from the trailing edge round the nose and back, in fractions of the chord. */
struct outline {
    double (*points)[2];
    int count;
};

/* Adds points on a smooth curve through those that it has, as the corners between them would show in the pressure. */
void outline_smooth(struct outline *outline);

/* The distance to it, negative inside. */
double outline_level(const struct outline *outline, double x, double y);

void outline_bounds(const struct outline *outline, double min[2], double max[2]);
