/* Vectors that are passed by value. */
#pragma once

#include <math.h>

struct vec {
    double v[3];
};

/* From three numbers of any type. */
#define VEC(numbers) ((struct vec){{(numbers)[0], (numbers)[1], (numbers)[2]}})

static inline double vec_dot(struct vec a, struct vec b)
{
    return a.v[0] * b.v[0] + a.v[1] * b.v[1] + a.v[2] * b.v[2];
}

/* a + factor b */
static inline struct vec vec_add(struct vec a, double factor, struct vec b)
{
    return (struct vec){{a.v[0] + factor * b.v[0], a.v[1] + factor * b.v[1], a.v[2] + factor * b.v[2]}};
}

static inline struct vec vec_times(double factor, struct vec a)
{
    return (struct vec){{factor * a.v[0], factor * a.v[1], factor * a.v[2]}};
}

static inline struct vec vec_cross(struct vec a, struct vec b)
{
    return (struct vec){
        {a.v[1] * b.v[2] - a.v[2] * b.v[1], a.v[2] * b.v[0] - a.v[0] * b.v[2], a.v[0] * b.v[1] - a.v[1] * b.v[0]}};
}

static inline double vec_length(struct vec a)
{
    return sqrt(vec_dot(a, a));
}

/* `otherwise` stands in for a vector that has no direction. */
static inline struct vec vec_unit(struct vec a, struct vec otherwise)
{
    double length = vec_length(a);
    return length > 1e-9 ? vec_times(1 / length, a) : otherwise;
}
