#include "solver/model/problem.h"

const char *const collision_names[] = {"regularized", "bgk", "trt", NULL};
const char *const precision_names[] = {"single", "double", "fixed16", NULL};
const char *const layout_names[] = {"auto", "soa", "aos", "packed", NULL};
const char *const order_names[] = {"x-fastest", "x-slowest", NULL};
const char *const schedule_names[] = {"auto", "plain", "inplace", "march", "wavefront", NULL};

bool problem_starts_uniform(const struct problem *problem)
{
    const struct function *velocity = problem->initial_velocity;
    return !velocity[0].call && !velocity[1].call && !velocity[2].call && !problem->initial_pressure.call &&
           !problem->initial_temperature.call;
}

void problem_initial_flow(const struct problem *problem, int64_t cell, double flow[5])
{
    const struct function *velocity = problem->initial_velocity;
    const struct function *functions[] = {velocity, velocity + 1, velocity + 2, &problem->initial_pressure,
                                          &problem->initial_temperature};
    int at[3];
    grid_position(&problem->grid, cell, at);
    /* Formulas need not make sense inside bodies. */
    bool skipped = geometry_is_solid(&problem->geometry, cell) && !problem_starts_uniform(problem);
    for (int k = 0; k < 5; k++)
        flow[k] = skipped ? 0 : function_at(functions[k], (double[]){at[0] + 0.5, at[1] + 0.5, at[2] + 0.5});
}
