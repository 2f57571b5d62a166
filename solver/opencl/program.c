#include "solver/opencl/program.h"

#include "solver/base/embedded.h"
#include "solver/opencl/crash.h"

#include <string.h>

extern const struct embedded_file kernel_files[];

const char *kernel_file(const char *path)
{
    const struct embedded_file *file = kernel_files;
    while (file->path && strcmp(file->path, path) != 0)
        file++;
    g_assert(file->path);
    return file->bytes;
}

bool program_build(const struct device *device, const char *source, cl_program *program, struct error *error)
{
    /* Not fast-relaxed maths, which would remove the tests for NaN. */
    const char *options = "-w -cl-std=CL1.2 -cl-mad-enable -cl-no-signed-zeros -cl-denorms-are-zero";
    cl_int status;
    *program = clCreateProgramWithSource(device->context, 1, &source, NULL, &status);
    if (!device_check(status, "loading kernels", error))
        return false;
    crash_enter_driver();
    status = clBuildProgram(*program, 1, &device->info.id, options, NULL, NULL);
    crash_leave_driver();
    crash_renew();
    if (status == CL_SUCCESS)
        return true;
    size_t size = 0;
    clGetProgramBuildInfo(*program, device->info.id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    g_autofree char *log = g_malloc0(size + 1);
    clGetProgramBuildInfo(*program, device->info.id, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    clReleaseProgram(*program);
    *program = NULL;
    return error_set(error, ERROR_DEVICE,
                     "%s could not build the kernels (OpenCL error %d); update its driver, or choose another device "
                     "with --device. Its compiler says:\n%s",
                     device->info.name, status, g_strstrip(log));
}

bool program_bind(cl_kernel kernel, int first, const struct argument *arguments, int count, struct error *error)
{
    cl_int status = CL_SUCCESS;
    for (int i = 0; i < count && status == CL_SUCCESS; i++)
        status = clSetKernelArg(kernel, (cl_uint)(first + i), arguments[i].size, arguments[i].value);
    return device_check(status, "setting a kernel's arguments", error);
}

size_t program_group_size(const struct device *device, cl_kernel kernel, size_t wanted)
{
    size_t allowed = device->info.max_group;
    clGetKernelWorkGroupInfo(kernel, device->info.id, CL_KERNEL_WORK_GROUP_SIZE, sizeof allowed, &allowed, NULL);
    return CLAMP(allowed, 1, wanted);
}

bool program_launch(const struct device *device, cl_kernel kernel, const size_t groups[3], const size_t items[3],
                    struct error *error)
{
    size_t all[3] = {groups[0] * items[0], groups[1] * items[1], groups[2] * items[2]};
    crash_enter_driver();
    cl_int status = clEnqueueNDRangeKernel(device->queue, kernel, 3, NULL, all, items, 0, NULL, NULL);
    crash_leave_driver();
    return device_check(status, "launching a kernel", error);
}
