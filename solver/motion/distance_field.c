/* Any shape is traced on the nodes as a resting one is on cells, and the distances follow from its cut links. */
#include "solver/motion/distance_field.h"

#include "solver/geometry/geometry.h"
#include "solver/geometry/normal.h"
#include "solver/geometry/patch.h"

/* Nodes lie half a cell apart, unless there would be more than the first number of them. */
enum { MOST_FINE_NODES = 1 << 26, MOST_NODES = 1 << 28 };
/* In cells: how far distances are measured from the surface itself, and the room round the shape. */
static const double REACH = 1.5, MARGIN = 3;
/* A point of the surface stands for a disc with this radius, in nodes. */
static const double DISC = 0.75;
static const float FAR = 1e6F;

static int dimensions_of(const struct distance_field *field)
{
    return field->holder->grid.dimensions;
}

struct vec distance_field_place(const struct distance_field *field, const double at[3])
{
    return vec_add(field->corner, field->spacing, vec_add(VEC(at), -0.5, (struct vec){{1, 1, 1}}));
}

static struct vec in_nodes(const struct distance_field *field, struct vec at)
{
    return vec_times(1 / field->spacing, vec_add(at, -1, field->corner));
}

struct extent distance_field_bounds(const struct distance_field *field)
{
    struct extent bounds;
    for (int a = 0; a < 3; a++) {
        bounds.min[a] = field->corner.v[a] - field->spacing / 2;
        bounds.max[a] = bounds.min[a] + field->spacing * field->nodes.high[a];
    }
    return bounds;
}

double distance_field_at(const struct distance_field *field, struct vec at)
{
    struct vec place = in_nodes(field, at);
    double sum = 0;
    for (int corner = 0; corner < 1 << dimensions_of(field); corner++) {
        int node[3] = {0};
        double weight = 1;
        for (int a = 0; a < dimensions_of(field); a++) {
            double along = fmin(fmax(place.v[a], 0), field->nodes.high[a] - 1);
            node[a] = MIN((int)along + (corner >> a & 1), field->nodes.high[a] - 1);
            weight *= corner >> a & 1 ? along - floor(along) : 1 - (along - floor(along));
        }
        sum += weight * field->distances[box_index(&field->nodes, node)];
    }
    return sum;
}

/* The nodes that lie within a distance of a place along every axis. */
static struct box nodes_near(const struct distance_field *field, struct vec at, double distance)
{
    struct vec place = in_nodes(field, at);
    struct box near = {.high = {1, 1, 1}};
    for (int a = 0; a < dimensions_of(field); a++) {
        near.low[a] = (int)ceil(place.v[a] - distance / field->spacing);
        near.high[a] = (int)floor(place.v[a] + distance / field->spacing) + 1;
    }
    return box_overlap(near, &field->nodes);
}

/* Where a node lies from a point of the surface: along its normal, and how far beyond the rim of its disc. */
static void measure_from(const struct distance_field *field, struct surface_point point, const int node[3],
                         double *above, double *beyond)
{
    struct vec way = vec_add(vec_add(field->corner, field->spacing, VEC(node)), -1, point.at);
    *above = vec_dot(way, point.normal);
    *beyond = sqrt(fmax(vec_dot(way, way) - *above * *above, 0)) - DISC * field->spacing;
}

static struct box cells_of(struct extent box, int level, unsigned endless, const struct problem *holder)
{
    struct box cells = {.high = {1, 1, 1}};
    for (int a = 0; a < holder->grid.dimensions; a++) {
        double margin = endless >> a & 1 ? 0 : MARGIN * nest_size(holder, 1);
        cells.low[a] = (int)floor(ldexp(box.min[a] - margin, level));
        cells.high[a] = (int)ceil(ldexp(box.max[a] + margin, level));
    }
    return cells;
}

/* The shape is scaled as for a patch of its own. */
static void trace(struct distance_field *field, const struct surface *body, int level, struct box cells)
{
    struct problem *traced = &field->traced;
    *traced = (struct problem){.grid = {dimensions_of(field)},
                               .stencil = dimensions_of(field) == 2 ? STENCIL_D2Q9 : STENCIL_D3Q19,
                               .surface_count = FACE_COUNT + 1,
                               .nest = {.level = level, .owned = g_ptr_array_new_with_free_func(g_free)}};
    struct surface *surfaces = g_new0(struct surface, FACE_COUNT + 1);
    g_ptr_array_add(traced->nest.owned, surfaces);
    for (int face = 0; face < FACE_COUNT; face++) {
        surfaces[face] = (struct surface){.kind = SURFACE_SLIP, .face = face};
        traced->grid.mirror[face] = face < 2 * dimensions_of(field);
        traced->grid.cells[face / 2] = field->nodes.high[face / 2] = box_side(&cells, face / 2);
        traced->nest.origin[face / 2] = cells.low[face / 2];
    }
    surfaces[FACE_COUNT] = (struct surface){.face = -1, .shape = patch_shape(traced, body->shape)};
    surfaces[FACE_COUNT].staircase = body->staircase;
    traced->surfaces = surfaces;
    geometry_build(traced);
    field->spacing = ldexp(1, field->holder->nest.level - level);
    nest_to_root(traced, (double[]){0.5, 0.5, 0.5}, field->corner.v);
    nest_from_root(field->holder, field->corner.v, field->corner.v);
}

static void add_mass(double sums[4][4], double volume, struct vec at)
{
    double terms[4] = {at.v[0], at.v[1], at.v[2], 1};
    for (int n = 0; n < 16; n++)
        sums[n / 4][n % 4] += volume * terms[n / 4] * terms[n % 4];
}

/* The solid nodes, and along one axis what the cuts add to them or take away. */
static void weigh(struct distance_field *field)
{
    const struct problem *traced = &field->traced;
    int axis = MIN(__builtin_ctz(~field->endless), dimensions_of(field) - 1);
    double sums[4][4] = {{0}}, point[3];
    EACH_CELL (node, &field->nodes)
        if (field->distances[box_index(&field->nodes, node)] < 0)
            add_mass(sums, 1, vec_add(field->corner, field->spacing, VEC(node)));
    EACH_OWN_CUT (cut, traced) {
        problem_cut_point(traced, cut, point);
        if (cut->direction / 2 == axis)
            add_mass(sums, 0.5 - cut->fraction, distance_field_place(field, point));
    }
    double nodes = fmax(sums[3][3], 1e-9);
    field->volume = nodes * pow(field->spacing, dimensions_of(field));
    field->area = traced->geometry.areas[FACE_COUNT].wetted * pow(field->spacing, dimensions_of(field) - 1);
    field->centre = vec_times(1 / nodes, VEC(sums[3]));
    for (int n = 0; n < 9; n++)
        field->moments[n / 3][n % 3] = sums[n / 3][n % 3] / nodes - field->centre.v[n / 3] * field->centre.v[n % 3];
}

/* Of the part under a point of the surface, up to the thinnest that is allowed. */
static double thickness_under(const struct distance_field *field, struct surface_point point)
{
    double step = field->spacing / 2;
    for (int n = (int)((THINNEST_PART + field->spacing) / step); n > 1; n--) {
        struct box near = nodes_near(field, vec_add(point.at, -n * step, point.normal), field->spacing * 0.999);
        if (!box_count(&near))
            return THINNEST_PART;
        EACH_CELL (node, &near)
            if (geometry_is_solid(&field->traced.geometry, box_index(&field->nodes, node)))
                return fmin((n - 1) * step, THINNEST_PART);
    }
    return 0;
}

/* Moves a point outwards as far as its part is too thin, and makes the nodes under it solid. */
static struct surface_point thicken(struct distance_field *field, struct surface_point point)
{
    double lacking = THINNEST_PART - thickness_under(field, point), above, beyond;
    if (lacking <= 0)
        return point;
    field->thickened += lacking > field->spacing;
    point.at = vec_add(point.at, lacking / 2, point.normal);
    struct box near = nodes_near(field, point.at, THINNEST_PART + field->spacing);
    EACH_CELL (node, &near) {
        measure_from(field, point, node, &above, &beyond);
        if (beyond <= 0 && above < 0 && above > -THINNEST_PART * 0.75)
            field->distances[box_index(&field->nodes, node)] = -FAR;
    }
    return point;
}

static bool is_walled_in(const struct distance_field *field, const int node[3], int axis)
{
    int sides = 0;
    for (int way = -1; way <= 1; way += 2) {
        int next[3] = {node[0], node[1], node[2]};
        bool found = false;
        for (int n = 0; !found && n * field->spacing < THINNEST_PART * 0.75; n++) {
            next[axis] += way;
            found = box_holds(&field->nodes, next) && field->distances[box_index(&field->nodes, next)] == -FAR;
        }
        sides += found;
    }
    return sides == 2;
}

/* Where two thin parts meet, each seems thick along the other, which leaves a pore in the corner. */
static void fill_pores(struct distance_field *field)
{
    EACH_CELL (node, &field->nodes) {
        float *own = &field->distances[box_index(&field->nodes, node)];
        int axes = 0;
        for (int a = 0; *own > 0 && a < MIN(dimensions_of(field), 3) && axes + dimensions_of(field) - a >= 2; a++)
            axes += is_walled_in(field, node, a);
        *own = axes >= 2 ? -FAR / 2 : *own;
    }
}

static void find_points(struct distance_field *field)
{
    const struct problem *traced = &field->traced;
    g_autoptr(GArray) all = g_array_new(false, false, sizeof(struct surface_point));
    EACH_OWN_CUT (cut, traced) {
        if (cut->direction >= 2 * dimensions_of(field))
            continue;
        struct vec link = VEC(stencil_get(traced->stencil)->c[cut->direction]);
        struct vec normal = cut->normal ? normal_unpack(cut->normal) : link;
        double at[3];
        problem_cut_point(traced, cut, at);
        struct surface_point point = {distance_field_place(field, at),
                                      vec_times(vec_dot(normal, link) > 0 ? -1 : 1, normal)};
        point = thicken(field, point);
        g_array_append_val(all, point);
    }
    field->thickened /= MAX(all->len, 1);
    if (field->thickened > 0)
        fill_pores(field);
    /* Thickening buries some, as where a blade meets its disc. */
    for (guint n = 0; n < all->len; n++) {
        struct surface_point point = g_array_index(all, struct surface_point, n);
        if (distance_field_at(field, vec_add(point.at, field->spacing, point.normal)) > 0)
            g_array_append_val(field->points, point);
    }
}

/* Each node near the surface is measured from the disc of its nearest point. */
static void measure_near(struct distance_field *field)
{
    g_autofree float *nearest = g_new0(float, box_count(&field->nodes)); /* 1 / (1 + the square of the way) */
    for (guint n = 0; n < field->points->len; n++) {
        struct surface_point point = g_array_index(field->points, struct surface_point, n);
        struct box near = nodes_near(field, point.at, fmax(REACH, 2 * field->spacing));
        EACH_CELL (node, &near) {
            int64_t index = box_index(&field->nodes, node);
            struct vec way = vec_add(vec_add(field->corner, field->spacing, VEC(node)), -1, point.at);
            float nearness = (float)(1 / (1 + vec_dot(way, way)));
            if (nearness <= nearest[index])
                continue;
            double above, beyond;
            measure_from(field, point, node, &above, &beyond);
            nearest[index] = nearness;
            field->distances[index] = copysignf((float)hypot(above, fmax(beyond, 0)), field->distances[index]);
        }
    }
}

/* No node lies further from the surface than the way through a neighbour. */
static void measure_far(struct distance_field *field)
{
    int64_t count = box_count(&field->nodes), step = 1;
    float *all = field->distances;
    for (int a = 0; a < dimensions_of(field); step *= field->nodes.high[a++])
        for (int64_t slab = step * field->nodes.high[a], first = 0; first < count; first += slab)
            for (int way = 1; way >= -1; way -= 2)
                for (int64_t k = step; k < slab; k++) {
                    float *own = all + first + (way > 0 ? k : slab - 1 - k), before = own[-way * step];
                    float through = (signbit(before) == signbit(*own) ? fabsf(before) : 0) + (float)field->spacing;
                    *own = copysignf(MIN(fabsf(*own), through), *own);
                }
}

struct distance_field *distance_field_open(const struct problem *holder, const struct surface *surface,
                                           struct extent box, unsigned endless)
{
    double nodes = 1;
    for (int a = 0; a < holder->grid.dimensions; a++)
        nodes *= (box.max[a] - box.min[a]) / nest_size(holder, 1) + 2 * MARGIN;
    if (!(nodes <= MOST_NODES))
        return NULL;
    int level = holder->nest.level + (ldexp(nodes, holder->grid.dimensions) <= MOST_FINE_NODES);
    struct distance_field *field = g_new(struct distance_field, 1);
    *field = (struct distance_field){holder, .endless = endless,
                                     .points = g_array_new(false, false, sizeof(struct surface_point))};
    trace(field, surface, level, cells_of(box, level, endless, holder));
    field->distances = g_new(float, box_count(&field->nodes));
    EACH_CELL (node, &field->nodes) {
        bool solid = geometry_is_solid(&field->traced.geometry, box_index(&field->nodes, node));
        field->distances[box_index(&field->nodes, node)] = solid ? -FAR : FAR;
        for (int a = 0; solid && a < holder->grid.dimensions; a++)
            field->clipped |= !(endless >> a & 1) && (node[a] == 0 || node[a] == field->nodes.high[a] - 1);
    }
    weigh(field);
    find_points(field);
    measure_near(field);
    measure_far(field);
    return field;
}

void distance_field_close(struct distance_field *field)
{
    if (!field)
        return;
    geometry_free(&field->traced.geometry);
    g_ptr_array_unref(field->traced.nest.owned);
    g_array_unref(field->points);
    g_free(field->distances);
    g_free(field);
}
