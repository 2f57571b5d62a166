/* The vectors of vector.h, passed by value so that formulas can nest. */
#pragma once

#include "solver/model/vector.h"

struct vec {
    double v[3];
};

/* From three numbers of any type. */
#define VEC(numbers) ((struct vec){{(numbers)[0], (numbers)[1], (numbers)[2]}})

static inline double vec_dot(struct vec a, struct vec b)
{
    return vector_dot(a.v, b.v);
}

/* a + factor b */
static inline struct vec vec_add(struct vec a, double factor, struct vec b)
{
    vector_add(a.v, factor, b.v);
    return a;
}

static inline struct vec vec_times(double factor, struct vec a)
{
    return (struct vec){{factor * a.v[0], factor * a.v[1], factor * a.v[2]}};
}

static inline struct vec vec_cross(struct vec a, struct vec b)
{
    struct vec product;
    vector_cross(a.v, b.v, product.v);
    return product;
}

static inline double vec_length(struct vec a)
{
    return vector_length(a.v);
}

/* `otherwise` stands in for a vector that has no direction. */
static inline struct vec vec_unit(struct vec a, struct vec otherwise)
{
    double length = vec_length(a);
    return length > 1e-9 ? vec_times(1 / length, a) : otherwise;
}
