#include "tests/support/trials.h"

#include "solver/plan/storage.h"

#include <math.h>
#include <stdio.h>

struct device trials_device(const char *choice)
{
    struct device_info info;
    struct device device;
    struct error error;
    if (!device_find(choice, &info, &error) || !device_open(&device, &info, &error))
        g_error("%s", error.message);
    return device;
}

bool trials_check(const struct trial *trial, const struct device *device)
{
    /* A CPU takes no more problems at once than it has cores. */
    struct device wide = *device;
    wide.info.compute_units = MAX(wide.info.compute_units, trial->slots);
    struct error error = {0};
    double difference = NAN;
    bool agrees = trial_run(trial, &wide, &difference, &error) && difference <= trial_tolerance(trial);
    g_autofree char *name = trial_describe(trial);
    printf("%-6s %.1e  %s, %dx%dx%d, %d slots, %d steps, seed %u", agrees ? "ok" : "FAILED", difference, name,
           trial->cells[0], trial->cells[1], trial->stencil == STENCIL_D2Q9 ? 1 : trial->cells[2], MAX(trial->slots, 1),
           trial->steps, trial->seed);
    if (trial->depth || trial->caution)
        printf(", depth %d, caution %d", trial->depth, trial->caution);
    if (trial->choices.blocks)
        printf(", %d blocks", trial->choices.blocks);
    if (trial->resumed_on != SCHEDULE_AUTO)
        printf(", resumed on %s", schedule_names[trial->resumed_on]);
    printf(" %s\n", agrees ? "" : error.message);
    fflush(stdout);
    return agrees;
}

const char *trials_objection(const struct trial *trial)
{
    struct traits traits = {.stencil = trial->stencil,
                            .collision = trial->collision,
                            .choices = trial->choices,
                            .scalars.count = trial->heat,
                            .inputs = trial->inputs,
                            .forced = trial->scene == SCENE_ARRAY || trial->scene == SCENE_MIRRORS};
    return plan_objection(&traits, trial->choices.schedule, trial->choices.layout);
}

static int below(GRand *random, int count)
{
    return g_rand_int_range(random, 0, count);
}

void trials_vary(struct trial *trial)
{
    static const int primes[] = {5, 7, 11, 13, 17, 19, 23, 29, 37, 41, 83, 97, 131, 149};
    static const enum scene_kind unforced[] = {SCENE_BOX, SCENE_TUNNEL, SCENE_PULSE};
    g_autoptr(GRand) random = g_rand_new_with_seed(trial->seed);
    bool fixed16 = trial->choices.precision == PRECISION_FIXED16;
    trial->scene = fixed16 ? unforced[below(random, 3)] : (enum scene_kind)below(random, SCENE_COUNT);
    trial->heat = !fixed16 && below(random, 3) == 0;
    bool large = trial->stencil == STENCIL_D2Q9 && below(random, 2);
    for (int a = 0; a < 3; a++)
        trial->cells[a] = primes[large ? 10 + below(random, 4) : below(random, 10)];
    trial->slots = below(random, 3) ? 1 : 2 + below(random, 2);
    /* Past the first adaptation of absorbing openings, on all but the widest grids. */
    trial->steps = 27 + 2 * below(random, 6);
}

struct trial trials_random(unsigned seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(~seed);
    struct trial trial = {.seed = seed};
    do {
        trial.stencil = (enum stencil_kind)below(random, STENCIL_COUNT);
        trial.collision = (enum collision)below(random, COLLISION_COUNT);
        trial.choices.precision = (enum precision)below(random, PRECISION_COUNT);
        trial.choices.layout = (enum layout)(LAYOUT_SOA + below(random, LAYOUT_COUNT - LAYOUT_SOA));
        trial.choices.order = (enum order)below(random, ORDER_COUNT);
        trial.choices.schedule = (enum schedule)(SCHEDULE_PLAIN + below(random, SCHEDULE_COUNT - SCHEDULE_PLAIN));
        trials_vary(&trial);
    } while (trials_objection(&trial));
    trial.depth = below(random, 4);
    trial.caution = below(random, 2);
    trial.inputs = trial.choices.precision != PRECISION_FIXED16 && below(random, 3) == 0;
    trial.choices.blocks = below(random, 2) ? 0 : 2 + below(random, 7);
    return trial;
}

/* Each costs a build of the kernels, so each tries as much as it can. Sizes are prime, or too small for a vector, a
 * tile or a halo. Where a schedule cannot take the packed layout, it gets its own choice. */
/* clang-format off */
static const struct trial covering[] = {
    {SCENE_TUNNEL, STENCIL_D3Q19, COLLISION_REGULARIZED, .cells = {37, 23, 11}, .steps = 29},
    {SCENE_ARRAY, STENCIL_D2Q9, COLLISION_TRT, .heat = true, .cells = {131, 47}, .slots = 3, .steps = 37, .inputs = true,
     .choices = {PRECISION_DOUBLE, LAYOUT_SOA}},
    {SCENE_PULSE, STENCIL_D2Q9, COLLISION_REGULARIZED, .heat = true, .cells = {19, 43}, .steps = 31, .inputs = true,
     .choices = {PRECISION_DOUBLE, LAYOUT_AOS, ORDER_X_SLOWEST}},
    {SCENE_MIRRORS, STENCIL_D3Q27, COLLISION_BGK, .cells = {13, 2, 1}, .steps = 11,
     .choices = {PRECISION_SINGLE, LAYOUT_PACKED, ORDER_X_SLOWEST}},
    {SCENE_BOX, STENCIL_D2Q9, COLLISION_BGK, .cells = {2, 17}, .slots = 2, .steps = 13,
     .choices = {PRECISION_SINGLE, LAYOUT_PACKED}},
};
/* clang-format on */

/* Leaves room for half of the values in a buffer. */
static bool split_state(const struct trial *trial, struct device_info *device)
{
    struct plan plan;
    struct error error;
    if (!trial_plan(trial, device, &plan, &error))
        return false;
    device->max_buffer = storage_part_bytes(&plan.storage, 0) / 2;
    return trial_plan(trial, device, &plan, &error) && plan.storage.parts > 1;
}

int trials_cover(enum schedule schedule)
{
    struct device device = trials_device(NULL);
    device.info.compute_units = 2; /* the same plans on every machine */
    int failed = 0;
    for (size_t n = 0; n < G_N_ELEMENTS(covering); n++) {
        struct trial trial = covering[n];
        trial.seed = (unsigned)(10 * schedule + n);
        trial.choices.schedule = schedule;
        if (trials_objection(&trial))
            trial.choices.layout = LAYOUT_AUTO;
        struct device limited = device;
        bool splits = trial.scene == SCENE_MIRRORS;
        failed += !((!splits || split_state(&trial, &limited.info)) && trials_check(&trial, &limited));
    }
    device_close(&device);
    return failed;
}
