/* Fits a quadratic over the duct's cross-section, by least squares that favour the cells nearest to the virtual one. */
#include "solver/boundary/donors.h"

#include "solver/base/linear.h"
#include "solver/geometry/geometry.h"

#include <string.h>

enum { TERMS = 6 };

/* These hold back the slopes and curvatures that the cells at hand leave uncertain, as beside a wall. */
static const double DAMPING[TERMS] = {0, 1e-3, 1e-3, 1e-1, 1e-1, 1e-1};

static bool has_neighbour(const struct problem *problem, const struct cut *cut, int i)
{
    const int *c = stencil_get(problem->stencil)->c[i];
    int at[3];
    grid_position(&problem->grid, cut->cell, at);
    struct box grid = box_of_grid(&problem->grid);
    return !geometry_find_cut(&problem->geometry, cut->cell, i) &&
           box_holds(&grid, (int[]){at[0] + c[0], at[1] + c[1], at[2] + c[2]});
}

void donors_weigh(const struct problem *problem, const struct cut *cut, double weights[STENCIL_MAX_LINKS + 1])
{
    const struct stencil *stencil = stencil_get(problem->stencil);
    const struct end *end = problem->surfaces[cut->surface].end;
    const int *target = stencil->c[cut->direction];
    double terms[STENCIL_MAX_LINKS + 1][TERMS], rows[TERMS][TERMS + 1] = {{[TERMS] = 1}};
    for (int i = 0; i <= stencil->links; i++) {
        const int *c = stencil->c[i];
        double way[3] = {c[0] - target[0], c[1] - target[1], c[2] - target[2]};
        double u = vector_dot(way, end->across[0]), v = vector_dot(way, end->across[1]);
        memcpy(terms[i], (double[TERMS]){1, u, v, u * u, G_SQRT2 * u * v, v * v}, sizeof *terms);
        weights[i] = i == stencil->links || has_neighbour(problem, cut, i) ? 1 / pow(0.1 + u * u + v * v, 2) : 0;
        for (int k = 0; k < TERMS * TERMS; k++)
            rows[k / TERMS][k % TERMS] += weights[i] * terms[i][k / TERMS] * terms[i][k % TERMS];
    }
    for (int k = 0; k < TERMS; k++)
        rows[k][k] += DAMPING[k];
    linear_eliminate(rows[0], TERMS, TERMS + 1, NULL);
    for (int i = 0; i <= stencil->links; i++) {
        double fitted = 0;
        for (int k = 0; k < TERMS; k++)
            fitted += rows[k][TERMS] * terms[i][k];
        weights[i] *= fitted;
    }
}
