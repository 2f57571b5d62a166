/* Meshes from STL, OBJ and PLY files. */
#pragma once

#include "app/input/polygons.h"

/* A file without triangles is an error. Messages start with the path. */
bool mesh_read(const char *path, struct mesh *mesh, struct error *error);

/* The name tells an OBJ file; the others show by their bytes, which end in an extra NUL. */
bool mesh_parse(const char *name, const char *bytes, size_t size, struct mesh *mesh, struct error *error);

void mesh_free(struct mesh *mesh);
