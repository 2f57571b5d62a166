#include "app/sweep/needs.h"

#include "app/run/checkpoint.h"
#include "app/run/outcome.h"

struct point_needs {
    int point;
    char **names;
    guint physics; /* a hash of the fingerprint */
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
    g_autofree char *fingerprint = setup_fingerprint(setup);
    struct point_needs need = {point, folder_run_names(&setup->requests), g_str_hash(fingerprint)};
    g_array_append_val(needs, need);
}

static bool has_ended_for_good(const char *folder)
{
    struct outcome outcome;
    bool has_ended = outcome_read(folder, &outcome) && status_is_final(outcome.status);
    outcome_clear(&outcome);
    return has_ended && !checkpoint_exists(folder);
}

/* That of a point that has started, or NULL; g_free it. */
static char *recorded_physics(const char *folder)
{
    g_auto(GStrv) recorded = folder_recall(folder, FOLDER_KEY_PHYSICS);
    return recorded[0] && folder_holds_results(folder) ? g_strdup(recorded[0]) : NULL;
}

/* Builds a row's values in the present case, if it can, and compares that with what the row was run with. */
static bool match_physics(const struct roster *roster, int row, const char *physics, bool *built, struct error *error)
{
    g_autofree char *folder = roster_folder(roster, row);
    struct swept_value values[LIMIT_SWEEP_KEYS];
    struct setup *setup = NULL;
    roster_values(roster, row, values);
    *built = points_open_values(roster->points, values, &setup, error) && setup_build(setup, true, error);
    bool ok = *built && setup_matches(setup, physics, error);
    setup_close(setup);
    return ok || error_context(error, "cannot resume %s", folder);
}

/* The table has other shards' points too, and those of earlier lists. All are of one case, so one can answer for them;
 * it must be one that can still be built, as the file of another may be gone. */
static bool match_other_points(const struct roster *roster, struct error *error)
{
    bool ok = true, built = false;
    for (int row = 0; !built && row < roster->count; row++) {
        g_autofree char *folder = roster_folder(roster, row), *physics = recorded_physics(folder);
        if (physics)
            ok = match_physics(roster, row, physics, &built, error);
    }
    return ok;
}

bool needs_check(const GArray *needs, const struct roster *roster, enum claim claim, struct error *error)
{
    bool resumes = claim == CLAIM_KEEP, any_matched = false, built = false;
    for (guint i = 0; i < needs->len; i++) {
        const struct point_needs *need = &g_array_index(needs, struct point_needs, i);
        g_autofree char *folder = roster_folder(roster, need->point),
                        *physics = resumes ? recorded_physics(folder) : NULL;
        if (physics && g_str_hash(physics) != need->physics &&
            !match_physics(roster, need->point, physics, &built, error))
            return false;
        any_matched = any_matched || physics;
        if (!(resumes && has_ended_for_good(folder)) &&
            !folder_check_point(roster->folder, folder, claim, (const char *const *)need->names, error))
            return false;
    }
    return !resumes || any_matched || match_other_points(roster, error);
}
