/* Finding and opening OpenCL devices. */
#pragma once

#include "solver/ranks/ranks.h"

#include <CL/cl.h>
#include <stdint.h>

struct device_info {
    cl_device_id id;
    char name[256], platform[256], driver[256];
    const char *defect; /* why lbmsim cannot use it, as in "it has no compiler"; or NULL */
    bool is_cpu, is_nvidia, has_double;
    bool is_accelerator; /* neither a CPU nor a GPU; it is planned for as a GPU */
    int compute_units, clock_mhz, vector_floats;
    uint64_t memory, max_buffer, local_memory, cache;
    size_t max_group;
};

struct device {
    struct device_info info;
    cl_context context;
    cl_command_queue queue;
};

/* Every device of every platform; g_free the list. Fails if there is none. */
bool device_list(struct device_info **list, int *count, struct error *error);
/* Finds the index of the usable CPU or GPU that is likely to be fastest. */
bool device_default(const struct device_info *list, int count, int *index, struct error *error);
/* `choice` is an index into the list, part of a name, or NULL for the default. */
bool device_find(const char *choice, struct device_info *info, struct error *error);
/* The same for one of several ranks. Those on a machine take turns over the devices that are like that one, unless it
 * was named by index; of a CPU, each takes its share. */
bool device_find_shared(const char *choice, const struct ranks *ranks, struct device_info *info, struct error *error);
bool device_open(struct device *device, const struct device_info *info, struct error *error);
void device_close(struct device *device);
/* Waits for all queued work without keeping a core busy. */
bool device_wait(const struct device *device, struct error *error);
/* True for CL_SUCCESS; otherwise a device error that says what was being done. */
bool device_check(cl_int status, const char *doing, struct error *error);
