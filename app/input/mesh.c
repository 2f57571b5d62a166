#include "app/input/mesh.h"

#include "app/input/bytes.h"
#include "app/input/formats.h"
#include "app/input/paths.h"

#include <math.h>

static const int64_t LARGEST_FILE = INT64_C(1) << 32;

static bool find_bounds(struct mesh *mesh, struct error *error)
{
    if (mesh->count == 0)
        return error_set(error, ERROR_INPUT, "holds no triangles");
    for (int a = 0; a < 3; a++)
        mesh->min[a] = mesh->max[a] = mesh->triangles[0][0][a];
    for (size_t i = 0; i < mesh->count; i++)
        for (int k = 0; k < 9; k++) {
            double value = mesh->triangles[i][k / 3][k % 3];
            if (!isfinite(value))
                return error_set(error, ERROR_INPUT, "triangle %zu has a corner that is not a finite number", i + 1);
            mesh->min[k % 3] = MIN(mesh->min[k % 3], value);
            mesh->max[k % 3] = MAX(mesh->max[k % 3], value);
        }
    return true;
}

bool mesh_parse(const char *name, const char *bytes, size_t size, struct mesh *mesh, struct error *error)
{
    *mesh = (struct mesh){0};
    bool is_ply =
        g_str_has_prefix(bytes, "ply\n") || g_str_has_prefix(bytes, "ply\r") || path_has_extension(name, ".ply");
    if ((is_ply                             ? ply_parse
         : path_has_extension(name, ".obj") ? obj_parse
                                            : stl_parse)(bytes, size, mesh, error) &&
        find_bounds(mesh, error))
        return true;
    mesh_free(mesh);
    return false;
}

bool mesh_read(const char *path, struct mesh *mesh, struct error *error)
{
    *mesh = (struct mesh){0};
    g_autofree char *bytes = NULL;
    size_t size = 0;
    return bytes_read(path, LARGEST_FILE, &bytes, &size, error) &&
           (mesh_parse(path, bytes, size, mesh, error) || error_context(error, "%s", path));
}

void mesh_free(struct mesh *mesh)
{
    g_free(mesh->triangles);
    g_free(mesh->openings);
    *mesh = (struct mesh){0};
}
