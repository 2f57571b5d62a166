/* Whole input files in memory. */
#pragma once

#include "solver/base/error.h"

#include <stdint.h>

/* The size of a regular file, so that a reader can refuse it before reading it. */
bool bytes_measure(const char *path, int64_t *size, struct error *error);
/* The bytes end in an extra NUL; free them with g_free. */
bool bytes_read(const char *path, char **bytes, size_t *size, struct error *error);
