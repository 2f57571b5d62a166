/* STL files, binary or ASCII, as CAD programs really write them. */
#pragma once

#include "solver/base/error.h"
#include "solver/geometry/shape.h"

enum { STL_MAX_TRIANGLES = 50 * 1000 * 1000 };

/* A file without triangles is an error. Messages start with the path. */
bool stl_read(const char *path, struct mesh *mesh, struct error *error);
bool stl_parse(const char *bytes, size_t size, struct mesh *mesh, struct error *error);
void stl_free(struct mesh *mesh);
