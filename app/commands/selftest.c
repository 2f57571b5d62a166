#include "app/commands/commands.h"
#include "solver/reference/trial.h"

#include <stdio.h>

/* Each schedule meets both dimensions, every kind of boundary, heat and a batch. Sizes are prime, and span several of
 * a march's tiles. */
static const struct trial trials[] = {
    {SCENE_TUNNEL, STENCIL_D3Q19, COLLISION_REGULARIZED, .cells = {37, 23, 11}, .steps = 29},
    {SCENE_ARRAY, STENCIL_D2Q9, COLLISION_TRT, .heat = true, .cells = {131, 37}, .slots = 2, .steps = 37},
};

bool command_selftest(const struct arguments *arguments, struct error *error)
{
    struct device_info info;
    struct device device;
    if (!device_find(arguments->device, &info, error) || !device_open(&device, &info, error))
        return false;
    printf("%s against the host reference\n", info.name);
    int failed = 0, count = 0;
    for (enum schedule schedule = SCHEDULE_PLAIN; schedule < SCHEDULE_COUNT; schedule++)
        for (size_t n = 0; n < G_N_ELEMENTS(trials); n++, count++) {
            struct trial trial = trials[n];
            trial.choices.schedule = schedule;
            trial.seed = (unsigned)count;
            double difference = 0;
            bool ran = trial_run(&trial, &device, &difference, error);
            bool agrees = ran && difference <= trial_tolerance(&trial);
            g_autofree char *name = trial_describe(&trial);
            if (ran)
                printf("%-6s %-68s differs by %.1e\n", agrees ? "ok" : "FAILED", name, difference);
            else
                printf("FAILED %s: %s\n", name, error->message);
            fflush(stdout);
            failed += !agrees;
        }
    device_close(&device);
    return !failed ||
           error_set(error, ERROR_DEVICE,
                     "%d of %d trials failed; update the device's driver, or set lattice.schedule to one that "
                     "passed",
                     failed, count);
}
