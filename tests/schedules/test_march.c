#include "solver/simulation/simulation.h"
#include "tests/support/check.h"
#include "tests/support/trials.h"

static void agrees_with_the_reference(G_GNUC_UNUSED void **state)
{
    assert_int_equal(trials_cover(SCHEDULE_MARCH), 0);
}

static void fixed16_agrees_within_its_noise(G_GNUC_UNUSED void **state)
{
    struct device device = trials_device(NULL);
    device.info.compute_units = 1; /* so that it walks, as on a large grid */
    struct trial trial = {SCENE_TUNNEL, STENCIL_D2Q9, .cells = {149, 43}, .steps = 31,
                          .choices = {PRECISION_FIXED16, .schedule = SCHEDULE_MARCH}};
    assert_true(trials_check(&trial, &device));
    device_close(&device);
}

/* Its requests of 10 and 20 steps end in passes that use fewer stages, or none. */
static void pulled_populations_meet_openings_and_mirrors(G_GNUC_UNUSED void **state)
{
    struct device device = trials_device(NULL);
    device.info.compute_units = 2;
    struct trial trial = {SCENE_TUNNEL,         STENCIL_D3Q19, COLLISION_TRT,
                          .cells = {13, 11, 7}, .steps = 30,   .choices.schedule = SCHEDULE_MARCH};
    assert_true(trials_check(&trial, &device));
    device_close(&device);
}

/* Asserts that the trial's march agrees with the reference, and returns how its work was divided. */
static struct division check_march(struct trial trial, const struct device *device)
{
    trial.choices.schedule = SCHEDULE_MARCH;
    struct plan plan;
    struct error error;
    assert_ok(trial_plan(&trial, &device->info, &plan, &error), error);
    assert_true(trials_check(&trial, device));
    return plan.division;
}

static void the_depths_and_tiles_of_a_timing_trial_agree(G_GNUC_UNUSED void **state)
{
    struct device device = trials_device(NULL);
    device.info.compute_units = 1;
    struct trial trials[] = {
        {SCENE_ARRAY, STENCIL_D3Q19, .cells = {13, 11, 2}, .steps = 11, .depth = 3},
        {SCENE_PULSE, STENCIL_D3Q19, .cells = {13, 11, 7}, .steps = 5, .depth = 1, .caution = 3},
        {SCENE_TUNNEL, STENCIL_D2Q9, .cells = {149, 43}, .steps = 31, .depth = 6},
    };
    for (size_t n = 0; n < G_N_ELEMENTS(trials); n++)
        check_march(trials[n], &device);
    device_close(&device);
}

static void walks_that_meet_no_boundary_agree(G_GNUC_UNUSED void **state)
{
    struct device device = trials_device(NULL);
    device.info.compute_units = 1;
    struct trial trials[] = {
        {SCENE_TUNNEL, STENCIL_D2Q9, COLLISION_TRT, .cells = {601, 401}, .steps = 9, .caution = 2},
        {SCENE_BOX, STENCIL_D3Q19, .cells = {59, 43, 137}, .steps = 5, .caution = 2},
    };
    for (size_t n = 0; n < G_N_ELEMENTS(trials); n++)
        assert_true(check_march(trials[n], &device).bulk_walks);
    device_close(&device);
}

/* With several tiles and walks, whose halos meet walls, mirrors, bodies and periodic faces. */
static void tiles_that_leave_out_spent_rings_agree(G_GNUC_UNUSED void **state)
{
    struct device device = trials_device("Portable Computing Language");
    device.info.compute_units = 16;
    struct trial trials[] = {
        {SCENE_TUNNEL, STENCIL_D3Q19, .cells = {63, 17, 11}, .steps = 21, .choices.layout = LAYOUT_AOS},
        {SCENE_ARRAY, STENCIL_D3Q19, COLLISION_TRT, .cells = {31, 17, 11}, .steps = 11},
    };
    for (size_t n = 0; n < G_N_ELEMENTS(trials); n++)
        assert_true(check_march(trials[n], &device).in_rings);
    device_close(&device);
}

/* The device claims larger work-groups than main lets it launch. */
static void a_refused_kernel_gives_way_to_a_smaller_tile(G_GNUC_UNUSED void **state)
{
    struct device device = trials_device("Portable Computing Language");
    struct trial trial = {SCENE_BOX, STENCIL_D3Q19, .cells = {53, 47, 3}, .steps = 7,
                          .choices.schedule = SCHEDULE_MARCH};
    size_t limit = device.info.max_group;
    device.info.max_group = 1024;
    struct plan plan;
    struct simulation *simulation = NULL;
    struct error error;
    assert_ok(trial_plan(&trial, &device.info, &plan, &error), error);
    assert_true((size_t)plan.division.tile[0] * plan.division.tile[1] > limit);
    assert_ok(simulation_open(&simulation, &plan, &device, &error), error);
    const struct plan *taken = simulation_plan(simulation);
    assert_int_equal(taken->schedule, SCHEDULE_MARCH);
    assert_true((size_t)taken->division.tile[0] * taken->division.tile[1] <= limit);
    simulation_close(simulation);
    assert_true(trials_check(&trial, &device));
    device_close(&device);
}

int main(void)
{
    g_setenv("POCL_MAX_WORK_GROUP_SIZE", "384", true);
    const struct CMUnitTest tests[] = {cmocka_unit_test(agrees_with_the_reference),
                                       cmocka_unit_test(fixed16_agrees_within_its_noise),
                                       cmocka_unit_test(pulled_populations_meet_openings_and_mirrors),
                                       cmocka_unit_test(the_depths_and_tiles_of_a_timing_trial_agree),
                                       cmocka_unit_test(walks_that_meet_no_boundary_agree),
                                       cmocka_unit_test(tiles_that_leave_out_spent_rings_agree),
                                       cmocka_unit_test(a_refused_kernel_gives_way_to_a_smaller_tile)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
