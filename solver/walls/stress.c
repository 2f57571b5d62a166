/* A link c that leads into a wall with the normal n hands it the force 6 w c (p - 3 (c.n) (c.shear)), with the pressure
 * and the shear stress of the link's middle. One link says little, as the links form a staircase. So each facet takes
 * the pressure, its gradient and the shear stress that give the links around it their true force, and its first moment.
 * That is exact on a plane at any angle, needs no viscosity, and adds up to the force on the whole wall. */
#include "solver/walls/stress.h"

#include "solver/base/linear.h"
#include "solver/base/parallel.h"
#include "solver/walls/edges.h"

enum { PRESSURE, SHEAR, GRADIENT = SHEAR + 2, UNKNOWNS = GRADIENT + 2 };
enum { CELLS_A_FACET = 64 /* that take as long as one facet */ };

/* The part of a link's force that goes to one facet. */
struct share {
    int link, facet;
    float part;
    int8_t c[3];
};

struct stress_fit {
    const struct wall_mesh *mesh;
    GArray *shares;
    struct vec *velocities; /* of the wall at each link, if it moves */
    struct vec *surplus;    /* of each facet: the force of the acceleration on the fluid between links and wall */
    struct edges *edges;
    int parts;
    GArray **nearby; /* for each part, those of its facets one after another */
    struct weights {
        int nearby_count;
        float inverse[GRADIENT][UNKNOWNS];
    } * weights;
};

/* The force on a facet's links: `push` p + `lever` gradient + `drag` shear, with p at the facet's middle. */
struct response {
    struct vec push, lever[3], drag[3];
};

/* ---- From links to facets ---- */

/* The first facet on the way along a link's components, from the `first` axis on, forwards or backwards. */
static int facet_on_way(const struct wall_mesh *mesh, const struct grid *grid, const struct cut *cut, const int c[3],
                        int first, int turn)
{
    int at[3], facet = -1;
    grid_position(grid, cut->cell, at);
    for (int k = 0, a = first; k < 3 && facet < 0; k++, a = (a + turn) % 3) {
        if (c[a])
            facet = wall_mesh_find(mesh, grid, at, 2 * a + (c[a] < 0));
        at[a] += c[a];
    }
    return facet;
}

/* A slanted link is shared between the facets that stand in the ways along its components. */
static void share_link(struct stress_fit *fit, const struct problem *problem, const struct cut *cut, int link)
{
    const int *c = stencil_get(problem->stencil)->c[cut->direction];
    int facets[6], count = 0;
    for (int way = 0; way < (c[0] && c[1] && c[2] ? 6 : 3); way++)
        if (c[way % 3])
            count += (facets[count] = facet_on_way(fit->mesh, &problem->grid, cut, c, way % 3, 1 + way / 3)) >= 0;
    for (int k = 0; k < count; k++) {
        struct share share = {link, facets[k], 1.0F / (float)count, {(int8_t)c[0], (int8_t)c[1], (int8_t)c[2]}};
        g_array_append_val(fit->shares, share);
    }
}

static void add_response(const struct stress_fit *fit, const struct problem *problem, const struct cut *cut,
                         const struct share *share, struct response *response)
{
    const struct facet *facet = &fit->mesh->facets[share->facet];
    int at[3];
    grid_position(&problem->grid, cut->cell, at);
    struct vec c = VEC(share->c), middle = vec_add(VEC(at), 0.5, vec_add(c, 1, (struct vec){{1, 1, 1}}));
    struct vec push = vec_times(6 * share->part * stencil_weight(stencil_get(problem->stencil), cut->direction), c);
    struct vec offset = wall_mesh_way(fit->mesh, facet->middle, middle);
    double across = vec_dot(c, facet->normal);
    /* Away from a plane, the shear stress changes as the pressure does along it. On a curved wall, the links' middles
     * lie on both sides of it. */
    double height = facet->flat ? (0.5 - cut->fraction) * across : 0;
    response->push = vec_add(response->push, 1, push);
    for (int a = 0; a < 3; a++) {
        double drag = -3 * across * (c.v[a] - across * facet->normal.v[a]);
        response->drag[a] = vec_add(response->drag[a], drag, push);
        response->lever[a] = vec_add(response->lever[a], offset.v[a] + height * drag, push);
        fit->surplus[share->facet] =
            vec_add(fit->surplus[share->facet], -height * drag * problem->acceleration[a], push);
    }
}

/* ---- The equations of one facet ---- */

/* Its normal, and two directions along it. */
struct frame {
    struct vec normal, along[2];
};

static struct frame frame_of(const struct facet *facet)
{
    struct vec n = facet->normal, axis = fabs(n.v[2]) < 0.8 ? (struct vec){{0, 0, 1}} : (struct vec){{1, 0, 0}};
    struct vec first = vec_unit(vec_cross(axis, n), axis);
    return (struct frame){n, {first, vec_cross(n, first)}};
}

/* Adds a force at an offset to the sums that the unknowns have to match. */
static void add_force(const struct frame *frame, struct vec offset, double weight, struct vec force, double *sums)
{
    double inward = -weight * vec_dot(frame->normal, force);
    sums[PRESSURE] += inward;
    for (int k = 0; k < 2; k++) {
        sums[SHEAR + k] += weight * vec_dot(frame->along[k], force);
        sums[GRADIENT + k] += inward * vec_dot(frame->along[k], offset);
    }
}

static struct vec apply(const struct vec columns[3], struct vec vector)
{
    return vec_add(vec_add(vec_times(vector.v[0], columns[0]), vector.v[1], columns[1]), vector.v[2], columns[2]);
}

/* columns[k] gets what a unit of unknown k adds to the sums. */
static void add_columns(const struct wall_mesh *mesh, const struct facet *own, const struct frame *frame,
                        const struct facet *other, const struct response *response, double weight,
                        double columns[UNKNOWNS][UNKNOWNS])
{
    struct vec offset = wall_mesh_way(mesh, own->middle, other->middle),
               between = vec_add(own->normal, 1, other->normal);
    add_force(frame, offset, weight, response->push, columns[PRESSURE]);
    for (int k = 0; k < 2; k++) {
        struct vec along = frame->along[k];
        struct vec turned = vec_add(along, -vec_dot(along, other->normal) / vec_dot(between, own->normal), between);
        add_force(frame, offset, weight, apply(response->drag, turned), columns[SHEAR + k]);
        add_force(frame, offset, weight, vec_add(apply(response->lever, along), vec_dot(along, offset), response->push),
                  columns[GRADIENT + k]);
    }
}

/* With `ridge` added to the diagonal but for the pressure. False if a pivot is below `least`. */
static bool invert(double columns[UNKNOWNS][UNKNOWNS], double ridge, double least, float inverse[GRADIENT][UNKNOWNS])
{
    double rows[UNKNOWNS][2 * UNKNOWNS] = {{0}};
    for (int i = 0; i < UNKNOWNS; i++) {
        for (int k = 0; k < UNKNOWNS; k++)
            rows[i][k] = columns[k][i];
        rows[i][i] += i >= GRADIENT ? ridge + least : i >= SHEAR ? ridge : 0;
        rows[i][UNKNOWNS + i] = 1;
    }
    double pivots[UNKNOWNS];
    linear_eliminate(rows[0], UNKNOWNS, 2 * UNKNOWNS, pivots);
    for (int i = 0; i < UNKNOWNS; i++)
        if (!(pivots[i] > (i >= GRADIENT ? least / 2 : i >= SHEAR ? 10 * least : 0)))
            return false;
    for (int i = 0; i < GRADIENT; i++)
        for (int k = 0; k < UNKNOWNS; k++)
            inverse[i][k] = (float)rows[i][UNKNOWNS + k];
    return true;
}

struct job {
    const struct stress_fit *fit;
    const struct response *responses;
    const struct vec *forces;
    struct stress *stresses;
};

static int first_facet(const struct stress_fit *fit, int part)
{
    return (int)((int64_t)fit->mesh->facet_count * part / fit->parts);
}

static void weigh_part(void *context, int part, G_GNUC_UNUSED int worker)
{
    const struct job *job = context;
    const struct stress_fit *fit = job->fit;
    const struct facet *facets = fit->mesh->facets;
    fit->nearby[part] = g_array_new(false, false, sizeof(struct nearby));
    for (int f = first_facet(fit, part); f < first_facet(fit, part + 1); f++) {
        struct nearby nearby[MOST_NEARBY];
        struct frame frame = frame_of(&facets[f]);
        double columns[UNKNOWNS][UNKNOWNS] = {{0}};
        int count = fit->weights[f].nearby_count = wall_mesh_nearby(fit->mesh, f, false, nearby);
        g_array_append_vals(fit->nearby[part], nearby, count);
        for (int n = 0; n < count; n++)
            add_columns(fit->mesh, &facets[f], &frame, &facets[nearby[n].facet], &job->responses[nearby[n].facet],
                        nearby[n].weight, columns);
        double size = columns[PRESSURE][PRESSURE];
        columns[SHEAR + 1][SHEAR + 1] += fit->mesh->dimensions == 2 ? size : 0;
        /* Where too few links meet a wall to tell all the unknowns apart, the pressure comes first. */
        for (int n = 0; n < 12 && !invert(columns, size * ((1 << n) - 1) / 16, size / 100, fit->weights[f].inverse);)
            n++;
    }
}

struct stress_fit *stress_fit_open(const struct problem *problem, const struct wall_mesh *mesh, const struct cut *cuts,
                                   size_t count)
{
    int parts = parallel_parts((int64_t)mesh->facet_count * CELLS_A_FACET);
    struct stress_fit *fit = g_new(struct stress_fit, 1);
    *fit = (struct stress_fit){.mesh = mesh,
                               .shares = g_array_new(false, false, sizeof(struct share)),
                               .surplus = g_new0(struct vec, mesh->facet_count),
                               .parts = parts,
                               .nearby = g_new(GArray *, parts),
                               .weights = g_new0(struct weights, mesh->facet_count)};
    if (count && surface_moves(&problem->surfaces[cuts->surface]))
        fit->velocities = g_new(struct vec, count);
    for (size_t link = 0; link < count; link++) {
        share_link(fit, problem, &cuts[link], (int)link);
        if (fit->velocities)
            problem_cut_velocity(problem, &cuts[link], fit->velocities[link].v);
    }
    g_autofree struct response *responses = g_new0(struct response, mesh->facet_count);
    for (guint n = 0; n < fit->shares->len; n++) {
        const struct share *share = &g_array_index(fit->shares, struct share, n);
        add_response(fit, problem, &cuts[share->link], share, &responses[share->facet]);
    }
    g_autofree struct vec *pushes = g_new(struct vec, mesh->facet_count);
    for (int f = 0; f < mesh->facet_count; f++)
        pushes[f] = responses[f].push;
    /* A staircase has edges all over, which are not the wall's. */
    if (count && !problem->surfaces[cuts->surface].staircase)
        fit->edges = edges_open(mesh, pushes);
    parallel_run(parts, weigh_part, &(struct job){fit, responses});
    return fit;
}

void stress_fit_close(struct stress_fit *fit)
{
    if (!fit)
        return;
    for (int part = 0; part < fit->parts; part++)
        g_array_unref(fit->nearby[part]);
    edges_close(fit->edges);
    g_array_unref(fit->shares);
    g_free(fit->nearby);
    g_free(fit->velocities);
    g_free(fit->surplus);
    g_free(fit->weights);
    g_free(fit);
}

static void solve_part(void *context, int part, G_GNUC_UNUSED int worker)
{
    const struct job *job = context;
    const struct stress_fit *fit = job->fit;
    const struct facet *facets = fit->mesh->facets;
    const struct nearby *nearby = (void *)fit->nearby[part]->data;
    for (int f = first_facet(fit, part); f < first_facet(fit, part + 1); f++) {
        struct frame frame = frame_of(&facets[f]);
        double sums[UNKNOWNS] = {0}, solved[GRADIENT] = {0};
        for (int n = 0; n < fit->weights[f].nearby_count; n++, nearby++)
            add_force(&frame, wall_mesh_way(fit->mesh, facets[f].middle, facets[nearby->facet].middle), nearby->weight,
                      job->forces[nearby->facet], sums);
        for (int i = 0; i < GRADIENT; i++)
            for (int k = 0; k < UNKNOWNS; k++)
                solved[i] += fit->weights[f].inverse[i][k] * sums[k];
        job->stresses[f] = (struct stress){
            solved[PRESSURE], vec_add(vec_times(solved[SHEAR], frame.along[0]), solved[SHEAR + 1], frame.along[1])};
    }
}

void stress_fit_apply(const struct stress_fit *fit, const struct exchange *exchanges, double modulation,
                      struct stress *stresses)
{
    g_autofree struct vec *forces = g_new(struct vec, fit->mesh->facet_count);
    for (int f = 0; f < fit->mesh->facet_count; f++)
        forces[f] = vec_times(-1, fit->surplus[f]);
    for (guint n = 0; n < fit->shares->len; n++) {
        const struct share *share = &g_array_index(fit->shares, struct share, n);
        struct vec force = vec_times(exchanges[share->link].sum, VEC(share->c));
        /* As seen from the moving wall. */
        if (fit->velocities)
            force = vec_add(force, -modulation * exchanges[share->link].difference, fit->velocities[share->link]);
        forces[share->facet] = vec_add(forces[share->facet], share->part, force);
    }
    parallel_run(fit->parts, solve_part, &(struct job){fit, .forces = forces, .stresses = stresses});
    if (fit->edges)
        edges_correct(fit->edges, forces, stresses);
}

void stress_fit_fluxes(const struct stress_fit *fit, const double *rates, double *fluxes)
{
    for (int part = 0; part < fit->parts; part++) {
        const struct nearby *nearby = (void *)fit->nearby[part]->data;
        for (int f = first_facet(fit, part); f < first_facet(fit, part + 1); f++) {
            double rate = 0, area = 0;
            for (int n = 0; n < fit->weights[f].nearby_count; n++, nearby++) {
                rate += nearby->weight * rates[nearby->facet];
                area += nearby->weight * wall_mesh_cosine(fit->mesh, nearby->facet);
            }
            fluxes[f] = rate / fmax(area, 0.1);
        }
    }
    if (fit->edges)
        edges_correct_fluxes(fit->edges, rates, fluxes);
}
