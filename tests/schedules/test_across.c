/* What spans the schedules. */
#include "tests/support/check.h"
#include "tests/support/trials.h"

/* Each schedule saves once and restores once, after the openings have adapted and at both parities. The ring turns
 * moments into populations and back, and builds each schedule's kernels only once. */
static void a_saved_state_goes_on_under_another_schedule(G_GNUC_UNUSED void **state)
{
    struct device device = trials_device(NULL);
    struct trial trial = {SCENE_TUNNEL, STENCIL_D2Q9, .heat = true, .cells = {29, 11},
                          .choices.precision = PRECISION_DOUBLE};
    for (enum schedule schedule = SCHEDULE_PLAIN; schedule < SCHEDULE_COUNT; schedule++) {
        trial.choices.schedule = schedule;
        trial.resumed_on = schedule + 1 < SCHEDULE_COUNT ? schedule + 1 : SCHEDULE_PLAIN;
        for (trial.steps = 75; trial.steps <= 78; trial.steps += 3)
            assert_true(trials_check(&trial, &device));
    }
    device_close(&device);
}

/* A periodic cell is its own neighbour, or both of its neighbour's. */
static void periodic_axes_may_be_one_or_two_cells_long(G_GNUC_UNUSED void **state)
{
    struct device device = trials_device(NULL);
    struct trial trial = {SCENE_ARRAY, STENCIL_D3Q19, COLLISION_BGK, .cells = {1, 7, 2}, .steps = 9};
    for (trial.choices.schedule = SCHEDULE_INPLACE; trial.choices.schedule < SCHEDULE_COUNT; trial.choices.schedule++)
        assert_true(trials_check(&trial, &device));
    device_close(&device);
}

static void random_trials_agree(G_GNUC_UNUSED void **state)
{
    struct device device = trials_device(NULL);
    for (unsigned seed = 1; seed <= 3; seed++) {
        struct trial trial = trials_random(seed);
        assert_true(trials_check(&trial, &device));
    }
    device_close(&device);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_saved_state_goes_on_under_another_schedule),
                                       cmocka_unit_test(periodic_axes_may_be_one_or_two_cells_long),
                                       cmocka_unit_test(random_trials_agree)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
