/* The processes that an MPI launcher started together. NULL stands for a process that is alone, and is allowed
 * everywhere. Rank 0 is the leader. Unless it says otherwise, every rank must make each call, in the same order, and
 * from the thread that opened them. */
#pragma once

#include "solver/base/error.h"

struct ranks {
    int index, count;
    int node_index, node_count; /* among those on this machine */
    struct wire *wire;
    struct error *failure; /* the one that all know of; its message is empty until then */
};

/* What the environment says: NULL unless a launcher has started several processes. They talk only after ranks_connect.
 */
struct ranks *ranks_launched(void);
void ranks_close(struct ranks *ranks);

static inline int ranks_index(const struct ranks *ranks)
{
    return ranks ? ranks->index : 0;
}

static inline int ranks_count(const struct ranks *ranks)
{
    return ranks ? ranks->count : 1;
}

static inline bool ranks_lead(const struct ranks *ranks)
{
    return ranks_index(ranks) == 0;
}

/* True if every rank is ok. Otherwise all get the error of the first that is not, and every later call fails at once.
 * So a rank that fails simply returns: work that needs all ranks begins with this call, and a command ends with it. */
bool ranks_agree(const struct ranks *ranks, bool ok, struct error *error);
/* Agrees, and then gives every rank the leader's bytes. */
bool ranks_follow(const struct ranks *ranks, void *bytes, size_t size, struct error *error);
/* The highest of the ranks' values; the bytes become those of the first rank that has it. */
double ranks_highest(const struct ranks *ranks, double value, void *bytes, size_t size);
/* Whether these bytes are the same on every rank. */
bool ranks_match(const struct ranks *ranks, const void *bytes, size_t size);
/* Replaces the text, which is from g_malloc or NULL, by the leader's. */
void ranks_share_text(const struct ranks *ranks, char **text);

/* ---- mpi.c, or serial.c in a build without MPI ---- */

/* Starts MPI. Not for NULL. */
bool ranks_connect(struct ranks *ranks, struct error *error);
void ranks_disconnect(struct ranks *ranks);

enum combination { COMBINE_SUM, COMBINE_MIN, COMBINE_MAX };

/* Replaces each value by its combination over all ranks. */
void ranks_combine(const struct ranks *ranks, enum combination combination, double *values, size_t count);
void ranks_broadcast(const struct ranks *ranks, int from, void *bytes, size_t size);
/* The leader's array becomes those of all ranks, joined in their order; or every rank's does. */
void ranks_gather(const struct ranks *ranks, GArray *array, bool everywhere);
/* Takes an array of bytes for each rank, and returns what all have for this one, joined. Not for NULL. */
GByteArray *ranks_exchange(const struct ranks *ranks, GByteArray *const *parts);

struct message {
    int rank; /* the other one */
    bool outgoing;
    void *bytes; /* nothing goes from or to NULL */
    size_t size; /* a multiple of 4 */
};

/* Only the ranks at their ends take part, and each pair lists its messages in the same order. */
void ranks_trade(const struct message *messages, int count);

/* Any rank may call this at any time, and it never waits. A code other than 0 goes out to all ranks. Returns the first
 * code that this rank has raised or heard, or 0. */
int ranks_alarm(const struct ranks *ranks, int code);
/* Waits for all ranks, and keeps calling `meanwhile` unless that is NULL. */
void ranks_meet(const struct ranks *ranks, void (*meanwhile)(const struct ranks *ranks));

static inline double ranks_combined(const struct ranks *ranks, enum combination combination, double value)
{
    ranks_combine(ranks, combination, &value, 1);
    return value;
}
