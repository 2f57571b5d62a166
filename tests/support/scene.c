#include "tests/support/scene.h"

#include "tests/support/check.h"

struct scene *scene_new(enum stencil_kind stencil, int nx, int ny, int nz)
{
    struct scene *scene = g_new0(struct scene, 1);
    scene->problem = (struct problem){.grid = {stencil_get(stencil)->dimensions, .cells = {nx, ny, nz}},
                                      .stencil = stencil,
                                      .surfaces = scene->surfaces,
                                      .surface_count = FACE_COUNT};
    for (int face = 0; face < FACE_COUNT; face++)
        scene->surfaces[face].face = face;
    return scene;
}

void scene_free(struct scene *scene)
{
    geometry_free(&scene->problem.geometry);
    g_free(scene->survey);
    g_free(scene);
}

struct surface *scene_add_port(struct scene *scene, struct surface port)
{
    g_assert(scene->problem.surface_count < SCENE_MAX_SURFACES);
    scene->surfaces[scene->problem.surface_count] = port;
    return &scene->surfaces[scene->problem.surface_count++];
}

struct surface *scene_add_body(struct scene *scene, struct shape shape)
{
    struct shape *kept = &scene->shapes[scene->problem.surface_count];
    *kept = shape;
    shape_center(kept, &scene->problem.grid, kept->pivot);
    shape_prepare(kept, scene->problem.grid.dimensions);
    return scene_add_port(scene, (struct surface){.face = -1, .shape = kept});
}

const struct cut *scene_cut(const struct scene *scene, const int at[3], const int c[3])
{
    const struct problem *problem = &scene->problem;
    return geometry_find_cut(&problem->geometry, grid_index(&problem->grid, at),
                             stencil_find(stencil_get(problem->stencil), c));
}

static void check_open_links(const struct scene *scene, int64_t cell)
{
    const struct problem *problem = &scene->problem;
    const struct stencil *stencil = stencil_get(problem->stencil);
    for (int i = 0; i < stencil->links; i++) {
        int at[3], c[3] = {stencil->c[i][0], stencil->c[i][1], stencil->c[i][2]};
        grid_position(&problem->grid, cell, at);
        if (scene_cut(scene, at, c))
            continue;
        assert_true(grid_follow(&problem->grid, at, c));
        assert_false(geometry_is_solid(&problem->geometry, grid_index(&problem->grid, at)));
        assert_null(scene_cut(scene, at, (int[]){-c[0], -c[1], -c[2]}));
    }
}

void scene_build(struct scene *scene)
{
    struct problem *problem = &scene->problem;
    const struct geometry *geometry = &problem->geometry;
    for (int i = 0; i < problem->surface_count; i++)
        if (scene->surfaces[i].kind == SURFACE_SLIP)
            problem->grid.mirror[scene->surfaces[i].face] = true;
    geometry_build(problem);
    scene->survey = geometry_survey(problem);

    int64_t solid_cells = 0;
    for (int64_t cell = 0; cell < grid_count(&problem->grid); cell++) {
        if (geometry_is_solid(geometry, cell))
            solid_cells++;
        else
            check_open_links(scene, cell);
    }
    assert_int_equal(geometry->solid_cells, solid_cells);
    for (size_t i = 0; i < geometry->cut_count; i++) {
        const struct cut *cut = &geometry->cuts[i];
        assert_false(geometry_is_solid(geometry, cut->cell));
        assert_true(cut->fraction >= 0 && cut->fraction <= 1);
        assert_int_not_equal(scene->surfaces[cut->surface].kind, SURFACE_SLIP);
        assert_true(i == 0 || cut[-1].cell < cut->cell ||
                    (cut[-1].cell == cut->cell && cut[-1].direction < cut->direction));
    }
}

void scene_assert_same(const struct scene *scene, const struct scene *other, double tolerance)
{
    const struct geometry *a = &scene->problem.geometry, *b = &other->problem.geometry;
    assert_int_equal(a->solid_cells, b->solid_cells);
    for (int64_t cell = 0; cell < grid_count(&scene->problem.grid); cell++)
        assert_int_equal(geometry_is_solid(a, cell), geometry_is_solid(b, cell));
    assert_int_equal(a->cut_count, b->cut_count);
    for (size_t i = 0; i < a->cut_count; i++) {
        assert_int_equal(a->cuts[i].cell, b->cuts[i].cell);
        assert_int_equal(a->cuts[i].direction, b->cuts[i].direction);
        assert_near(a->cuts[i].fraction, b->cuts[i].fraction, tolerance);
    }
}
