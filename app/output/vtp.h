/* A wall and its fields as VTK polygonal data. */
#pragma once

#include "app/files/file.h"
#include "app/setup/units.h"
#include "solver/walls/mesh.h"

struct facet_array {
    char *name;
    int width;      /* 1, or 3 for a vector */
    double *values; /* for each facet, in the user's units */
};

/* Each array becomes cell data, and its means at the vertices become point data of the same name. */
bool vtp_save(const char *path, const struct wall_mesh *mesh, const struct units *units, double time,
              const struct facet_array *arrays, int count, enum file_durability durability, struct error *error);
