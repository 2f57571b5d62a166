/* Any bytes are either refused or give a mesh that can be put on a grid, with its ends opened. */
#include "app/input/mesh.h"
#include "solver/geometry/ends.h"
#include "solver/geometry/geometry.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static void voxelise(struct mesh *mesh, bool invert)
{
    struct shape shape = {SHAPE_MESH, .mesh = mesh, .scale = 1, .offset = {2, 2, 2}, .invert = invert};
    shape_prepare(&shape, 3);
    struct surface surfaces[FACE_COUNT + 2] = {[FACE_COUNT + 1] = {.face = -1, .shape = &shape}};
    g_autoptr(GArray) ends = ends_find(&shape);
    if (invert && ends->len) {
        struct mesh_end *first = &g_array_index(ends, struct mesh_end, 0);
        first->surface = FACE_COUNT;
        surfaces[FACE_COUNT] = (struct surface){.kind = SURFACE_PRESSURE, .face = -1, .end = &first->end};
        ends_open(ends, &shape, mesh);
    }
    struct problem problem = {.grid = {3, {4, 4, 4}, .periodic = {true}},
                              .stencil = STENCIL_D3Q19,
                              .surfaces = surfaces,
                              .surface_count = FACE_COUNT + 2};
    geometry_build(&problem);
    for (size_t i = 0; i < problem.geometry.cut_count; i++)
        g_assert(problem.geometry.cuts[i].fraction >= 0 && problem.geometry.cuts[i].fraction <= 1);
    geometry_free(&problem.geometry);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    g_autoptr(GString) ended = g_string_new_len((const char *)bytes, (gssize)size);
    struct mesh mesh;
    struct error error;
    if (mesh_parse(*ended->str == 'v' ? "a.obj" : "a.stl", ended->str, size, &mesh, &error)) {
        voxelise(&mesh, size % 2);
        mesh_free(&mesh);
    }
    return 0;
}
