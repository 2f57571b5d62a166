#include "app/input/mask.h"
#include "app/input/mesh.h"
#include "tests/support/check.h"

#include <glib/gstdio.h>
#include <math.h>
#include <png.h>
#include <string.h>
#include <unistd.h>

#define FACET "facet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1.5 0 0\nvertex 0 2e0 0\nendloop\nendfacet\n"

static void assert_parses(const char *bytes, size_t size, size_t count)
{
    struct mesh mesh;
    struct error error;
    assert_ok(mesh_parse("a.stl", bytes, size, &mesh, &error), error);
    assert_int_equal(mesh.count, count);
    assert_true(mesh.max[0] == 1.5 && mesh.max[1] == 2 && mesh.max[2] == 0);
    mesh_free(&mesh);
}

static void assert_refused(const char *bytes, size_t size, const char *reason)
{
    struct mesh mesh;
    struct error error;
    assert_false(mesh_parse("a.stl", bytes, size, &mesh, &error));
    assert_int_equal(error.kind, ERROR_INPUT);
    assert_contains(error.message, reason);
    assert_null(mesh.triangles);
}

static void text_stl_is_read_in_its_dialects(void **state)
{
    (void)state;
    const char *files[] = {
        "solid a\n" FACET FACET "endsolid a\n",
        "\xEF\xBB\xBFsolid vertex of a facet \xE6\x9C\x88\n" FACET "endsolid vertex\nsolid\nendsolid\nsolid b\n" FACET
        "endsolid",
        "SOLID A\r\n" FACET "FACET NORMAL NaN NaN NaN\r\n OUTER LOOP\r\n\tVERTEX 0 0 0\r\nVertex +1,5 0 0\r\nVERTEX 0 "
        "2.0E+00 -0e0\r\nENDLOOP\r\nENDFACET\r\nENDSOLID\r\n",
        "solid one line " FACET FACET "end solid\n",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++)
        assert_parses(files[i], strlen(files[i]), 2);
}

static void broken_text_stl_names_the_cause(void **state)
{
    (void)state;
    const char *files[][2] = {
        {"", "not an STL file"},
        {"v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n", "not an STL file"},
        {"solid a\nendsolid a\n", "no triangles"},
        {"solid a\n" FACET, "cut short"},
        {"solid a\n" FACET "endsolid\nsolid b\n" FACET, "cut short"},
        {"solid a\nfacet\nvertex 0 0 1e99\n", "line 3: a vertex needs three finite numbers"},
        {"solid a\nvertex 0 0 0 vertex 1 1 1 endloop", "fewer than three"},
        {"solid a\nvertex 0 0 0 vertex 1 1 1 vertex 2 2 2 vertex 3 3 3", "more than three"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++)
        assert_refused(files[i][0], strlen(files[i][0]), files[i][1]);
}

static void binary_stl_may_start_with_solid(void **state)
{
    (void)state;
    char file[84 + 2 * 50 + 1] = "solid facet normal";
    float corners[9] = {0, 0, 0, 1.5F, 0, 0, 0, 2, 0};
    memcpy(file + 84 + 12, corners, sizeof corners);
    assert_parses(file, sizeof file - 1, 2);
    file[80] = 2;
    assert_parses(file, sizeof file - 1, 2);
    assert_parses(file, sizeof file, 2);
    assert_refused(file, sizeof file - 9, "announces 2 triangles and holds 1");
    assert_refused(file, 84 + 2 * 50 - 50, "cut short");
    corners[4] = NAN;
    memcpy(file + 84 + 50 + 12, corners, sizeof corners);
    assert_refused(file, sizeof file, "triangle 2");
}

static int make_file(void **state)
{
    return close(g_file_open_tmp(NULL, (char **)state, NULL));
}

static int remove_file(void **state)
{
    g_autofree char *path = *state;
    return g_remove(path);
}

/* A 2 x 2 picture whose only solid pixel is at the top left. */
static void assert_top_left_is_solid(const char *path, png_uint_32 format, const void *pixels, const void *palette)
{
    png_image image = {.version = PNG_IMAGE_VERSION, .width = 2, .height = 2, .format = format, .colormap_entries = 3};
    assert_true(png_image_write_to_file(&image, path, false, pixels, 0, palette));
    struct voxels voxels;
    struct error error;
    assert_ok(mask_read_png(path, &voxels, &error), error);
    assert_memory_equal(voxels.counts, ((int[]){2, 2, 1}), sizeof voxels.counts);
    assert_memory_equal(voxels.solid, ((uint8_t[]){0, 0, 1, 0}), 4);
    mask_free(&voxels);
}

static void dark_opaque_pixels_are_solid(void **state)
{
    const uint8_t rgba[] = {0, 0, 200, 255, 0, 0, 0, 0, 255, 255, 0, 255, 0, 0, 0, 100};
    assert_top_left_is_solid(*state, PNG_FORMAT_GRAY, (uint8_t[]){127, 128, 255, 200}, NULL);
    assert_top_left_is_solid(*state, PNG_FORMAT_GA, (uint8_t[]){0, 255, 0, 0, 255, 255, 255, 0}, NULL);
    assert_top_left_is_solid(*state, PNG_FORMAT_LINEAR_Y, (uint16_t[]){0, 65535, 50000, 40000}, NULL);
    assert_top_left_is_solid(*state, PNG_FORMAT_RGBA, rgba, NULL);
    assert_top_left_is_solid(*state, PNG_FORMAT_RGBA_COLORMAP, (uint8_t[]){0, 1, 2, 1}, rgba);
}

static void wrong_mask_files_are_refused(void **state)
{
    struct voxels voxels;
    struct error error;
    assert_true(g_file_set_contents(*state, "\0\1\0\0\377\0", 6, NULL));
    assert_false(mask_read_png(*state, &voxels, &error));
    assert_contains(error.message, "PNG");
    assert_false(mask_read_png(SOURCE_DIR, &voxels, &error));
    assert_contains(error.message, "not a regular file");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_stl_is_read_in_its_dialects),
        cmocka_unit_test(broken_text_stl_names_the_cause),
        cmocka_unit_test(binary_stl_may_start_with_solid),
        cmocka_unit_test_setup_teardown(dark_opaque_pixels_are_solid, make_file, remove_file),
        cmocka_unit_test_setup_teardown(wrong_mask_files_are_refused, make_file, remove_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
