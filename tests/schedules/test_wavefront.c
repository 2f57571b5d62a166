#include "tests/support/check.h"
#include "tests/support/trials.h"

static void agrees_with_the_reference(G_GNUC_UNUSED void **state)
{
    assert_int_equal(trials_cover(SCHEDULE_WAVEFRONT), 0);
}

/* Long rows and a small cache call for blocks of rows, and three cores for wedges between slabs. */
static void blocks_and_wedges_wrap_round_periodic_axes(G_GNUC_UNUSED void **state)
{
    struct device device = trials_device(NULL);
    device.info.cache = 0;
    device.info.compute_units = 3;
    struct trial trial = {SCENE_ARRAY, STENCIL_D3Q19, .cells = {67, 23, 29}, .steps = 11,
                          .choices.schedule = SCHEDULE_WAVEFRONT};
    struct plan plan;
    struct error error;
    assert_ok(trial_plan(&trial, &device.info, &plan, &error), error);
    assert_true(plan.division.depth > 1 && plan.division.slabs > 1 && plan.division.band_rows < trial.cells[1]);
    assert_true(trials_check(&trial, &device));
    device_close(&device);
}

/* SSE and NEON hold two doubles, and AVX-512 sixteen floats. */
static void vectors_of_any_width_pass_over_solids(G_GNUC_UNUSED void **state)
{
    struct device device = trials_device(NULL);
    struct trial trial = {SCENE_ARRAY, STENCIL_D2Q9, .cells = {53, 47}, .steps = 5,
                          .choices.schedule = SCHEDULE_WAVEFRONT};
    device.info.vector_floats = 16;
    assert_true(trials_check(&trial, &device));
    device.info.vector_floats = 4;
    trial.choices.precision = PRECISION_DOUBLE;
    assert_true(trials_check(&trial, &device));
    device_close(&device);
}

/* Only then is the margin at a row's end left alone, so that replies may wait in it. */
static void rows_of_whole_vectors_reply_directly(G_GNUC_UNUSED void **state)
{
    static const enum scene_kind scenes[] = {SCENE_BOX, SCENE_MIRRORS, SCENE_ARRAY};
    struct device device = trials_device(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(scenes); i++) {
        struct trial trial = {scenes[i], STENCIL_D3Q19, .cells = {32, 17, 19}, .steps = 11,
                              .choices.schedule = SCHEDULE_WAVEFRONT};
        assert_true(trials_check(&trial, &device));
    }
    device_close(&device);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(agrees_with_the_reference),
                                       cmocka_unit_test(rows_of_whole_vectors_reply_directly),
                                       cmocka_unit_test(vectors_of_any_width_pass_over_solids),
                                       cmocka_unit_test(blocks_and_wedges_wrap_round_periodic_axes)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
