/* OpenCL C's words in C11, and launches as loops. */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tgmath.h>
#include <time.h>

/* The kernels serve every case, and this one needs only some of their variables. */
#pragma GCC diagnostic ignored "-Wunused-variable"

#define INLINE static inline __attribute__((always_inline, unused))
#define CONSTANT static const
#define EACH(i, count) _Pragma("GCC unroll 40") for (int i = 0, i##_end = (count); i < i##_end; i++)
#define kernel INLINE
#define popcount __builtin_popcount
#define min(a, b) ((a) < (b) ? (a) : (b))
#define max(a, b) ((a) > (b) ? (a) : (b))

static inline void atomic_max(unsigned *kept, unsigned value)
{
    for (unsigned seen = 0;
         seen < value && !__atomic_compare_exchange_n(kept, &seen, value, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);)
        continue;
}

static _Thread_local size_t work_item[3];
#define get_global_id(axis) work_item[axis]
#define get_global_size(axis) 1

/* The second axis of a launch has one work-item, so the kernels count planes along the third. */
#define LAUNCH(name, items, planes, ...)                                                                               \
    _Pragma("omp parallel for collapse(2)") for (size_t plane = 0; plane < (size_t)(planes); plane++)                  \
    {                                                                                                                  \
        for (size_t item = 0; item < (size_t)(items); item++) {                                                        \
            work_item[0] = item;                                                                                       \
            work_item[2] = plane;                                                                                      \
            name(__VA_ARGS__);                                                                                         \
        }                                                                                                              \
    }

#define device_allocate(bytes) calloc(bytes, 1)
#define device_free free
#define device_copy memcpy
#define device_finish() (void)0
