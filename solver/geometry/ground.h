/* A sheet of terrain as a solid. */
#pragma once

#include "solver/geometry/shape.h"

/* Adds walls from the sheet's edges down to a floor, which lies this far below it along an axis of the file. False if
 * the mesh has no edge. */
bool ground_close(struct mesh *mesh, int up, double depth);
