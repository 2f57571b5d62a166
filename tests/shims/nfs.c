/* Makes every folder seem to be on a network file system. Each knob is an environment variable that starts with
 * LBMSIM_SHIM_:
 *
 *   MOUNTS=FILE  stands in for /proc/self/mounts
 *   NO_LOCKS=1   every lock fails
 *   STRICT=1     a write that NFS could corrupt fails: one to a record whose first byte is not locked, or one of a
 *                rank but the first to pages that are not */
#include "tests/shims/shim.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <mntent.h>
#include <stdbool.h>
#include <unistd.h>

/* The C library's names for parameters are reserved. NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
 */

FILE *setmntent(const char *path, const char *mode)
{
    return REAL(setmntent)(KNOB(MOUNTS) ? KNOB(MOUNTS) : path, mode);
}

int fcntl(int descriptor, int command, ...)
{
    va_list arguments;
    va_start(arguments, command);
    void *argument = va_arg(arguments, void *);
    va_end(arguments);
    if (!KNOB(NO_LOCKS) || (command != F_OFD_GETLK && command != F_OFD_SETLK && command != F_OFD_SETLKW))
        return REAL(fcntl)(descriptor, command, argument);
    errno = ENOLCK;
    return -1;
}

/* Whether the file has such a name, and one of these bytes has no lock. */
static bool is_unsafe(int descriptor, const char *pattern, off_t first, off_t last)
{
    if (!KNOB(STRICT))
        return false;
    g_autofree char *link = g_strdup_printf("/proc/self/fd/%d", descriptor), *path = g_file_read_link(link, NULL);
    if (!path || !g_pattern_match_simple(pattern, path))
        return false;
    /* A lock of the process meets those of its open files, as another machine's would. */
    struct flock lock = {.l_type = F_RDLCK, .l_whence = SEEK_SET, .l_start = first, .l_len = 1};
    fcntl(descriptor, F_GETLK, &lock);
    errno = EIO;
    return lock.l_type != F_WRLCK || lock.l_start + lock.l_len <= last;
}

ssize_t write(int descriptor, const void *bytes, size_t size)
{
    return is_unsafe(descriptor, "*/.lbmsim", 0, 0) ? -1 : REAL(write)(descriptor, bytes, size);
}

ssize_t pwrite(int descriptor, const void *bytes, size_t size, off_t offset)
{
    enum { PAGE = 4096 };
    const char *rank = getenv("OMPI_COMM_WORLD_RANK");
    if (rank && *rank != '0' &&
        is_unsafe(descriptor, "*/.lbmsim-partial-*", offset / PAGE * PAGE, (offset + (off_t)size - 1) | (PAGE - 1)))
        return -1;
    return REAL(pwrite)(descriptor, bytes, size, offset);
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
