/* The pressure and the shear stress on a wall's facets, from the momentum that its links exchange. */
#pragma once

#include "solver/walls/mesh.h"

/* What goes out along a link and what comes back, by gauge pressure. */
struct exchange {
    float sum, difference;
};

struct stress_fit;

/* The cuts are those that the mesh was made from. The mesh must outlast the fit. */
struct stress_fit *stress_fit_open(const struct problem *problem, const struct wall_mesh *mesh, const struct cut *cuts,
                                   size_t count);
/* NULL is allowed. */
void stress_fit_close(struct stress_fit *fit);
/* From an exchange for each cut to a stress for each facet. `modulation` is that of the wall's velocity. */
void stress_fit_apply(const struct stress_fit *fit, const struct exchange *exchanges, double modulation,
                      struct stress *stresses);

/* From the rate at which something passes along each facet's link to its flux, smoothed as the stresses are. */
void stress_fit_fluxes(const struct stress_fit *fit, const double *rates, double *fluxes);
