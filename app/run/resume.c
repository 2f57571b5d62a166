#include "app/run/resume.h"

#include "app/ranks/errand.h"
#include "app/run/checkpoint.h"
#include "app/run/folder.h"

#include <math.h>

#define KEY_PEAK "peak"

static bool keep_earlier_step(const struct run *run, const char *fingerprint, struct error *error)
{
    double dt = setup_earlier_step(fingerprint);
    if (!(dt > 0 && isfinite(dt)))
        return true;
    errand_announce(run->point.setup->problem.ranks, (struct errand){ERRAND_KEEP_STEP, .dt = dt});
    return setup_keep_step(run->point.setup, dt, error);
}

static bool match_physics(const struct run *run, struct error *error)
{
    g_auto(GStrv) recorded = folder_recall(run->point.folder, FOLDER_KEY_PHYSICS);
    if (recorded[0])
        return (setup_matches(run->point.setup, recorded[0], error) && keep_earlier_step(run, recorded[0], error)) ||
               error_context(error, "cannot resume %s", run->point.folder);
    g_autofree char *fingerprint = setup_fingerprint(run->point.setup);
    return folder_remember(run->point.folder, FOLDER_KEY_PHYSICS, (const char *[]){fingerprint, NULL}, error);
}

static bool slow_down(struct setup *setup, double peak_speed, struct error *error)
{
    errand_announce(setup->problem.ranks, (struct errand){ERRAND_SLOW_DOWN, .peak_speed = peak_speed});
    return setup_slow_down(setup, peak_speed, error);
}

static bool repeat_slowdowns(struct run *run, struct error *error)
{
    g_auto(GStrv) peaks = folder_recall(run->point.folder, KEY_PEAK);
    for (; peaks[run->restarts]; run->restarts++)
        if (!slow_down(run->point.setup, g_ascii_strtod(peaks[run->restarts], NULL), error))
            return false;
    return true;
}

bool resume_slow_down(struct run *run, double peak_speed, struct error *error)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    const char *values[] = {g_ascii_dtostr(text, sizeof text, peak_speed), NULL};
    run->restarts++;
    return slow_down(run->point.setup, peak_speed, error) && folder_remove(run->point.folder, CHECKPOINT_FILE, error) &&
           folder_remember(run->point.folder, KEY_PEAK, values, error);
}

static bool find_ending(struct run *run, bool *has_ended, struct error *error)
{
    const char *folder = run->point.folder;
    struct outcome outcome;
    enum status status;
    *has_ended = outcome_read(folder, &outcome) && status_is_final(outcome.status);
    bool wants_more =
        *has_ended && outcome.status != STATUS_DIVERGED &&
        !run_is_over(&run->point.setup->requests.run, outcome.steps, outcome_value(&outcome, "residual"), &status);
    outcome_clear(&outcome);
    if (!wants_more)
        return true;
    if (checkpoint_exists(folder))
        *has_ended = false;
    else if (run->resources->is_sweep)
        progress_warn(&run->resources->progress, "%s has ended and kept no checkpoint, so it stays as it is", folder);
    else
        return error_set(
            error, ERROR_INPUT,
            "%s has ended and kept no checkpoint, so it cannot be extended; run it again with --overwrite, "
            "and set checkpoint.final = yes to keep one",
            folder);
    return true;
}

static bool reserve_names(const struct run *run, struct error *error)
{
    g_auto(GStrv) names = folder_run_names(&run->point.setup->requests);
    return folder_reserve_all(run->point.folder, (const char *const *)names, error);
}

bool resume_prepare(struct run *run, bool *has_ended, struct error *error)
{
    return match_physics(run, error) && repeat_slowdowns(run, error) && find_ending(run, has_ended, error) &&
           (*has_ended || reserve_names(run, error));
}

bool resume_clear_ending(const struct run *run, struct error *error)
{
    return folder_remove(run->point.folder, SUMMARY_FILE, error) &&
           folder_remove(run->point.folder, HISTORY_PLOT, error);
}
