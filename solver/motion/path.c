#include "solver/motion/path.h"

#include "solver/geometry/coverage.h"
#include "solver/geometry/shape.h"

enum { POSES = 2000, MOST_POINTS = 500 };

static const struct extent nothing = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};

/* The times are uneven, so that no period is aliased. */
static struct pose sampled_pose(const struct surface *body, double duration, int n)
{
    double time = n ? duration * (n - fmod(n * 0.6180339887498949, 1)) / POSES : 0;
    return motion_pose(&body->motion, body->pivot, time, duration > 0 ? 1e-7 * duration : 1);
}

static struct vec corner_of(const struct extent *box, int corner, int dimensions)
{
    struct vec at = {{0, 0, 0.5}};
    for (int a = 0; a < dimensions; a++)
        at.v[a] = corner >> a & 1 ? box->max[a] : box->min[a];
    return at;
}

static void include(struct extent *box, struct vec at)
{
    for (int a = 0; a < 3; a++) {
        box->min[a] = fmin(box->min[a], at.v[a]);
        box->max[a] = fmax(box->max[a], at.v[a]);
    }
}

/* The part of its own frame that ever lies in the grid. */
static struct extent reach_of(const struct grid *grid, const struct surface *body, double duration)
{
    struct extent reach = nothing, whole = {.max = {grid->cells[0], grid->cells[1], grid->cells[2]}};
    for (int n = 0; n <= POSES; n++) {
        struct pose pose = sampled_pose(body, duration, n);
        for (int a = 0; a < 3; a++)
            pose.position.v[a] = grid->periodic[a] ? body->pivot[a] : pose.position.v[a];
        for (int corner = 0; corner < 8; corner++) {
            struct vec arm = vec_add(corner_of(&whole, corner, grid->dimensions), -1, pose.position);
            include(&reach, vec_add(VEC(body->pivot), 1, rotation_undo(&pose.rotation, arm)));
        }
    }
    return reach;
}

/* A formula has no bounds of its own. It goes on beyond each face of the grid that it touches. */
static struct extent bounds_of(const struct grid *grid, const struct surface *body)
{
    struct extent bounds = {{-INFINITY, -INFINITY, -INFINITY}, {INFINITY, INFINITY, INFINITY}};
    if (body->shape->invert)
        return bounds;
    shape_bounds(body->shape, bounds.min, bounds.max);
    if (body->shape->kind != SHAPE_FORMULA)
        return bounds;
    struct coverage coverage = coverage_of(body->shape, grid, false);
    for (int a = 0; a < grid->dimensions && box_count(&coverage.box); a++) {
        bounds.min[a] = coverage.box.low[a] > 0 ? coverage.box.low[a] - 1.0 : -INFINITY;
        bounds.max[a] = coverage.box.high[a] < grid->cells[a] ? coverage.box.high[a] + 1.0 : INFINITY;
    }
    g_free(coverage.shares);
    return bounds;
}

/* How far it reaches from its pivot. */
static double radius_of(const struct surface *body, const struct extent *bounds, int dimensions)
{
    const struct shape *shape = body->shape;
    double radius = 0, corners[3][3];
    for (int corner = 0; corner < 8; corner++)
        radius = fmax(radius, vec_length(vec_add(corner_of(bounds, corner, dimensions), -1, VEC(body->pivot))));
    if (shape->invert || (shape->kind != SHAPE_SPHERE && shape->kind != SHAPE_MESH))
        return radius;
    double own =
        shape->kind == SHAPE_SPHERE ? shape->radius + vec_length(vec_add(VEC(shape->center), -1, VEC(body->pivot))) : 0;
    for (size_t n = 0; shape->kind == SHAPE_MESH && n < shape->mesh->count; n++) {
        shape_triangle(shape, n, corners);
        for (int k = 0; k < 3; k++)
            own = fmax(own, vec_length(vec_add(VEC(corners[k]), -1, VEC(body->pivot))));
    }
    return fmin(radius, own);
}

static void add_pose(struct path *path, const struct grid *grid, const struct surface *body, struct pose pose,
                     double radius)
{
    struct extent arms = nothing;
    for (int corner = 0; corner < 8; corner++)
        include(&arms, rotation_apply(&pose.rotation,
                                      vec_add(corner_of(&path->body, corner, grid->dimensions), -1, VEC(body->pivot))));
    for (int a = 0; a < grid->dimensions; a++) {
        arms.min[a] = fmax(arms.min[a], -radius);
        arms.max[a] = fmin(arms.max[a], radius);
        if (path->endless >> a & 1 ? pose.rotation.rows[a].v[a] < 1 - 1e-9
                                   : grid->periodic[a] && arms.max[a] - arms.min[a] > grid->cells[a] - 2)
            path->tangled_axis = a;
    }
    include(&path->swept, vec_add(pose.position, 1, VEC(arms.min)));
    include(&path->swept, vec_add(pose.position, 1, VEC(arms.max)));
}

struct path path_of(const struct problem *root, const struct surface *body, double duration)
{
    const struct grid *grid = &root->grid;
    duration *= body->motion.kind == MOTION_GIVEN;
    struct path path = {bounds_of(grid, body), nothing, .tangled_axis = -1};
    struct extent reach = reach_of(grid, body, duration);
    for (int a = 0; a < grid->dimensions; a++) {
        bool spans = grid->periodic[a] && path.body.max[a] - path.body.min[a] > grid->cells[a] - 1e-6;
        path.endless |= (unsigned)spans << a;
        if (spans)
            path.body.max[a] =
                (path.body.min[a] = isfinite(path.body.min[a]) ? round(path.body.min[a]) : 0) + grid->cells[a];
        else if (!grid->periodic[a] && path.body.max[a] - path.body.min[a] > reach.max[a] - reach.min[a])
            path.body.max[a] =
                fmax(fmin(path.body.max[a], reach.max[a]), path.body.min[a] = fmax(path.body.min[a], reach.min[a]));
    }
    double radius = radius_of(body, &path.body, grid->dimensions);
    for (int n = 0; n <= POSES; n++)
        add_pose(&path, grid, body, sampled_pose(body, duration, n), radius);
    return path;
}

static bool is_in_grid(const struct grid *grid, struct vec at)
{
    bool inside = true;
    for (int a = 0; a < grid->dimensions; a++)
        inside &= grid->periodic[a] || (at.v[a] > 0 && at.v[a] < grid->cells[a]);
    return inside;
}

/* From the pivot to a point of its surface. */
static struct vec arm_of(const struct surface *body, guint point)
{
    const struct distance_field *field = body->motion.field;
    struct vec at;
    nest_to_root(field->holder, g_array_index(field->points, struct surface_point, point).at.v, at.v);
    return vec_add(at, -1, VEC(body->pivot));
}

double path_top_speed(const struct problem *root, const struct surface *body, double duration)
{
    const struct motion *motion = &body->motion;
    bool varies = motion_has_formulas(motion);
    guint count = motion->field->points->len, stride = varies ? count / MOST_POINTS + 1 : 1;
    double top = 0;
    for (int n = 0; n <= varies * POSES; n++) {
        struct pose pose = sampled_pose(body, duration, n);
        if (!isfinite(vec_length(pose.velocity) + vec_length(pose.spin)))
            return NAN;
        top = fmax(top, vec_length(pose.velocity));
        for (guint point = 0; point < count; point += stride) {
            struct vec arm = rotation_apply(&pose.rotation, arm_of(body, point));
            if (!motion->field->clipped || is_in_grid(&root->grid, vec_add(pose.position, 1, arm)))
                top = fmax(top, vec_length(pose_velocity(&pose, arm)));
        }
    }
    return top;
}

bool path_is_in_place(const struct problem *root, const struct surface *body)
{
    const double MOST_MISS = 0.75, MOST_RMS = 0.2, angles[] = {0.37, 1.1, 2.3};
    const struct distance_field *field = body->motion.field;
    double squares = 0, count = 0;
    for (size_t k = 0; k < G_N_ELEMENTS(angles); k++) {
        struct vec spin = VEC(body->motion.spin);
        struct rotation rotation = rotation_about(vec_times(angles[k] / vec_length(spin), spin));
        for (guint point = 0; point < field->points->len; point++) {
            struct vec at = vec_add(VEC(body->pivot), 1, rotation_apply(&rotation, arm_of(body, point)));
            if (!is_in_grid(&root->grid, at))
                continue;
            nest_from_root(field->holder, at.v, at.v);
            double miss = distance_field_at(field, at);
            if (fabs(miss) > MOST_MISS)
                return false;
            squares += miss * miss;
            count++;
        }
    }
    return squares <= count * MOST_RMS * MOST_RMS;
}
