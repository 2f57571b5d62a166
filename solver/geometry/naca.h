/* NACA wing sections. */
#pragma once

#include "solver/geometry/shape.h"

/* About the signed distance from (x, y) to a section that runs from (0, 0) to (1, 0). The trailing edge is closed. */
double naca_level(const struct naca *naca, double x, double y);
/* A rectangle round that section. */
void naca_bounds(const struct naca *naca, double min[2], double max[2]);
