/* Building and launching kernels. */
#pragma once

#include "solver/opencl/device.h"

/* The text of a file under kernels/, as in "physics/collide.cl"; all are embedded at build time. */
const char *kernel_file(const char *path);

bool program_build(const struct device *device, const char *source, cl_program *program, struct error *error);

struct argument {
    size_t size;
    const void *value;
};
#define ARGUMENT(variable) ((struct argument){sizeof(__typeof__(variable)), &(variable)})

/* Sets `count` arguments of a kernel, from number `first` on. */
bool program_bind(cl_kernel kernel, int first, const struct argument *arguments, int count, struct error *error);
/* As many work-items for a group as are wanted and this kernel allows, which may be fewer than its device does. */
size_t program_group_size(const struct device *device, cl_kernel kernel, size_t wanted);
/* Queues groups[a] work-groups of items[a] work-items along each of three axes. */
bool program_launch(const struct device *device, cl_kernel kernel, const size_t groups[3], const size_t items[3],
                    struct error *error);
