#include "solver/base/parallel.h"

#include <glib.h>

enum { CELLS_A_PART = 1 << 17, MOST_PARTS = 32, MOST_WORKERS = 16 };

struct job {
    void (*work)(void *context, int part, int worker);
    void *context;
    int parts, next_part, next_worker;
};

int parallel_parts(int64_t cells)
{
    return (int)CLAMP(cells / CELLS_A_PART, 1, MOST_PARTS);
}

int parallel_workers(int parts)
{
    int cores = (int)g_get_num_processors();
    return MIN(parts, MIN(cores, MOST_WORKERS));
}

static void *take_parts(void *opaque)
{
    struct job *job = opaque;
    int worker = g_atomic_int_add(&job->next_worker, 1);
    for (int part; (part = g_atomic_int_add(&job->next_part, 1)) < job->parts;)
        job->work(job->context, part, worker);
    return NULL;
}

void parallel_run(int parts, void (*work)(void *context, int part, int worker), void *context)
{
    struct job job = {work, context, .parts = parts};
    GThread *threads[MOST_WORKERS];
    int started = 0;
    while (started + 1 < parallel_workers(parts) && (threads[started] = g_thread_try_new(NULL, take_parts, &job, NULL)))
        started++;
    take_parts(&job);
    while (started > 0)
        g_thread_join(threads[--started]);
}
