/* Walls and openings. */
#include "solver/boundary/tables.h"
#include "solver/geometry/geometry.h"
#include "solver/reference/reference.h"

#include <math.h>
#include <string.h>

/* A cut link at one step. */
struct link {
    const struct surface *surface;
    const int *c;
    double q, point[3], wall[3], modulation;
    const double *f;
    struct cell_moments cell;
    double outward; /* the cell's momentum through the surface's face */
};

static struct link link_of(const struct host_flow *flow, const struct cut *cut)
{
    const struct problem *problem = flow->problem;
    struct link link = {&problem->surfaces[cut->surface], flow->set.c[cut->direction], cut->fraction,
                        .f = flow->f + cut->cell * flow->set.count};
    int at[3], face = MAX(link.surface->face, 0);
    grid_position(&problem->grid, cut->cell, at);
    const struct function *modulation = &link.surface->modulation;
    link.modulation = modulation->call ? function_at(modulation, (double[]){(double)flow->step + 0.5, 0, 0}) : 1;
    for (int a = 0; a < 3; a++)
        link.point[a] = at[a] + 0.5 + link.q * link.c[a];
    for (int a = 0; a < problem->grid.dimensions && !cut->pinned; a++)
        link.wall[a] = link.modulation * function_at(&link.surface->velocity[a], link.point);
    if (link.q < 0.5 && geometry_find_cut(&problem->geometry, cut->cell, cut->direction ^ 1))
        link.q = 0.5;
    link.cell = reference_moments(&flow->set, link.f);
    link.outward = link.cell.j[face / 2] * (face & 1 ? 1 : -1);
    return link;
}

/* Bouzidi's interpolation of `sign` times the population, plus what the wall adds. */
static double interpolate(const struct link *link, int i, double sign, double added, const double *arrived)
{
    double q = link->q;
    if (q < 0.5)
        return sign * (2 * q * link->f[i] + (1 - 2 * q) * arrived[i]) + added;
    return (sign * link->f[i] + (2 * q - 1) * link->f[i ^ 1] + added) / (2 * q);
}

static double equilibrium_back(const struct link *link, const double u[3])
{
    return reference_quadratic(link->c, u) - 3 * reference_dot(link->c, u);
}

static double flow_back(const struct host_flow *flow, const struct link *link, size_t k, bool timed_pressure,
                        const double *arrived)
{
    int i = flow->problem->geometry.cuts[k].direction, face = link->surface->face;
    double w = flow->set.weight[i];
    if (link->surface->kind == SURFACE_PRESSURE) {
        double target = 3 * link->modulation * function_at(&link->surface->pressure, link->point);
        if (timed_pressure)
            return -link->f[i] + 2 * w * (target + reference_quadratic(link->c, link->cell.j));
        return w * (equilibrium_back(link, link->cell.j) + target + sqrt(3) * (link->outward - flow->speed[k])) +
               flow->shear[k];
    }
    if (link->surface->kind == SURFACE_VELOCITY && link->wall[face / 2] * (face & 1 ? 1 : -1) > 0)
        return w * (link->cell.density + equilibrium_back(link, link->wall));
    return interpolate(link, i, 1, -6 * w * reference_dot(link->c, link->wall), arrived);
}

static double heat_back(const struct population_set *set, const struct link *link, int i, const double *arrived)
{
    const struct surface *surface = link->surface;
    double given = surface->thermal == THERMAL_INSULATED ? 0 : function_at(&surface->thermal_value, link->point);
    if (surface->thermal == THERMAL_TEMPERATURE)
        return interpolate(link, i, -1, 2 * set->weight[i] * given, arrived);
    const double *u = surface->kind == SURFACE_PRESSURE ? link->cell.j : link->wall;
    return link->f[i] + given - reference_dot(link->c, u) * link->cell.temperature;
}

void reference_bounce(struct host_flow *flow, double *arrived)
{
    const struct problem *problem = flow->problem;
    const struct population_set *set = &flow->set;
    struct form form = form_of(problem);
    memset(flow->forces, 0, problem->surface_count * sizeof *flow->forces);
    for (size_t k = 0; k < problem->geometry.cut_count; k++) {
        const struct cut *cut = &problem->geometry.cuts[k];
        struct link link = link_of(flow, cut);
        double *own = arrived + cut->cell * set->count;
        int i = cut->direction, heat = set->flow_links + i;
        own[i ^ 1] = flow_back(flow, &link, k, form.timed_pressure, own);
        if (!form_has_openings(&form))
            own[set->links] += link.f[i] - own[i ^ 1] - 6 * set->weight[i] * reference_dot(link.c, link.wall);
        if (heat < set->links)
            own[heat ^ 1] = heat_back(set, &link, heat, own);
        for (int a = 0; a < 3; a++)
            flow->forces[cut->surface][a] += link.c[a] * (link.f[i] + own[i ^ 1]);
    }
}

static double mismatch(const struct host_flow *flow, size_t k)
{
    struct link link = link_of(flow, &flow->problem->geometry.cuts[k]);
    double target = 3 * function_at(&link.surface->pressure, link.point);
    return (link.outward - flow->speed[k] + (link.cell.density - target) / sqrt(3)) / 2;
}

static void adapt_shear(struct host_flow *flow, size_t k, double rate)
{
    const struct problem *problem = flow->problem;
    const struct population_set *set = &flow->set;
    const struct cut *cut = &problem->geometry.cuts[k];
    struct link link = link_of(flow, cut);
    int normal = link.surface->face / 2, at[3], c[3] = {link.c[0], link.c[1], link.c[2]};
    c[normal] = 0;
    int along = population_find(set, 0, c);
    grid_position(&problem->grid, cut->cell, at);
    if (along == set->links || geometry_find_cut(&problem->geometry, cut->cell, along))
        return;
    grid_follow(&problem->grid, at, c);
    c[normal] = link.c[normal];
    const double *f = flow->f + grid_index(&problem->grid, at) * set->count;
    double w = set->weight[cut->direction];
    double sent = f[population_find(set, 0, c) ^ 1] - w * reference_moments(set, f).density;
    flow->shear[k] += rate * (sent - w * equilibrium_back(&link, link.cell.j) - flow->shear[k]);
}

void reference_adapt(struct host_flow *flow)
{
    const struct problem *problem = flow->problem;
    const struct geometry *geometry = &problem->geometry;
    for (int s = 0; s < problem->surface_count; s++) {
        if (problem->surfaces[s].kind != SURFACE_PRESSURE)
            continue;
        double mean_rate, local_rate, sum = 0, cells = 0;
        opening_rates(problem, s, &mean_rate, &local_rate);
        for (size_t k = 0; k < geometry->cut_count; k++)
            if (geometry->cuts[k].surface == s && geometry->cuts[k].direction < 2 * problem->grid.dimensions) {
                sum += mismatch(flow, k);
                cells++;
            }
        for (size_t k = 0; k < geometry->cut_count; k++)
            if (geometry->cuts[k].surface == s) {
                double mean = sum / fmax(cells, 1);
                flow->speed[k] += mean_rate * mean + local_rate * (mismatch(flow, k) - mean);
                adapt_shear(flow, k, local_rate);
            }
    }
}
