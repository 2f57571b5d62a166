/* The stress at a sharp edge is unbounded, and no fit can follow it. So the facets of an edge take whatever force the
 * links around them have and the fitted stresses lack. */
#pragma once

#include "solver/walls/mesh.h"

struct edges;

/* `pushes` is the force of a unit of pressure on each facet's links. The mesh must outlast the edges. */
struct edges *edges_open(const struct wall_mesh *mesh, const struct vec *pushes);
/* NULL is allowed. */
void edges_close(struct edges *edges);
/* `forces` are those on each facet's links. */
void edges_correct(const struct edges *edges, const struct vec *forces, struct stress *stresses);
/* The same for anything else that crosses the wall: `rates` are through each facet's link, and `fluxes` a unit area. */
void edges_correct_fluxes(const struct edges *edges, const double *rates, double *fluxes);
