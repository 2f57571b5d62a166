/* Ray-casts isosurfaces of a simulation's fields on its device. */
#pragma once

#include "solver/opencl/device.h"

struct renderer;

/* Costs nothing until the first picture. The device must outlast it. */
struct renderer *renderer_open(const struct device *device);
/* NULL is allowed. */
void renderer_close(struct renderer *renderer);
