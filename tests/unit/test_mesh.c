#include "tests/support/check.h"
#include "tests/support/scene.h"

#include <math.h>
#include <string.h>

enum { FIRST = FACE_COUNT, MOST_TRIANGLES = 8000 };

static struct mesh mesh_new(void)
{
    return (struct mesh){.triangles = g_malloc_n(MOST_TRIANGLES, sizeof(float[3][3])),
                         .min = {INFINITY, INFINITY, INFINITY},
                         .max = {-INFINITY, -INFINITY, -INFINITY}};
}

static void add_quad(struct mesh *mesh, double corners[4][3])
{
    for (int half = 0; half < 2; half++, mesh->count++)
        for (int k = 0; k < 3; k++)
            for (int a = 0; a < 3; a++) {
                float value = mesh->triangles[mesh->count][k][a] = (float)corners[k ? k + half : 0][a];
                mesh->min[a] = fmin(mesh->min[a], value);
                mesh->max[a] = fmax(mesh->max[a], value);
            }
}

static void add_cube(struct mesh *mesh, double low, double high)
{
    for (int face = 0; face < FACE_COUNT; face++) {
        int a = face / 2, u = (a + 1 + face % 2) % 3, v = (a + 2 - face % 2) % 3;
        double corners[4][3];
        for (int k = 0; k < 4; k++) {
            corners[k][a] = face % 2 ? high : low;
            corners[k][u] = k == 1 || k == 2 ? high : low;
            corners[k][v] = k >= 2 ? high : low;
        }
        add_quad(mesh, corners);
    }
}

/* Rings `first` to `end` of 40 of a unit ball with its poles on x; if `straight`, of a tube instead. */
static void add_rings(struct mesh *mesh, int first, int end, bool straight)
{
    for (int ring = first; ring < end; ring++)
        for (int sector = 0; sector < 80; sector++) {
            double corners[4][3];
            for (int k = 0; k < 4; k++) {
                double polar = (ring + (k == 1 || k == 2)) * G_PI / 40, round = (sector + (k >= 2)) % 80 * G_PI / 40;
                double radius = straight ? 0.3 : sin(polar);
                memcpy(corners[k], (double[]){cos(polar), radius * cos(round), radius * sin(round)}, sizeof *corners);
            }
            add_quad(mesh, corners);
        }
}

static void remove_triangle(struct mesh *mesh, size_t index)
{
    memmove(mesh->triangles[index], mesh->triangles[--mesh->count], sizeof *mesh->triangles);
}

static void flip_triangle(struct mesh *mesh, size_t index)
{
    for (int a = 0; a < 3; a++) {
        float kept = mesh->triangles[index][0][a];
        mesh->triangles[index][0][a] = mesh->triangles[index][1][a];
        mesh->triangles[index][1][a] = kept;
    }
}

static struct scene *build(enum stencil_kind stencil, struct shape shape)
{
    struct scene *scene = scene_new(stencil, 20, 20, stencil == STENCIL_D2Q9 ? 1 : 20);
    scene->surfaces[0].kind = scene->surfaces[1].kind = SURFACE_PRESSURE;
    scene_add_body(scene, shape);
    scene_build(scene);
    return scene;
}

static struct shape placed(const struct mesh *mesh, double scale, double offset)
{
    return (struct shape){SHAPE_MESH, .mesh = mesh, .scale = scale, .offset = {offset, offset, offset}};
}

static void assert_gives(const struct scene *expected, struct shape shape, double tolerance)
{
    struct scene *scene = build(expected->problem.stencil, shape);
    scene_assert_same(scene, expected, tolerance);
    scene_free(scene);
}

static int64_t count_solid(struct shape shape)
{
    struct scene *scene = build(STENCIL_D3Q19, shape);
    int64_t count = scene->problem.geometry.solid_cells;
    assert_true(scene->survey[FIRST].links > 0);
    scene_free(scene);
    return count;
}

static void a_cube_fills_exactly_its_cells_turned_or_with_a_facet_missing(void **state)
{
    (void)state;
    for (enum stencil_kind stencil = STENCIL_D3Q19; stencil < STENCIL_COUNT; stencil++) {
        struct scene *box = build(stencil, (struct shape){SHAPE_BOX, .min = {6, 6, 6}, .max = {14, 14, 14}});
        assert_int_equal(box->problem.geometry.solid_cells, 8 * 8 * 8);
        assert_near(box->survey[FIRST].area, 6 * 8 * 8, 1e-6);
        for (size_t missing = 0; missing <= 12; missing++)
            for (int quarters = 0; quarters < 3; quarters++) {
                struct mesh mesh = mesh_new();
                add_cube(&mesh, 0.3, 0.7);
                if (missing < 12)
                    remove_triangle(&mesh, missing);
                struct shape shape = placed(&mesh, 20, 0);
                shape.angle[missing % 3] = 90 * quarters;
                assert_gives(box, shape, 0);
                g_free(mesh.triangles);
            }
        scene_free(box);
    }
}

static void a_turned_cube_equals_a_turned_box(void **state)
{
    (void)state;
    struct mesh mesh = mesh_new();
    add_cube(&mesh, 0, 1);
    struct shape shape = placed(&mesh, 9, 5.3);
    struct shape box = {SHAPE_BOX, .min = {5.3, 5.3, 5.3}, .max = {14.3, 14.3, 14.3}, .angle = {0, 0, 31}};
    shape.angle[2] = 31;
    struct scene *expected = build(STENCIL_D3Q19, box);
    assert_gives(expected, shape, 2e-3);
    assert_near(shape_frontal_area(&shape, &expected->problem.grid, NULL), 81, 1e-9);
    scene_free(expected);

    expected = build(STENCIL_D2Q9, box);
    shape.offset[2] = -4;
    assert_gives(expected, shape, 2e-3);
    scene_free(expected);
    g_free(mesh.triangles);
}

static void a_ball_survives_flipped_doubled_and_missing_facets(void **state)
{
    (void)state;
    struct mesh mesh = mesh_new();
    add_rings(&mesh, 0, 40, false);
    struct shape shape = placed(&mesh, 7.7, 10.1);
    struct scene *clean = build(STENCIL_D3Q19, shape);
    assert_near((double)clean->problem.geometry.solid_cells / (4 * G_PI / 3 * pow(7.7, 3)), 1, 0.02);
    assert_near(clean->survey[FIRST].area / (4 * G_PI * 7.7 * 7.7), 1, 0.01);
    assert_near(shape_frontal_area(&shape, &clean->problem.grid, NULL) / (G_PI * 7.7 * 7.7), 1, 0.002);

    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    size_t count = mesh.count;
    for (size_t i = 0; i < count; i++)
        if (g_rand_boolean(random))
            flip_triangle(&mesh, i);
    assert_gives(clean, shape, 1e-6);
    for (size_t i = 0; i < count; i += 7)
        memcpy(mesh.triangles[mesh.count++], mesh.triangles[i], sizeof *mesh.triangles);
    assert_gives(clean, shape, 1e-6);
    mesh.count = count;
    for (int i = 0; i < 150; i++)
        remove_triangle(&mesh, (size_t)g_rand_int_range(random, 0, (int)mesh.count));
    assert_int_equal(count_solid(shape), clean->problem.geometry.solid_cells);
    scene_free(clean);
    g_free(mesh.triangles);
}

static void overlapping_solids_unite_and_cavities_stay_empty(void **state)
{
    (void)state;
    struct mesh mesh = mesh_new();
    add_cube(&mesh, 2, 10);
    add_cube(&mesh, 6, 14);
    assert_int_equal(count_solid(placed(&mesh, 1, 0)), 2 * 512 - 64);
    mesh.count = 12;
    add_cube(&mesh, 2, 9);
    assert_int_equal(count_solid(placed(&mesh, 1, 0)), 512);
    mesh.count = 12;
    add_cube(&mesh, 4, 8);
    for (size_t i = 12; i < 24; i++)
        flip_triangle(&mesh, i);
    assert_int_equal(count_solid(placed(&mesh, 1, 0)), 512 - 64);
    g_free(mesh.triangles);
}

static void sheets_cups_and_tubes_stay_thin_and_block(void **state)
{
    (void)state;
    struct mesh mesh = mesh_new();
    add_rings(&mesh, 0, 20, false);
    assert_int_equal(count_solid(placed(&mesh, 7.7, 10.1)), 0);
    mesh.count = 0;
    add_rings(&mesh, 0, 40, true);
    assert_int_equal(count_solid(placed(&mesh, 9.1, 10.1)), 0);

    mesh.count = 0;
    add_quad(&mesh, (double[4][3]){{7, 0, 0}, {11, 20, 0}, {13.5, 20, 20}, {9.5, 0, 20}});
    struct scene *scene = build(STENCIL_D3Q27, placed(&mesh, 1, 0));
    assert_false(scene->survey[0].reaches_opening);
    scene_free(scene);
    g_free(mesh.triangles);
}

static void an_inverted_mesh_is_a_duct_with_or_without_end_caps(void **state)
{
    (void)state;
    struct mesh mesh = mesh_new();
    add_cube(&mesh, 0, 1);
    for (size_t i = 0; i < 3 * mesh.count; i++)
        mesh.triangles[i / 3][i % 3][0] *= 2;
    struct shape shape = {SHAPE_MESH, .mesh = &mesh, .scale = 10, .offset = {0, 4.25, 4.25}, .invert = true};
    struct scene *duct = build(
        STENCIL_D3Q19, (struct shape){SHAPE_BOX, .min = {-9, 4.25, 4.25}, .max = {29, 14.25, 14.25}, .invert = true});
    assert_true(duct->survey[0].reaches_pressure);
    assert_gives(duct, shape, 1e-5);
    for (size_t i = 0; i < 4; i++)
        remove_triangle(&mesh, i);
    assert_gives(duct, shape, 1e-5);
    scene_free(duct);
    g_free(mesh.triangles);
}

static void a_mesh_in_the_wrong_units_cuts_no_link(void **state)
{
    (void)state;
    struct mesh mesh = mesh_new();
    add_cube(&mesh, 5, 15);
    const double scales[] = {1e-3, 1e3, 1e30};
    for (size_t i = 0; i < G_N_ELEMENTS(scales); i++) {
        struct scene *scene = build(STENCIL_D3Q19, placed(&mesh, scales[i], 0));
        assert_int_equal(scene->survey[FIRST].links, 0);
        scene_free(scene);
    }
    g_free(mesh.triangles);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cube_fills_exactly_its_cells_turned_or_with_a_facet_missing),
        cmocka_unit_test(a_turned_cube_equals_a_turned_box),
        cmocka_unit_test(a_ball_survives_flipped_doubled_and_missing_facets),
        cmocka_unit_test(overlapping_solids_unite_and_cavities_stay_empty),
        cmocka_unit_test(sheets_cups_and_tubes_stay_thin_and_block),
        cmocka_unit_test(an_inverted_mesh_is_a_duct_with_or_without_end_caps),
        cmocka_unit_test(a_mesh_in_the_wrong_units_cuts_no_link),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
