/* The only file that talks to MPI. A call that fails ends every rank, which is MPI's default. */
#include "solver/ranks/ranks.h"

#include <mpi.h>
#include <sched.h>
#include <string.h>

/* The checker does not know that MPI_Test completes a request. NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker) */

enum { TAG_TRADE, TAG_ALARM };

struct wire {
    int alarm;             /* the first code raised or heard */
    int alarms_heard;      /* each rank raises at most one */
    MPI_Request *outgoing; /* one a rank, once this one has raised it */
};

/* MPI's own waits spin. A rank may wait for as long as the leader draws, so a long wait sleeps instead, in naps of a
 * hundredth of its length so far. */
static void doze(MPI_Request *request, const struct ranks *ranks, void (*meanwhile)(const struct ranks *ranks))
{
    enum { SPIN_MICROSECONDS = 2000, LONGEST_NAP = 10000 };
    gint64 start = g_get_monotonic_time();
    for (int done = 0; MPI_Test(request, &done, MPI_STATUS_IGNORE) == MPI_SUCCESS && !done;) {
        gint64 waited = g_get_monotonic_time() - start;
        if (meanwhile)
            meanwhile(ranks);
        if (waited > SPIN_MICROSECONDS)
            g_usleep((gulong)MIN(waited / 100, LONGEST_NAP));
        else
            sched_yield();
    }
}

bool ranks_connect(struct ranks *ranks, struct error *error)
{
    int provided, count;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
    ranks->wire = g_new0(struct wire, 1);
    MPI_Comm_size(MPI_COMM_WORLD, &count);
    if (count != ranks->count)
        return error_set(error, ERROR_INPUT,
                         "the launcher started %d processes, but MPI has joined %d; use the mpirun of the MPI that "
                         "lbmsim was built with, or srun --mpi=pmix; or run by itself with --alone",
                         ranks->count, count);
    MPI_Comm node;
    MPI_Comm_rank(MPI_COMM_WORLD, &ranks->index);
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    MPI_Comm_rank(node, &ranks->node_index);
    MPI_Comm_size(node, &ranks->node_count);
    MPI_Comm_free(&node);
    return true;
}

static void hear_alarm(struct wire *wire)
{
    int code;
    MPI_Recv(&code, 1, MPI_INT, MPI_ANY_SOURCE, TAG_ALARM, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    wire->alarm = wire->alarm ? wire->alarm : code;
    wire->alarms_heard++;
}

/* No message may be under way when MPI ends. */
void ranks_disconnect(struct ranks *ranks)
{
    struct wire *wire = ranks->wire;
    int alarms = (int)ranks_combined(ranks, COMBINE_SUM, wire->outgoing != NULL);
    while (wire->alarms_heard < alarms)
        hear_alarm(wire);
    if (wire->outgoing)
        MPI_Waitall(ranks->count, wire->outgoing, MPI_STATUSES_IGNORE);
    g_free(wire->outgoing);
    g_clear_pointer(&ranks->wire, g_free);
    MPI_Finalize();
}

int ranks_alarm(const struct ranks *ranks, int code)
{
    if (!ranks)
        return code;
    struct wire *wire = ranks->wire;
    if (code && !wire->alarm) {
        wire->alarm = code;
        wire->outgoing = g_new(MPI_Request, ranks->count);
        for (int to = 0; to < ranks->count; to++)
            MPI_Isend(&wire->alarm, 1, MPI_INT, to, TAG_ALARM, MPI_COMM_WORLD, &wire->outgoing[to]);
    }
    int waiting = 0;
    MPI_Iprobe(MPI_ANY_SOURCE, TAG_ALARM, MPI_COMM_WORLD, &waiting, MPI_STATUS_IGNORE);
    if (waiting)
        hear_alarm(wire);
    return wire->alarm;
}

void ranks_meet(const struct ranks *ranks, void (*meanwhile)(const struct ranks *ranks))
{
    if (!ranks)
        return;
    MPI_Request request;
    MPI_Ibarrier(MPI_COMM_WORLD, &request);
    doze(&request, ranks, meanwhile);
}

void ranks_combine(const struct ranks *ranks, enum combination combination, double *values, size_t count)
{
    if (!ranks || count == 0)
        return;
    MPI_Op operation = combination == COMBINE_SUM ? MPI_SUM : combination == COMBINE_MIN ? MPI_MIN : MPI_MAX;
    MPI_Request request;
    MPI_Iallreduce(MPI_IN_PLACE, values, (int)count, MPI_DOUBLE, operation, MPI_COMM_WORLD, &request);
    doze(&request, ranks, NULL);
}

void ranks_broadcast(const struct ranks *ranks, int from, void *bytes, size_t size)
{
    if (!ranks || size == 0)
        return;
    MPI_Request request;
    MPI_Ibcast(bytes, (int)size, MPI_BYTE, from, MPI_COMM_WORLD, &request);
    doze(&request, ranks, NULL);
}

void ranks_gather(const struct ranks *ranks, GArray *array, bool everywhere)
{
    if (!ranks)
        return;
    g_autofree int *counts = g_new(int, ranks->count), *starts = g_new0(int, ranks->count + 1);
    int own = (int)array->len, size = (int)g_array_get_element_size(array);
    MPI_Request request;
    MPI_Iallgather(&own, 1, MPI_INT, counts, 1, MPI_INT, MPI_COMM_WORLD, &request);
    doze(&request, ranks, NULL);
    for (int rank = 0; rank < ranks->count; rank++)
        starts[rank + 1] = starts[rank] + counts[rank];
    if (starts[ranks->count] == 0)
        return;

    MPI_Datatype element;
    MPI_Type_contiguous(size, MPI_BYTE, &element);
    MPI_Type_commit(&element);
    if (everywhere || ranks_lead(ranks))
        g_array_set_size(array, starts[ranks->count]);
    if (everywhere) {
        memmove(array->data + (size_t)starts[ranks->index] * size, array->data, (size_t)own * size);
        MPI_Allgatherv(MPI_IN_PLACE, 0, element, array->data, counts, starts, element, MPI_COMM_WORLD);
    } else {
        bool leads = ranks_lead(ranks);
        MPI_Gatherv(leads ? MPI_IN_PLACE : array->data, own, element, leads ? array->data : NULL, counts, starts,
                    element, 0, MPI_COMM_WORLD);
    }
    MPI_Type_free(&element);
}

GByteArray *ranks_exchange(const struct ranks *ranks, GByteArray *const *parts)
{
    int count = ranks->count;
    g_autofree unsigned *sent = g_new(unsigned, count), *received = g_new(unsigned, count);
    for (int rank = 0; rank < count; rank++)
        sent[rank] = parts[rank]->len;
    MPI_Alltoall(sent, 1, MPI_UNSIGNED, received, 1, MPI_UNSIGNED, MPI_COMM_WORLD);
    GByteArray *joined = g_byte_array_new();
    for (int rank = 0; rank < count; rank++)
        g_byte_array_set_size(joined, joined->len + received[rank]);
    g_autofree struct message *messages = g_new(struct message, 2 * count);
    for (size_t rank = 0, start = 0; rank < (size_t)count; start += received[rank++]) {
        messages[2 * rank] =
            (struct message){(int)rank, false, received[rank] ? joined->data + start : NULL, received[rank]};
        messages[2 * rank + 1] = (struct message){(int)rank, true, sent[rank] ? parts[rank]->data : NULL, sent[rank]};
    }
    ranks_trade(messages, 2 * count);
    return joined;
}

void ranks_trade(const struct message *messages, int count)
{
    g_autofree MPI_Request *requests = g_new(MPI_Request, count);
    int started = 0;
    for (const struct message *message = messages; message < messages + count; message++) {
        int words = (int)(message->size / 4);
        if (message->bytes && message->outgoing)
            MPI_Isend(message->bytes, words, MPI_UINT32_T, message->rank, TAG_TRADE, MPI_COMM_WORLD,
                      &requests[started++]);
        else if (message->bytes)
            MPI_Irecv(message->bytes, words, MPI_UINT32_T, message->rank, TAG_TRADE, MPI_COMM_WORLD,
                      &requests[started++]);
    }
    if (started)
        MPI_Waitall(started, requests, MPI_STATUSES_IGNORE);
}

/* NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker) */
