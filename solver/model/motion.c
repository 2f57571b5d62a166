#include "solver/model/motion.h"

#include <glib.h>

struct rotation rotation_about(struct vec turn)
{
    double angle = vec_length(turn), cosine = cos(angle), sine = sin(angle);
    struct vec axis = vec_times(angle > 0 ? 1 / angle : 0, turn);
    struct rotation rotation;
    for (int a = 0; a < 3; a++) {
        struct vec unit = {{a == 0, a == 1, a == 2}};
        rotation.rows[a] =
            vec_add(vec_add(vec_times(cosine, unit), sine, vec_cross(unit, axis)), (1 - cosine) * axis.v[a], axis);
    }
    return rotation;
}

static struct rotation then(struct rotation first, struct rotation second)
{
    for (int a = 0; a < 3; a++)
        second.rows[a] = rotation_undo(&first, second.rows[a]);
    return second;
}

/* What leads from one rotation to another. */
static struct rotation between(struct rotation from, struct rotation to)
{
    for (int a = 0; a < 3; a++)
        to.rows[a] = rotation_apply(&from, to.rows[a]);
    return to;
}

static struct rotation by_angles(const struct motion *motion, double time)
{
    struct rotation rotation = rotation_about((struct vec){{0}});
    for (int a = 0; a < 3; a++) {
        struct vec turn = {{0}};
        turn.v[a] = function_at(&motion->angle[a], (double[3]){time}) * G_PI / 180;
        rotation = turn.v[a] != 0 ? then(rotation, rotation_about(turn)) : rotation;
    }
    return rotation;
}

static struct vec displacement_at(const struct motion *motion, double time)
{
    struct vec way = vec_times(time, VEC(motion->velocity));
    for (int a = 0; a < 3; a++)
        way.v[a] += function_at(&motion->displacement[a], (double[3]){time});
    return way;
}

bool motion_has_formulas(const struct motion *motion)
{
    bool any = false;
    for (int a = 0; a < 3; a++)
        any |= motion->displacement[a].call || motion->angle[a].call;
    return any;
}

struct pose motion_pose(const struct motion *motion, const double pivot[3], double time, double span)
{
    double from = fmax(time - span / 2, 0), to = from + span;
    struct rotation spun = rotation_about(vec_times(time, VEC(motion->spin)));
    struct rotation step = between(by_angles(motion, from), by_angles(motion, to));
    const struct vec *rows = step.rows;
    struct vec turned = {{rows[2].v[1] - rows[1].v[2], rows[0].v[2] - rows[2].v[0], rows[1].v[0] - rows[0].v[1]}};
    return (struct pose){vec_add(VEC(pivot), 1, displacement_at(motion, time)),
                         then(between(by_angles(motion, 0), by_angles(motion, time)), spun),
                         vec_times(1 / span, vec_add(displacement_at(motion, to), -1, displacement_at(motion, from))),
                         vec_add(VEC(motion->spin), 0.5 / span, rotation_apply(&spun, turned))};
}
