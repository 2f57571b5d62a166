#include "solver/motion/bricks.h"

#include "solver/base/linear.h"

/* The fluid in a body's skin follows it late, which would make a lighter body shake than a layer of this many cells. */
static const double LEAST_LAYER = 0.7;

static void put(float to[3], struct vec v)
{
    for (int a = 0; a < 3; a++)
        to[a] = (float)v.v[a];
}

static double covered_volume(const struct distance_field *field)
{
    double nodes = 0;
    for (int64_t n = 0, count = box_count(&field->nodes); n < count; n++)
        nodes += CLAMP(0.5 - field->distances[n], 0, 1);
    return nodes * pow(field->spacing, field->holder->grid.dimensions);
}

/* A flat body, or an endless one, turns only about that axis. */
static void find_inertia(const struct distance_field *field, struct moving_body *body)
{
    unsigned endless = field->holder->grid.dimensions == 2 ? field->endless | 4 : field->endless;
    double rows[3][6] = {{0}}, trace = field->moments[0][0] + field->moments[1][1] + field->moments[2][2];
    for (int n = 0; n < 9; n++) {
        int a = n / 3, b = n % 3;
        bool turns = !(endless & ~(1U << a)) && !(endless & ~(1U << b));
        /* The least is that of a part which has been thickened. */
        rows[a][b] = turns ? fmax((a == b) * trace - field->moments[a][b], a == b ? 0.5 : -INFINITY) : a == b;
        rows[a][3 + b] = turns && a == b;
        body->inertia[a][b] = (float)rows[a][b];
    }
    linear_eliminate(*rows, 3, 6, NULL);
    for (int a = 0; a < 3; a++)
        put(body->mobility[a], VEC(rows[a] + 3));
}

struct moving_body bricks_body(const struct problem *holder, const struct surface *surface)
{
    const struct motion *motion = &surface->motion;
    const struct distance_field *field = motion->field;
    struct moving_body body = {.spacing = (float)field->spacing, .free = motion->kind == MOTION_FREE};
    struct extent bounds = distance_field_bounds(field);
    struct vec drive = vec_add(VEC(holder->gravity), 1, VEC(holder->acceleration));
    double covered = covered_volume(field), radius = 0;
    put(body.corner, vec_add(VEC(bounds.min), -1, VEC(surface->pivot)));
    for (int a = 0; a < holder->grid.dimensions; a++)
        body.periods[a] = holder->grid.periodic[a] * holder->grid.cells[a];
    for (int a = 0; a < 3; a++)
        body.nodes[a] = field->nodes.high[a];
    for (guint n = 0; n < field->points->len; n++)
        radius = fmax(radius, vec_length(vec_add(g_array_index(field->points, struct surface_point, n).at, -1,
                                                 VEC(surface->pivot))));
    body.radius = field->clipped ? INFINITY : (float)radius + SKIN;
    put(body.gravity, VEC(holder->gravity));
    put(body.datum, VEC(holder->datum));
    /* Thickening must not add to its buoyancy. That of a free body is added whole, as its weight may nearly cancel it.
     */
    put(body.drive,
        body.free ? VEC(holder->acceleration) : vec_times(field->clipped ? 1 : field->volume / covered, drive));
    if (!body.free)
        return body;
    body.mass = (float)fmax(motion->density * field->volume, LEAST_LAYER * field->area);
    put(body.weight, vec_add(vec_times((motion->density - 1) * field->volume, VEC(motion->gravity)), field->volume,
                             VEC(holder->acceleration)));
    put(body.buoyancy, vec_times(-field->volume, VEC(holder->gravity)));
    find_inertia(field, &body);
    return body;
}

static bool has_near_node(const struct distance_field *field, struct box nodes)
{
    EACH_CELL (node, &nodes)
        if (field->distances[box_index(&field->nodes, node)] < SKIN)
            return true;
    return false;
}

void bricks_add(GArray *bricks, const struct distance_field *field, unsigned body)
{
    int side = (int)(BRICK / field->spacing), dimensions = field->holder->grid.dimensions;
    struct box all = {0};
    for (int a = 0; a < 3; a++)
        all.high[a] = (field->nodes.high[a] + side - 1) / side;
    EACH_CELL (at, &all) {
        struct box nodes = {{at[0] * side, at[1] * side, at[2] * side},
                            {(at[0] + 1) * side, (at[1] + 1) * side, (at[2] + 1) * side}};
        if (has_near_node(field, box_overlap(box_grown(nodes, 1, dimensions), &field->nodes)))
            g_array_append_vals(bricks, &((struct brick){{at[0], at[1], at[2]}, body}), 1);
    }
}

void bricks_pose(const struct problem *holder, const struct surface *surface, int64_t step, double *row)
{
    struct pose pose = motion_pose(&surface->motion, surface->pivot, (double)step, 1);
    struct pose before = motion_pose(&surface->motion, surface->pivot, (double)MAX(step - 1, 0), 1);
    for (int a = 0; a < 3; a++) {
        double at = pose.position.v[a], period = holder->grid.cells[a];
        at -= holder->grid.periodic[a] && surface->motion.kind == MOTION_GIVEN ? period * floor(at / period) : 0;
        row[POSE_CELL + a] = floor(at);
        row[POSE_REST + a] = at - floor(at);
        memcpy(row + POSE_ROTATION + 3 * a, pose.rotation.rows[a].v, sizeof(struct vec));
        row[POSE_VELOCITY + a] = pose.velocity.v[a];
        row[POSE_SPIN + a] = pose.spin.v[a];
        row[POSE_ACCELERATION + a] = pose.velocity.v[a] - before.velocity.v[a];
        row[POSE_SPIN_ACCELERATION + a] = pose.spin.v[a] - before.spin.v[a];
    }
}

struct pose bricks_read_pose(const double *row)
{
    const double *rows = row + POSE_ROTATION;
    return (struct pose){vec_add(VEC(row + POSE_CELL), 1, VEC(row + POSE_REST)),
                         {{VEC(rows), VEC(rows + 3), VEC(rows + 6)}},
                         VEC(row + POSE_VELOCITY),
                         VEC(row + POSE_SPIN)};
}
