#include "app/run/statistics.h"
#include "tests/support/check.h"

#include <glib.h>
#include <math.h>

enum { COUNT = 800 };

struct samples {
    double rows[COUNT][2];
};

/* 20 samples per unit time of mean + amplitude sin(2 pi frequency t), with a ripple 11 times as fast. */
static struct series wave(struct samples *samples, double mean, double amplitude, double frequency, double ripple)
{
    for (int i = 0; i < COUNT; i++) {
        double time = i / 20.0, phase = 2 * M_PI * frequency * time;
        samples->rows[i][0] = time;
        samples->rows[i][1] = mean + amplitude * sin(phase) + ripple * cos(11 * phase);
    }
    return (struct series){&samples->rows[0][0], &samples->rows[0][1], COUNT, 2};
}

static void a_small_swing_survives_a_large_mean(G_GNUC_UNUSED void **state)
{
    struct samples samples;
    struct series series = wave(&samples, 1e6, 1e-3, 0.25, 0);
    struct statistics statistics = series_statistics(&series);
    assert_near(statistics.mean, 1e6, 1e-8);
    assert_near(statistics.rms, 1e-3 / sqrt(2), 1e-8);
    assert_near(statistics.min, 1e6 - 1e-3, 1e-8);
    assert_near(statistics.max, 1e6 + 1e-3, 1e-8);
}

static void missing_values_are_passed_over(G_GNUC_UNUSED void **state)
{
    const double values[] = {NAN, 1, 3};
    assert_near(series_statistics(&(struct series){values, values, 3, 1}).mean, 2, 0);
    assert_true(isnan(series_statistics(&(struct series){values, values, 1, 1}).max));
}

static void frequency_needs_no_whole_number_of_cycles(G_GNUC_UNUSED void **state)
{
    struct samples samples;
    struct series series = wave(&samples, 3, 1, 0.3017, 0);
    assert_near(series_frequency(&series, 0), 0.3017, 1e-5);
}

static void ripples_add_no_cycles(G_GNUC_UNUSED void **state)
{
    struct samples samples;
    struct series series = wave(&samples, 0, 1, 0.2, 0.3);
    assert_near(series_frequency(&series, 0), 0.2, 1e-3);
}

static void noise_and_short_records_have_no_frequency(G_GNUC_UNUSED void **state)
{
    struct samples samples;
    struct series series = wave(&samples, 1, 1e-7, 0.3, 0);
    assert_true(isnan(series_frequency(&series, 1e-3)));
    series = wave(&samples, 1, 1, 0.04, 0);
    assert_true(isnan(series_frequency(&series, 1e-3)));
}

/* x' = memory x + noise has a mean whose variance is that of the noise over count (1 - memory)^2. */
static void the_error_of_a_mean_allows_for_correlation(G_GNUC_UNUSED void **state)
{
    enum { RECORDS = 200 };
    static const double memories[] = {0, 0.6, 0.9};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (size_t k = 0; k < G_N_ELEMENTS(memories); k++) {
        double values[COUNT], value = 0, sum = 0;
        for (int record = 0; record < RECORDS; record++) {
            for (int i = 0; i < COUNT; i++)
                values[i] = value = memories[k] * value + g_rand_double_range(random, -1, 1);
            sum += series_mean_error(&(struct series){values, values, COUNT, 1});
        }
        assert_near(sum / RECORDS * sqrt(3 * COUNT) * (1 - memories[k]), 1, 0.12);
    }
}

static void the_error_of_a_waves_mean_is_that_of_its_last_cycle(G_GNUC_UNUSED void **state)
{
    struct samples samples;
    for (int halves = 30; halves < 50; halves++) {
        struct series series = wave(&samples, 3, 1, halves / 80.0, 0);
        double worst = 2 / (M_PI * halves), error = series_mean_error(&series);
        assert_true(error > worst / 4 && error < 5 * worst);
    }
    assert_true(isnan(series_mean_error(&(struct series){samples.rows[0], samples.rows[0], 7, 2})));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_small_swing_survives_a_large_mean),
        cmocka_unit_test(missing_values_are_passed_over),
        cmocka_unit_test(frequency_needs_no_whole_number_of_cycles),
        cmocka_unit_test(ripples_add_no_cycles),
        cmocka_unit_test(noise_and_short_records_have_no_frequency),
        cmocka_unit_test(the_error_of_a_mean_allows_for_correlation),
        cmocka_unit_test(the_error_of_a_waves_mean_is_that_of_its_last_cycle),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
