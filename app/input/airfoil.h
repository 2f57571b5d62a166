/* Wing sections from .dat files, in Selig's order or Lednicer's. */
#pragma once

#include "solver/base/error.h"
#include "solver/geometry/shape.h"

enum { AIRFOIL_MAX_POINTS = 10000 };

/* The outline has its leading edge at (0, 0) and a chord of 1; g_free its points. Messages start with the path. */
bool airfoil_read(const char *path, struct outline *outline, struct error *error);
bool airfoil_parse(const char *text, struct outline *outline, struct error *error);
