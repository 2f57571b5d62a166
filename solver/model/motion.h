/* How a body moves as a whole, in lattice units. */
#pragma once

#include "solver/model/function.h"
#include "solver/model/vec.h"

struct distance_field;

struct motion {
    enum { MOTION_NONE, MOTION_GIVEN, MOTION_FREE } kind;
    /* Of the time in steps. The angles are those of its shape, which was made with their first values. */
    struct function displacement[3], angle[3];
    double spin[3];             /* about its pivot: a free body's at the start, and a round one's that stays put */
    double velocity[3];         /* a free body's at the start */
    double density, gravity[3]; /* a free body's; the first is over the fluid's */
    const struct distance_field *field; /* once the geometry is built */
};

struct rotation {
    struct vec rows[3];
};

/* A point that lay `arm` from the pivot when the shape was made lies at position + rotation arm. */
struct pose {
    struct vec position;
    struct rotation rotation;
    struct vec velocity, spin;
};

/* About a vector, by its length in radians. */
struct rotation rotation_about(struct vec turn);

static inline struct vec rotation_apply(const struct rotation *rotation, struct vec v)
{
    const struct vec *rows = rotation->rows;
    return (struct vec){{vec_dot(rows[0], v), vec_dot(rows[1], v), vec_dot(rows[2], v)}};
}

static inline struct vec rotation_undo(const struct rotation *rotation, struct vec v)
{
    const struct vec *rows = rotation->rows;
    return vec_add(vec_add(vec_times(v.v[0], rows[0]), v.v[1], rows[1]), v.v[2], rows[2]);
}

/* Of the point that lies `arm` from the position. */
static inline struct vec pose_velocity(const struct pose *pose, struct vec arm)
{
    return vec_add(pose->velocity, 1, vec_cross(pose->spin, arm));
}

/* Whether it follows formulas of time. */
bool motion_has_formulas(const struct motion *motion);
/* The velocities are the means over `span` round that time. A free body goes on as it starts. */
struct pose motion_pose(const struct motion *motion, const double pivot[3], double time, double span);
