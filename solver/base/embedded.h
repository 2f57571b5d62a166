/* Files that the build puts into the program. A table of them ends in a NULL path. */
#pragma once

#include <stddef.h>

struct embedded_file {
    const char *path;
    const char *bytes; /* followed by a NUL */
    size_t size;
};
