#include "app/output/frames.h"

#include "app/output/file.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

char *frames_path(const char *folder, int64_t frame, const char *extension)
{
    return g_strdup_printf("%s/%06" PRId64 ".%s", folder, frame, extension);
}

int64_t frames_number(const char *name)
{
    static const char *const extensions[] = {".png", ".vti", ".npy", ".values", NULL};
    const char *dash = strrchr(name, '-'), *digits = dash && g_str_has_suffix(name, ".npy") ? dash + 1 : name;
    size_t count = strspn(digits, "0123456789");
    return count >= 6 && g_strv_contains(extensions, digits + count) ? g_ascii_strtoll(digits, NULL, 10) : -1;
}

void frames_remove(const char *folder, int64_t first)
{
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));)
        if (frames_number(name) >= first || file_is_temporary(name)) {
            g_autofree char *path = g_build_filename(folder, name, NULL);
            unlink(path);
        }
    rmdir(folder);
}

static bool sync_path(const char *path)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return true; /* the user may move frames away during a run */
    bool ok = fsync(descriptor) == 0;
    close(descriptor);
    return ok;
}

bool frames_sync(const char *folder, struct error *error)
{
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (frames_number(name) >= 0 && !sync_path(path))
            return error_set(error, ERROR_WRITE, "cannot write %s: %s", path, g_strerror(errno));
    }
    sync_path(folder); /* not every file system can */
    return true;
}
