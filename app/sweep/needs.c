#include "app/sweep/needs.h"

#include "app/run/checkpoint.h"
#include "app/run/outcome.h"
#include "app/sweep/points.h"

struct point_needs {
    int point;
    char **names;
};

static void clear_need(void *need)
{
    g_strfreev(((struct point_needs *)need)->names);
}

GArray *needs_new(void)
{
    GArray *needs = g_array_new(FALSE, FALSE, sizeof(struct point_needs));
    g_array_set_clear_func(needs, clear_need);
    return needs;
}

void needs_add(GArray *needs, int point, const struct setup *setup)
{
    struct point_needs need = {point, folder_run_names(&setup->requests)};
    g_array_append_val(needs, need);
}

static bool has_ended_for_good(const char *folder)
{
    struct outcome outcome;
    bool has_ended = outcome_read(folder, &outcome) && status_is_final(outcome.status);
    outcome_clear(&outcome);
    return has_ended && !checkpoint_exists(folder);
}

bool needs_check(const GArray *needs, const char *folder, enum claim claim, struct error *error)
{
    for (guint i = 0; i < needs->len; i++) {
        const struct point_needs *need = &g_array_index(needs, struct point_needs, i);
        g_autofree char *point = points_folder(folder, need->point);
        if (!(claim == CLAIM_KEEP && has_ended_for_good(point)) &&
            !folder_check_point(folder, point, claim, (const char *const *)need->names, error))
            return false;
    }
    return true;
}
