/* Developed profiles, and boxes that fit a body. */
#include "tests/support/cases.h"
#include "tests/support/check.h"

#include <math.h>

#define DUCT                                                                                                           \
    "[domain]\nsize = 1, 1, 1\ncells = 16\n[fluid]\nviscosity = 1\n[boundary.xmin]\ntype = inlet\nflow_rate = "        \
    "2\n[boundary.xmax]\ntype = outlet\n"
#define TUNNEL                                                                                                         \
    "[domain]\naround = ball\nspacing = 0.5\n[fluid]\nviscosity = 1\n[boundary.xmax]\ntype = inlet\nvelocity = -1, "   \
    "0, 0\n[boundary.xmin]\ntype = outlet\n[body.ball]\nshape = sphere\ncenter = 10, 20, 30\nradius = 1\n"

/* Over the mean speed, at a point of the face xmin in cells. It closes the setup. */
static double profile_of(struct setup *setup, double y, double z)
{
    double velocity[3];
    problem_surface_velocity(&setup->problem, 0, (double[]){0, y, z}, velocity);
    double share = velocity[0] * setup->units.dx / setup->units.dt / setup->reference.velocity;
    setup_close(setup);
    return share;
}

static void a_flow_rate_gets_the_profile_of_its_cross_section(G_GNUC_UNUSED void **state)
{
    assert_near(profile_of(built(DUCT), 8, 8), 2.0962, 2e-3);
    assert_near(profile_of(built(DUCT, "domain.periodic=z"), 4, 0), 1.125, 1e-3);
    assert_near(profile_of(built(DUCT, "boundary.ymax.type=slip", "boundary.zmin.type=slip"), 16, 0), 2.0962, 2e-3);
    assert_near(profile_of(built(DUCT, "domain.periodic=y, z"), 3, 5), 1, 1e-12);
    assert_near(profile_of(built(DUCT, "boundary.xmin.profile=uniform"), 1, 1), 1, 1e-12);
    assert_near(profile_of(built(DUCT, "domain.size=1, 1"), 8, 0.5), 1.5, 1e-4);
    assert_near(
        profile_of(
            built(DUCT "[body.pipe]\nshape = cylinder\naxis = x\ncenter = 0, 0.5, 0.5\nradius = 0.375\ninvert = yes\n"),
            11, 8),
        1.5, 0.01);
}

static void a_flow_rate_may_vary_in_time(G_GNUC_UNUSED void **state)
{
    struct setup *setup = built(DUCT, "boundary.xmin.flow_rate=2 + sin(t)", "run.until=10");
    const struct surface *inlet = &setup->problem.surfaces[0];
    assert_near(inlet->flow_rate * surface_modulation(inlet, 1 / setup->units.dt) * units_flow_rate(&setup->units),
                2 + sin(1), 1e-12);
    assert_near(setup->reference.velocity, 3, 1e-12);
    setup_close(setup);
    assert_refused("put this factor into it", DUCT, "boundary.xmin.flow_rate=t", "boundary.xmin.modulation=t");
    assert_refused("has no bound", DUCT, "boundary.xmin.flow_rate=t", "run.until=10 steps");
    assert_refused("divide it by the depth", DUCT, "domain.size=1, 1", "boundary.xmin.flow_rate=1 mL/s");
}

static void a_tunnel_leaves_most_room_downstream(G_GNUC_UNUSED void **state)
{
    struct setup *setup = built(TUNNEL, "boundary.zmin.type=wall");
    assert_memory_equal(setup->problem.grid.cells, ((int[]){34, 20, 12}), sizeof(int[3]));
    assert_near(setup->units.origin[0], -1, 1e-9);
    assert_near(setup->units.origin[1], 15, 1e-9);
    assert_near(setup->units.origin[2], 29, 1e-9);
    for (int face = 2; face < FACE_COUNT; face++)
        assert_int_equal(setup->problem.surfaces[face].kind, face == 4 ? SURFACE_WALL : SURFACE_SLIP);
    setup_close(setup);
    assert_refused("did you mean \"ball\"", TUNNEL, "domain.around=bal");
    assert_refused("needs either spacing, or cells", TUNNEL, "domain.spacing=");
    assert_refused("a tunnel needs a face that is an inlet", TUNNEL, "boundary.xmax.type=wall");
}

static void a_box_fits_an_inverted_body_tightly(G_GNUC_UNUSED void **state)
{
    struct setup *setup =
        built(DUCT "[body.pipe]\nshape = cylinder\naxis = x\ncenter = 0, 0, 0\nradius = 1\nlength = 5\ninvert = yes\n",
              "domain.around=pipe", "domain.cells=20");
    assert_memory_equal(setup->problem.grid.cells, ((int[]){20, 10, 10}), sizeof(int[3]));
    assert_near(setup->units.origin[0], -2.5, 1e-12);
    assert_near(setup->reference.velocity, 2 / G_PI, 2e-3);
    setup_close(setup);
}

static void a_sheet_of_terrain_is_solid_below(G_GNUC_UNUSED void **state)
{
    scratch_write("slope.obj", "v -1 -1 0\nv 2 -1 0.75\nv 2 2 0.75\nv -1 2 0\nf 1 2 3 4\n", -1);
    struct setup *setup = built(DUCT "[body.land]\nshape = mesh\nfile = slope.obj\nground = z\n");
    assert_near((double)setup->problem.geometry.solid_cells / (16 * 16 * 16), 0.375, 0.005);
    setup_close(setup);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_flow_rate_gets_the_profile_of_its_cross_section),
        cmocka_unit_test(a_flow_rate_may_vary_in_time),
        cmocka_unit_test(a_tunnel_leaves_most_room_downstream),
        cmocka_unit_test(a_box_fits_an_inverted_body_tightly),
        cmocka_unit_test_setup_teardown(a_sheet_of_terrain_is_solid_below, scratch_enter, scratch_leave),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
