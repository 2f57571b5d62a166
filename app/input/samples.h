/* Numbers as binary files hold them. */
#pragma once

#include <glib.h>
#include <stdbool.h>

struct sample_type {
    char kind; /* 'u', 'i' or 'f' */
    int bytes; /* 1, 2, 4 or 8 */
    bool big_endian;
};

bool sample_type_is_known(struct sample_type type);

/* Reads `count` samples that lie `stride` samples apart. */
void samples_read(struct sample_type type, const void *bytes, size_t stride, size_t count, double *values);
