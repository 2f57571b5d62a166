#include "app/accuracy/report.h"

#include "app/accuracy/main_results.h"
#include "app/files/file.h"
#include "app/run/folder.h"
#include "app/run/progress.h"
#include "app/run/summary.h"

#include <math.h>

static const struct grid_run *last_run(const struct study *study)
{
    return study->runs->pdata[study->runs->len - 1];
}

static GString *add_weakest(GString *text, struct weakest weakest)
{
    g_string_append_printf(text, "%s may be off by %.*g%%", weakest.name, 2 + (weakest.error > 0.99),
                           100 * weakest.error);
    return text;
}

char *report_last_run(const struct study *study)
{
    const struct grid_run *run = last_run(study);
    const struct outcome *outcome = &run->outcome;
    GString *text = g_string_new("grid       ");
    for (int a = 0; a < 2 + (outcome->size[2] > 0); a++)
        g_string_append_printf(text, "%s%d", a ? " x " : "", outcome->cells[a]);
    if (study->ladder.levels)
        g_string_append_printf(text, ", refined %d-fold", 1 << study->ladder.levels);
    if (run->slowing)
        g_string_append_printf(text, ", 1/%d of the time step", 1 << run->slowing);
    g_autofree char *duration = duration_text(outcome->wall_seconds);
    g_string_append_printf(text, ": %s (%s)", status_names[outcome->status], duration);
    struct weakest weakest = study_weakest(study);
    if (weakest.name && !outcome->message)
        add_weakest(g_string_append(text, "; "), weakest);
    g_string_append_c(text, '\n');
    return g_string_free(text, FALSE);
}

char *report_shortfall(const struct study *study, const char *obstacle)
{
    if (study->end == STUDY_REACHED)
        return NULL;
    GString *text = g_string_new(NULL);
    struct weakest weakest = study_weakest(study);
    g_string_printf(text, "the accuracy of %g%% was not reached: ", 100 * study->ladder.accuracy);
    if (weakest.name)
        g_string_append(add_weakest(text, weakest), ", and ");
    if (study->end == STUDY_STALLED)
        g_string_append(text, "the grids do not converge; to judge other results, name them in [results]");
    else if (study->end == STUDY_UNJUDGED)
        g_string_append(text, "the case has no main result to judge it by; name one in [results]");
    else if (study->end == STUDY_FAILED)
        g_string_append_printf(text, "%s failed: %s", last_run(study)->folder, last_run(study)->outcome.message);
    else
        g_string_append(text, obstacle);
    return g_string_free(text, FALSE);
}

char *report_results(const struct study *study, const char *folder)
{
    const struct grid_run *finest[GRIDS_AN_ESTIMATE];
    GString *text = g_string_new(NULL);
    bool estimated = study_finest(study, finest);
    if (study->end == STUDY_REACHED)
        g_string_append_printf(text, "the main results are within %g%%\n", 100 * study->ladder.accuracy);
    for (int i = 0; estimated && i < finest[0]->outcome.result_count; i++) {
        const char *name = finest[0]->outcome.results[i].name;
        if (finest[0]->sizes[i] == 0)
            continue;
        struct estimate estimate = study_estimate(study, name);
        g_string_append_printf(text, "  %-24s % -13.6g +- %.2g", name,
                               main_results_value(&finest[0]->outcome, name).value, estimate.error);
        if (!isnan(estimate.order))
            g_string_append_printf(text, ", of order %.1f towards %.6g", estimate.order, estimate.extrapolated);
        g_string_append_c(text, '\n');
    }
    if (finest[0])
        g_string_append_printf(text, "results are in %s, and the finest grid's pictures and fields in %s\n", folder,
                               finest[0]->folder);
    return g_string_free(text, FALSE);
}

bool report_save(const struct study *study, const char *folder, const char *message, struct error *error)
{
    const struct grid_run *finest[GRIDS_AN_ESTIMATE];
    study_finest(study, finest);
    const struct grid_run *run = finest[0] ? finest[0] : last_run(study);
    g_autoptr(GString) table = g_string_new(CONVERGENCE_COLUMNS "\n");
    g_autofree double *errors = g_new(double, run->outcome.result_count);
    for (int i = 0; i < run->outcome.result_count; i++) {
        const char *name = run->outcome.results[i].name;
        struct estimate estimate = study_estimate(study, name);
        errors[i] = estimate.error;
        if (!convergence_applies(name))
            continue;
        g_string_append(table, name);
        convergence_append(table, main_results_value(&run->outcome, name), estimate);
    }
    g_autofree char *path = g_build_filename(folder, CONVERGENCE_TABLE, NULL);
    return folder_reserve_all(folder, (const char *[]){CONVERGENCE_TABLE, SUMMARY_FILE, NULL}, error) &&
           file_save(path, table->str, table->len, FILE_CACHED, error) &&
           summary_save_with_errors(run->folder, errors, message, folder, error);
}
