#include "solver/plan/plan.h"

#include "solver/motion/distance_field.h"

#include <string.h>

/* The area of curved walls in each cell of the box. */
static const double POROUS_AREA = 0.03;

struct traits traits_of(const struct problem *problem)
{
    struct traits traits = {.grid = problem->grid,
                            .stencil = problem->stencil,
                            .collision = problem->collision,
                            .choices = problem->choices,
                            .smagorinsky = problem->smagorinsky > 0,
                            .scalars = {problem->scalar_count, problem->heat.on, problem_is_buoyant(problem),
                                        .solved = problem->heat.settling_period > 0},
                            .synthetic_eddies = problem->stirring > 0,
                            .held_flow = vector_length(problem->bulk_velocity) > 0,
                            .means = problem->means,
                            .rheology = problem->rheology.on,
                            .inputs = box_count(&problem->inputs.box) > 0,
                            .ranks = problem->ranks,
                            .share = problem_share(problem)};
    for (int n = 0; n < problem->scalar_count; n++) {
        traits.scalars.source_fields |= problem->scalars[n].source.call != NULL;
        traits.scalars.solved |= problem->scalars[n].solved;
    }
    for (int a = 0; a < 3; a++)
        traits.forced |= problem->acceleration[a] != 0 || traits.scalars.buoyant || traits.held_flow;
    double curved_area = 0;
    for (int s = 0; s < problem->surface_count; s++) {
        const struct surface *surface = &problem->surfaces[s];
        traits.moving |= problem_moves(problem, surface);
        traits.free_bodies |= surface->motion.kind == MOTION_FREE;
        traits.bodies |= surface->shape && !surface->motion.kind;
        traits.curved |= surface->shape && !surface->motion.kind && !surface->staircase;
        traits.slanted |= surface->face < 0 && surface->kind == SURFACE_PRESSURE;
        traits.velocity_openings |= surface->kind == SURFACE_VELOCITY;
        traits.pressure_openings |= surface->kind == SURFACE_PRESSURE;
        traits.scalars.conductors |= surface->conductor.on;
        traits.wall_model |= surface->rule != WALL_NO_SLIP;
        traits.synthetic_eddies |= surface->turbulence > 0;
        traits.suction |= surface->may_draw;
        traits.modulated |= surface->modulation.call || surface->rise.call;
        if (surface->shape && !surface->staircase && problem->geometry.areas)
            curved_area += problem->geometry.areas[s].wetted;
    }
    const struct problem *root = nest_root(problem);
    for (int s = 0; s < root->surface_count; s++)
        traits.vented |= root->surfaces[s].kind == SURFACE_PRESSURE;
    if (problem->nest.root)
        traits.pass_limit = nest_period(&problem->grid) * (problem->nest.covers->len ? 1 : 2);
    /* What leaves through an interface is lost, as from any ghost. */
    for (int face = 0; face < FACE_COUNT; face++)
        traits.grid.mirror[face] &= !nest_is_interface(problem, face);
    traits.smagorinsky |= traits.wall_model;
    traits.curved |= traits.wall_model;
    traits.porous = traits.collision != COLLISION_REGULARIZED && traits.grid.dimensions == 3 &&
                    curved_area > POROUS_AREA * (double)grid_count(&traits.grid);
    traits.permeameter = problem->permeameter.on;
    traits.guesses_pressure = problem->guesses_pressure;
    traits_count_fluid(&traits, problem);
    return traits;
}

bool traits_equal(const struct traits *a, const struct traits *b)
{
#define SAME(field) (memcmp(&a->field, &b->field, sizeof a->field) == 0)
    return SAME(grid.cells) && SAME(grid.periodic) && SAME(grid.mirror) && SAME(stencil) && SAME(collision) &&
           SAME(choices) && SAME(forced) && SAME(smagorinsky) && SAME(scalars.count) && SAME(scalars.heat) &&
           SAME(scalars.buoyant) && SAME(scalars.conductors) && SAME(scalars.source_fields) && SAME(scalars.solved) &&
           SAME(means) && SAME(bodies) && SAME(curved) && SAME(velocity_openings) && SAME(pressure_openings) &&
           SAME(vented) && SAME(pass_limit) && SAME(suction) && SAME(slanted) && SAME(modulated) && SAME(porous) &&
           SAME(inputs) && SAME(share) && SAME(wall_model) && SAME(synthetic_eddies) && SAME(held_flow) &&
           SAME(moving) && SAME(free_bodies) && SAME(rheology) && SAME(permeameter) && SAME(guesses_pressure) &&
           a->porosity == b->porosity && SAME(fine_pores) && a->fluid_share == b->fluid_share && a->ranks == b->ranks;
}
