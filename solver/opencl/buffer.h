/* Device memory. Transfers return when they are done. */
#pragma once

#include "solver/opencl/device.h"

/* Filled with zeros. */
bool buffer_create(const struct device *device, size_t size, cl_mem *buffer, struct error *error);
/* One that lies over this memory of the caller's: a GPU pins it and copies at the full speed of the bus, and a CPU
 * works in it. */
bool buffer_wrap(const struct device *device, void *bytes, size_t size, cl_mem *buffer, struct error *error);
/* Takes NULL too, and leaves it. */
void buffer_release(cl_mem *buffer);
bool buffer_clear(const struct device *device, cl_mem buffer, size_t start, size_t size, struct error *error);
bool buffer_write(const struct device *device, cl_mem buffer, size_t start, size_t size, const void *bytes,
                  struct error *error);
bool buffer_read(const struct device *device, cl_mem buffer, size_t start, size_t size, void *bytes,
                 struct error *error);
