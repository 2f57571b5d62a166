#include "app/files/lock.h"

#include <errno.h>
#include <mntent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool lock_wait(int descriptor, struct flock range)
{
    while (fcntl(descriptor, F_OFD_SETLKW, &range) != 0)
        if (errno != EINTR)
            return false;
    return true;
}

void lock_release(int descriptor, struct flock range)
{
    int cause = errno;
    range.l_type = F_UNLCK;
    fcntl(descriptor, F_OFD_SETLK, &range);
    errno = cause;
}

bool lock_try(int descriptor, struct flock range)
{
    return fcntl(descriptor, F_OFD_SETLK, &range) == 0 || (errno != EAGAIN && errno != EACCES);
}

bool lock_is_held(int descriptor, struct flock *range)
{
    return fcntl(descriptor, F_OFD_GETLK, range) == 0 && range->l_type != F_UNLCK;
}

bool lock_is_offered(int descriptor)
{
    struct flock range = lock_range(F_WRLCK, 0, 1);
    if (fcntl(descriptor, F_OFD_SETLK, &range) != 0)
        return errno == EAGAIN || errno == EACCES;
    lock_release(descriptor, range);
    return true;
}

struct mount {
    bool is_nfs, locks_are_local;
};

static bool lies_under(const char *path, const char *folder)
{
    size_t length = g_str_equal(folder, "/") ? 0 : strlen(folder);
    return strncmp(path, folder, length) == 0 && (path[length] == '/' || path[length] == '\0');
}

/* The deepest of those above the folder, and of several in one place the last. */
static struct mount mount_of(const char *folder)
{
    g_autofree char *path = realpath(folder, NULL);
    FILE *table = path ? setmntent("/proc/self/mounts", "re") : NULL;
    struct mount mount = {0};
    if (!table)
        return mount;
    struct mntent entry;
    char line[8192];
    for (size_t deepest = 0; getmntent_r(table, &entry, line, sizeof line);)
        if (strlen(entry.mnt_dir) >= deepest && lies_under(path, entry.mnt_dir)) {
            deepest = strlen(entry.mnt_dir);
            mount.is_nfs = g_str_equal(entry.mnt_type, "nfs") || g_str_equal(entry.mnt_type, "nfs4");
            mount.locks_are_local = hasmntopt(&entry, "nolock") || hasmntopt(&entry, "local_lock=all") ||
                                    hasmntopt(&entry, "local_lock=posix");
        }
    endmntent(table);
    return mount;
}

bool lock_check_folder(const char *folder, int descriptor, struct error *error)
{
    struct mount mount = mount_of(folder);
    if (!mount.is_nfs || (!mount.locks_are_local && lock_is_offered(descriptor)))
        return true;
    return error_set(error, ERROR_WRITE,
                     "%s is on NFS %s, where several machines would corrupt each other's writes; have it mounted with "
                     "working locks, or choose a folder on another file system with -o",
                     folder, mount.locks_are_local ? "mounted with nolock or local_lock" : "whose locks fail");
}
