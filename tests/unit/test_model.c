#include "solver/model/field.h"
#include "solver/model/problem.h"
#include "tests/support/check.h"

static void stencils_are_isotropic_to_fourth_order(void **state)
{
    (void)state;
    for (int kind = 0; kind < STENCIL_COUNT; kind++) {
        const struct stencil *stencil = stencil_get((enum stencil_kind)kind);
        double sum = 0, xx = 0, xxyy = 0;
        for (int i = 0; i <= stencil->links; i++) {
            const int *c = stencil->c[i];
            double w = stencil_weight(stencil, i);
            sum += w;
            xx += w * c[0] * c[0];
            xxyy += w * c[0] * c[0] * c[1] * c[1];
            assert_int_equal(stencil_find(stencil, (int[]){-c[0], -c[1], -c[2]}), i < stencil->links ? i ^ 1 : i);
        }
        assert_near(sum, 1, 1e-15);
        assert_near(xx, 1. / 3, 1e-15);
        assert_near(xxyy, 1. / 9, 1e-15);
    }
}

static void links_wrap_reflect_or_leave(void **state)
{
    (void)state;
    struct grid grid = {2, {4, 3, 1}, .periodic = {true}, .mirror = {[2] = true}};
    int at[3] = {3, 0, 0}, c[3] = {1, -1, 0};
    assert_true(grid_follow(&grid, at, c));
    assert_int_equal(grid_index(&grid, at), 0);
    assert_int_equal(c[1], 1);
    at[1] = 2;
    assert_false(grid_follow(&grid, at, c));
}

static void field_names_parse_in_any_case(void **state)
{
    (void)state;
    struct field field;
    assert_true(field_parse("RMS_Pressure", NULL, &field));
    char *name = field_name(field);
    assert_string_equal(name, "rms_pressure");
    g_free(name);
    assert_false(field_parse("mean_solid", NULL, &field));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stencils_are_isotropic_to_fourth_order),
        cmocka_unit_test(links_wrap_reflect_or_leave),
        cmocka_unit_test(field_names_parse_in_any_case),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
