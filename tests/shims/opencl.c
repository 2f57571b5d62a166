/* Alters what OpenCL reports. Each knob is an environment variable that starts with LBMSIM_SHIM_:
 *
 *   TYPE=gpu|accelerator  the device's type
 *   VERSION=1.1           its version of OpenCL
 *   UNAVAILABLE=1         it is not available
 *   NO_COMPILER=1         it has no compiler
 *   NO_DOUBLE=1           it has no double precision, and a source with "typedef double" does not build
 *   MAX_ALLOC=BYTES       its largest buffer; clCreateBuffer refuses more
 *   DEVICE=PATTERN        only devices with such a name report the above; by default all do
 *   GROUP_SIZE=N          a kernel's largest work-group; a larger launch fails with -54
 *   KERNELS=PATTERN       only kernels with such a name have that limit; by default all do
 *   APPEND=TEXT           is added to every source, to upset the real compiler
 *   CRASH=WHERE-HOW       the driver ends the program in a `build`, a `launch` or its own `thread`, by `exit`, `abort`
 *                         or a failed `assert`
 *
 * Patterns are those of the shell, with @(this|that). */
#include "tests/shims/shim.h"

#include <CL/cl.h>
#include <fnmatch.h>
#include <glib.h>
#include <stdbool.h>
#include <string.h>

static size_t limit_of(const char *knob)
{
    return knob ? g_ascii_strtoull(knob, NULL, 10) : SIZE_MAX;
}

static bool matches(const char *pattern, const char *name)
{
    return !pattern || fnmatch(pattern, name, FNM_EXTMATCH) == 0;
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info param_name, size_t param_value_size, void *param_value,
                       size_t *param_value_size_ret)
{
    char name[256] = "";
    void *value = param_value;
    cl_int status = REAL(clGetDeviceInfo)(device, param_name, param_value_size, value, param_value_size_ret);
    REAL(clGetDeviceInfo)(device, CL_DEVICE_NAME, sizeof name, name, NULL);
    if (status != CL_SUCCESS || !value || !matches(KNOB(DEVICE), name))
        return status;
    if (param_name == CL_DEVICE_TYPE && KNOB(TYPE))
        *(cl_device_type *)value = g_strcmp0(KNOB(TYPE), "gpu") == 0 ? CL_DEVICE_TYPE_GPU : CL_DEVICE_TYPE_ACCELERATOR;
    if (param_name == CL_DEVICE_VERSION && KNOB(VERSION))
        g_snprintf(value, param_value_size, "OpenCL %s ", KNOB(VERSION));
    if (param_name == CL_DEVICE_OPENCL_C_VERSION && KNOB(VERSION))
        g_snprintf(value, param_value_size, "OpenCL C %s ", KNOB(VERSION));
    if ((param_name == CL_DEVICE_AVAILABLE && KNOB(UNAVAILABLE)) ||
        (param_name == CL_DEVICE_COMPILER_AVAILABLE && KNOB(NO_COMPILER)) ||
        (param_name == CL_DEVICE_DOUBLE_FP_CONFIG && KNOB(NO_DOUBLE)))
        memset(value, 0, param_value_size);
    if (param_name == CL_DEVICE_MAX_MEM_ALLOC_SIZE)
        *(cl_ulong *)value = MIN(*(cl_ulong *)value, limit_of(KNOB(MAX_ALLOC)));
    return status;
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *host_ptr, cl_int *errcode_ret)
{
    if (size <= limit_of(KNOB(MAX_ALLOC)))
        return REAL(clCreateBuffer)(context, flags, size, host_ptr, errcode_ret);
    if (errcode_ret)
        *errcode_ret = CL_INVALID_BUFFER_SIZE;
    return NULL;
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char **strings, const size_t *lengths,
                                     cl_int *errcode_ret)
{
    g_autoptr(GString) source = g_string_new(NULL);
    for (cl_uint i = 0; i < count; i++)
        g_string_append_len(source, strings[i], lengths && lengths[i] ? (gssize)lengths[i] : -1);
    if (KNOB(NO_DOUBLE) && strstr(source->str, "typedef double"))
        g_string_append(source, "\n#error this device has no type double\n");
    if (KNOB(APPEND))
        g_string_append_printf(source, "\n%s\n", KNOB(APPEND));
    return REAL(clCreateProgramWithSource)(context, 1, (const char *[]){source->str}, NULL, errcode_ret);
}

static void *crash_in(void *place)
{
    const char *crash = KNOB(CRASH);
    if (!crash || !g_str_has_prefix(crash, place))
        return NULL;
    if (g_str_has_suffix(crash, "abort"))
        abort();
    if (g_str_has_suffix(crash, "assert"))
        REAL(abort)();
    exit(1);
}

cl_int clBuildProgram(cl_program program, cl_uint num_devices, const cl_device_id *device_list, const char *options,
                      void(CL_CALLBACK *pfn_notify)(cl_program, void *), void *user_data)
{
    crash_in("build");
    return REAL(clBuildProgram)(program, num_devices, device_list, options, pfn_notify, user_data);
}

static size_t largest_group(cl_kernel kernel)
{
    char name[256] = "";
    clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name, name, NULL);
    return limit_of(matches(KNOB(KERNELS), name) ? KNOB(GROUP_SIZE) : NULL);
}

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info param_name,
                                size_t param_value_size, void *param_value, size_t *param_value_size_ret)
{
    cl_int status =
        REAL(clGetKernelWorkGroupInfo)(kernel, device, param_name, param_value_size, param_value, param_value_size_ret);
    if (status == CL_SUCCESS && param_value && param_name == CL_KERNEL_WORK_GROUP_SIZE)
        *(size_t *)param_value = MIN(*(size_t *)param_value, largest_group(kernel));
    return status;
}

cl_int clEnqueueNDRangeKernel(cl_command_queue command_queue, cl_kernel kernel, cl_uint work_dim,
                              const size_t *global_work_offset, const size_t *global_work_size,
                              const size_t *local_work_size, cl_uint num_events_in_wait_list,
                              const cl_event *event_wait_list, cl_event *event)
{
    crash_in("launch");
    if (KNOB(CRASH))
        g_thread_join(g_thread_new("driver", crash_in, "thread"));
    size_t items = 1;
    for (cl_uint a = 0; local_work_size && a < work_dim; a++)
        items *= local_work_size[a];
    if (items > largest_group(kernel))
        return CL_INVALID_WORK_GROUP_SIZE;
    return REAL(clEnqueueNDRangeKernel)(command_queue, kernel, work_dim, global_work_offset, global_work_size,
                                        local_work_size, num_events_in_wait_list, event_wait_list, event);
}
