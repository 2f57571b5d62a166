#include "tests/support/check.h"

#include "app/picture/figure.h"
#include "app/picture/plot.h"
#include "app/picture/streamlines.h"

#include <float.h>
#include <glib/gstdio.h>
#include <math.h>

static void assert_labels(const struct ticks *ticks, const char *expected)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (int i = 0; i < ticks->count; i++)
        g_string_append_printf(text, "%s ", ticks->labels[i]);
    assert_string_equal(g_strchomp(g_string_append(text, ticks->factor)->str), expected);
}

static void ticks_are_round_and_say_each_digit_once(void **state)
{
    (void)state;
    struct ticks ticks;
    ticks_linear(&ticks, -0.3, 0.3, 4);
    assert_labels(&ticks, "−0.2 0.0 0.2");
    ticks_linear(&ticks, 0, 4e-5, 3);
    assert_labels(&ticks, "0 2 4 ×10⁻⁵");
    ticks_linear(&ticks, 101324, 101326, 3);
    assert_labels(&ticks, "101324 101325 101326");
    ticks_log(&ticks, 3e-8, 2e-4, 5);
    assert_labels(&ticks, "10⁻⁷ 10⁻⁶ 10⁻⁵ 10⁻⁴");
}

static void the_axes_of_a_figure_write_their_numbers_alike(void **state)
{
    (void)state;
    for (int in_metres = 0; in_metres < 2; in_metres++) {
        struct figure figure;
        figure_lay_out(&figure, FIGURE_FLAT, 5, 600);
        figure.in_metres = in_metres;
        figure_add_axis(&figure, "x", (struct range){0, 2e-3}, edge_of(figure.plot, SIDE_BOTTOM));
        figure_add_axis(&figure, "y", (struct range){0, 4e-4}, edge_of(figure.plot, SIDE_LEFT));
        const struct ticks *x = &figure.axes[0].ticks, *y = &figure.axes[1].ticks;
        assert_string_equal(x->labels[0], y->labels[0]);
        assert_string_equal(x->factor, y->factor);
        assert_near(g_ascii_strtod(y->labels[y->count - 1], NULL), in_metres ? 0.4 : 4e-4, 1e-12);
        assert_int_equal(g_strcmp0(figure.axes[1].unit, in_metres ? "mm" : NULL), 0);
    }
}

static void ticks_lie_in_any_range_and_differ(void **state)
{
    (void)state;
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int trial = 0; trial < 20000; trial++) {
        double low = g_rand_double_range(random, -1, 1) * pow(10, g_rand_int_range(random, -12, 12));
        double span = fabs(low) * pow(10, g_rand_double_range(random, -7, 3));
        struct ticks ticks;
        ticks_linear(&ticks, low, low + span, g_rand_int_range(random, 2, 14));
        assert_in_range(ticks.count, 2, 16);
        assert_true(ticks.at[0] > low - 2e-3 * span && ticks.at[ticks.count - 1] < low + 1.002 * span);
        for (int i = 1; i < ticks.count; i++)
            assert_string_not_equal(ticks.labels[i - 1], ticks.labels[i]);
    }
}

static struct range range_for(enum field_base base, const float *values, size_t count)
{
    struct coloring coloring = {.field.base = base, .is_signed = field_info(base)->is_signed, .typical = 2};
    return scale_range(&coloring, spread_of(values, count, &coloring));
}

static void automatic_ranges_keep_jets_and_drop_singular_peaks(void **state)
{
    (void)state;
    float values[10000];
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++)
        values[i] = (float)(i % 100) / 100;
    values[0] = 37;
    values[1] = NAN;
    assert_near(range_for(FIELD_SPEED, values, 10000).high, 40, 1e-9);
    assert_near(range_for(FIELD_VORTICITY, values, 10000).low, -1, 1e-9);
    assert_near(range_for(FIELD_SPEED, (float[]){0, 0, NAN}, 3).high, 2, 1e-9);
    assert_near(range_for(FIELD_UX, (float[]){NAN}, 1).low, -2, 1e-9);
    struct range warm = range_for(FIELD_TEMPERATURE, (float[]){293.15f, 302.7f}, 2);
    assert_near(warm.low, 293, 1e-9);
    assert_near(warm.high, 303, 1e-9);
}

static bool is_on_page(struct rect rect, const struct figure *figure)
{
    return rect.x >= 0 && rect.y >= 0 && rect.x + rect.width <= figure->width && rect.y + rect.height <= figure->height;
}

static void every_shape_and_width_fits_its_page(void **state)
{
    (void)state;
    static const int widths[] = {0, FIGURE_NARROWEST, 99, 333, 1000, 5000, 16384};
    for (int kind = FIGURE_FLAT; kind <= FIGURE_SOLID; kind++)
        for (size_t i = 0; i < G_N_ELEMENTS(widths); i++)
            for (int power = -30; power <= 30; power++) {
                struct figure figure;
                figure_lay_out(&figure, (enum figure_kind)kind, pow(1.3, power), widths[i]);
                assert_true(is_on_page(figure.plot, &figure) && is_on_page(figure.bar, &figure));
                assert_true(widths[i] == 0 || figure.width == widths[i]);
                assert_in_range(figure.height, 1, 32767);
                if (!figure.stretched)
                    assert_near(figure.plot.height, figure.plot.width / pow(1.3, power), 1);
            }
}

enum { SAMPLES = 100, PIXELS = 400 };

/* A strong vortex about the middle, and in one corner an eddy a thousand times weaker. */
static uint32_t *draw_two_eddies(void)
{
    struct flow flow = {raster_even(SAMPLES, SAMPLES), raster_even(SAMPLES, SAMPLES), .aspect = 1, .noise = 1e-9};
    g_autofree float *u = flow.u.values = g_new(float, SAMPLES *SAMPLES);
    g_autofree float *v = flow.v.values = g_new(float, SAMPLES *SAMPLES);
    for (int i = 0; i < SAMPLES * SAMPLES; i++) {
        div_t at = div(i, SAMPLES);
        bool in_corner = hypot(at.rem - 5.3, at.quot - 5.3) < 4;
        u[i] = (float)(in_corner ? 1e-3 * (at.quot - 5.3) : 49.5 - at.quot);
        v[i] = (float)(in_corner ? 1e-3 * (5.3 - at.rem) : at.rem - 49.5);
    }
    uint32_t *cover = g_new0(uint32_t, PIXELS * PIXELS);
    struct canvas canvas = canvas_on_cover(cover, PIXELS, PIXELS, 1);
    streamlines_draw(&canvas, (struct rect){0, 0, PIXELS, PIXELS}, &flow, false);
    canvas_close(&canvas);
    return cover;
}

/* The share of a circle that has ink on it; y runs up. */
static double inked_share(const uint32_t *cover, double x, double y, double radius)
{
    int inked = 0;
    for (int k = 0; k < 100; k++)
        inked +=
            cover[(int)(PIXELS - y - radius * sin(k * G_PI / 50)) * PIXELS + (int)(x + radius * cos(k * G_PI / 50))] >>
            24 > 20;
    return inked / 100.0;
}

static void streamlines_close_evenly_and_find_weak_eddies(void **state)
{
    (void)state;
    g_autofree uint32_t *cover = draw_two_eddies();
    for (int ring = 0; ring < 4; ring++) {
        assert_true(inked_share(cover, 200, 200, 21 * (ring + 0.6)) > 0.95);
        assert_true(inked_share(cover, 200, 200, 21 * (ring + 0.1)) == 0);
    }
    double best = 0;
    for (int radius = 2; radius < 14; radius++)
        best = fmax(best, inked_share(cover, 23.2, 23.2, radius + 0.5));
    assert_true(best > 0.9);
}

static void plots_take_any_numbers_and_text(void **state)
{
    (void)state;
    static const double odd[][3] = {{NAN, NAN, NAN},     {0, 0, 0},          {1, INFINITY, 2}, {-DBL_MAX, 1, DBL_MAX},
                                    {1e-320, 2e-320, 0}, {1e-200, 1, 1e200}, {1, 1 + 1e-15, 1}};
    enum { COUNT = G_N_ELEMENTS(odd) };
    struct curve curves[COUNT];
    struct plot plots[2 * COUNT + 1] = {
        {.x_names = (const char *[]){"a\xff", "a name that is far too long for its place", NULL}}};
    for (int i = 0; i < COUNT; i++) {
        curves[i] =
            (struct curve){"<b>\xc3\x28 \xef\xbf\xbf %s", odd[(i + 2) % COUNT], odd[i], 3, 1, CURVE_MARKED_LINE};
        plots[1 + 2 * i] = (struct plot){.skip_start = true, .curves = &curves[i], .curve_count = 1};
        plots[2 + 2 * i] = (struct plot){.x_scale = AXIS_AUTO, .y_scale = AXIS_LOG, .curves = curves, .curve_count = i};
    }
    struct error error = {0};
    g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
    g_autofree char *path = g_build_filename(folder, "plot.png", NULL);
    assert_ok(plot_save(path, "\xff", plots, G_N_ELEMENTS(plots), &error), error);
    const struct bar bars[] = {{"none", NAN, 0}, {"zero", 0, 1}, {"\xfe", 5e4, 9}};
    assert_ok(plot_save_bars(path, &(struct bar_chart){"bars", "MLUPS", bars, 3, 2e4, "mark"}, &error), error);
    g_autofree char *software = picture_read_note(path, "Software");
    assert_string_equal(software, "lbmsim");
    assert_int_equal(g_remove(path) | g_rmdir(folder), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ticks_are_round_and_say_each_digit_once),
        cmocka_unit_test(the_axes_of_a_figure_write_their_numbers_alike),
        cmocka_unit_test(ticks_lie_in_any_range_and_differ),
        cmocka_unit_test(automatic_ranges_keep_jets_and_drop_singular_peaks),
        cmocka_unit_test(every_shape_and_width_fits_its_page),
        cmocka_unit_test(streamlines_close_evenly_and_find_weak_eddies),
        cmocka_unit_test(plots_take_any_numbers_and_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
