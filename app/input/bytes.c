#include "app/input/bytes.h"

#include <errno.h>
#include <sys/stat.h>

bool bytes_measure(const char *path, int64_t *size, struct error *error)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return error_set(error, ERROR_INPUT, "%s: %s", path, g_strerror(errno));
    if (!S_ISREG(status.st_mode))
        return error_set(error, ERROR_INPUT, "%s: is not a regular file", path);
    *size = status.st_size;
    return true;
}

bool bytes_read(const char *path, char **bytes, size_t *size, struct error *error)
{
    g_autoptr(GError) failure = NULL;
    return g_file_get_contents(path, bytes, size, &failure) ||
           error_set(error, ERROR_INPUT, "%s: %s", path, failure->message);
}
