#include "app/run/pace.h"
#include "tests/support/check.h"

enum { SLOTS = 64 };

static void a_round_is_a_quarter_second_of_whole_strides(G_GNUC_UNUSED void **state)
{
    struct pace pace = {.stride = 8};
    assert_int_equal(pace_choose(&pace, (int64_t[]){1000000}, 1), 8);
    pace_learn(&pace, 1000, 1);
    assert_int_equal(pace_choose(&pace, (int64_t[]){1000000}, 1), 256);
    pace_learn(&pace, 1, 10);
    assert_int_equal(pace_choose(&pace, (int64_t[]){1000000}, 1), 8);
}

static void a_single_run_goes_straight_to_its_event(G_GNUC_UNUSED void **state)
{
    struct pace pace = {.stride = 4, .step_seconds = 2.5e-6};
    assert_in_range(pace_choose(&pace, (int64_t[]){2561}, 1), 2561, 2564);
}

/* The share of the time that is spent on useful steps, if a round costs 8 steps more than its length. */
static double use_of_device(int64_t period)
{
    struct pace pace = {.stride = 4, .step_seconds = 4e-5};
    int64_t steps[SLOTS], distances[SLOTS], useful = 0, spent = 0;
    for (int i = 0; i < SLOTS; i++)
        steps[i] = i * period / SLOTS;
    for (int round = 0; round < 1000; round++) {
        for (int i = 0; i < SLOTS; i++)
            distances[i] = period - steps[i] % period;
        int64_t length = pace_choose(&pace, distances, SLOTS);
        for (int i = 0; i < SLOTS; i++) {
            int64_t taken = MIN(length, period - steps[i] % period);
            steps[i] += taken;
            useful += taken;
        }
        spent += SLOTS * (length + 8);
    }
    return (double)useful / (double)spent;
}

static void slots_that_are_out_of_step_keep_the_device_full(G_GNUC_UNUSED void **state)
{
    assert_near(use_of_device(2560), 1, 0.1);
    assert_near(use_of_device(128), 1, 0.25);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_round_is_a_quarter_second_of_whole_strides),
        cmocka_unit_test(a_single_run_goes_straight_to_its_event),
        cmocka_unit_test(slots_that_are_out_of_step_keep_the_device_full),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
