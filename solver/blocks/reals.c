#include "solver/blocks/blocks.h"

void reals_widen(int real_size, const void *bytes, double *values, size_t count)
{
    for (size_t k = 0; k < count; k++)
        values[k] = real_size == 8 ? ((const double *)bytes)[k] : ((const float *)bytes)[k];
}

void reals_narrow(int real_size, const double *values, void *bytes, size_t count)
{
    for (size_t k = 0; k < count; k++)
        if (real_size == 8)
            ((double *)bytes)[k] = values[k];
        else
            ((float *)bytes)[k] = (float)values[k];
}

bool reals_write(const struct blocks *blocks, cl_mem buffer, size_t start_byte, const double *values, size_t count,
                 struct error *error)
{
    int real_size = blocks->list->plan.storage.real_size;
    g_autofree void *bytes = g_malloc_n(count, real_size);
    reals_narrow(real_size, values, bytes, count);
    return buffer_write(blocks->device, buffer, start_byte, count * real_size, bytes, error);
}

bool reals_read(const struct blocks *blocks, cl_mem buffer, size_t start_byte, double *values, size_t count,
                struct error *error)
{
    int real_size = blocks->list->plan.storage.real_size;
    g_autofree void *bytes = g_malloc0_n(count, real_size);
    bool ok = buffer_read(blocks->device, buffer, start_byte, count * real_size, bytes, error);
    reals_widen(real_size, bytes, values, count);
    return ok;
}
