/* Stands in for mpi.c in a build without MPI, where every process is alone and so has nothing to exchange. */
#include "solver/ranks/ranks.h"

/* NOLINTBEGIN(readability-non-const-parameter) */

bool ranks_connect(struct ranks *ranks, struct error *error)
{
    return error_set(error, ERROR_INPUT,
                     "a launcher started %d processes, but this lbmsim was built without MPI; install MPI (on Debian, "
                     "libopenmpi-dev) and build it again, or let each run by itself with --alone",
                     ranks->count);
}

void ranks_disconnect(G_GNUC_UNUSED struct ranks *ranks)
{
}

void ranks_combine(G_GNUC_UNUSED const struct ranks *ranks, G_GNUC_UNUSED enum combination combination,
                   G_GNUC_UNUSED double *values, G_GNUC_UNUSED size_t count)
{
}

void ranks_broadcast(G_GNUC_UNUSED const struct ranks *ranks, G_GNUC_UNUSED int from, G_GNUC_UNUSED void *bytes,
                     G_GNUC_UNUSED size_t size)
{
}

void ranks_gather(G_GNUC_UNUSED const struct ranks *ranks, G_GNUC_UNUSED GArray *array, G_GNUC_UNUSED bool everywhere)
{
}

GByteArray *ranks_exchange(G_GNUC_UNUSED const struct ranks *ranks, G_GNUC_UNUSED GByteArray *const *parts)
{
    g_assert_not_reached();
}

void ranks_trade(G_GNUC_UNUSED const struct message *messages, G_GNUC_UNUSED int count)
{
}

int ranks_alarm(G_GNUC_UNUSED const struct ranks *ranks, int code)
{
    return code;
}

void ranks_meet(G_GNUC_UNUSED const struct ranks *ranks, G_GNUC_UNUSED void (*meanwhile)(const struct ranks *ranks))
{
}

/* NOLINTEND(readability-non-const-parameter) */
