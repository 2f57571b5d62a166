/* The voxels of a scan on their way from a file's values to solid or fluid. */
#pragma once

#include "app/input/samples.h"
#include "solver/base/error.h"
#include "solver/geometry/shape.h"

#define SCAN_MAX_VOXELS (INT64_C(1) << 33)
enum { SCAN_MAX_SIDE = 1 << 20 };

struct scan;

/* `solid` takes a value as at[0], and is not 0 for solid; NULL for all values but 0. */
struct scan *scan_open(const struct function *solid);

/* Frees it, and hands over the voxels and a line on the values found; g_free both. Returns how many values there are,
 * counting up to a few. */
int scan_close(struct scan *scan, struct voxels *voxels, char **values);

/* Refuses a scan of this many slices that would be past the limit, or whose slices differ from those before. */
bool scan_expect(struct scan *scan, double width, double height, double slices, struct error *error);

/* Adds the next row, from samples that lie `stride` samples apart. */
void scan_add_row(struct scan *scan, struct sample_type type, const void *bytes, size_t stride);

/* The same from pixels of several channels, which have to be grey. */
bool scan_add_pixels(struct scan *scan, struct sample_type type, const void *bytes, int channels, struct error *error);
