#include "app/input/bytes.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <zlib.h>

enum { CHUNK = 1 << 24 };

static bool refuse_size(int64_t limit, struct error *error)
{
    g_autofree char *most = g_format_size_full((guint64)limit, G_FORMAT_SIZE_IEC_UNITS);
    return error_set(error, ERROR_INPUT, "holds more than the limit of %s", most);
}

static bool unpack(gzFile file, size_t room, int64_t limit, char **bytes, size_t *size, struct error *error)
{
    *bytes = g_malloc(++room);
    for (int got; (got = gzread(file, *bytes + *size, (unsigned)MIN(room - *size, CHUNK))) > 0;) {
        if ((int64_t)(*size += got) > limit)
            return refuse_size(limit, error);
        if (*size == room)
            *bytes = g_realloc(*bytes, room = MIN(2 * room, (size_t)limit + 1));
    }
    int code = Z_OK;
    gzerror(file, &code);
    (*bytes)[*size] = 0;
    return code == Z_OK || error_set(error, ERROR_INPUT, "%s",
                                     code == Z_ERRNO ? g_strerror(errno) : "is gzipped, and damaged or cut short");
}

bool bytes_read(const char *path, int64_t limit, char **bytes, size_t *size, struct error *error)
{
    *bytes = NULL;
    *size = 0;
    struct stat status;
    bool found = stat(path, &status) == 0;
    if (found && !S_ISREG(status.st_mode))
        return error_set(error, ERROR_INPUT, "%s: is not a regular file", path);
    gzFile file = found ? gzopen(path, "rb") : NULL;
    if (!file)
        return error_set(error, ERROR_INPUT, "%s: %s", path, g_strerror(errno));
    bool ok = status.st_size > limit ? refuse_size(limit, error)
                                     : unpack(file, (size_t)status.st_size, limit, bytes, size, error);
    gzclose(file);
    if (!ok)
        g_clear_pointer(bytes, g_free);
    return ok || error_context(error, "%s", path);
}

void bytes_make_plain(char *text)
{
    static const char *const plain[][2] = {{"\uFEFF", ""}, {"\r\n", "\n"}, {"\r", "\n"}, {"\u00A0", " "}, {"−", "-"}};
    for (const char *at = text; *at;) {
        size_t i = 0;
        while (i < G_N_ELEMENTS(plain) && strncmp(at, plain[i][0], strlen(plain[i][0])) != 0)
            i++;
        const char *kept = i < G_N_ELEMENTS(plain) ? plain[i][1] : at;
        at += i < G_N_ELEMENTS(plain) ? strlen(plain[i][0]) : 1;
        if (*kept)
            *text++ = *kept;
    }
    *text = 0;
}

bool bytes_read_text(const char *path, int64_t limit, char **text, struct error *error)
{
    size_t size = 0;
    if (bytes_read(path, limit, text, &size, error) && !g_utf8_validate_len(*text, size, NULL)) {
        g_clear_pointer(text, g_free);
        error_set(error, ERROR_INPUT, "%s: is not text in UTF-8; save it with that encoding", path);
    }
    if (*text)
        bytes_make_plain(*text);
    return *text != NULL;
}
