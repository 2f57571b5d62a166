/* The record is a list of lines `key "value"`. It is only appended to. */
#include "app/output/record.h"

#include "app/files/file.h"
#include "app/files/lock.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

bool record_open(const char *folder, int *descriptor, struct error *error)
{
    g_autofree char *path = g_build_filename(folder, RECORD_FILE, NULL);
    if (g_mkdir_with_parents(folder, 0777) != 0)
        return file_fail("make the folder", folder, error);
    *descriptor = open(path, O_RDWR | O_APPEND | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);
    return *descriptor >= 0 || file_fail("write in", folder, error);
}

/* Where there are no locks it goes on without; see lock_check_folder. */
static void take_turn(int descriptor, short type)
{
    struct flock turn = lock_range(type, 0, 1), other = turn;
    /* A run of version 0.1 locks all of the record for as long as it lasts. */
    if (!lock_try(descriptor, turn) && !(lock_is_held(descriptor, &other) && other.l_len == 0))
        lock_wait(descriptor, turn);
}

/* Closing alone would leave the lock with any process that a driver has just forked. */
static bool end_turn(int descriptor)
{
    lock_release(descriptor, lock_range(F_UNLCK, 0, 1));
    return close(descriptor) == 0;
}

bool record_add(const char *folder, const char *key, const char *const *values, struct error *error)
{
    /* The first line break ends a line that a full disk may have cut short. */
    g_autoptr(GString) lines = g_string_new(NULL);
    for (; values && *values; values++) {
        g_autofree char *escaped = g_strescape(*values, NULL);
        g_string_append_printf(lines, "\n%s \"%s\"", key, escaped);
    }
    int descriptor = -1;
    if (lines->len == 0)
        return true;
    if (!record_open(folder, &descriptor, error))
        return false;
    take_turn(descriptor, F_WRLCK);
    errno = ENOSPC; /* what a short write means */
    bool written = write(descriptor, lines->str, lines->len) == (ssize_t)lines->len;
    return (end_turn(descriptor) && written) || file_fail("write in", folder, error);
}

static char *read_text(const char *folder)
{
    g_autofree char *path = g_build_filename(folder, RECORD_FILE, NULL);
    GString *text = g_string_new(NULL);
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor >= 0) {
        char piece[8192];
        take_turn(descriptor, F_RDLCK);
        for (ssize_t count; (count = read(descriptor, piece, sizeof piece)) > 0;)
            g_string_append_len(text, piece, count);
        end_turn(descriptor);
    }
    return g_string_free(text, FALSE);
}

char **record_read(const char *folder, const char *key)
{
    g_autofree char *start = g_strconcat(key, " \"", NULL), *text = read_text(folder);
    g_autoptr(GStrvBuilder) values = g_strv_builder_new();
    for (char *rest = text, *line; (line = strsep(&rest, "\n"));)
        if (g_str_has_prefix(line, start) && g_str_has_suffix(line + strlen(start), "\"")) {
            line[strlen(line) - 1] = '\0';
            g_autofree char *value = g_strcompress(line + strlen(start));
            g_strv_builder_add(values, value);
        }
    return g_strv_builder_end(values);
}

void record_sync(const char *folder)
{
    g_autofree char *path = g_build_filename(folder, RECORD_FILE, NULL);
    file_try_sync(path);
}
