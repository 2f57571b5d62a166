/* Moving bodies as results show them: where they are, the cells that they hide, and the stresses on their walls. */
#include "solver/simulation/internal.h"

#include "solver/operators/moving_bodies.h"

/* In cells: the flow is sampled at this height over a moving wall, and at twice that. */
static const double HEIGHT = 1.5;

GArray *simulation_place_bodies(struct simulation *simulation, int slot, struct error *error)
{
    const struct problem *root = problem_in(simulation, slot);
    g_autoptr(GArray) bodies = placed_at_start(root);
    for (struct placed_body *body = (void *)bodies->data;
         body != (struct placed_body *)(void *)bodies->data + bodies->len; body++) {
        struct simulation *patch = simulation;
        while (problem_in(patch, slot) != body->surface->motion.field->holder)
            patch = patch->next;
        if (!moving_bodies_pose(&patch->blocks, slot, (int)(body->surface - root->surfaces), &body->pose, error))
            return NULL;
        body->pose = placed_in_root(problem_in(patch, slot), body->pose);
    }
    return g_steal_pointer(&bodies);
}

static void hide_cells(const struct placed_body *body, const struct extract *extract, float *values)
{
    int dimensions = body->root->grid.dimensions, components = field_components(extract->field, dimensions);
    float hidden = (float)(extract->field.base == FIELD_SOLID ? extract->scale : extract->in_solids);
    g_autoptr(GArray) along_x = g_array_new(false, false, sizeof(int));
    struct box all = {.high = {extract->count[0], extract->count[1], extract->count[2]}};
#define CENTRE(a, n) ((a) < dimensions ? ldexp(extract->first[a] + (n)*extract->stride[a] + 0.5, -extract->level) : 0.5)
    for (int x = 0; x < extract->count[0]; x++)
        if (placed_reaches(body, 0, CENTRE(0, x)))
            g_array_append_val(along_x, x);
    EACH_ROW (row, &all) {
        struct vec at = {{0, CENTRE(1, row[1]), CENTRE(2, row[2])}};
        if (!placed_reaches(body, 1, at.v[1]) || !placed_reaches(body, 2, at.v[2]))
            continue;
        for (guint n = 0; n < along_x->len; n++) {
            int x = g_array_index(along_x, int, n);
            at.v[0] = CENTRE(0, x);
            for (int k = placed_distance(body, at) < 0 ? 0 : components; k < components; k++)
                values[(box_index(&all, row) + x) * components + k] = hidden;
        }
    }
#undef CENTRE
}

bool moving_hide(struct simulation *simulation, int slot, const struct extract *extract, float *values,
                 struct error *error)
{
    if (extract->field.form != FORM_INSTANT)
        return true;
    g_autoptr(GArray) bodies = simulation_place_bodies(simulation, slot, error);
    for (guint n = 0; bodies && n < bodies->len; n++)
        hide_cells(&g_array_index(bodies, struct placed_body, n), extract, values);
    return bodies != NULL;
}

void moving_wall_open(struct wall *wall, const struct problem *root, int surface)
{
    const struct problem *traced = &root->surfaces[surface].motion.field->traced;
    *wall = (struct wall){root, &root->surfaces[surface]};
    wall->unmoved = wall_mesh_open(traced, traced->geometry.cuts, traced->geometry.cut_count);
    wall->mesh = wall_mesh_share(wall->unmoved);
    wall_allocate(wall);
}

static struct wall_mesh *moved_mesh(const struct wall_mesh *unmoved, const struct placed_body *body)
{
    const struct distance_field *field = body->surface->motion.field;
    struct wall_mesh *mesh = g_atomic_rc_box_new(struct wall_mesh);
    *mesh = *unmoved;
    mesh->cuts = NULL;
    mesh->facets = g_memdup2(unmoved->facets, mesh->facet_count * sizeof *mesh->facets);
    mesh->vertices = g_new(struct vec, mesh->vertex_count);
    struct vec shift = vec_add(placed_wrapped(body, field->centre), -1, placed_point(body, field->centre));
    shift = field->clipped ? (struct vec){{0}} : shift;
    for (int v = 0; v < mesh->vertex_count; v++)
        mesh->vertices[v] = vec_add(placed_point(body, distance_field_place(field, unmoved->vertices[v].v)), 1, shift);
    for (struct facet *facet = mesh->facets; facet < mesh->facets + mesh->facet_count; facet++) {
        facet->middle = vec_add(placed_point(body, distance_field_place(field, facet->middle.v)), 1, shift);
        facet->area = vec_times(nest_area(&field->traced), rotation_apply(&body->pose.rotation, facet->area));
        facet->normal = rotation_apply(&body->pose.rotation, facet->normal);
        facet->level = field->holder->nest.level;
    }
    return mesh;
}

/* Two points over each facet, from the surface that the lattice feels. `height` gets that of the first. */
static struct vec *points_over(const struct wall_mesh *mesh, const struct placed_body *body, double *height)
{
    const struct grid *grid = &body->root->grid;
    struct vec *points = g_new(struct vec, 2 * (size_t)mesh->facet_count);
    *height = HEIGHT * nest_size(body->surface->motion.field->holder, 1);
    for (int n = 0; n < 2 * mesh->facet_count; n++) {
        const struct facet *facet = &mesh->facets[n / 2];
        points[n] = vec_add(facet->middle, (1 + n % 2) * *height + fmax(-placed_distance(body, facet->middle), 0),
                            facet->normal);
        for (int a = 0; a < 3; a++) {
            double at = points[n].v[a] - grid->periodic[a] * grid->cells[a] * floor(points[n].v[a] / grid->cells[a]);
            points[n].v[a] = fmin(fmax(at, 0), grid->cells[a]); /* also where a body has diverged */
        }
    }
    return points;
}

/* The pressure is extrapolated along a line and the velocity along a parabola; the temperature is that of the nearer
 * point. A facet within a resting body has zeros. */
static void fit_facet(struct wall *wall, const struct placed_body *body, int f, double height, const struct vec *points,
                      double *const *sampled)
{
    const struct facet *facet = &wall->mesh->facets[f];
    struct vec arm = vec_add(facet->middle, -1, body->pose.position), slope = {{0}};
    for (int a = 0; a < 3; a++)
        arm.v[a] = body->root->grid.periodic[a] ? remainder(arm.v[a], body->root->grid.cells[a]) : arm.v[a];
    double pressure = 0;
    for (int k = 0; k < 2; k++) {
        int n = 2 * f + k;
        struct vec own = pose_velocity(&body->pose, vec_add(arm, (1 + k) * height, facet->normal));
        for (int a = 0; a < body->root->grid.dimensions; a++)
            slope.v[a] += (k ? -0.5 : 2) / height * (sampled[a][n] - own.v[a]);
        pressure += (k ? -1 : 2) * (sampled[3][n] - problem_hydrostatic(body->root, points[n].v));
    }
    slope = vec_add(slope, -vec_dot(slope, facet->normal), facet->normal);
    wall->stresses[f] = isfinite(pressure) ? (struct stress){pressure, vec_times((body->root->tau - 0.5) / 3, slope)}
                                           : (struct stress){0};
    if (wall->heats)
        wall->heats[f].temperature = isfinite(pressure) ? sampled[4][2 * f] : 0;
}

bool moving_wall_update(struct simulation *simulation, int slot, struct wall *wall, struct error *error)
{
    static const enum field_base fields[] = {FIELD_UX, FIELD_UY, FIELD_UZ, FIELD_PRESSURE, FIELD_TEMPERATURE};
    g_autoptr(GArray) bodies = simulation_place_bodies(simulation, slot, error);
    if (!ranks_agree(wall->problem->ranks, bodies != NULL, error) || !bodies)
        return false;
    const struct placed_body *body = (void *)bodies->data;
    while (body->surface != wall->surface)
        body++;
    wall_mesh_release(wall->mesh);
    wall->mesh = moved_mesh(wall->unmoved, body);
    int count = 2 * wall->mesh->facet_count;
    double height, *sampled[G_N_ELEMENTS(fields)];
    g_autofree struct vec *points = points_over(wall->mesh, body, &height);
    g_autofree double *values = g_new0(double, G_N_ELEMENTS(fields) * count);
    for (size_t k = 0; k < G_N_ELEMENTS(fields); k++) {
        sampled[k] = values + k * count;
        if ((fields[k] != FIELD_TEMPERATURE || wall->heats) &&
            !simulation_read_points(simulation, slot, (struct field){fields[k]}, (const double(*)[3])points, count,
                                    sampled[k], error))
            return false;
    }
    for (int f = 0; f < wall->mesh->facet_count; f++)
        fit_facet(wall, body, f, height, points, sampled);
    return true;
}
