#include "app/output/writer.h"

/* The queue holds this much, or one job of any size. */
enum { QUEUE_BYTES = 384 << 20, QUEUE_JOBS = 256, MOST_THREADS = 32 };

struct writer {
    GThreadPool *pool;
    GMutex lock;
    GCond ended;
    GQueue entries; /* jobs that have not ended, oldest first */
    size_t bytes;
    struct error failure;
};

struct entry {
    struct job job;
    bool started;
};

static void start(struct writer *writer, struct entry *entry)
{
    entry->started = true;
    g_thread_pool_push(writer->pool, entry, NULL);
}

static void retire(struct writer *writer, struct entry *entry)
{
    writer->bytes -= entry->job.bytes;
    g_queue_remove(&writer->entries, entry);
    g_free(entry);
    struct entry *oldest = g_queue_peek_head(&writer->entries);
    if (oldest && !oldest->started)
        start(writer, oldest);
    g_cond_broadcast(&writer->ended);
}

static void work(void *item, void *context)
{
    struct entry *entry = item;
    struct writer *writer = context;
    g_mutex_lock(&writer->lock);
    bool skip = writer->failure.kind != ERROR_NONE;
    g_mutex_unlock(&writer->lock);

    struct error error = {0};
    bool ok = skip || entry->job.run(entry->job.data, &error);
    if (entry->job.release)
        entry->job.release(entry->job.data);

    g_mutex_lock(&writer->lock);
    if (!ok && writer->failure.kind == ERROR_NONE)
        writer->failure = error;
    retire(writer, entry);
    g_mutex_unlock(&writer->lock);
}

struct writer *writer_open(int threads)
{
    struct writer *writer = g_new0(struct writer, 1);
    g_mutex_init(&writer->lock);
    g_cond_init(&writer->ended);
    if (threads <= 0)
        threads = MIN((int)g_get_num_processors(), MOST_THREADS);
    writer->pool = g_thread_pool_new(work, writer, threads, TRUE, NULL);
    return writer;
}

static bool report_and_unlock(struct writer *writer, struct error *error)
{
    bool ok = writer->failure.kind == ERROR_NONE;
    if (!ok)
        *error = writer->failure;
    g_mutex_unlock(&writer->lock);
    return ok;
}

bool writer_submit(struct writer *writer, struct job job, struct error *error)
{
    g_mutex_lock(&writer->lock);
    while (writer->entries.length >= QUEUE_JOBS || (writer->entries.length && writer->bytes + job.bytes > QUEUE_BYTES))
        g_cond_wait(&writer->ended, &writer->lock);
    struct entry *entry = g_new0(struct entry, 1);
    entry->job = job;
    writer->bytes += job.bytes;
    g_queue_push_tail(&writer->entries, entry);
    if (!job.fenced || writer->entries.length == 1)
        start(writer, entry);
    return report_and_unlock(writer, error);
}

bool writer_drain(struct writer *writer, struct error *error)
{
    g_mutex_lock(&writer->lock);
    while (writer->entries.length)
        g_cond_wait(&writer->ended, &writer->lock);
    return report_and_unlock(writer, error);
}

void writer_close(struct writer *writer)
{
    if (!writer)
        return;
    struct error dropped;
    writer_drain(writer, &dropped);
    g_thread_pool_free(writer->pool, FALSE, TRUE);
    g_cond_clear(&writer->ended);
    g_mutex_clear(&writer->lock);
    g_free(writer);
}
