/* Locks on ranges of a file's bytes. They belong to the open file, not to the process.
 *
 * NFS keeps two machines' writes to one file apart only under locks, which also flush and refresh its caches; it has no
 * atomic append either. See nfs(5) and open(2). Other file systems need no locks for that, and some have none. */
#pragma once

#include "solver/base/error.h"

#include <fcntl.h>

/* `type` is F_RDLCK or F_WRLCK. A length of 0 has no end. */
static inline struct flock lock_range(short type, off_t start, off_t length)
{
    return (struct flock){.l_type = type, .l_whence = SEEK_SET, .l_start = start, .l_len = length};
}

/* False, with errno set, if the file system gives no lock. */
bool lock_wait(int descriptor, struct flock range);
void lock_release(int descriptor, struct flock range);
/* False only if another holds it, so that all goes on where there are no locks. */
bool lock_try(int descriptor, struct flock range);
/* Whether another's lock is in the way. If so, the range becomes that lock's. */
bool lock_is_held(int descriptor, struct flock *range);
/* Whether the file system gives locks on this file, which is open for writing. */
bool lock_is_offered(int descriptor);

/* Refuses a folder in which several machines cannot safely write one file: NFS whose locks fail or stay on this
 * machine. The descriptor is that of a file in it. */
bool lock_check_folder(const char *folder, int descriptor, struct error *error);
