/* Whole input files in memory. Messages start with the path. */
#pragma once

#include "solver/base/error.h"

#include <stdint.h>

/* Unpacks a gzipped file, and refuses one that is or unpacks to more than `limit` bytes. The bytes end in an extra
 * NUL; free them with g_free. */
bool bytes_read(const char *path, int64_t limit, char **bytes, size_t *size, struct error *error);

/* Takes byte-order marks out of a text, and gives it plain line ends, spaces and minus signs. */
void bytes_make_plain(char *text);

/* Reads a file of UTF-8 text, and makes it plain. */
bool bytes_read_text(const char *path, int64_t limit, char **text, struct error *error);
