#include "solver/geometry/interpolate.h"
#include "tests/support/check.h"
#include "tests/support/scene.h"

#include <math.h>

enum { XMIN, XMAX, YMIN, YMAX, FIRST = FACE_COUNT };

#define CUT(scene, x, y, cx, cy) scene_cut(scene, (int[3]){x, y}, (int[3]){cx, cy})

static struct scene *channel(int nx, int ny)
{
    struct scene *scene = scene_new(STENCIL_D2Q9, nx, ny, 1);
    scene->surfaces[XMIN].kind = SURFACE_VELOCITY;
    scene->surfaces[XMIN].velocity[0].constant = 0.05;
    scene->surfaces[XMAX].kind = SURFACE_PRESSURE;
    return scene;
}

static struct shape box(double x0, double y0, double x1, double y1)
{
    return (struct shape){SHAPE_BOX, .min = {x0, y0}, .max = {x1, y1}};
}

static void lid_corners_are_at_rest(void **state)
{
    (void)state;
    struct scene *scene = scene_new(STENCIL_D2Q9, 5, 4, 1);
    scene->surfaces[YMAX].velocity[0].constant = 0.1;
    scene_build(scene);
    assert_null(scene->problem.geometry.solid);
    assert_int_equal(scene->problem.geometry.cut_count, 2 * 3 * (5 + 4) - 4);
    const struct cut *corner = CUT(scene, 0, 3, -1, 1), *inner = CUT(scene, 0, 3, 1, 1);
    assert_true(corner->surface == XMIN || corner->pinned);
    assert_true(inner->surface == YMAX && !inner->pinned);
    assert_near(scene->survey[YMAX].area, 5, 0);
    scene_free(scene);
}

static void walls_beat_openings_which_beat_slip(void **state)
{
    (void)state;
    struct scene *scene = channel(6, 8);
    scene->surfaces[YMAX].kind = SURFACE_SLIP;
    scene_add_port(scene, (struct surface){.kind = SURFACE_PRESSURE, .face = YMAX, .min = {2.2}, .max = {4.1}});
    scene_build(scene);
    assert_int_equal(CUT(scene, 5, 0, 1, -1)->surface, YMIN);
    assert_int_equal(CUT(scene, 0, 7, -1, 1)->surface, XMIN);
    assert_null(CUT(scene, 1, 7, 0, 1));
    assert_int_equal(CUT(scene, 1, 7, 1, 1)->surface, FIRST);
    assert_int_equal(scene->survey[FIRST].sides, 2);
    assert_true(scene->survey[XMIN].reaches_pressure);
    scene_free(scene);
}

static void an_inlet_drives_exactly_its_area(void **state)
{
    (void)state;
    for (enum stencil_kind kind = STENCIL_D3Q19; kind < STENCIL_COUNT; kind++)
        for (enum surface_kind around = SURFACE_WALL; around <= SURFACE_PRESSURE; around++) {
            struct scene *scene = scene_new(kind, 3, 8, 8);
            scene->surfaces[XMIN].kind = around;
            scene_add_port(scene, (struct surface){.kind = SURFACE_VELOCITY, .min = {0, 0, 2}, .max = {0, 3, 7}});
            scene_build(scene);
            const struct geometry *geometry = &scene->problem.geometry;
            double area = 0;
            for (const struct cut *cut = geometry->cuts; cut < geometry->cuts + geometry->cut_count; cut++)
                if (cut->surface == FIRST && !cut->pinned)
                    area += 6 * stencil_weight(stencil_get(kind), cut->direction);
            assert_near(area, 3 * 5, 1e-12);
            scene_free(scene);
        }
}

static void circles_have_exact_fractions_and_their_perimeter(void **state)
{
    (void)state;
    struct scene *scene = channel(40, 30);
    struct shape circle = {SHAPE_SPHERE, .center = {17.3, 14.9}, .radius = 9.2};
    scene_add_body(scene, circle);
    scene_build(scene);
    const struct stencil *stencil = stencil_get(STENCIL_D2Q9);
    for (size_t i = 0; i < scene->problem.geometry.cut_count; i++) {
        const struct cut *cut = &scene->problem.geometry.cuts[i];
        int at[3];
        grid_position(&scene->problem.grid, cut->cell, at);
        double x = at[0] + 0.5 + cut->fraction * (double)stencil->c[cut->direction][0] - 17.3;
        double y = at[1] + 0.5 + cut->fraction * (double)stencil->c[cut->direction][1] - 14.9;
        if (cut->surface == FIRST)
            assert_near(hypot(x, y), 9.2, 2e-4);
    }
    assert_near(scene->survey[FIRST].area / (2 * G_PI * 9.2), 1, 0.002);
    assert_near(scene->survey[FIRST].extent[1], 18.4, 0.05);
    assert_near(scene->survey[FIRST].blockage[0], 18. / 30, 0.034);
    scene_free(scene);
}

static double ring_formula(void *context, const double at[3])
{
    return (fabs(hypot(at[0] - 12.2, at[1] - 11.7) - 7) - 0.1) * *(double *)context;
}

static double disc_formula(void *context, const double at[3])
{
    (void)context;
    return 1e-12 * (pow(at[0] - 12.2, 2) + pow(at[1] - 11.7, 2) - 49);
}

static void a_formula_of_any_scale_equals_its_shape(void **state)
{
    (void)state;
    struct scene *by_formula = channel(24, 24), *by_shape = channel(24, 24);
    const struct surface *body = scene_add_body(by_formula, (struct shape){SHAPE_FORMULA, .inside = {disc_formula}});
    scene_add_body(by_shape, (struct shape){SHAPE_SPHERE, .center = {12.2, 11.7}, .radius = 7});
    scene_build(by_formula);
    scene_build(by_shape);
    scene_assert_same(by_formula, by_shape, 2e-4);
    assert_near(shape_frontal_area(body->shape, &by_formula->problem.grid, NULL), 14, 0.1);
    scene_free(by_formula);
    scene_free(by_shape);
}

/* Fluid must not get from the inlet to the outlet by any uncut link, diagonal ones included. */
static void assert_sealed(struct scene *scene, int x, int y)
{
    scene_build(scene);
    const struct problem *problem = &scene->problem;
    const struct stencil *stencil = stencil_get(problem->stencil);
    g_autofree bool *wet = g_new0(bool, grid_count(&problem->grid));
    g_autoptr(GArray) queue = g_array_new(false, false, sizeof(int[3]));
    g_array_append_vals(queue, (int[3]){x, y}, 1);
    for (unsigned next = 0; next < queue->len; next++)
        for (int i = 0; i < stencil->links; i++) {
            const int *from = (int *)(void *)queue->data + 3 * next;
            int at[3] = {from[0], from[1]}, c[3] = {stencil->c[i][0], stencil->c[i][1]};
            const struct cut *cut = scene_cut(scene, at, c);
            assert_false(cut && cut->surface == XMAX);
            if (cut || !grid_follow(&problem->grid, at, c) || wet[grid_index(&problem->grid, at)])
                continue;
            wet[grid_index(&problem->grid, at)] = true;
            g_array_append_vals(queue, at, 1);
        }
    assert_true(queue->len > 20);
    scene_free(scene);
}

static void parts_thinner_than_a_cell_block_the_flow(void **state)
{
    (void)state;
    for (int angle = 0; angle <= 45; angle += 9)
        for (int sides = 0; sides < 2; sides++) {
            struct scene *scene = channel(40, 12);
            scene->surfaces[YMIN].kind = scene->surfaces[YMAX].kind = sides ? SURFACE_SLIP : SURFACE_WALL;
            struct shape plate = box(20, -30, 20, 42);
            plate.angle[2] = angle;
            scene_add_body(scene, plate);
            assert_sealed(scene, 0, 0);
        }
    struct scene *periodic = channel(40, 12);
    periodic->problem.grid.periodic[1] = true;
    scene_add_body(periodic, box(20, 0, 20, 12));
    assert_sealed(periodic, 0, 0);

    double scale = 1e3;
    struct scene *ring = channel(24, 24);
    scene_add_body(ring, (struct shape){SHAPE_FORMULA, .inside = {ring_formula, &scale}});
    assert_sealed(ring, 12, 12);

    uint8_t diagonal[12][12] = {0};
    for (int i = 0; i < 12; i++)
        diagonal[i][i] = 1;
    struct voxels voxels = {diagonal[0], {12, 12, 1}};
    struct scene *drawn = channel(20, 12);
    scene_add_body(drawn, (struct shape){SHAPE_VOXELS, .min = {4, 0}, .max = {16, 12}, .voxels = &voxels});
    assert_sealed(drawn, 0, 0);
}

static void a_blocked_inlet_is_found_and_dead_ends_get_no_flow(void **state)
{
    (void)state;
    struct scene *blocked = channel(20, 10), *pocket = channel(20, 10);
    scene_add_body(blocked, box(9.9, 0, 10, 10));
    scene_build(blocked);
    assert_false(blocked->survey[XMIN].reaches_opening);
    assert_int_equal(blocked->problem.geometry.solid_cells, 0);

    scene_add_body(pocket, box(0, 3, 5, 4));
    scene_add_body(pocket, box(4, 0, 5, 4));
    scene_build(pocket);
    assert_true(pocket->survey[XMIN].reaches_pressure);
    assert_true(CUT(pocket, 0, 1, -1, 0)->pinned);
    assert_false(CUT(pocket, 0, 6, -1, 0)->pinned);
    scene_free(blocked);
    scene_free(pocket);
}

static void bodies_wrap_round_periodic_faces(void **state)
{
    (void)state;
    struct scene *scenes[2];
    for (int i = 0; i < 2; i++) {
        scenes[i] = scene_new(STENCIL_D3Q27, 12, 12, 12);
        for (int a = 0; a < 3; a++)
            scenes[i]->problem.grid.periodic[a] = true;
        double place = 6.2 - 6 * i;
        scene_add_body(scenes[i], (struct shape){SHAPE_SPHERE, .center = {place, place, place}, .radius = 5.4});
        scene_build(scenes[i]);
    }
    assert_int_equal(scenes[0]->problem.geometry.solid_cells, scenes[1]->problem.geometry.solid_cells);
    assert_int_equal(scenes[0]->survey[FIRST].links, scenes[1]->survey[FIRST].links);
    assert_near(scenes[1]->survey[FIRST].area, scenes[0]->survey[FIRST].area, 0.05);
    assert_near(scenes[1]->survey[FIRST].area / (4 * G_PI * 5.4 * 5.4), 1, 0.02);
    scene_free(scenes[0]);
    scene_free(scenes[1]);
}

static void a_slip_face_gives_half_of_the_mirrored_geometry(void **state)
{
    (void)state;
    struct scene *whole = channel(20, 20), *half = channel(20, 10);
    half->surfaces[YMAX].kind = SURFACE_SLIP;
    struct shape circle = {SHAPE_SPHERE, .center = {9.7, 10}, .radius = 4.6};
    scene_add_body(whole, circle);
    const struct surface *body = scene_add_body(half, circle);
    scene_build(whole);
    scene_build(half);
    const struct geometry *geometry = &half->problem.geometry;
    assert_int_equal(2 * geometry->cut_count, whole->problem.geometry.cut_count);
    for (const struct cut *cut = geometry->cuts; cut < geometry->cuts + geometry->cut_count; cut++)
        assert_near(geometry_find_cut(&whole->problem.geometry, cut->cell, cut->direction)->fraction, cut->fraction,
                    1e-5);
    assert_near(shape_frontal_area(body->shape, &half->problem.grid, NULL), 4.6, 1e-9);
    scene_free(whole);
    scene_free(half);
}

static void the_ends_of_a_pipe_are_open(void **state)
{
    (void)state;
    struct scene *scenes[2];
    for (int i = 0; i < 2; i++) {
        scenes[i] = scene_new(STENCIL_D3Q19, 6, 14, 14);
        scenes[i]->surfaces[XMIN].kind = scenes[i]->surfaces[XMAX].kind = SURFACE_PRESSURE;
        scene_add_body(scenes[i], (struct shape){SHAPE_CYLINDER, .center = {3, 7, 7}, .radius = 6.3, .axis = 0,
                                                 .length = 5.8 * i, .invert = true});
        scene_build(scenes[i]);
    }
    scene_assert_same(scenes[0], scenes[1], 1e-5);
    assert_true(scenes[1]->survey[XMIN].reaches_pressure);
    scene_free(scenes[0]);
    scene_free(scenes[1]);
}

static struct shape random_shape(GRand *random, const int cells[3])
{
    struct shape shape = {(enum shape_kind)g_rand_int_range(random, SHAPE_SPHERE, SHAPE_NACA + 1),
                          .axis = g_rand_int_range(random, 0, 3), .invert = g_rand_int_range(random, 0, 5) == 0};
    /* Halves of cells and multiples of 45 degrees put surfaces through centres and corners. */
    shape.radius = g_rand_int_range(random, 1, 8) / 2.;
    shape.chord = shape.length = 2 * shape.radius;
    shape_parse_naca("4412", &shape.naca);
    for (int a = 0; a < 3; a++) {
        shape.center[a] = shape.min[a] = shape.at[a] = g_rand_int_range(random, -2, 2 * cells[a] + 2) / 2.;
        shape.max[a] = shape.min[a] + g_rand_int_range(random, 0, 9) / 2.;
        shape.angle[a] = g_rand_boolean(random) ? 0 : 15 * g_rand_int_range(random, 0, 12);
    }
    return shape;
}

static void any_mix_of_faces_and_bodies_keeps_the_invariant(void **state)
{
    (void)state;
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 1500; round++) {
        struct scene *scene = scene_new((enum stencil_kind)(round % STENCIL_COUNT), 1, 1, 1);
        struct grid *grid = &scene->problem.grid;
        for (int a = 0; a < grid->dimensions; a++) {
            grid->cells[a] = g_rand_int_range(random, 1, 11);
            grid->periodic[a] = g_rand_int_range(random, 0, 3) == 0;
            for (int face = 2 * a; face < 2 * a + 2 && !grid->periodic[a]; face++)
                scene->surfaces[face].kind = (enum surface_kind)g_rand_int_range(random, 0, 4);
        }
        if (!grid->periodic[1])
            scene_add_port(
                scene, (struct surface){
                           .kind = (enum surface_kind)(round % 4), .face = YMIN, .min = {0, 1, 1}, .max = {3, 4, 4}});
        for (int i = round % 4; i > 0; i--)
            scene_add_body(scene, random_shape(random, grid->cells));
        scene_build(scene);
        scene_free(scene);
    }
}

static void wings_have_their_thickness_camber_and_attack(void **state)
{
    (void)state;
    struct shape wing = {SHAPE_NACA, .chord = 1000, .at = {10, 20}};
    assert_false(shape_parse_naca("012", &wing.naca));
    assert_false(shape_parse_naca("2012", &wing.naca));
    assert_false(shape_parse_naca("23112", &wing.naca));
    /* Points of the published sections, in thousandths of the chord. */
    const struct {
        const char *digits;
        double x, y;
    } points[] = {{"0012", 300, 60.0}, {"0012", 12.5, -18.9}, {"2412", 300, 78.8},   {"2412", 50, 41.3},
                  {"2412", 50, -30.1}, {"23012", 150, 71.9},  {"23012", 150, -35.0}, {"23012", 0, 0}};
    for (size_t i = 0; i < G_N_ELEMENTS(points); i++) {
        assert_true(shape_parse_naca(points[i].digits, &wing.naca));
        shape_prepare(&wing, 2);
        assert_near(shape_level(&wing, (double[3]){10 + points[i].x, 20 + points[i].y}), 0, 0.3);
    }
    wing.attack = 30;
    shape_prepare(&wing, 2);
    assert_near(shape_level(&wing, (double[3]){260 + 750 * sqrt(0.75), 20 - 375}), 0, 0.01);
}

static void shapes_turn_about_x_then_y_then_z(void **state)
{
    (void)state;
    struct shape shape = {SHAPE_BOX, .max = {1, 2, 3}, .angle = {90, 0, 90}};
    shape_prepare(&shape, 3);
    double min[3], max[3];
    shape_bounds(&shape, min, max);
    assert_memory_equal(max, ((double[]){3, 1, 2}), sizeof max);
    assert_near(shape_level(&shape, (double[3]){1.5, 0.5, 1}), -0.5, 1e-12);
    assert_near(shape_frontal_area(&shape, &(struct grid){3, .cells = {9, 9, 9}}, NULL), 6, 1e-12);
}

/* Interpolates a linear field that jumps by 100 at x = 30. */
static double interpolate_linear(const struct scene *scene, double x, double y)
{
    struct interpolation weights;
    interpolate_at(&scene->problem, (double[3]){x, y, 0.5}, &weights);
    double sum = 0;
    for (int k = 0; k < weights.count; k++) {
        int at[3];
        grid_position(&scene->problem.grid, weights.cells[k], at);
        assert_false(geometry_is_solid(&scene->problem.geometry, weights.cells[k]));
        sum += weights.weights[k] * (at[0] + 0.5 + 3 * (at[1] + 0.5) + 100 * (at[0] >= 30));
    }
    return sum;
}

static void interpolation_is_linear_up_to_every_surface(void **state)
{
    (void)state;
    struct scene *scene = channel(40, 24);
    scene_add_body(scene, (struct shape){SHAPE_SPHERE, .center = {12.2, 11.7}, .radius = 7});
    scene_add_body(scene, box(29.8, 5, 29.8, 15));
    scene_build(scene);
    for (int degrees = 0; degrees < 360; degrees++) {
        double c = cos(degrees * G_PI / 180), s = sin(degrees * G_PI / 180), x = 12.2 + 7 * c, y = 11.7 + 7 * s;
        assert_near(interpolate_linear(scene, x, y), x + 3 * y, 1e-9);
        assert_near(interpolate_linear(scene, 12.2 + 6.4 * c, 11.7 + 6.4 * s), 0, 0);
    }
    assert_near(interpolate_linear(scene, 0, 24), 72, 1e-9);
    assert_near(interpolate_linear(scene, 2.25, 1.9), 7.95, 1e-9);
    assert_near(interpolate_linear(scene, 29.7, 10), 59.7, 1e-9);
    assert_near(interpolate_linear(scene, 29.9, 10), 159.9, 1e-9);
    scene_free(scene);

    scene = channel(4, 8);
    scene->problem.grid.periodic[1] = true;
    scene_build(scene);
    assert_near(interpolate_linear(scene, 2, 0), 2 + 3 * 4, 1e-9);
    scene_free(scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lid_corners_are_at_rest),
        cmocka_unit_test(walls_beat_openings_which_beat_slip),
        cmocka_unit_test(an_inlet_drives_exactly_its_area),
        cmocka_unit_test(circles_have_exact_fractions_and_their_perimeter),
        cmocka_unit_test(a_formula_of_any_scale_equals_its_shape),
        cmocka_unit_test(parts_thinner_than_a_cell_block_the_flow),
        cmocka_unit_test(a_blocked_inlet_is_found_and_dead_ends_get_no_flow),
        cmocka_unit_test(bodies_wrap_round_periodic_faces),
        cmocka_unit_test(a_slip_face_gives_half_of_the_mirrored_geometry),
        cmocka_unit_test(the_ends_of_a_pipe_are_open),
        cmocka_unit_test(any_mix_of_faces_and_bodies_keeps_the_invariant),
        cmocka_unit_test(wings_have_their_thickness_camber_and_attack),
        cmocka_unit_test(shapes_turn_about_x_then_y_then_z),
        cmocka_unit_test(interpolation_is_linear_up_to_every_surface),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
