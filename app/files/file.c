#include "app/files/file.h"

#include "app/files/lock.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define TEMPORARY_PREFIX ".lbmsim-partial-"

/* The largest page that a machine may cache a file in. */
enum { PAGE_BYTES = 1 << 16 };

bool file_fail(const char *verb, const char *path, struct error *error)
{
    return error_set(error, ERROR_WRITE, "cannot %s %s: %s", verb, path, g_strerror(errno));
}

static bool fail(const char *path, struct error *error)
{
    return file_fail("write", path, error);
}

bool file_create(struct file *file, const char *path, struct error *error)
{
    *file = (struct file){0};
    g_autofree char *folder = g_path_get_dirname(path);
    if (g_mkdir_with_parents(folder, 0777) != 0)
        return fail(path, error);
    g_autofree char *temporary = g_build_filename(folder, TEMPORARY_PREFIX "XXXXXX", NULL);
    int descriptor = g_mkstemp_full(temporary, O_WRONLY | O_CLOEXEC, 0666);
    if (descriptor < 0)
        return fail(path, error);
    *file = (struct file){.descriptor = descriptor, .path = g_strdup(path), .temporary = g_steal_pointer(&temporary)};
    return true;
}

static bool write_all(const struct file *file, uint64_t offset, const void *bytes, size_t size, struct error *error)
{
    for (size_t done = 0; done < size;) {
        ssize_t count = pwrite(file->descriptor, (const char *)bytes + done, size - done, (off_t)(offset + done));
        if (count >= 0)
            done += (size_t)count;
        else if (errno != EINTR)
            return fail(file->path, error);
    }
    return true;
}

/* A machine may send a whole page back to the server, so whole pages are locked. Threads take turns, as they share
 * their locks and would release each other's. */
bool file_write_at(const struct file *file, uint64_t offset, const void *bytes, size_t size, struct error *error)
{
    if (!file->turn || size == 0)
        return write_all(file, offset, bytes, size, error);
    uint64_t start = offset / PAGE_BYTES * PAGE_BYTES, end = (offset + size + PAGE_BYTES - 1) / PAGE_BYTES * PAGE_BYTES;
    struct flock pages = lock_range(F_WRLCK, (off_t)start, (off_t)(end - start));
    g_mutex_lock(file->turn);
    bool ok = lock_wait(file->descriptor, pages) ? write_all(file, offset, bytes, size, error)
                                                 : file_fail("lock", file->path, error);
    lock_release(file->descriptor, pages);
    g_mutex_unlock(file->turn);
    return ok;
}

bool file_write(struct file *file, const void *bytes, size_t size, struct error *error)
{
    file->size += size;
    return file_write_at(file, file->size - size, bytes, size, error);
}

void file_try_sync(const char *path)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor >= 0) {
        fsync(descriptor);
        close(descriptor);
    }
}

/* Network file systems report a full disk only now. */
static bool finish_writing(struct file *file, enum file_durability durability)
{
    if (durability == FILE_SYNCED && fsync(file->descriptor) != 0)
        return false;
    int status = close(file->descriptor);
    file->descriptor = -1;
    return status == 0;
}

static bool put_in_place(struct file *file, enum file_durability durability)
{
    if (!finish_writing(file, durability) || rename(file->temporary, file->path) != 0)
        return false;
    g_clear_pointer(&file->temporary, g_free);
    /* The new name has to last too. The file is in place by now, so a failure is not an error. */
    g_autofree char *folder = g_path_get_dirname(file->path);
    if (durability == FILE_SYNCED)
        file_try_sync(folder);
    return true;
}

bool file_commit(struct file *file, enum file_durability durability, struct error *error)
{
    bool ok = put_in_place(file, durability) || fail(file->path, error);
    file_abandon(file);
    return ok;
}

void file_abandon(struct file *file)
{
    if (file->path && file->descriptor >= 0)
        close(file->descriptor);
    if (file->temporary)
        unlink(file->temporary);
    if (file->turn)
        g_mutex_clear(file->turn);
    g_free(file->turn);
    g_free(file->temporary);
    g_free(file->path);
    *file = (struct file){0};
}

/* The ranks of one machine share its cache, and so can do without locks. */
static bool start_locking(struct file *file, const struct ranks *ranks, struct error *error)
{
    if (!ranks)
        return true;
    if (lock_is_offered(file->descriptor)) {
        file->turn = g_new(GMutex, 1);
        g_mutex_init(file->turn);
    }
    g_autofree char *folder = g_path_get_dirname(file->path);
    return ranks->node_count == ranks->count || lock_check_folder(folder, file->descriptor, error);
}

bool file_create_shared(struct file *file, const char *path, const struct ranks *ranks, struct error *error)
{
    *file = (struct file){.descriptor = -1};
    if (!ranks_agree(ranks, !ranks_lead(ranks) || file_create(file, path, error), error))
        return false;
    g_autofree char *temporary = g_strdup(file->temporary);
    ranks_share_text(ranks, &temporary);
    if (!ranks_lead(ranks))
        *file = (struct file){open(temporary, O_WRONLY | O_CLOEXEC | O_NOFOLLOW), g_strdup(path)};
    if (file->descriptor < 0)
        error_set(error, ERROR_WRITE,
                  "cannot write %s: %s; the results folder must be on a file system that all ranks share", file->path,
                  g_strerror(errno));
    return ranks_agree(ranks, file->descriptor >= 0 && start_locking(file, ranks, error), error);
}

bool file_end_sharing(struct file *file, const struct ranks *ranks, enum file_durability durability,
                      struct error *error)
{
    return ranks_agree(ranks, ranks_lead(ranks) || finish_writing(file, durability) || fail(file->path, error), error);
}

bool file_try_sharing(const char *folder, const struct ranks *ranks, struct error *error)
{
    if (!ranks)
        return true;
    struct file file;
    g_autofree char *path = g_build_filename(folder, ".", NULL);
    bool ok = file_create_shared(&file, path, ranks, error) && file_end_sharing(&file, ranks, FILE_CACHED, error);
    file_abandon(&file);
    return ok;
}

bool file_save(const char *path, const void *bytes, size_t size, enum file_durability durability, struct error *error)
{
    struct file file;
    bool ok = file_create(&file, path, error) && file_write(&file, bytes, size, error) &&
              file_commit(&file, durability, error);
    file_abandon(&file);
    return ok;
}

bool file_exists(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    struct stat status;
    return lstat(path, &status) == 0;
}

bool file_remove(const char *path, struct error *error)
{
    return unlink(path) == 0 || errno == ENOENT || errno == EISDIR || file_fail("remove", path, error);
}

void file_remove_temporaries(const char *folder)
{
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));)
        if (g_str_has_prefix(name, TEMPORARY_PREFIX)) {
            g_autofree char *path = g_build_filename(folder, name, NULL);
            unlink(path);
        }
}

bool file_write_piece(struct file *file, GString *text, struct error *error)
{
    if (text->len < 1 << 16)
        return true;
    bool ok = file_write(file, text->str, text->len, error);
    g_string_truncate(text, 0);
    return ok;
}

bool file_finish(struct file *file, bool ok, const GString *text, enum file_durability durability, struct error *error)
{
    ok = ok && file_write(file, text->str, text->len, error) && file_commit(file, durability, error);
    file_abandon(file);
    return ok;
}
