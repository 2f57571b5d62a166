#include "solver/ranks/ranks.h"

#include <string.h>

/* What Open MPI, MPICH and its kin, and srun tell their processes. */
static const struct {
    const char *count, *index;
} launchers[] = {
    {"OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_RANK"},
    {"PMI_SIZE", "PMI_RANK"},
    {"SLURM_STEP_NUM_TASKS", "SLURM_PROCID"},
};

static int number_in(const char *variable)
{
    const char *text = g_getenv(variable);
    guint64 number = 0;
    return text && g_ascii_string_to_unsigned(text, 10, 0, INT_MAX, &number, NULL) ? (int)number : 0;
}

struct ranks *ranks_launched(void)
{
    struct ranks launched = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(launchers) && launched.count == 0; i++)
        launched = (struct ranks){.index = number_in(launchers[i].index), .count = number_in(launchers[i].count)};
    launched.failure = launched.count > 1 ? g_new0(struct error, 1) : NULL;
    return launched.count > 1 ? g_memdup2(&launched, sizeof launched) : NULL;
}

void ranks_close(struct ranks *ranks)
{
    if (ranks && ranks->wire)
        ranks_disconnect(ranks);
    g_free(ranks ? ranks->failure : NULL);
    g_free(ranks);
}

bool ranks_agree(const struct ranks *ranks, bool ok, struct error *error)
{
    if (!ranks)
        return ok;
    if (*ranks->failure->message) {
        *error = ok ? *ranks->failure : *error;
        return false;
    }
    int first = (int)ranks_combined(ranks, COMBINE_MIN, ok ? ranks->count : ranks->index);
    if (first == ranks->count)
        return true;
    if (first > 0 && first == ranks->index && error->kind != ERROR_INPUT)
        error_context(error, "rank %d on %s", first, g_get_host_name());
    ranks_broadcast(ranks, first, error, sizeof *error);
    *ranks->failure = *error;
    return false;
}

bool ranks_follow(const struct ranks *ranks, void *bytes, size_t size, struct error *error)
{
    if (!ranks_agree(ranks, true, error))
        return false;
    ranks_broadcast(ranks, 0, bytes, size);
    return true;
}

double ranks_highest(const struct ranks *ranks, double value, void *bytes, size_t size)
{
    double highest = ranks_combined(ranks, COMBINE_MAX, value);
    double first = ranks_combined(ranks, COMBINE_MIN, value < highest ? ranks_count(ranks) : ranks_index(ranks));
    ranks_broadcast(ranks, (int)first, bytes, size);
    return highest;
}

bool ranks_match(const struct ranks *ranks, const void *bytes, size_t size)
{
    if (!ranks)
        return true;
    g_autofree char *own = g_compute_checksum_for_data(G_CHECKSUM_SHA256, bytes, size), *leaders = g_strdup(own);
    ranks_share_text(ranks, &leaders);
    return ranks_combined(ranks, COMBINE_MIN, g_str_equal(own, leaders)) != 0;
}

void ranks_share_text(const struct ranks *ranks, char **text)
{
    size_t size = *text ? strlen(*text) + 1 : 0;
    ranks_broadcast(ranks, 0, &size, sizeof size);
    if (!ranks_lead(ranks))
        *text = g_realloc(*text, size);
    ranks_broadcast(ranks, 0, *text, size);
}
