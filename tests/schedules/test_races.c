/* Runs itself again under Oclgrind, a simulated device that reports races and stray accesses. */
#include "tests/support/check.h"
#include "tests/support/trials.h"

#include <stdio.h>
#include <string.h>

/* Oclgrind is so slow that grids have to be tiny. Small work-groups still give them several tiles. */
struct race_trial {
    struct trial trial;
    int max_group, local_kib; /* that the device claims */
    int buffers;              /* in local memory, and whether in rings, as a march has to be planned then */
    bool in_rings;
};

/* clang-format off */
static const struct race_trial race_trials[] = {
    {{SCENE_TUNNEL, STENCIL_D3Q19, .cells = {5, 3, 2}, .steps = 3, .choices.schedule = SCHEDULE_MARCH},
     48, 6, .buffers = 1},
    {{SCENE_ARRAY, STENCIL_D2Q9, COLLISION_BGK, .heat = true, .cells = {7, 3}, .steps = 6,
      .choices.schedule = SCHEDULE_MARCH}, 132, 16, .buffers = 2},
    {{SCENE_TUNNEL, STENCIL_D3Q19, .cells = {31, 2, 2}, .steps = 3, .choices.schedule = SCHEDULE_MARCH},
     216, 48, .buffers = 2, .in_rings = true},
    {{SCENE_TUNNEL, STENCIL_D2Q9, .cells = {5, 3}, .slots = 2, .steps = 3, .choices.schedule = SCHEDULE_INPLACE},
     132, 16},
    {{SCENE_ARRAY, STENCIL_D3Q19, .cells = {3, 3, 2}, .steps = 3, .choices.schedule = SCHEDULE_INPLACE}, 48, 6},
    /* Each slab is a work-item, and needs twice as many planes as a pass has steps. */
    {{SCENE_ARRAY, STENCIL_D3Q19, .cells = {5, 4, 8}, .steps = 4, .choices.schedule = SCHEDULE_WAVEFRONT,
      .depth = 2, .slabs = 2, .band_rows = 2}, 48, 6},
    {{SCENE_TUNNEL, STENCIL_D2Q9, .cells = {8, 19}, .slots = 2, .steps = 6, .choices.schedule = SCHEDULE_WAVEFRONT,
      .depth = 3, .slabs = 3}, 132, 16},
};
/* clang-format on */

/* A change to the planner must not quietly take away what a trial is there to show. */
static bool is_divided_as_meant(const struct race_trial *race, const struct device_info *device)
{
    struct plan plan;
    struct error error;
    const struct division *division = &plan.division;
    return trial_plan(&race->trial, device, &plan, &error) && division->buffers == race->buffers &&
           division->in_rings == race->in_rings && (!race->trial.depth || division->depth == race->trial.depth);
}

static int run_trials(void)
{
    struct device device = trials_device("Oclgrind");
    int failed = 0;
    for (size_t n = 0; n < G_N_ELEMENTS(race_trials); n++) {
        const struct race_trial *race = &race_trials[n];
        device.info.is_cpu = race->trial.choices.schedule == SCHEDULE_WAVEFRONT;
        device.info.compute_units = MAX(race->trial.slots, 1);
        device.info.max_group = race->max_group;
        device.info.local_memory = race->local_kib << 10;
        if (!is_divided_as_meant(race, &device.info))
            fprintf(stderr, "trial %zu is no longer divided as it was meant to be\n", n);
        failed += !trials_check(&race->trial, &device);
    }
    device_close(&device);
    return failed;
}

static void no_race_or_stray_access(G_GNUC_UNUSED void **state)
{
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL), *findings = NULL;
    /* Oclgrind 21.10 takes the wrong case of a switch on four bits, which the optimiser makes of tests of LINK_KIND,
     * and lacks an intrinsic that inlining leaves. */
    char *options = "-cl-opt-disable -Dalways_inline=noinline -Dinline=";
    char *command[] = {"oclgrind", "--data-races", "--check-api", "--build-options", options, self, "--inside", NULL};
    /* Oclgrind's library is loaded before a sanitizer's, and leaks. */
    g_setenv("ASAN_OPTIONS", "verify_asan_link_order=0:detect_leaks=0", true);
    int status = -1;
    assert_true(g_spawn_sync(NULL, command, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, &findings, &status, NULL));
    g_autoptr(GRegex) chatter = g_regex_new("^[0-9]+ warnings? generated.\n", G_REGEX_MULTILINE, 0, NULL);
    g_autofree char *faults = g_regex_replace_literal(chatter, findings, -1, 0, "", 0, NULL);
    assert_string_equal(faults, "");
    assert_int_equal(status, 0);
}

/* Debian 13 has no Oclgrind. On Debian 12 the test must run, so that it cannot lapse everywhere unnoticed. */
static bool may_skip(void)
{
    g_autofree char *oclgrind = g_find_program_in_path("oclgrind");
    g_autofree char *release = g_get_os_info(G_OS_INFO_KEY_VERSION_CODENAME);
    return !oclgrind && g_strcmp0(release, "bookworm") != 0;
}

int main(int argc, char **argv)
{
    if (argc > 1 && strcmp(argv[1], "--inside") == 0)
        return run_trials();
    if (may_skip()) {
        puts("skipped: oclgrind is not installed");
        return 0;
    }
    const struct CMUnitTest tests[] = {cmocka_unit_test(no_race_or_stray_access)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
