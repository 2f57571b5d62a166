#include "solver/plan/plan.h"

#include <string.h>

/* The area of curved walls in each cell of the box. */
static const double POROUS_AREA = 0.03;

struct form form_of(const struct problem *problem)
{
    struct form form = {.grid = problem->grid,
                        .stencil = problem->stencil,
                        .collision = problem->collision,
                        .choices = problem->choices,
                        .smagorinsky = problem->smagorinsky > 0,
                        .heat = problem->heat.on,
                        .means = problem->means,
                        .ranks = problem->ranks};
    for (int a = 0; a < 3; a++)
        form.forced |= problem->acceleration[a] != 0 || (problem->heat.on && problem->heat.buoyancy[a] != 0);
    double curved_area = 0;
    for (int s = 0; s < problem->surface_count; s++) {
        const struct surface *surface = &problem->surfaces[s];
        form.bodies |= surface->face < 0;
        form.curved |= surface->face < 0 && !surface->staircase;
        form.velocity_openings |= surface->kind == SURFACE_VELOCITY;
        form.pressure_openings |= surface->kind == SURFACE_PRESSURE;
        form.suction |= surface->may_draw;
        form.modulated |= surface->modulation.call || surface->rise.call;
        if (surface->shape && !surface->staircase && problem->geometry.areas)
            curved_area += problem->geometry.areas[s].wetted;
    }
    form.porous = form.collision != COLLISION_REGULARIZED && form.grid.dimensions == 3 &&
                  curved_area > POROUS_AREA * (double)grid_count(&form.grid);
    return form;
}

bool form_equal(const struct form *a, const struct form *b)
{
#define SAME(field) (memcmp(&a->field, &b->field, sizeof a->field) == 0)
    return SAME(grid.cells) && SAME(grid.periodic) && SAME(grid.mirror) && SAME(stencil) && SAME(collision) &&
           SAME(choices) && SAME(forced) && SAME(smagorinsky) && SAME(heat) && SAME(means) && SAME(bodies) &&
           SAME(curved) && SAME(velocity_openings) && SAME(pressure_openings) && SAME(suction) && SAME(modulated) &&
           SAME(porous) && a->ranks == b->ranks;
}
