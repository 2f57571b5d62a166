#include "app/ranks/follower.h"

#include "app/output/volume_shared.h"
#include "app/ranks/errand.h"
#include "app/run/checkpoint.h"
#include "app/run/signals.h"
#include "solver/geometry/excerpt.h"

struct follower {
    struct setup *setup;
    const struct device_info *info;
    struct device device;
    struct output_context context;
};

static bool open_simulation(struct follower *follower, struct error *error)
{
    struct traits traits = traits_of(&follower->setup->problem);
    struct plan plan;
    g_clear_pointer(&follower->context.simulation, simulation_close);
    bool ok = (follower->device.queue || device_open(&follower->device, follower->info, error)) &&
              plan_choose(&plan, &traits, 1, follower->info, error);
    return ranks_agree(traits.ranks, ok, error) &&
           simulation_open(&follower->context.simulation, &plan, &follower->device, error);
}

static bool read_points(const struct follower *follower, const struct errand *errand, struct error *error)
{
    size_t count = errand->point_count;
    g_autofree double *points = g_new(double, 3 * count), *values = g_new(double, count);
    ranks_broadcast(follower->setup->problem.ranks, 0, points, 3 * count * sizeof *points);
    return simulation_read_points(follower->context.simulation, 0, errand->field, (const double(*)[3])points,
                                  errand->point_count, values, error);
}

static bool give_excerpt(const struct problem *problem, const struct box *box)
{
    struct problem excerpt = excerpt_open(problem, box);
    excerpt_close(&excerpt);
    return true;
}

static bool run_errand(struct follower *follower, struct errand *errand, struct error *error)
{
    const struct problem *problem = &follower->setup->problem;
    struct simulation *simulation = follower->context.simulation;
    switch (errand->kind) {
    case ERRAND_END:
        return true;
    case ERRAND_TRY_FOLDER:
        return file_try_sharing(NULL, problem->ranks, error);
    case ERRAND_SLOW_DOWN:
        return setup_slow_down(follower->setup, errand->peak_speed, error);
    case ERRAND_KEEP_STEP:
        return setup_keep_step(follower->setup, errand->dt, error);
    case ERRAND_OPEN:
        return open_simulation(follower, error);
    case ERRAND_LOAD:
        signals_defer();
        return simulation_load(simulation, 0, problem, error);
    case ERRAND_RUN:
        return simulation_run(simulation, &errand->asked, error);
    case ERRAND_READ:
        return simulation_read(simulation, 0, &errand->extract, NULL, error);
    case ERRAND_READ_POINTS:
        return read_points(follower, errand, error);
    case ERRAND_EXCERPT:
        return give_excerpt(problem, &errand->box);
    case ERRAND_VOLUME:
        return volume_save_shared(&follower->context, &errand->contents, NULL, errand->durability, error);
    case ERRAND_SAVE:
    case ERRAND_RESTORE:
        return checkpoint_help(follower->setup, simulation, errand->kind == ERRAND_SAVE, error);
    }
    g_assert_not_reached();
}

void follower_serve(struct setup *setup, const struct device_info *device)
{
    const struct ranks *ranks = setup->problem.ranks;
    struct follower follower = {setup, device, .context = {.setup = setup, .writer = writer_open(0)}};
    struct errand errand;
    do {
        struct error error = {0};
        ranks_broadcast(ranks, 0, &errand, sizeof errand);
        run_errand(&follower, &errand, &error);
        signals_share(ranks);
    } while (errand.kind != ERRAND_END);
    writer_close(follower.context.writer);
    simulation_close(follower.context.simulation);
    device_close(&follower.device);
}
