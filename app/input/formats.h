/* The formats of meshes. Each takes bytes that end in an extra NUL, and fills in the triangles, even when it fails. */
#pragma once

#include "app/input/polygons.h"

/* Binary or ASCII, as CAD programs really write them. */
bool stl_parse(const char *bytes, size_t size, struct mesh *mesh, struct error *error);
bool obj_parse(const char *bytes, size_t size, struct mesh *mesh, struct error *error);
bool ply_parse(const char *bytes, size_t size, struct mesh *mesh, struct error *error);
