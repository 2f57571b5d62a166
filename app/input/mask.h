/* Solid cells from pictures and from raw voxel files. Messages start with the path. */
#pragma once

#include "solver/base/error.h"
#include "solver/geometry/shape.h"

enum { MASK_MAX_PIXELS = 1 << 28 };
#define MASK_MAX_VOXELS (INT64_C(1) << 33)

/* Any PNG: a pixel is solid if it is darker than mid-grey when laid on white. The top row is the largest y. */
bool mask_read_png(const char *path, struct voxels *voxels, struct error *error);
/* One byte a voxel, x fastest; the file's size must match `counts` (counts[2] is 1 in 2D). */
bool mask_read_raw(const char *path, const int counts[3], struct voxels *voxels, struct error *error);
void mask_free(struct voxels *voxels);
