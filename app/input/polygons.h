/* Faces that name their corners by number, as OBJ and PLY files have them, cut into triangles. */
#pragma once

#include "solver/base/error.h"
#include "solver/geometry/shape.h"

enum { MESH_MAX_TRIANGLES = 50 * 1000 * 1000, POLYGON_MAX_CORNERS = 4096 };

struct polygons {
    GArray *vertices;  /* float[3] */
    GArray *triangles; /* float[3][3] */
    GArray *corners;   /* float[3]: of the face at hand */
};

struct polygons polygons_new(void);
bool polygons_add_vertex(struct polygons *polygons, const double at[3], struct error *error);
/* A vertex counts from 0. */
bool polygons_add_corner(struct polygons *polygons, double vertex, struct error *error);
/* The face may be concave. */
bool polygons_end_face(struct polygons *polygons, struct error *error);
/* Frees all but the triangles, which the mesh takes. */
void polygons_finish(struct polygons *polygons, struct mesh *mesh);

/* The error for a mesh past the limit. Returns false. */
bool polygons_refuse_count(struct error *error);
