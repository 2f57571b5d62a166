/* How a [sweep] expands into points. */
#include "app/sweep/points.h"
#include "tests/support/cases.h"
#include "tests/support/check.h"

#include <string.h>

/* Every point's caption with " | " between them, or the error. Frees the file. */
static void check_expansion(struct case_file *file, const char *expected, bool is_error)
{
    struct points points;
    struct error error;
    g_autoptr(GString) text = g_string_new(NULL);
    bool ok = points_expand(&points, file, &error);
    for (int point = 0; ok && point < points.count; point++) {
        g_autofree char *caption = points_caption(&points, point, NULL, ", ");
        g_string_append_printf(text, "%s%s", point ? " | " : "", caption);
    }
    points_clear(&points);
    case_free(file);
    if (is_error)
        assert_contains(ok ? text->str : error.message, expected);
    else
        assert_string_equal(ok ? text->str : error.message, expected);
}

#define assert_points(expected, lines, ...)                                                                            \
    check_expansion(parsed(CAVITY "[sweep]\n" lines, __VA_ARGS__), expected, false)
#define assert_no_points(part, lines) check_expansion(parsed(CAVITY "[sweep]\n" lines), part, true)

static void lists_and_ranges_give_their_values(G_GNUC_UNUSED void **state)
{
    assert_points("a = 100 | a = 200 | a = 6.28319", "a = 100,200,2*pi", NULL);
    assert_points("a = -5 | a = 0 | a = 5", "a = [-5 0 5]", NULL);
    assert_points("a = 7 | a = -0.1 | a = 0 | a = 0.1 | a = 0.2", "a = 7, linspace(-0.1, 0.2, 4)", NULL);
    assert_points("a = 1 | a = 10 | a = 100", "a = GeomSpace(1, top, 3)\n[parameters]\ntop = 100", NULL);
    assert_points("domain.cells = 10 | domain.cells = 14 | domain.cells = 20", "domain.cells = geomspace(10, 20, 3)",
                  NULL);
    assert_points("domain.size = (1, 1) | domain.size = (2,1)", "domain.size = (1, 1), (2,1)", NULL);
    assert_points("body.w.digits = 0012 | body.w.digits = 0015", "body.w.digits = 0012,0015", NULL);
    assert_points("run.until = 5 steps | run.until = 2", "run.until = 5 steps, 2", NULL);
}

static void keys_make_a_grid_or_are_zipped(G_GNUC_UNUSED void **state)
{
    assert_points("a = 1, b = 3 | a = 1, b = 4 | a = 2, b = 3 | a = 2, b = 4", "a = 1, 2\nb = 3, 4", NULL);
    assert_points("a = 1, b = 3 | a = 2, b = 4", "a = 1, 2\nb = 3, 4\nMode = ZIP", NULL);
    assert_points("a = 9 | a = 8", "a = 1, 2", "sweep.a=9,8");
    assert_points("a = 1 | a = 2", "a = 1, 2\nfluid.reynolds = 1, 2", "fluid.viscosity=1");
    assert_no_points("test.ini:11: sweep.b: has 3 values and a has 2", "mode = zip\na = 1, 2\nb = 1, 2, 3");
}

static void bad_lists_are_refused(G_GNUC_UNUSED void **state)
{
    assert_no_points("decimal comma", "fluid.viscosity = 0,1, 0,2");
    assert_no_points("thousands separator", "fluid.reynolds = 1,000");
    assert_no_points("empty item", "a = 1,, 2");
    assert_no_points("a range takes", "a = linspace(1, 2)");
    assert_no_points("whole number", "a = linspace(1, 2, 0.5)");
    assert_no_points("same sign", "a = geomspace(0, 2, 5)");
    assert_no_points("on a swept parameter", "a = 1, 2\nb = linspace(0, twice, 2)\n[parameters]\na = 1\ntwice = 2*a");
    assert_no_points("1e+15 points, and a sweep may have 100000", "a = linspace(0, 1, 1e15)");
    assert_no_points("1000000 points, and a sweep may have 100000",
                     "a = linspace(0, 1, 1000)\nb = linspace(0, 1, 1000)");
    assert_refused("test.ini:9: unknown key \"reynods\" in [fluid]", CAVITY "[sweep]\nfluid.reynods = 1, 2");
    assert_refused("not both", CAVITY "[sweep]\nfluid.reynolds = 1, 2\nfluid.viscosity = 1, 2");
    assert_refused("cannot vary its own keys", CAVITY "[sweep]\nsweep.mode = grid, zip");
}

static void patterns_list_files_in_natural_order(G_GNUC_UNUSED void **state)
{
    static const char expected[] = "body.b.file = p2.stl | body.b.file = p10.stl | body.b.file = a, b.stl";
    scratch_write("in [1]/parts/p10.stl", "", 0);
    scratch_write("in [1]/parts/p2.stl", "", 0);
    scratch_write("in [1]/case.ini", "[sweep]\nbody.b.file = parts/*.stl, \"a, b.stl\"\n", -1);
    scratch_write("in [1]/a, b.stl", "", 0);
    scratch_write("out/placeholder", "", 0);
    struct case_file *file = NULL;
    struct error error;
    assert_ok(case_load(&file, "in [1]/case.ini", NULL, &error), error);
    g_autofree char *text = case_text(file, "out");
    check_expansion(file, expected, false);
    assert_ok(case_parse(&file, "out/case.ini", text, strlen(text), &error), error);
    check_expansion(file, expected, false);
    assert_no_points("no file matches *.stl", "body.b.file = *.stl");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lists_and_ranges_give_their_values),
        cmocka_unit_test(keys_make_a_grid_or_are_zipped),
        cmocka_unit_test(bad_lists_are_refused),
        cmocka_unit_test_setup_teardown(patterns_list_files_in_natural_order, scratch_enter, scratch_leave),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
