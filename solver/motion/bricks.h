/* From a moving body to its rows in the tables of kernels/operators/moving_bodies.h. */
#pragma once

#include "kernels/operators/moving_bodies.h"
#include "solver/motion/distance_field.h"

/* All but where it lies in a block and in the other tables. */
struct moving_body bricks_body(const struct problem *holder, const struct surface *surface);
/* Appends a struct brick for each that comes near it. */
void bricks_add(GArray *bricks, const struct distance_field *field, unsigned body);
/* A row of POSE_VALUES at a step, and the pose that such a row holds. */
void bricks_pose(const struct problem *holder, const struct surface *surface, int64_t step, double *row);
struct pose bricks_read_pose(const double *row);
