/* OpenCL C's words in CUDA. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#pragma nv_diag_suppress declared_but_not_referenced, set_but_not_used
#define INLINE static __device__ __forceinline__
#define CONSTANT static __device__ const
#define EACH(i, count) _Pragma("unroll") for (int i = 0; i < (count); i++)
#define kernel static __global__
#define popcount __popc
#define atomic_max atomicMax

#define get_global_id(axis)                                                                                            \
    ((axis) == 0 ? blockIdx.x * blockDim.x + threadIdx.x : (axis) == 1 ? blockIdx.y : blockIdx.z)
#define get_global_size(axis) gridDim.y

static void device_check(cudaError_t status)
{
    if (status == cudaSuccess)
        return;
    fprintf(stderr, "CUDA: %s\n", cudaGetErrorString(status));
    exit(EXIT_FAILURE);
}

static dim3 blocks_for(size_t items, unsigned planes)
{
    unsigned layers = (planes + 65534) / 65535;
    return dim3((unsigned)((items + 127) / 128), (planes + layers - 1) / layers, layers);
}

// clang-format off
#define LAUNCH(name, items, planes, ...) \
    name<<<blocks_for(items, planes), 128>>>(__VA_ARGS__), device_check(cudaGetLastError())
// clang-format on

static void *device_allocate(size_t bytes)
{
    void *memory = NULL;
    if (cudaMalloc(&memory, bytes) != cudaSuccess)
        return NULL;
    device_check(cudaMemset(memory, 0, bytes));
    return memory;
}

#define device_free cudaFree
#define device_copy(to, from, bytes) device_check(cudaMemcpy(to, from, bytes, cudaMemcpyDefault))
#define device_finish() device_check(cudaDeviceSynchronize())
