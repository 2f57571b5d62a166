#include "solver/opencl/buffer.h"

#include <stdlib.h>
#include <sys/mman.h>

enum { HUGE_PAGE = 2 << 20 };

static void CL_CALLBACK free_pages(cl_mem buffer, void *pages)
{
    (void)buffer;
    free(pages);
}

/* A CPU streams from dozens of places at once, which overflows its TLB unless the pages are huge. */
static cl_mem create_on_huge_pages(const struct device *device, size_t size, cl_int *status)
{
    size_t rounded = (size + HUGE_PAGE - 1) / HUGE_PAGE * HUGE_PAGE;
    void *pages = aligned_alloc(HUGE_PAGE, rounded);
    if (!pages) {
        *status = CL_OUT_OF_HOST_MEMORY;
        return NULL;
    }
    madvise(pages, rounded, MADV_HUGEPAGE);
    cl_mem buffer = clCreateBuffer(device->context, CL_MEM_USE_HOST_PTR, size, pages, status);
    if (buffer)
        clSetMemObjectDestructorCallback(buffer, free_pages, pages);
    else
        free(pages);
    return buffer;
}

bool buffer_create(const struct device *device, size_t size, cl_mem *buffer, struct error *error)
{
    cl_int status;
    *buffer = device->info.is_cpu && size >= HUGE_PAGE / 2 ? create_on_huge_pages(device, size, &status)
                                                           : clCreateBuffer(device->context, 0, size, NULL, &status);
    return device_check(status, "allocating device memory", error) && buffer_clear(device, *buffer, 0, size, error);
}

bool buffer_wrap(const struct device *device, void *bytes, size_t size, cl_mem *buffer, struct error *error)
{
    cl_int status;
    *buffer = clCreateBuffer(device->context, CL_MEM_USE_HOST_PTR, size, bytes, &status);
    return device_check(status, "allocating device memory", error);
}

void buffer_release(cl_mem *buffer)
{
    if (*buffer)
        clReleaseMemObject(*buffer);
    *buffer = NULL;
}

bool buffer_clear(const struct device *device, cl_mem buffer, size_t start, size_t size, struct error *error)
{
    /* In pieces, since some drivers count a fill's elements in 32 bits; and with the widest pattern that fits. */
    const size_t piece = (size_t)1 << 30;
    const char zeros[128] = {0};
    size_t width = sizeof zeros;
    while ((start | size) % width)
        width /= 2;
    cl_int status = CL_SUCCESS;
    for (size_t done = 0; done < size && status == CL_SUCCESS; done += piece)
        status = clEnqueueFillBuffer(device->queue, buffer, zeros, width, start + done, MIN(piece, size - done), 0,
                                     NULL, NULL);
    return device_check(status, "clearing device memory", error);
}

bool buffer_write(const struct device *device, cl_mem buffer, size_t start, size_t size, const void *bytes,
                  struct error *error)
{
    return !size ||
           device_check(clEnqueueWriteBuffer(device->queue, buffer, CL_TRUE, start, size, bytes, 0, NULL, NULL),
                        "writing to the device", error);
}

bool buffer_read(const struct device *device, cl_mem buffer, size_t start, size_t size, void *bytes,
                 struct error *error)
{
    return !size || device_check(clEnqueueReadBuffer(device->queue, buffer, CL_TRUE, start, size, bytes, 0, NULL, NULL),
                                 "reading from the device", error);
}
