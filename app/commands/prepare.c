/* What `run` and `check` do alike, on one rank or several. */
#include "app/commands/commands.h"
#include "app/ranks/errand.h"
#include "app/ranks/follower.h"

#include <string.h>

static char **leaders_settings(const struct ranks *ranks, char **settings)
{
    guint count = settings ? g_strv_length(settings) : 0;
    ranks_broadcast(ranks, 0, &count, sizeof count);
    char **shared = g_new0(char *, count + 1);
    for (guint i = 0; i < count; i++) {
        shared[i] = ranks_lead(ranks) && settings ? g_strdup(settings[i]) : NULL;
        ranks_share_text(ranks, &shared[i]);
    }
    return shared;
}

bool command_load(const struct arguments *arguments, char **settings, struct case_file **file, struct error *error)
{
    const struct ranks *ranks = arguments->ranks;
    g_auto(GStrv) shared = leaders_settings(ranks, settings);
    if (!ranks_agree(ranks, case_load(file, arguments->operands[0], (const char *const *)shared, error), error))
        return false;
    if (!ranks)
        return true;
    g_autofree char *text = case_text(*file, ".");
    return ranks_match(ranks, text, strlen(text)) ||
           error_set(error, ERROR_INPUT, "%s is not the same on every rank", case_path(*file));
}

static bool choose_plan(struct prepared *prepared, const struct case_file *file, struct error *error)
{
    struct traits traits = traits_of(&prepared->setup->problem);
    return plan_choose(&prepared->plan, &traits, 1, &prepared->device, error) ||
           error_context(error, "%s", case_path(file));
}

bool command_prepare(const struct arguments *arguments, const struct case_file *file, struct prepared *prepared,
                     struct error *error)
{
    const struct ranks *ranks = arguments->ranks;
    bool ok = setup_open(&prepared->setup, file, error);
    if (ok)
        prepared->setup->problem.ranks = ranks;
    /* The first plan refuses a grid too large for the device before its geometry is built. */
    ok = ok && device_find_shared(arguments->device, ranks, &prepared->device, error) &&
         choose_plan(prepared, file, error);
    if (!ranks_agree(ranks, ok, error) ||
        !ranks_agree(ranks,
                     setup_build(prepared->setup, prepared->device.has_double, error) &&
                         choose_plan(prepared, file, error),
                     error))
        return false;
    prepared->plan.device_bytes = (uint64_t)ranks_combined(ranks, COMBINE_MAX, (double)prepared->plan.device_bytes);
    return true;
}

bool command_lead(const struct arguments *arguments, const struct case_file *file, prepared_use *use, void *context,
                  struct error *error)
{
    struct prepared prepared = {0};
    bool ok = command_prepare(arguments, file, &prepared, error);
    if (ok && ranks_lead(arguments->ranks)) {
        ok = use(context, &prepared, error);
        errand_announce(arguments->ranks, (struct errand){.kind = ERRAND_END});
    } else if (ok) {
        follower_serve(prepared.setup, &prepared.device);
    }
    setup_close(prepared.setup);
    return ok;
}
