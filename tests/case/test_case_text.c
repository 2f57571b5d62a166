/* Case files as people type and save them: the clean file's result, or a message that names the cause. */
#include "app/case/limits.h"
#include "tests/support/cases.h"
#include "tests/support/check.h"

#include <string.h>

static char *fingerprint_of(struct setup *setup)
{
    char *fingerprint = setup_fingerprint(setup);
    setup_close(setup);
    return fingerprint;
}

static void every_spelling_gives_the_clean_result(G_GNUC_UNUSED void **state)
{
    static const char *const spellings[] = {
        "\xEF\xBB\xBF[domain]\r\nsize = 1, 1\r\ncells = 32\r\n[fluid]\r\nreynolds = 100\r\n[boundary.ymax]\r\nvelocity "
        "= 1, 0",
        "[domain]\rsize=1,1\rcells=32\r[fluid]\rreynolds=100\r[boundary.ymax]\rvelocity=1,0\r",
        "  [domain]\n    size = 1, 1\n\t\t\t\t\tcells = 32\n [fluid]\n  reynolds = 100\n[boundary.ymax]\n velocity = "
        "1, 0\n",
        "[DOMAIN]\nSize = 1, 1\nCELLS = 32\n[Fluid]\nReynolds = 100\n[Boundary.YMax]\nTYPE = Wall\nVelocity = 1, 0\n",
        "# a\n; b\n[domain] # c\nsize = 1, 1 ; it's 2D\ncells = 32# d\n[fluid];e\nreynolds = 100;\n[boundary.ymax]\n"
        "velocity = 1, 0 # 30 \xB0 in Latin-1\n",
        "[domain]\nsize: \"1, 1\"\ncells : '32'\n[fluid]\nreynolds: 1e2\n[ boundary . ymax ]\nvelocity: (1, 0)\n",
        "[domain]\nsize = 1 1\ncells = 32x32\n[fluid]\nreynolds = +100.\n[boundary ymax]\nvelocity = 1 0\n",
        "[domain]\nsize = 1 × 1\ncells\xC2\xA0= 32, 32,\n[fluid]\nreynolds = 10**2\n[boundary.ymax]\nvelocity = “[3 – "
        "1 − "
        "1, 0]”\n",
        "[parameters]\nν = U / 100\nU = cos (0)\n[domain]\nsize = 1,\n  1\ncells = 2^5\n[fluid]\nreynolds =\n  U\n  / "
        "ν\n"
        "[boundary.ymax]\nvelocity = max(U, 0.5), 0\n",
    };
    g_autofree char *clean = fingerprint_of(built(CAVITY));
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++) {
        g_autofree char *fingerprint = fingerprint_of(built(spellings[i]));
        assert_string_equal(fingerprint, clean);
    }
}

static void long_lines_are_read_whole(G_GNUC_UNUSED void **state)
{
    g_autoptr(GString) text = g_string_new(CAVITY_DOMAIN "[boundary.ymax]\nvelocity = 1, 0\n[fluid]\nreynolds = 0");
    for (int i = 0; i < 2000; i++)
        g_string_append(text, " + 0.25");
    g_autofree char *comment = g_strnfill(5000, 'x');
    g_string_append_printf(text, " # %s = 1\n", comment);
    struct setup *setup = built(text->str);
    assert_near(setup->reference.reynolds, 500, 1e-9);
    setup_close(setup);
}

static void slips_are_named_with_their_line(G_GNUC_UNUSED void **state)
{
    assert_refused("test.ini:5: unknown key \"reynods\" in [fluid]; did you mean \"reynolds\"?",
                   CAVITY_DOMAIN "[fluid]\nreynods = 1\n");
    assert_refused("test.ini:4: unknown key \"viscosity\" in [domain]; [fluid] has", CAVITY_DOMAIN "viscosity = 1\n");
    assert_refused("test.ini:4: unknown section \"fliud\"; did you mean \"fluid\"?", CAVITY_DOMAIN "[fliud]\n");
    assert_refused("did you mean \"boundary.xmin\"", CAVITY "[xmin]\n");
    assert_refused("did you mean \"xmin\"", CAVITY "[boundary.xmn]\ntype = slip\n");
    assert_refused("test.ini:4: \"cells\" is repeated in [domain]; it first stands on line 3",
                   CAVITY_DOMAIN "CELLS = 8\n");
    assert_refused("test.ini:8: [fluid] is repeated; it first stands on line 4", CAVITY "[fluid]\n");
    assert_refused("test.ini:6: give \"viscosity\" or \"reynolds\" (line 5)",
                   CAVITY_DOMAIN "[fluid]\nreynolds=1\nviscosity=1\n");
    assert_refused("test.ini:4: expected \"key = value\"", CAVITY_DOMAIN "origin 0, 0\n[fluid]\n");
    assert_refused("test.ini:4: expected \"key = value\"", CAVITY_DOMAIN "origin");
    assert_refused("test.ini:4: the heading \"[fluid\" lacks", CAVITY_DOMAIN "[fluid\n");
    assert_refused("test.ini:4: \"reynolds = 1\" follows a heading", CAVITY_DOMAIN "[fluid] reynolds = 1\n");
    assert_refused("test.ini:1: \"cells\" stands before any section; put a heading such as [domain]", "cells = 3\n");
    assert_refused("test.ini:4: \"origin\" has no value", CAVITY_DOMAIN "origin = # none\n");
    assert_refused(
        "test.ini:9: lattice.collision: \"bkg\" is not one of auto, regularized, bgk, trt; did you mean \"bgk\"?",
        CAVITY "[lattice]\ncollision = bkg\n");
    assert_refused("did you mean \"steady\"", CAVITY, "run.until=stedy");
    assert_refused("test.ini: [domain] needs two of size, cells and spacing", "");
    assert_refused("test.ini: [fluid] needs \"viscosity\" or \"reynolds\"", CAVITY_DOMAIN);
}

static void doubtful_numbers_are_refused(G_GNUC_UNUSED void **state)
{
    static const char *const commas[] = {"fluid.viscosity=0,01",          "fluid.reynolds=1,000", "domain.size=1,5, 1",
                                         "domain.size=1,5 1,5",           "domain.size=2,2,0,41", "domain.origin=0,05",
                                         "boundary.ymax.velocity=0,1, 0", "parameters.a=0,5",     "run.until=2,5"};
    for (size_t i = 0; i < G_N_ELEMENTS(commas); i++)
        assert_refused("decimal comma", CAVITY, commas[i]);
    assert_refused("decimal mark is a point", CAVITY, "boundary.ymax.velocity=0,1,0");
    assert_refused("could be one sum or several", CAVITY, "domain.cells=64 -32");
    assert_refused("put commas between numbers", CAVITY_DOMAIN "origin = 0; 1\n");
    assert_refused("missing before \"000\"", CAVITY, "fluid.reynolds=1 000");
    assert_refused("must be a whole number", CAVITY, "domain.cells=32.5");
    assert_refused("must be above 0, not -1", CAVITY, "fluid.reynolds=-1");
    assert_refused("is too large", CAVITY, "fluid.reynolds=1e999");
    assert_refused("unknown name \"nan\"", CAVITY, "fluid.reynolds=nan");
    assert_refused("too large or too small", CAVITY, "domain.size=1e200, 1e200");
}

static void formulas_are_checked(G_GNUC_UNUSED void **state)
{
    assert_refused("compare with ==", CAVITY, "initial.pressure=x=3");
    assert_refused("\"1/0\" is not a finite number", CAVITY, "fluid.reynolds=1/0");
    assert_refused("is not a finite number at x =", CAVITY, "initial.pressure=sqrt(x - 0.5)");
    assert_refused("is not a finite number at x =", CAVITY, "boundary.ymax.velocity=log(1 - y), 0");
    assert_refused("cannot depend on x", CAVITY, "fluid.reynolds=100*x");
    assert_refused("modulation can", CAVITY, "boundary.ymax.velocity=sin(t), 0");
    assert_refused("unknown function \"sine\"; did you mean \"sin\"?", CAVITY, "fluid.reynolds=sine(1)");
    assert_refused("closing bracket", CAVITY, "fluid.reynolds=sin(1");
    assert_refused("* is missing before \"pi\"", CAVITY, "fluid.reynolds=2pi");
    assert_refused("unknown name \"re\"; did you mean \"Re\"?", CAVITY "[parameters]\nRe = 1\n", "fluid.reynolds=re");
    assert_refused("test.ini:9: \"t\" is reserved", CAVITY "[parameters]\nt = 1\n");
    assert_refused("test.ini:10: parameters.b: \"a\" is defined in terms of itself",
                   CAVITY "[parameters]\na = b\nb = a\n");
}

static double value_of(const char *formula)
{
    g_autofree char *setting = g_strconcat("fluid.density=", formula, NULL);
    struct setup *setup = built(CAVITY "[parameters]\nminus = -2\n", setting);
    double value = setup->units.density;
    setup_close(setup);
    return value;
}

static void formulas_mean_what_they_say(G_GNUC_UNUSED void **state)
{
    assert_near(value_of("pi"), G_PI, 0);
    assert_near(value_of("minus^2 - -3^2"), 13, 0);
    assert_near(value_of("2^3^2 + 3*2**-1 - 8/2^2*3 + sqrt(9)^2 + 2^-1^2"), 512 + 1.5 - 6 + 9 + 0.5, 0);
    assert_near(value_of("mod(-1, 3) + floor(2.5) + hypot(3, 4)"), 9, 0);
    assert_near(value_of("log(exp(2)) >= 2 && 1 != 2 ? 7 : 8"), 7, 0);
    double sum = 0;
    for (int i = 0; i < 200; i++) {
        g_autofree char *formula = g_strdup_printf("random(7, %d)", i);
        double value = value_of(formula);
        assert_true(value < 1 && value == value_of(formula));
        sum += value;
    }
    assert_near(sum / 200, 0.5, 0.06);
    assert_true(value_of("random(1, 2)") != value_of("random(2, 1)"));

    struct setup *setup = built(CAVITY "[parameters]\nr = hypot(x, y) - 1\n", "initial.pressure=2*r^2");
    double pressure = function_at(&setup->problem.initial_pressure, (double[]){3 * 32, 4 * 32, 0.5});
    assert_near(units_convert(units_of(&setup->units, DIMENSION_PRESSURE), pressure), 32, 1e-12);
    setup_close(setup);
}

static void other_encodings_and_files_are_named(G_GNUC_UNUSED void **state)
{
    struct case_file *file = NULL;
    struct error error;
    assert_false(case_parse(&file, "wide.ini", "\xFF\xFE[\0d\0", 6, &error));
    assert_contains(error.message, "UTF-16");
    assert_refused("test.ini:8: the text is not UTF-8", CAVITY "[probe.caf\xE9]\n");
    assert_refused("control character", CAVITY, "fluid.reynolds=1\n[vtk]");
    assert_false(case_load(&file, ".", NULL, &error));
    assert_contains(error.message, "Is a directory");
    assert_false(case_load(&file, "absent.ini", NULL, &error));
    assert_contains(error.message, "cannot read absent.ini");
}

static void names_stay_inside_the_results(G_GNUC_UNUSED void **state)
{
    static const char *const headings[] = {"[image.../up]", "[image./tmp/a]", "[line.a b]", "[probe.=1+1]",
                                           "[body.a<b>]",   "[image.-rf]",    "[image...]"};
    for (size_t i = 0; i < G_N_ELEMENTS(headings); i++)
        assert_refused("cannot name a section", headings[i]);
    assert_refused("collide with a file that lbmsim writes", CAVITY "[image.History]\n");
    assert_refused("collide with [line.a]", CAVITY "[image.line-a]\n[line.a]\nfrom = 0, 0\nto = 1, 1\n");
    assert_refused("collide with [image.a]", CAVITY "[image.a]\nevery = 1\nanimate = yes\n[image.a-animated]\n");
    assert_refused("collide with a face", CAVITY "[probe.xmin]\nat = 0, 0\n");
    assert_refused("collide with [probe.é]", CAVITY "[probe.é]\nat = 0, 0\n[probe.É]\nat = 0, 0\n");
}

static void limits_are_refused(G_GNUC_UNUSED void **state)
{
    g_autofree char *huge = g_strnfill(LIMIT_FILE_BYTES + 1, '\n');
    assert_refused("bytes at most", huge);
    g_autoptr(GString) sections = g_string_new(NULL), keys = g_string_new("[parameters]\n");
    for (int i = 0; i <= LIMIT_SECTIONS; i++) {
        g_string_append_printf(sections, "[image.a%d]\n", i);
        g_string_append_printf(keys, "a%d = 1\n", i);
    }
    assert_refused("4096 sections at most", sections->str);
    assert_refused("1000 keys at most", keys->str);
    g_autoptr(GString) doubling = g_string_new(CAVITY "[parameters]\na0 = x\n");
    for (int i = 0; i < 60; i++)
        g_string_append_printf(doubling, "a%d = a%d + a%d\n", i + 1, i, i);
    assert_refused("a formula may have 16000 bytes at most", doubling->str);
    assert_refused("a name may have 40 bytes", "[boundary.a123456789b123456789c123456789d123456789e]\n");
    assert_refused("must be at most 1048576", CAVITY, "domain.cells=1e10");
    assert_refused("cells along x, and the limit is", CAVITY, "domain.spacing=1e-30");
    assert_refused("cells, and the limit is", CAVITY, "domain.cells=1e6");
    assert_refused("steps, and the limit is", CAVITY, "run.until=1e30");
    assert_refused("frames, and the limit is", CAVITY, "run.until=1e7 steps", "vtk.every=1 step");
}

static void overrides_replace_alternatives(G_GNUC_UNUSED void **state)
{
    struct setup *setup = built(CAVITY "[lattice]\nspeed = 0.05\n[run]\ntolerance = 1e-4\n", "fluid.viscosity=0.02",
                                "LATTICE.TAU=0.8", "domain.spacing=1/16", "run.until=10 steps");
    assert_near(setup->reference.reynolds, 50, 1e-12);
    assert_near(setup->problem.tau, 0.8, 0);
    assert_int_equal(setup->problem.grid.cells[0], 16);
    assert_int_equal(setup->requests.run.steps, 10);
    setup_close(setup);

    setup = built(CAVITY "[parameters]\nRe = 1\n", "Re=400");
    assert_true(remarks_have(setup->warnings, "no value uses the parameter Re"));
    setup_close(setup);

    assert_refused("--set fluid.reynolds: expected KEY=VALUE", CAVITY, "fluid.reynolds");
    assert_refused("--set fluid.reynold: unknown key", CAVITY, "fluid.reynold=3");
    assert_refused("no such parameter; did you mean \"fluid.reynolds\"?", CAVITY, "reynolds=400");
    assert_refused("no such parameter; did you mean \"Re\"?", CAVITY "[parameters]\nRe = 1\n", "parameters.RE=400");
    assert_refused("did you mean \"wake\"?", CAVITY "[line.wake]\nfrom = 0, 0\nto = 1, 1\n", "line.wkae.points=3");
    assert_refused("needs \"viscosity\" or \"reynolds\"", CAVITY, "fluid.reynolds=");
}

static void the_saved_case_repeats_the_run(G_GNUC_UNUSED void **state)
{
    scratch_write("my cäses/rock #1, b.raw", "\0\0\0\0\0\1\0\0\0\0\0\0\0\0\0\0", 16);
    scratch_write(
        "my cäses/a.ini",
        CAVITY "[reference]\nlength = 1\n[body.rock]\nshape = voxels\nfile = \"rock #1, b.raw\"\ncounts = 4x4\n", -1);
    scratch_write("out/a/placeholder", "", 0);
    struct case_file *file = NULL;
    struct setup *first = NULL, *second = NULL;
    struct error error;
    assert_ok(case_load(&file, "my cäses/a.ini", (const char *[]){"fluid.reynolds=50", NULL}, &error), error);
    assert_ok(setup_open(&first, file, &error) && setup_build(first, true, &error), error);
    case_free(file);
    g_autofree char *text = setup_text(first, "out/a"), *fingerprint = fingerprint_of(first);
    assert_contains(text, "file = \"../../my cäses/rock #1, b.raw\"\n");
    assert_contains(text, "\n# tau = 0.692\n");
    scratch_write("out/a/case.ini", text, -1);
    assert_ok(case_load(&file, "out/a/case.ini", NULL, &error), error);
    assert_ok(setup_open(&second, file, &error) && setup_build(second, true, &error), error);
    assert_ok(setup_matches(second, fingerprint, &error), error);

    scratch_write("my cäses/rock #1, b.raw", "\0\0\0\0\0\0\1\0\0\0\0\0\0\0\0\0", 16);
    assert_false(setup_matches(second, fingerprint, &error));
    assert_contains(error.message, "body.rock.file has changed");
    setup_close(second);

    scratch_write("b.raw", "", 0);
    assert_ok(case_set(file, "body.rock.file=b.raw", &error), error);
    scratch_write("out/a/b.raw", "", 0);
    assert_false(case_set(file, "body.rock.file=b.raw", &error));
    assert_contains(error.message, "give the full path");
    case_free(file);
}

/* "" where a run of the cavity with a parameter could be resumed with this setting. */
static void assert_resume(const char *setting, const char *message)
{
    static const char text[] = CAVITY_DOMAIN
        "[parameters]\nU = 1\n[fluid]\nreynolds = 100\n[boundary.ymax]\nvelocity = U*x, 0\n[vtk]\nevery = 1\n";
    g_autofree char *fingerprint = fingerprint_of(built(text));
    struct setup *setup = built(text, setting);
    struct error error = {0};
    assert_int_equal(setup_matches(setup, fingerprint, &error), !*message);
    assert_string_equal(error.message, message);
    setup_close(setup);
}

static void a_change_of_physics_is_named(G_GNUC_UNUSED void **state)
{
    assert_resume("run.until=7", "");
    assert_resume("lattice.schedule=plain", "");
    assert_resume("lattice.collision=regularized", "");
    assert_resume("image.a.field=pressure", "");
    assert_resume("fluid.reynolds=200", "fluid.reynolds has changed: it was 100, and is now 200");
    assert_resume("U=2", "boundary.ymax.velocity has changed: it was 1*x, 0, and is now 2*x, 0");
    assert_resume("lattice.smagorinsky=0.1", "lattice.smagorinsky has changed: it was not set, and is now 0.1");
    assert_resume("vtk.every=", "vtk.every has changed: it was 1, and is now not set");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_spelling_gives_the_clean_result),
        cmocka_unit_test(long_lines_are_read_whole),
        cmocka_unit_test(slips_are_named_with_their_line),
        cmocka_unit_test(doubtful_numbers_are_refused),
        cmocka_unit_test(formulas_are_checked),
        cmocka_unit_test(formulas_mean_what_they_say),
        cmocka_unit_test_setup_teardown(other_encodings_and_files_are_named, scratch_enter, scratch_leave),
        cmocka_unit_test(names_stay_inside_the_results),
        cmocka_unit_test(limits_are_refused),
        cmocka_unit_test(overrides_replace_alternatives),
        cmocka_unit_test_setup_teardown(the_saved_case_repeats_the_run, scratch_enter, scratch_leave),
        cmocka_unit_test(a_change_of_physics_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
