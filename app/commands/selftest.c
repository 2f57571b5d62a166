#include "app/commands/commands.h"
#include "solver/reference/trial.h"

#include <stdio.h>

/* Each schedule meets both dimensions, every kind of boundary, heat and a batch. Sizes are prime, and span several of
 * a march's tiles. */
static const struct trial trials[] = {
    {SCENE_TUNNEL, STENCIL_D3Q19, COLLISION_REGULARIZED, .cells = {37, 23, 11}, .steps = 29},
    {SCENE_ARRAY, STENCIL_D2Q9, COLLISION_TRT, .heat = true, .cells = {131, 37}, .slots = 2, .steps = 37},
};

/* A march divides a large grid in ways that these small ones meet only if they are planned for a small device. */
/* clang-format off */
static const struct trial large_marches[] = {
    {SCENE_TUNNEL, STENCIL_D2Q9, .cells = {149, 43}, .steps = 101},
    {SCENE_TUNNEL, STENCIL_D2Q9, .cells = {601, 401}, .steps = 9, .units = 1},
    {SCENE_BOX, STENCIL_D2Q9, .cells = {601, 401}, .steps = 13, .units = 1},
    {SCENE_BOX, STENCIL_D3Q19, .cells = {95, 59, 137}, .steps = 4, .units = 1},
    {SCENE_TUNNEL, STENCIL_D3Q19, .cells = {95, 59, 137}, .steps = 4, .units = 1},
    {SCENE_PULSE, STENCIL_D3Q19, COLLISION_TRT, .cells = {31, 17, 11}, .steps = 29, .units = 16},
};
/* clang-format on */

static char *describe_division(const struct trial *trial, const struct device *device)
{
    struct plan plan;
    struct error ignored;
    if (trial->choices.schedule != SCHEDULE_MARCH || !trial_plan(trial, &device->info, &plan, &ignored))
        return g_strdup("");
    return g_strconcat(plan.storage.one_plane ? ", one plane" : ", walking", plan.storage.moments ? ", moments" : "",
                       plan.division.in_rings ? ", rings" : "", plan.division.bulk_walks ? ", bulk walks" : "", NULL);
}

static bool passes(struct trial trial, enum schedule schedule, unsigned seed, const struct device *device)
{
    struct error error;
    double difference = 0;
    trial.choices.schedule = schedule;
    trial.seed = seed;
    bool ran = trial_run(&trial, device, &difference, &error), agrees = ran && difference <= trial_tolerance(&trial);
    g_autofree char *name = trial_describe(&trial), *division = describe_division(&trial, device);
    if (ran)
        printf("%-6s differs by %.1e: %s%s\n", agrees ? "ok" : "FAILED", difference, name, division);
    else
        printf("FAILED %s: %s\n", name, error.message);
    fflush(stdout);
    return agrees;
}

bool command_selftest(const struct arguments *arguments, struct error *error)
{
    struct device_info info;
    struct device device;
    if (!device_find(arguments->device, &info, error) || !device_open(&device, &info, error))
        return false;
    printf("%s against the host reference\n", info.name);
    unsigned failed = 0, count = 0;
    for (enum schedule schedule = SCHEDULE_PLAIN; schedule < SCHEDULE_COUNT; schedule++)
        for (size_t n = 0; n < G_N_ELEMENTS(trials); n++)
            failed += !passes(trials[n], schedule, count++, &device);
    for (size_t n = 0; n < G_N_ELEMENTS(large_marches) && !info.is_cpu; n++)
        failed += !passes(large_marches[n], SCHEDULE_MARCH, count++, &device);
    device_close(&device);
    return !failed ||
           error_set(error, ERROR_DEVICE,
                     "%u of %u trials failed; update the device's driver, or set lattice.schedule to one that "
                     "passed",
                     failed, count);
}
