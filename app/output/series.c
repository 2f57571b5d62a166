#include "app/output/series.h"

#include "app/files/file.h"
#include "app/output/frames.h"
#include "app/output/record.h"

struct series_list {
    GArray *frames;    /* of struct frames: those that have been claimed */
    GArray *intervals; /* of int64_t, one a series */
    const char *results;
    struct writer *writer;
    int64_t claimed, recorded; /* frames of all series, since the start */
};

struct recording_job {
    char *results;
    GArray *frames;
};

struct series_list *series_list_new(void)
{
    struct series_list *list = g_new0(struct series_list, 1);
    list->frames = g_array_new(FALSE, FALSE, sizeof(struct frames));
    list->intervals = g_array_new(FALSE, FALSE, sizeof(int64_t));
    return list;
}

void series_list_free(struct series_list *list)
{
    g_array_unref(list->frames);
    g_array_unref(list->intervals);
    g_free(list);
}

void series_list_add(struct series_list *list, char *pattern, int64_t every)
{
    struct frames frames = {.unfinished = true};
    g_strlcpy(frames.pattern, pattern, sizeof frames.pattern);
    g_free(pattern);
    if (every) {
        g_array_append_val(list->frames, frames);
        g_array_append_val(list->intervals, every);
    }
}

static struct frames *series_at(const struct series_list *list, guint index)
{
    return &g_array_index(list->frames, struct frames, index);
}

static int64_t count_after(const struct series_list *list, guint index, int64_t step)
{
    return frames_after(step, g_array_index(list->intervals, int64_t, index));
}

void series_list_describe(const struct series_list *list, int64_t step, GPtrArray *texts)
{
    for (guint i = 0; i < list->frames->len; i++) {
        struct frames frames = *series_at(list, i);
        frames.count = count_after(list, i, step);
        g_ptr_array_add(texts, frames_text(&frames));
    }
}

bool series_list_start(struct series_list *list, const char *results, struct writer *writer, int64_t step,
                       struct error *error)
{
    if (list->frames->len == 0)
        return true;
    g_autoptr(GArray) earlier = frames_recorded(results);
    for (guint i = 0; i < list->frames->len; i++) {
        struct frames *frames = series_at(list, i), *recorded = frames_lookup(earlier, frames->pattern);
        frames->count = count_after(list, i, step);
        if (recorded && !frames_remove_own(results, recorded, frames->count, error))
            return false;
    }
    if (!frames_record(results, list->frames, error))
        return false;
    /* Otherwise a power cut could leave new frames beside a record that says that the series has ended. */
    if (step >= 0)
        record_sync(results);
    list->results = results;
    list->writer = writer;
    return true;
}

static bool write_record(void *data, struct error *error)
{
    const struct recording_job *job = data;
    return frames_record(job->results, job->frames, error);
}

static void release_recording(void *data)
{
    struct recording_job *job = data;
    g_free(job->results);
    g_array_unref(job->frames);
    g_free(job);
}

/* It is fenced, so the record never counts a frame that is still to be written. */
static bool submit_record(struct series_list *list, struct error *error)
{
    struct recording_job recording = {g_strdup(list->results), g_array_copy(list->frames)};
    struct job job = {write_record, release_recording, g_memdup2(&recording, sizeof recording), .fenced = true};
    list->recorded = list->claimed;
    return writer_submit(list->writer, job, error);
}

bool series_list_claim(struct series_list *list, int64_t step, struct error *error)
{
    /* Ever more rarely, so that the record stays short; frames_find_own finds those that a kill leaves out of it. */
    if (list->claimed - list->recorded >= 16 + list->recorded / 16 && !submit_record(list, error))
        return false;
    for (guint i = 0; i < list->frames->len; i++) {
        struct frames *frames = series_at(list, i);
        if (frames->count == count_after(list, i, step))
            continue;
        g_autofree char *name = frames_path(frames->pattern, frames->count);
        if (file_exists(list->results, name))
            return error_set(
                error, ERROR_WRITE,
                "a frame would replace %s/%s, which lbmsim did not write; move it, and go on with --resume",
                list->results, name);
    }
    for (guint i = 0; i < list->frames->len; i++) {
        list->claimed += count_after(list, i, step) - series_at(list, i)->count;
        series_at(list, i)->count = count_after(list, i, step);
    }
    return true;
}

bool series_list_sync(const struct series_list *list, struct error *error)
{
    bool ok = true;
    for (guint i = 0; ok && i < list->frames->len; i++) {
        g_autofree char *pattern = g_build_filename(list->results, series_at(list, i)->pattern, NULL);
        ok = frames_sync(pattern, error);
    }
    return ok;
}

void series_list_end(struct series_list *list)
{
    struct error kept;
    for (guint i = 0; i < list->frames->len; i++)
        series_at(list, i)->unfinished = false;
    if (list->writer)
        submit_record(list, &kept);
}
