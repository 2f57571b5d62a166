#include "solver/walls/edges.h"

/* One less the cosine of the turn from a facet to the next: a curve of 4 cells' radius stays below the first. */
#define BLUNT 0.05
#define SHARP 0.15
/* The sharp area within reach, in cells, that takes over all that a facet lacks. */
#define ENOUGH 2.0

struct edge {
    int facet, nearby_count;
    double sharpness;
};

struct edges {
    const struct wall_mesh *mesh;
    GArray *list, *nearby;
    struct vec *misfits; /* of each facet: the force of a unit of pressure on its links, less that on its area */
    double *takers;      /* of each facet: the sharp area within its reach */
};

/* For each facet, the sharpest turn between two facets up to two steps away; g_free the list. The normals on a rim are
 * guesses, and do not count. */
static double *find_turns(const struct wall_mesh *mesh)
{
    double *turns = g_new0(double, mesh->facet_count);
    for (int step = 0; step < 3; step++) {
        g_autofree double *before = g_memdup2(turns, mesh->facet_count * sizeof *turns);
        for (int f = 0; f < mesh->facet_count; f++)
            for (int k = 0; k < mesh->sides && !wall_mesh_is_rim(mesh, &mesh->facets[f]); k++) {
                int other = mesh->facets[f].around[k];
                if (step > 0)
                    turns[f] = MAX(turns[f], before[other]);
                else if (!wall_mesh_is_rim(mesh, &mesh->facets[other]))
                    turns[f] = fmax(turns[f], 1 - vec_dot(mesh->facets[f].normal, mesh->facets[other].normal));
            }
    }
    return turns;
}

struct edges *edges_open(const struct wall_mesh *mesh, const struct vec *pushes)
{
    g_autofree double *turns = find_turns(mesh);
    struct edges *edges = g_new(struct edges, 1);
    *edges = (struct edges){mesh, g_array_new(false, false, sizeof(struct edge)),
                            g_array_new(false, false, sizeof(struct nearby)), g_new(struct vec, mesh->facet_count),
                            g_new0(double, mesh->facet_count)};
    for (int f = 0; f < mesh->facet_count; f++) {
        struct nearby nearby[MOST_NEARBY];
        struct edge edge = {f, .sharpness = CLAMP((turns[f] - BLUNT) / (SHARP - BLUNT), 0, 1)};
        edges->misfits[f] = vec_add(pushes[f], 1, mesh->facets[f].area);
        if (edge.sharpness == 0)
            continue;
        edge.nearby_count = wall_mesh_nearby(mesh, f, true, nearby);
        g_array_append_val(edges->list, edge);
        g_array_append_vals(edges->nearby, nearby, edge.nearby_count);
        for (int n = 0; n < edge.nearby_count; n++)
            edges->takers[nearby[n].facet] += edge.sharpness * nearby[n].weight * vec_length(mesh->facets[f].area);
    }
    return edges;
}

void edges_close(struct edges *edges)
{
    if (!edges)
        return;
    g_array_unref(edges->list);
    g_array_unref(edges->nearby);
    g_free(edges->misfits);
    g_free(edges->takers);
    g_free(edges);
}

/* Of what a facet lacks, for a unit of sharp area. */
static double share_of(const struct edges *edges, const struct nearby *nearby)
{
    return nearby->weight / fmax(edges->takers[nearby->facet], ENOUGH);
}

/* As a stress. The misfit of the staircase counts only by how the pressure differs from its mean there, or the result
 * would depend on the gauge. */
static struct vec lack_around(const struct edges *edges, const struct nearby *nearby, int count,
                              const struct vec *forces, const struct stress *stresses)
{
    struct vec lack = {0}, misfit = {0};
    double pressure = 0, weights = 0;
    for (int n = 0; n < count; n++) {
        int f = nearby[n].facet;
        struct vec area = edges->mesh->facets[f].area;
        double weight = share_of(edges, &nearby[n]);
        lack = vec_add(lack, weight,
                       vec_add(vec_add(forces[f], stresses[f].pressure, area), -vec_length(area), stresses[f].shear));
        misfit = vec_add(misfit, weight, edges->misfits[f]);
        pressure += weight * stresses[f].pressure;
        weights += weight;
    }
    return vec_add(lack, -pressure / weights, misfit);
}

void edges_correct(const struct edges *edges, const struct vec *forces, struct stress *stresses)
{
    const struct edge *list = (void *)edges->list->data;
    const struct nearby *nearby = (void *)edges->nearby->data;
    g_autofree struct vec *lacks = g_new(struct vec, edges->list->len);
    for (guint n = 0; n < edges->list->len; nearby += list[n++].nearby_count)
        lacks[n] = vec_times(list[n].sharpness, lack_around(edges, nearby, list[n].nearby_count, forces, stresses));
    for (guint n = 0; n < edges->list->len; n++) {
        const struct facet *facet = &edges->mesh->facets[list[n].facet];
        struct stress *stress = &stresses[list[n].facet];
        struct vec normal = vec_unit(facet->area, facet->normal);
        stress->pressure -= vec_dot(lacks[n], normal);
        stress->shear = vec_add(stress->shear, 1, vec_add(lacks[n], -vec_dot(lacks[n], normal), normal));
    }
}

void edges_correct_fluxes(const struct edges *edges, const double *rates, double *fluxes)
{
    const struct edge *list = (void *)edges->list->data;
    const struct nearby *nearby = (void *)edges->nearby->data;
    g_autofree double *before = g_memdup2(fluxes, edges->mesh->facet_count * sizeof *fluxes);
    for (guint n = 0; n < edges->list->len; n++)
        for (int k = 0; k < list[n].nearby_count; k++, nearby++) {
            double lack =
                rates[nearby->facet] - before[nearby->facet] * vec_length(edges->mesh->facets[nearby->facet].area);
            fluxes[list[n].facet] += list[n].sharpness * share_of(edges, nearby) * lack;
        }
}
