/* Voxel files: TIFF stacks, NumPy arrays, raw samples, and folders or patterns of TIFF or PNG slices. In all of them x
 * is fastest, and the first row has the lowest y. */
#pragma once

#include "app/input/scan.h"

/* `counts` are zeros unless the case gives them, as it must for a raw file. Messages start with the path. */
bool voxels_read(const char *path, const int counts[3], struct scan *scan, struct error *error);

/* One file's bytes, which end in an extra NUL. */
bool voxels_parse(char *bytes, size_t size, const int counts[3], struct scan *scan, struct error *error);
