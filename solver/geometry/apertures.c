/* Integrates over each opening, cell by cell: with Gauss's points where all is smooth, and with many points where a
 * wall, a port or a jump in the velocity crosses the cell. */
#include "solver/geometry/apertures.h"

#include "solver/geometry/geometry.h"
#include "solver/geometry/section.h"

#include <math.h>

/* Consecutive Fibonacci numbers, which spread points evenly over a square and over each of its sides. */
enum { DENSE_POINTS = 233, DENSE_TURN = 144 };

/* Flows are inwards and outwards, both positive. */
struct integrals {
    double area, moment[3], speed, flow[2], started;
    double link_flow[2], link_drift; /* what the links pass, of the velocity across the face and along it */
};

struct integrator {
    const struct problem *problem;
    const struct section *section;
    const struct surface *surface;
    int normal, along[2];
    struct integrals *sums;
    /* The cell at hand. */
    double low[3], high[3];
    int homes[9][3], home_count; /* the opening's cells among it and its neighbours */
    bool near_wall;
};

/* 0 where it is not finite, as a profile may end at a wall. */
static double finite_at(const struct function *function, const double at[3])
{
    double value = function_at(function, at);
    return isfinite(value) ? value : 0;
}

static void point_in_cell(const struct integrator *integrator, double first, double second, double point[3])
{
    point[integrator->normal] = integrator->low[integrator->normal];
    for (int m = 0; m < 2; m++) {
        int a = integrator->along[m];
        double share = a < integrator->problem->grid.dimensions ? (m ? second : first) : 0.5;
        point[a] = integrator->low[a] + share * (integrator->high[a] - integrator->low[a]);
    }
}

static void add_point(const struct integrator *integrator, const double point[3], double weight)
{
    const struct surface *surface = integrator->surface;
    struct integrals *sums = integrator->sums;
    sums->area += weight;
    for (int a = 0; a < 3; a++)
        sums->moment[a] += weight * point[a];
    if (surface->kind != SURFACE_VELOCITY)
        return;
    double u[3];
    for (int a = 0; a < 3; a++)
        u[a] = finite_at(&surface->velocity[a], point);
    double out = face_outward(surface->face) * u[integrator->normal];
    sums->speed += weight * sqrt(u[0] * u[0] + u[1] * u[1] + u[2] * u[2]);
    sums->flow[out > 0] += weight * fabs(out);
    sums->started -= weight * face_outward(surface->face) *
                     finite_at(&integrator->problem->initial_velocity[integrator->normal], point);
}

static void gauss_point(const struct integrator *integrator, int corner, double point[3])
{
    const double spread = 0.5 / sqrt(3);
    point_in_cell(integrator, 0.5 + (corner & 1 ? spread : -spread), 0.5 + (corner & 2 ? spread : -spread), point);
}

/* Two rules that are both exact for a parabola agree unless the profile has a kink or a jump. */
static bool is_smooth(const struct integrator *integrator)
{
    const struct function *across = &integrator->surface->velocity[integrator->normal];
    if (!across->call)
        return true;
    double point[3];
    point_in_cell(integrator, 0.5, 0.5, point);
    double difference = finite_at(across, point) * 2 / 3, size = 0;
    for (int corner = 0; corner < 4; corner++) {
        point_in_cell(integrator, corner & 1, corner >> 1, point);
        double at_corner = finite_at(across, point);
        gauss_point(integrator, corner, point);
        difference += at_corner / 12 - finite_at(across, point) / 4;
        size += fabs(at_corner);
    }
    return fabs(difference) <= 1e-4 * size;
}

static const int *nearest_home(const struct integrator *integrator, const double point[3])
{
    const int *nearest = integrator->homes[0];
    double least = INFINITY;
    for (int n = 0; n < integrator->home_count; n++) {
        const int *home = integrator->homes[n], *along = integrator->along;
        double distance = hypot(home[along[0]] + 0.5 - point[along[0]], home[along[1]] + 0.5 - point[along[1]]);
        nearest = distance < least ? home : nearest;
        least = fmin(least, distance);
    }
    return nearest;
}

static bool is_open(const struct integrator *integrator, const double point[3])
{
    return problem_surface_at(integrator->problem, integrator->surface->face, point) == integrator->surface &&
           section_is_open(integrator->section, nearest_home(integrator, point), point);
}

static void look_at_neighbour(struct integrator *integrator, const int at[3])
{
    const struct problem *problem = integrator->problem;
    const struct geometry *geometry = &problem->geometry;
    int64_t cell = grid_index(&problem->grid, at);
    for (size_t n = geometry_first_cut(geometry, cell); n < geometry->cut_count && geometry->cuts[n].cell == cell;
         n++) {
        const struct cut *cut = &geometry->cuts[n];
        const struct surface *owner = &problem->surfaces[cut->surface];
        integrator->near_wall |= owner->shape && !owner->staircase;
        if (owner == integrator->surface && cut->direction == (owner->face ^ 1) && !cut->pinned)
            memcpy(integrator->homes[integrator->home_count++], at, sizeof *integrator->homes);
    }
}

static bool port_crosses(const struct integrator *integrator)
{
    const struct problem *problem = integrator->problem;
    for (const struct surface *port = problem->surfaces + FACE_COUNT;
         port < problem->surfaces + problem->surface_count && !port->shape; port++) {
        bool crosses = port != integrator->surface && port->face == integrator->surface->face;
        for (int m = 0; m < 2; m++) {
            int a = integrator->along[m];
            crosses &= a >= problem->grid.dimensions ||
                       (port->min[a] < integrator->high[a] && port->max[a] > integrator->low[a]);
        }
        if (crosses)
            return true;
    }
    return false;
}

/* Returns the area of the cell's part within the opening's rectangle. */
static double enter_cell(struct integrator *integrator, const int at[3], const double min[3], const double max[3])
{
    const struct grid *grid = &integrator->problem->grid;
    struct box around;
    double area = 1;
    for (int a = 0; a < 3; a++) {
        bool across = a == integrator->normal;
        integrator->low[a] = across ? at[a] + (integrator->surface->face & 1) : fmax(at[a], min[a]);
        integrator->high[a] = fmin(at[a] + 1, max[a]);
        area *= across ? 1 : integrator->high[a] - integrator->low[a];
        around.low[a] = MAX(at[a] - !across, 0);
        around.high[a] = MIN(at[a] + 1 + !across, grid->cells[a]);
    }
    integrator->home_count = 0;
    integrator->near_wall = false;
    int neighbour[3] = {around.low[0], around.low[1], around.low[2]};
    do
        look_at_neighbour(integrator, neighbour);
    while (box_next(&around, neighbour));
    return area;
}

static void integrate_cell(const struct integrator *integrator, double area)
{
    double point[3];
    bool dense = integrator->near_wall || port_crosses(integrator) || !is_smooth(integrator);
    int count = !dense ? 4 : integrator->problem->grid.dimensions == 2 ? 8 * DENSE_POINTS : DENSE_POINTS;
    for (int n = 0; n < count; n++) {
        if (dense)
            point_in_cell(integrator, (n + 0.5) / count, (n * DENSE_TURN % count + 0.5) / count, point);
        else
            gauss_point(integrator, n, point);
        if (is_open(integrator, point))
            add_point(integrator, point, area / count);
    }
}

static void integrate(struct integrator *integrator)
{
    const struct problem *problem = integrator->problem;
    const struct surface *surface = integrator->surface;
    struct box box;
    double min[3], max[3];
    for (int a = 0; a < 3; a++) {
        bool bounded = surface - problem->surfaces >= FACE_COUNT && a < problem->grid.dimensions;
        min[a] = bounded ? fmax(surface->min[a], 0) : 0;
        max[a] = bounded ? fmin(surface->max[a], problem->grid.cells[a]) : problem->grid.cells[a];
        if (a == integrator->normal) {
            min[a] = surface->face & 1 ? problem->grid.cells[a] - 1 : 0;
            max[a] = min[a] + 1;
        }
        box.low[a] = (int)floor(min[a]);
        box.high[a] = (int)ceil(max[a]);
    }
    box = box_overlap(problem_share(problem), &box);
    EACH_CELL (at, &box) {
        double area = enter_cell(integrator, at, min, max);
        if (integrator->home_count)
            integrate_cell(integrator, area);
    }
}

/* The gains are still 1. */
static void add_link_flows(const struct problem *problem, struct integrals *sums)
{
    const struct stencil *stencil = stencil_get(problem->stencil);
    EACH_OWN_CUT (cut, problem) {
        const struct surface *surface = &problem->surfaces[cut->surface];
        if (surface->kind != SURFACE_VELOCITY)
            continue;
        double u[3];
        problem_cut_velocity(problem, cut, u);
        for (int a = 0; a < 3; a++) {
            double out = 6 * stencil_weight(stencil, cut->direction) * stencil->c[cut->direction][a] * u[a];
            if (a == surface->face / 2)
                sums[cut->surface].link_flow[out > 0] += fabs(out);
            else
                sums[cut->surface].link_drift += out;
        }
    }
}

static struct aperture aperture_of(const struct integrals *sums)
{
    struct aperture aperture = {sums->area, .speed = sums->speed, .inflow = sums->flow[0] - sums->flow[1],
                                .started_inflow = sums->started};
    for (int a = 0; a < 3; a++)
        aperture.middle[a] = sums->area > 0 ? sums->moment[a] / sums->area : 0;
    /* The larger flow also makes up for what a velocity along the face carries through the links at a rim. */
    int larger = sums->link_flow[1] > sums->link_flow[0];
    for (int side = 0; side < 2; side++) {
        double wanted = sums->flow[side] + (side == larger) * (side ? -1 : 1) * sums->link_drift;
        double gain = wanted / sums->link_flow[side];
        aperture.gain[side] = isfinite(gain) && gain >= 0 && fabs(gain - 1) > 1e-9 ? gain : 1;
    }
    return aperture;
}

void apertures_measure(struct problem *problem, const struct bodies *bodies)
{
    int count = problem->surface_count;
    struct aperture *apertures = problem->geometry.apertures = g_new0(struct aperture, count);
    g_autofree struct integrals *sums = g_new0(struct integrals, count);
    for (int face = 0; face < 2 * problem->grid.dimensions; face++) {
        struct section *section = NULL;
        int normal = face / 2;
        for (int s = 0; s < count; s++) {
            if (problem->surfaces[s].face != face || !surface_is_opening(&problem->surfaces[s]))
                continue;
            section = section ? section : section_open(bodies, face);
            apertures[s].gain[0] = apertures[s].gain[1] = 1;
            integrate(&(struct integrator){
                problem, section, &problem->surfaces[s], normal, {normal == 0, normal == 2 ? 1 : 2}, &sums[s]});
        }
        g_clear_pointer(&section, section_close);
    }
    add_link_flows(problem, sums);
    ranks_combine(problem->ranks, COMBINE_SUM, (double *)sums, count * sizeof *sums / sizeof(double));
    for (int s = 0; s < count; s++)
        apertures[s] = aperture_of(&sums[s]);
}
