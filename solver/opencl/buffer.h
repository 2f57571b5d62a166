/* Device memory. Transfers return when they are done. */
#pragma once

#include "solver/opencl/device.h"

/* Filled with zeros. */
bool buffer_create(const struct device *device, size_t size, cl_mem *buffer, struct error *error);
/* One that the host can map at the full speed of the bus, or on a CPU without a copy. */
bool buffer_create_mappable(const struct device *device, size_t size, cl_mem *buffer, struct error *error);
/* Takes NULL too, and leaves it. */
void buffer_release(cl_mem *buffer);
bool buffer_clear(const struct device *device, cl_mem buffer, size_t start, size_t size, struct error *error);
bool buffer_write(const struct device *device, cl_mem buffer, size_t start, size_t size, const void *bytes,
                  struct error *error);
bool buffer_read(const struct device *device, cl_mem buffer, size_t start, size_t size, void *bytes,
                 struct error *error);
