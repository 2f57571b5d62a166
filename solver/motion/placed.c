#include "solver/motion/placed.h"

GArray *placed_at_start(const struct problem *root)
{
    GArray *bodies = g_array_new(false, false, sizeof(struct placed_body));
    EACH_MOVING (surface, root)
        g_array_append_vals(
            bodies, &((struct placed_body){root, surface, motion_pose(&surface->motion, surface->pivot, 0, 1)}), 1);
    return bodies;
}

struct vec placed_point(const struct placed_body *body, struct vec in_field)
{
    nest_to_root(body->surface->motion.field->holder, in_field.v, in_field.v);
    return vec_add(body->pose.position, 1,
                   rotation_apply(&body->pose.rotation, vec_add(in_field, -1, VEC(body->surface->pivot))));
}

struct vec placed_wrapped(const struct placed_body *body, struct vec in_field)
{
    const struct grid *grid = &body->root->grid;
    struct vec at = placed_point(body, in_field);
    for (int a = 0; a < 3; a++)
        at.v[a] -= grid->periodic[a] * grid->cells[a] * floor(at.v[a] / grid->cells[a]);
    return at;
}

/* The middle of its distance field, and half of each side of that. */
static struct vec middle_of(const struct placed_body *body, struct vec *halves)
{
    const struct distance_field *field = body->surface->motion.field;
    struct extent bounds = distance_field_bounds(field);
    *halves = vec_times(0.5, vec_add(VEC(bounds.max), -1, VEC(bounds.min)));
    struct vec middle = vec_add(VEC(bounds.min), 1, *halves);
    *halves = vec_times(nest_size(field->holder, 1), *halves);
    return placed_point(body, middle);
}

/* From a middle to the nearest copy of a coordinate. */
static double way_to(const struct grid *grid, int axis, struct vec middle, double at)
{
    return grid->periodic[axis] ? remainder(at - middle.v[axis], grid->cells[axis]) : at - middle.v[axis];
}

double placed_distance(const struct placed_body *body, struct vec at)
{
    const struct distance_field *field = body->surface->motion.field;
    struct vec halves, middle = middle_of(body, &halves);
    for (int a = 0; a < 3; a++)
        at.v[a] = middle.v[a] + way_to(&body->root->grid, a, middle, at.v[a]);
    at = vec_add(VEC(body->surface->pivot), 1,
                 rotation_undo(&body->pose.rotation, vec_add(at, -1, body->pose.position)));
    nest_from_root(field->holder, at.v, at.v);
    return distance_field_at(field, at) * nest_size(field->holder, 1);
}

bool placed_reaches(const struct placed_body *body, int axis, double at)
{
    struct vec halves, middle = middle_of(body, &halves);
    double reach = 0;
    for (int a = 0; a < 3; a++)
        reach += fabs(body->pose.rotation.rows[axis].v[a]) * halves.v[a];
    return fabs(way_to(&body->root->grid, axis, middle, at)) <= reach;
}

struct pose placed_in_root(const struct problem *patch, struct pose pose)
{
    nest_to_root(patch, pose.position.v, pose.position.v);
    pose.spin = vec_times(nest_size(patch, -1), pose.spin);
    return pose;
}
