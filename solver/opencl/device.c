#include "solver/opencl/device.h"

#include "solver/opencl/crash.h"

#include <sched.h>
#include <string.h>

enum { MAX_PLATFORMS = 16, MAX_DEVICES = 64 };

bool device_check(cl_int status, const char *doing, struct error *error)
{
    if (status == CL_SUCCESS)
        return true;
    bool memory = status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_HOST_MEMORY ||
                  status == CL_OUT_OF_RESOURCES || status == CL_INVALID_BUFFER_SIZE;
    return error_set(error, ERROR_DEVICE, "OpenCL error %d while %s%s", status, doing,
                     memory ? ": the device ran out of memory or another resource; lower domain.cells, or stop other "
                              "programs that use it"
                            : "");
}

#define QUERY(id, name, variable) clGetDeviceInfo(id, name, sizeof(variable), &(variable), NULL)

/* The text is as in "OpenCL 1.1 Mesa" or "OpenCL C 1.1". */
static bool is_before_1_2(cl_device_id id, cl_device_info query)
{
    char version[1024] = "";
    QUERY(id, query, version);
    return g_regex_match_simple("^OpenCL (C )?1\\.[01]\\b", version, 0, 0);
}

static const char *find_defect(cl_device_id id)
{
    cl_bool available = CL_TRUE, compiles = CL_TRUE;
    QUERY(id, CL_DEVICE_AVAILABLE, available);
    QUERY(id, CL_DEVICE_COMPILER_AVAILABLE, compiles);
    if (!available)
        return "its driver says that it is not available";
    if (!compiles)
        return "its driver has no compiler";
    if (is_before_1_2(id, CL_DEVICE_VERSION) || is_before_1_2(id, CL_DEVICE_OPENCL_C_VERSION))
        return "its driver is older than OpenCL 1.2";
    return NULL;
}

static struct device_info describe(cl_platform_id platform, cl_device_id id)
{
    enum { NVIDIA_VENDOR = 0x10de };
    struct device_info info = {.id = id, .defect = find_defect(id)};
    cl_device_type type = 0;
    cl_device_fp_config doubles = 0;
    cl_uint vendor = 0;
    clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof info.platform, info.platform, NULL);
    QUERY(id, CL_DEVICE_NAME, info.name);
    QUERY(id, CL_DRIVER_VERSION, info.driver);
    QUERY(id, CL_DEVICE_TYPE, type);
    QUERY(id, CL_DEVICE_VENDOR_ID, vendor);
    QUERY(id, CL_DEVICE_DOUBLE_FP_CONFIG, doubles);
    QUERY(id, CL_DEVICE_MAX_COMPUTE_UNITS, info.compute_units);
    QUERY(id, CL_DEVICE_MAX_CLOCK_FREQUENCY, info.clock_mhz);
    QUERY(id, CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT, info.vector_floats);
    QUERY(id, CL_DEVICE_GLOBAL_MEM_SIZE, info.memory);
    QUERY(id, CL_DEVICE_MAX_MEM_ALLOC_SIZE, info.max_buffer);
    QUERY(id, CL_DEVICE_LOCAL_MEM_SIZE, info.local_memory);
    QUERY(id, CL_DEVICE_GLOBAL_MEM_CACHE_SIZE, info.cache);
    QUERY(id, CL_DEVICE_MAX_WORK_GROUP_SIZE, info.max_group);
    g_strstrip(info.name);
    info.is_accelerator = !(type & (CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU));
    info.is_cpu = !info.is_accelerator && !(type & CL_DEVICE_TYPE_GPU);
    info.is_nvidia = vendor == NVIDIA_VENDOR && strstr(info.platform, "NVIDIA");
    info.has_double = doubles != 0;
    return info;
}

bool device_list(struct device_info **list, int *count, struct error *error)
{
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint platform_count = 0;
    if (clGetPlatformIDs(MAX_PLATFORMS, platforms, &platform_count) != CL_SUCCESS || platform_count == 0)
        return error_set(error, ERROR_DEVICE,
                         "no OpenCL platform is installed; install your GPU's OpenCL driver, or pocl-opencl-icd to "
                         "run on the CPU");
    GArray *found = g_array_new(false, false, sizeof(struct device_info));
    for (cl_uint p = 0; p < MIN(platform_count, MAX_PLATFORMS); p++) {
        cl_device_id ids[MAX_DEVICES];
        cl_uint id_count = 0;
        if (clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, MAX_DEVICES, ids, &id_count) != CL_SUCCESS)
            continue;
        for (cl_uint d = 0; d < MIN(id_count, MAX_DEVICES); d++) {
            struct device_info info = describe(platforms[p], ids[d]);
            g_array_append_val(found, info);
        }
    }
    *count = (int)found->len;
    *list = (struct device_info *)g_array_free(found, *count == 0);
    return *count > 0 || error_set(error, ERROR_DEVICE,
                                   "no OpenCL device was found on any platform; check that the GPU's driver is loaded, "
                                   "or install pocl-opencl-icd to run on the CPU");
}

/* Any GPU before a CPU, and one with its own memory before one that shares the host's. */
static double promise(const struct device_info *info)
{
    cl_bool shared = CL_FALSE;
    QUERY(info->id, CL_DEVICE_HOST_UNIFIED_MEMORY, shared);
    return (info->is_cpu ? 0 : shared ? 1e9 : 2e9) + (double)info->compute_units * MAX(info->clock_mhz, 1);
}

/* An accelerator is mostly an FPGA, which takes hours to build a kernel, or the emulator of one. */
static int drawback(const struct device_info *info)
{
    return info->defect ? 2 : info->is_accelerator;
}

bool device_default(const struct device_info *list, int count, int *index, struct error *error)
{
    *index = -1;
    for (int i = 0; i < count; i++)
        if (!drawback(&list[i]) && (*index < 0 || promise(&list[i]) > promise(&list[*index])))
            *index = i;
    return *index >= 0 ||
           error_set(error, ERROR_DEVICE,
                     "no CPU or GPU can be used (%s: %s); install your GPU's current OpenCL driver, or pocl-opencl-icd "
                     "to run on the CPU",
                     list->name, list->defect ? list->defect : "an accelerator runs only if --device names it");
}

static int device_named(const struct device_info *list, int count, const char *choice)
{
    guint64 index;
    if (g_ascii_string_to_unsigned(choice, 10, 0, (guint64)count - 1, &index, NULL))
        return (int)index;
    /* A short number is an index out of range, not a part of a model's name. */
    if (g_ascii_string_to_unsigned(choice, 10, 0, MAX_DEVICES, NULL, NULL))
        return -1;
    int best = -1;
    for (int i = 0; i < count; i++)
        if ((strcasestr(list[i].name, choice) || strcasestr(list[i].platform, choice)) &&
            (best < 0 || drawback(&list[i]) < drawback(&list[best])))
            best = i;
    return best;
}

static bool choose(const struct device_info *list, int count, const char *choice, int *index, struct error *error)
{
    if (!choice)
        return device_default(list, count, index, error);
    *index = device_named(list, count, choice);
    if (*index < 0)
        return error_set(
            error, ERROR_DEVICE,
            "no device \"%s\"; give an index from 0 to %d or part of a name, as `lbmsim devices` lists them", choice,
            count - 1);
    return !list[*index].defect ||
           error_set(error, ERROR_DEVICE, "%s cannot be used: %s; choose another of those that `lbmsim devices` lists",
                     list[*index].name, list[*index].defect);
}

/* A launcher may also have bound the rank to some of the cores. */
static void take_share(struct device_info *info, int sharers)
{
    cpu_set_t allowed;
    int cores = MAX(info->compute_units / sharers, 1);
    info->memory /= sharers;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        cores = MIN(cores, CPU_COUNT(&allowed));
    info->cache = info->cache * cores / MAX(info->compute_units, 1);
    info->compute_units = cores;
}

static struct device_info take_turn(const struct device_info *list, int count, int chosen, bool by_index,
                                    const struct ranks *ranks)
{
    g_autofree int *alike = g_new0(int, count);
    int alike_count = 0;
    for (int i = 0; i < count; i++)
        if (i == chosen || (!by_index && !list[i].defect && g_str_equal(list[i].name, list[chosen].name) &&
                            g_str_equal(list[i].platform, list[chosen].platform)))
            alike[alike_count++] = i;
    int turn = ranks->node_index % MAX(alike_count, 1);
    struct device_info info = list[alike[turn]];
    /* A scheduler may show each rank a GPU of its own, under the same index; so only a CPU is known to be shared. */
    if (info.is_cpu)
        take_share(&info, ranks->node_count);
    return info;
}

bool device_find(const char *choice, struct device_info *info, struct error *error)
{
    return device_find_shared(choice, NULL, info, error);
}

bool device_find_shared(const char *choice, const struct ranks *ranks, struct device_info *info, struct error *error)
{
    g_autofree struct device_info *list = NULL;
    int count = 0;
    if (!device_list(&list, &count, error))
        return false;
    g_assert(list);
    int index = 0;
    if (!choose(list, count, choice, &index, error))
        return false;
    bool by_index = choice && g_ascii_string_to_unsigned(choice, 10, 0, MAX_DEVICES, NULL, NULL);
    *info = ranks ? take_turn(list, count, index, by_index, ranks) : list[index];
    return true;
}

bool device_open(struct device *device, const struct device_info *info, struct error *error)
{
    cl_int status = CL_SUCCESS;
    *device = (struct device){.info = *info};
    crash_blame(info->name);
    crash_enter_driver();
    device->context = clCreateContext(NULL, 1, &info->id, NULL, NULL, &status);
    if (status == CL_SUCCESS)
        device->queue = clCreateCommandQueue(device->context, info->id, 0, &status);
    crash_leave_driver();
    if (status != CL_SUCCESS)
        device_close(device);
    return device_check(status, "opening the device", error);
}

void device_close(struct device *device)
{
    if (device->queue)
        clReleaseCommandQueue(device->queue);
    if (device->context)
        clReleaseContext(device->context);
    *device = (struct device){0};
    crash_blame(NULL);
}

/* GPU drivers spin in clFinish, so a long wait sleeps instead, in naps of a hundredth of its length so far. */
static cl_int doze(cl_command_queue queue)
{
    enum { SPIN_MICROSECONDS = 2000 };
    cl_event marker;
    cl_int status = clEnqueueMarkerWithWaitList(queue, 0, NULL, &marker), state = CL_QUEUED;
    if (status != CL_SUCCESS)
        return status;
    status = clFlush(queue);
    for (gint64 start = g_get_monotonic_time(); status == CL_SUCCESS && state > CL_COMPLETE;) {
        gint64 waited = g_get_monotonic_time() - start;
        if (waited > SPIN_MICROSECONDS)
            g_usleep((gulong)waited / 100);
        status = clGetEventInfo(marker, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL);
    }
    clReleaseEvent(marker);
    return status != CL_SUCCESS ? status : state;
}

bool device_wait(const struct device *device, struct error *error)
{
    crash_enter_driver();
    cl_int status = device->info.is_cpu ? CL_SUCCESS : doze(device->queue);
    if (status == CL_SUCCESS)
        status = clFinish(device->queue);
    crash_leave_driver();
    return device_check(status, "running kernels", error);
}
