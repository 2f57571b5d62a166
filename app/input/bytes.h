/* Whole input files in memory. Messages start with the path. */
#pragma once

#include "solver/base/error.h"

#include <stdint.h>

/* Unpacks a gzipped file, and refuses one that is or unpacks to more than `limit` bytes. The bytes end in an extra
 * NUL; free them with g_free. */
bool bytes_read(const char *path, int64_t limit, char **bytes, size_t *size, struct error *error);

/* The same for UTF-8 text. It comes without a byte-order mark, and with plain line ends, spaces and minus signs. */
bool bytes_read_text(const char *path, int64_t limit, char **text, struct error *error);
