#include "app/output/frames.h"

#include "app/files/file.h"
#include "app/output/record.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#define KEY_FRAMES "frames"

/* Threads finish frames out of order, so a killed run may leave this many missing before its last. */
enum { LONGEST_GAP = 32 };

char *frames_path(const char *pattern, int64_t frame)
{
    const char *number = strrchr(pattern, '#');
    return g_strdup_printf("%.*s%06" PRId64 "%s", (int)(number - pattern), pattern, frame, number + 1);
}

static int compare_numbers(const void *first, const void *second)
{
    int64_t a = *(const int64_t *)first, b = *(const int64_t *)second;
    return (a > b) - (a < b);
}

GArray *frames_find(const char *pattern)
{
    g_autofree char *folder = g_path_get_dirname(pattern), *last = g_path_get_basename(pattern);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    GArray *numbers = g_array_new(FALSE, FALSE, sizeof(int64_t));
    size_t prefix = strcspn(last, "#");
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        int64_t frame = strlen(name) > prefix ? g_ascii_strtoll(name + prefix, NULL, 10) : -1;
        g_autofree char *proper = frames_path(last, frame);
        if (frame >= 0 && g_str_equal(name, proper))
            g_array_append_val(numbers, frame);
    }
    g_array_sort(numbers, compare_numbers);
    return numbers;
}

void frames_remove(const char *pattern, int64_t end)
{
    g_autofree char *folder = g_path_get_dirname(pattern);
    g_autoptr(GArray) numbers = frames_find(pattern);
    for (guint i = 0; i < numbers->len && g_array_index(numbers, int64_t, i) < end; i++) {
        g_autofree char *path = frames_path(pattern, g_array_index(numbers, int64_t, i));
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

bool frames_sync(const char *pattern, struct error *error)
{
    g_autofree char *folder = g_path_get_dirname(pattern);
    g_autoptr(GArray) numbers = frames_find(pattern);
    for (guint i = 0; i < numbers->len; i++) {
        g_autofree char *path = frames_path(pattern, g_array_index(numbers, int64_t, i));
        if (!sync_path(path))
            return file_fail("write", path, error);
    }
    file_try_sync(folder);
    return true;
}

char *frames_text(const struct frames *frames)
{
    return g_strdup_printf("%s %" PRId64 "%s", frames->pattern, frames->count, frames->unfinished ? "+" : "");
}

bool frames_parse(struct frames *frames, const char *text)
{
    const char *slash = strchr(text, '/'), *space = strrchr(text, ' '), *number = strrchr(text, '#');
    if (!slash || !space || !number || number < slash || space < number ||
        (size_t)(space - text) >= sizeof frames->pattern)
        return false;
    /* A record that came with someone else's results must not lead outside them. */
    if (text[strspn(text, ".")] == '/' || strchr(slash + 1, '/'))
        return false;
    *frames = (struct frames){.count = g_ascii_strtoll(space, NULL, 10), .unfinished = g_str_has_suffix(text, "+")};
    memcpy(frames->pattern, text, space - text);
    return frames->count >= 0;
}

bool frames_record(const char *results, const GArray *series, struct error *error)
{
    g_auto(GStrv) texts = g_new0(char *, series->len + 1);
    for (guint i = 0; i < series->len; i++)
        texts[i] = frames_text(&g_array_index(series, struct frames, i));
    return record_add(results, KEY_FRAMES, (const char *const *)texts, error);
}

struct frames *frames_lookup(const GArray *series, const char *pattern)
{
    for (guint i = 0; i < series->len; i++)
        if (g_str_equal(g_array_index(series, struct frames, i).pattern, pattern))
            return &g_array_index(series, struct frames, i);
    return NULL;
}

GArray *frames_recorded(const char *results)
{
    g_auto(GStrv) texts = record_read(results, KEY_FRAMES);
    GArray *series = g_array_new(FALSE, FALSE, sizeof(struct frames));
    struct frames frames;
    for (guint i = g_strv_length(texts); i-- > 0;)
        if (frames_parse(&frames, texts[i]) && !frames_lookup(series, frames.pattern))
            g_array_append_val(series, frames);
    return series;
}

/* Whether a file starts as lbmsim's of that kind do, or is empty, as a power cut may leave one. */
static bool looks_like_frame(const char *path)
{
    static const struct {
        const char *extension, *mark;
    } kinds[] = {
        {".png", "lbmsim"}, {".vti", "NumberOfTuples=\"1\" format=\"ascii\">"}, {".npy", "f4', 'fortran_order"}};
    char start[1024];
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    if (descriptor < 0)
        return false;
    ssize_t size = read(descriptor, start, sizeof start);
    close(descriptor);
    for (size_t i = 0; size > 0 && i < G_N_ELEMENTS(kinds); i++)
        if (g_str_has_suffix(path, kinds[i].extension))
            return memmem(start, size, kinds[i].mark, strlen(kinds[i].mark)) != NULL;
    return size >= 0;
}

/* A killed run's last frames are those that go on from the recorded ones, and look like them. */
GArray *frames_find_own(const char *results, const struct frames *frames)
{
    g_autofree char *pattern = g_build_filename(results, frames->pattern, NULL);
    GArray *numbers = frames_find(pattern);
    guint own = 0;
    int64_t next = frames->count;
    for (guint i = 0; i < numbers->len; i++) {
        int64_t frame = g_array_index(numbers, int64_t, i);
        if (frame >= frames->count) {
            g_autofree char *path = frames_path(pattern, frame);
            if (!frames->unfinished || frame - next >= LONGEST_GAP || !looks_like_frame(path))
                continue;
            next = frame + 1;
        }
        g_array_index(numbers, int64_t, own++) = frame;
    }
    return g_array_set_size(numbers, own);
}

/* The last goes first, so that an interruption leaves no gap. */
bool frames_remove_own(const char *results, const struct frames *frames, int64_t first, struct error *error)
{
    g_autofree char *pattern = g_build_filename(results, frames->pattern, NULL), *folder = g_path_get_dirname(pattern);
    g_autoptr(GArray) numbers = frames_find_own(results, frames);
    for (guint i = numbers->len; i-- > 0 && g_array_index(numbers, int64_t, i) >= first;) {
        g_autofree char *path = frames_path(pattern, g_array_index(numbers, int64_t, i));
        if (!file_remove(path, error))
            return false;
    }
    file_remove_temporaries(folder);
    return true;
}
