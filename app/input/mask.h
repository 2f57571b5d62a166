/* Solid cells from PNG pictures. */
#pragma once

#include "app/input/scan.h"

enum { MASK_MAX_PIXELS = 1 << 28 };

/* Any PNG: a pixel is solid if it is darker than mid-grey when laid on white. The top row is the largest y. Messages
 * start with the path. */
bool mask_read_png(const char *path, struct voxels *voxels, struct error *error);

/* As one slice of a scan, by its grey values or the indices of its colours. */
bool mask_scan_png(char *bytes, size_t size, struct scan *scan, struct error *error);

void mask_free(struct voxels *voxels);
