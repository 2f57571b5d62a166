/* Units, materials and tables. */
#include "app/sweep/points.h"
#include "tests/support/cases.h"
#include "tests/support/check.h"

#define WATER                                                                                                          \
    "[parameters]\nL = 8 mm\nH = 2\nhot = 80 degC\n[domain]\nsize = 8, 2 mm\ncells = 16\n[fluid]\nmaterial = "         \
    "water\n[boundary.ymax]\nvelocity = 1, 0 mm/s\n"
#define WARM WATER "[heat]\nprandtl = 7\n[boundary.xmin]\ntemperature = 20 degC\n"

/* A text as a parameter, which takes any unit. */
static double value_of(const char *text)
{
    g_autofree char *setting = g_strconcat("p=", text, NULL);
    struct setup *setup = built(WATER, setting, "fluid.density=1*p");
    double value = setup->units.density;
    setup_close(setup);
    return value;
}

static void units_convert_to_si(G_GNUC_UNUSED void **state)
{
    static const struct {
        const char *text;
        double value;
    } rows[] = {{"10 um", 1e-5},
                {"10µm", 1e-5},
                {"10 μm", 1e-5},
                {"3 bar", 3e5},
                {"3.5 cP", 3.5e-3},
                {"5%", 0.05},
                {"6 L/min", 1e-4},
                {"6 uL/min", 1e-10},
                {"108 km/h", 30},
                {"1 mph", 0.44704},
                {"60 rpm", 2 * G_PI},
                {"2 Hz", 2},
                {"5 1/s", 5},
                {"2 min", 120},
                {"1 mmHg", 133.322387415},
                {"30°", 30},
                {"pi rad", 180},
                {"20 °C", 293.15},
                {"212 degF", 373.15},
                {"2 W/mK", 2},
                {"1 mPa s", 1e-3},
                {"1 dyn s/cm5", 1e5},
                {"1/4 in", 0.00635},
                {"H mm", 0.002},
                {"L/2", 0.004},
                {"L + (2 mm)", 0.01},
                {"L + 2 mm", 0.01},
                {"10mm - L/2", 0.006},
                {"abs(L - 9 mm)", 0.001},
                {"1 + 2 mm", 0.003},
                {"L > 7 mm && L < 1 cm", 1},
                {"L > 9 mm - 2 mm", 1},
                {"L < 0.01 m ? 2 mm : 3 mm", 0.002},
                {"L > 1 mm ? 2 : 3 kPa", 2000},
                {"2 m.s-1 + 36 km/h", 12},
                {"min(L, 3 mm)", 0.003},
                {"1 g/cm³", 1000}};
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++)
        assert_near(value_of(rows[i].text), rows[i].value, 1e-12 * rows[i].value);
}

static void a_last_unit_serves_a_whole_vector(G_GNUC_UNUSED void **state)
{
    static const char *const sizes[] = {"8, 2 mm", "8 2 mm", "8x2mm",       "(8, 2) mm",    "0.8 cm, 2 mm",
                                        "L, 2 mm", "8 H mm", "8, L - 6 mm", "L, 10 mm - L", "0.008, 0.002"};
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
        g_autofree char *setting = g_strconcat("domain.size=", sizes[i], NULL);
        struct setup *setup = built(WATER, setting);
        assert_near(setup->units.dx, 5e-4, 0);
        assert_int_equal(setup->problem.grid.cells[1], 4);
        assert_near(setup->reference.velocity, 1e-3, 1e-15);
        setup_close(setup);
    }
}

static void a_unit_beside_a_coordinate_belongs_to_its_number(G_GNUC_UNUSED void **state)
{
    static const char *const left_quarter[] = {"x - 2 mm", "abs(x - 1 mm) - 1 mm", "-2 mm + x", "x < 2 mm ? -1 : 1",
                                               "0.5 - (x < 0.002 m)"};
    for (size_t i = 0; i < G_N_ELEMENTS(left_quarter); i++) {
        g_autofree char *setting = g_strconcat("body.a.inside=", left_quarter[i], NULL);
        struct setup *setup = built(WATER, "body.a.shape=formula", setting);
        assert_int_equal(setup->problem.geometry.solid_cells, 16);
        setup_close(setup);
    }
}

static void doubtful_units_are_refused(G_GNUC_UNUSED void **state)
{
    assert_refused("takes a length, as in m, but s is a time", WATER, "domain.size=8, 2 s");
    assert_refused("but cP is a dynamic viscosity", WATER, "fluid.viscosity=1 cP");
    assert_refused("takes a density, as in kg/m3, but mm is a length", WATER, "fluid.density=L");
    assert_refused("takes a pure number", WATER, "domain.cells=16 mm");
    assert_refused("\"mn\" is not a known unit", WATER, "domain.size=8, 2 mn");
    assert_refused("write degC", WARM, "initial.temperature=20 C");
    assert_refused("has a unit already", WATER, "domain.spacing=L/16 mm");
    assert_refused("would apply to all of \"y + 2\"", WATER, "initial.pressure=y + 2 kPa");
    assert_refused("in brackets", WATER, "initial.pressure=2 kPa*t");
    assert_refused("* is missing before \"L\"", WATER, "domain.spacing=2 L");
    assert_refused("2 has no unit", WATER, "domain.size=8 mm, 2");
    assert_refused("lattice units", WATER, "domain.size=", "domain.cells=8, 8");
    assert_refused("needs \"density\"", CAVITY, "fluid.dynamic_viscosity=1 cP");
}

static void a_key_overrides_its_material(G_GNUC_UNUSED void **state)
{
    struct setup *water = built(WATER), *thick = built(WATER, "fluid.dynamic_viscosity=2 cP"),
                 *plain = built(CAVITY, "lattice.speed=5%");
    assert_near(water->fluid.viscosity, 1.004e-6, 1e-9);
    assert_near(thick->fluid.viscosity, 2e-3 / 998.2, 1e-18);
    assert_true(water->units.si && !plain->units.si);
    setup_close(water);
    setup_close(thick);
    setup_close(plain);
}

static void temperatures_keep_their_scale(G_GNUC_UNUSED void **state)
{
    static const char *const hot[] = {"80 degC", "353.15 K", "176 degF", "hot", "hot - (20 K) + 20"};
    for (size_t i = 0; i < G_N_ELEMENTS(hot); i++) {
        g_autofree char *setting = g_strconcat("boundary.xmax.temperature=", hot[i], NULL);
        struct setup *setup = built(WARM, setting, "reference.temperature_difference=5 degC");
        assert_true(setup->units.celsius);
        assert_near(setup->units.temperature_offset, 50, 1e-9);
        assert_near(setup->reference.temperature_difference, 5, 1e-9);
        setup_close(setup);
    }
    assert_refused("ambiguous", WARM, "boundary.xmax.temperature=80");
    assert_refused("give a difference in K", WARM, "boundary.xmax.temperature=hot + (5 degC)");
}

static void swept_lists_take_units(G_GNUC_UNUSED void **state)
{
    static const char *const lists[] = {"1, 2, 3 mm", "linspace(1, 3, 3) mm", "linspace(1 mm, 3 mm, 3)",
                                        "1 mm, 0.2 cm, 3 mm"};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
        g_autofree char *setting = g_strconcat("sweep.L=", lists[i], NULL);
        struct case_file *file = parsed(WATER, setting);
        struct points points;
        struct error error;
        assert_true(points_expand(&points, file, &error));
        assert_int_equal(points.count, 3);
        assert_near(points_number(&points.keys[0], 1), 0.002, 0);
        g_autofree char *caption = points_caption(&points, 1, NULL, "");
        assert_string_equal(caption, "L = 2 mm");
        points_clear(&points);
        case_free(file);
    }
}

static void tables_are_read_as_they_were_saved(G_GNUC_UNUSED void **state)
{
    static const char *const files[] = {"t,q\n0,-1\n0.5,2.5\n1,4\n",
                                        "\xEF\xBB\xBFMy pulse;;\r\n\r\nt;q;\r\n0;−1;\r\n;;\r\n0,5;2,5;\r\n1;4;\r\n",
                                        "0\t-1\n0,5\t2,5\n1\t4",
                                        "# t (s)  q (N m-2)\n 1   4\n 0.5 2.5\n# low\n 0  -1\n",
                                        "time (ms),q [kPa]\n0,-0.001\n500,0.0025\n1000,0.004\n",
                                        "time,q\nms,Pa\n0,-1\n500,\"2,5\"\n1000,4\n"};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        scratch_write("a (1).csv", files[i], -1);
        assert_near(value_of("table(\"a (1).csv\", 0.25)"), 0.75, 1e-12);
        assert_near(value_of("table('a (1).csv', 7 s, 2) - table('a (1).csv', -1)"), 5, 1e-12);
    }
    scratch_write("b.csv", "t,a,Flow (mL/s)\n0,1,2\n1,1,4\n", -1);
    assert_near(value_of("table(\"b.csv\", 0.5, \"flow\")"), 3e-6, 1e-18);
    assert_refused("its columns are t, a, Flow", WATER, "fluid.density=table(\"b.csv\", 0, \"q\")");
    assert_refused("has a unit already", WATER, "p=table(\"b.csv\", t, 3) mL/s");
}

static void faulty_tables_are_named_with_their_line(G_GNUC_UNUSED void **state)
{
    static const char *const files[][2] = {{"t,q\n0,1\n1,n/a\n", "a.csv: line 3: column 2 has \"n/a\""},
                                           {"0,1\n2,1\n1,1\n", "line 3: the first column turns back"},
                                           {"t,q\n0,5,1,5\n", "line 2 has 4 cells"},
                                           {"0.5,1\n1,\"1,234\"\n", "line 2 has a number whose comma"},
                                           {"t,q\n", "no row of two"},
                                           {"t,q\n#REF!,1\n1,2\n2,3\n", "line 2: column 1 has"},
                                           {"t,q (ML/S)\n0,1\n1,2\n", "line 1: brackets in a heading"},
                                           {"t,\xB5\n", "UTF-8"}};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        scratch_write("a.csv", files[i][0], -1);
        assert_refused(files[i][1], WATER, "fluid.density=table(\"a.csv\", 0)");
    }
    assert_refused("put / between folders", WATER, "fluid.density=table(\"data\\a.csv\", 0)");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(units_convert_to_si),
        cmocka_unit_test(a_last_unit_serves_a_whole_vector),
        cmocka_unit_test(a_unit_beside_a_coordinate_belongs_to_its_number),
        cmocka_unit_test(doubtful_units_are_refused),
        cmocka_unit_test(a_key_overrides_its_material),
        cmocka_unit_test(temperatures_keep_their_scale),
        cmocka_unit_test(swept_lists_take_units),
        cmocka_unit_test_setup_teardown(tables_are_read_as_they_were_saved, scratch_enter, scratch_leave),
        cmocka_unit_test_setup_teardown(faulty_tables_are_named_with_their_line, scratch_enter, scratch_leave),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
