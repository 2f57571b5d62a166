#include "solver/reference/trial.h"

#include "solver/reference/reference.h"
#include "solver/simulation/simulation.h"

#include <math.h>

static double worse(double known, double difference)
{
    return isnan(difference) ? INFINITY : fmax(known, fabs(difference));
}

static double compare(const struct problem *problem, int64_t steps, const double *populations,
                      const struct sample *sample)
{
    struct host_flow flow;
    reference_open(&flow, problem);
    while (flow.step < steps)
        reference_step(&flow);
    double largest = 0, difference = 0;
    for (int64_t n = 0; n < grid_count(&problem->grid) * flow.set.count; n++) {
        largest = fmax(largest, fabs(flow.f[n]));
        difference = worse(difference, populations[n] - flow.f[n]);
    }
    /* A sample's forces are those of the step to come. */
    reference_step(&flow);
    for (int s = 0; s < problem->surface_count; s++)
        for (int a = 0; a < 3 && problem->surfaces[s].face < 0; a++)
            difference = worse(difference, (sample->surfaces[s].force[a] - flow.forces[s][a]) /
                                               sqrt((double)problem->geometry.cut_count + 1));
    reference_close(&flow);
    return difference / largest;
}

/* Each slot takes its own number of steps, in two uneven stints. */
static bool run_and_compare(const struct trial *trial, struct simulation *simulation, const struct specimen *specimens,
                            double *difference, struct error *error)
{
    const struct plan *plan = simulation_plan(simulation);
    g_autofree struct stint *stints = g_new0(struct stint, plan->slots);
    g_autofree double *populations = g_new(double, grid_count(&plan->form.grid) * plan->set.count);
    bool ok = true;
    for (int s = 0; ok && s < plan->slots; s++) {
        ok = simulation_load(simulation, s, &specimens[s].problem, error);
        stints[s].steps = trial->steps / 3 + s;
    }
    ok = ok && simulation_run(simulation, stints, error);
    for (int s = 0; s < plan->slots; s++)
        stints[s] = (struct stint){.steps = trial->steps - trial->steps / 3 + 2 * s, .measures = MEASURE_TOTALS};
    ok = ok && simulation_run(simulation, stints, error);
    *difference = 0;
    for (int s = 0; ok && s < plan->slots; s++)
        if ((ok = simulation_read_populations(simulation, s, populations, error)))
            *difference = worse(*difference,
                                compare(&specimens[s].problem, trial->steps + 3 * s, populations, &stints[s].sample));
    return ok;
}

bool trial_run(const struct trial *trial, const struct device *device, double *difference, struct error *error)
{
    int slots = MAX(trial->slots, 1);
    g_autofree struct specimen *specimens = g_new(struct specimen, slots);
    for (int s = 0; s < slots; s++)
        specimen_open(&specimens[s], trial, trial->seed + s);
    struct form form = form_of(&specimens->problem);
    struct plan plan;
    struct simulation *simulation = NULL;
    bool ok = plan_choose(&plan, &form, slots, &device->info, error) &&
              simulation_open(&simulation, &plan, device, error) &&
              run_and_compare(trial, simulation, specimens, difference, error);
    simulation_close(simulation);
    for (int s = 0; s < slots; s++)
        specimen_close(&specimens[s]);
    return ok;
}

double trial_tolerance(const struct trial *trial)
{
    static const double tolerances[PRECISION_COUNT] = {1e-5, 1e-13, 5e-3};
    return tolerances[trial->choices.precision];
}

char *trial_describe(const struct trial *trial)
{
    static const char *const scenes[SCENE_COUNT] = {"box", "array", "tunnel", "pulse", "mirrors"};
    const struct choices *choices = &trial->choices;
    return g_strdup_printf("%s %s %s %s %s %s, %s%s", schedule_names[choices->schedule], layout_names[choices->layout],
                           stencil_get(trial->stencil)->name, collision_names[trial->collision],
                           precision_names[choices->precision], order_names[choices->order], scenes[trial->scene],
                           trial->heat ? " with heat" : "");
}
