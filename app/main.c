#include "app/commands/commands.h"
#include "app/run/signals.h"
#include "solver/opencl/crash.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

/* Ranks may differ in their devices, and in nothing else. */
static bool match_commands(const struct arguments *arguments, struct error *error)
{
    g_autofree char *operands = g_strjoinv("\n", arguments->operands);
    g_autofree char *settings = g_strjoinv("\n", arguments->settings ? arguments->settings : (char *[]){NULL});
    g_autofree char *all =
        g_strdup_printf("%s %s %s %s %s", arguments->command->name, operands, settings,
                        arguments->output ? arguments->output : "", arguments->shard ? arguments->shard : "");
    return ranks_match(arguments->ranks, all, strlen(all)) ||
           error_set(error, ERROR_INPUT, "the ranks were given different commands; to run each by itself, add --alone");
}

static bool dispatch(const struct arguments *arguments, struct error *error)
{
    if (arguments->help)
        commands_print_help(arguments->command);
    else if (arguments->version)
        puts("lbmsim " LBMSIM_VERSION);
    else if (!arguments->command->run(arguments, error))
        return false;
    /* A reader that has seen enough, like `head`, is no failure. */
    if ((fflush(stdout) != 0 || ferror(stdout)) && errno != EPIPE)
        return error_set(error, ERROR_WRITE, "cannot write to the standard output: %s", g_strerror(errno));
    return true;
}

/* Most commands need no MPI, and are the leader's alone. A slip in one rank's command has to stop them all. */
static bool start(struct arguments *arguments, bool parsed, struct ranks *ranks, struct error *error)
{
    if (parsed && (arguments->help || arguments->version || !arguments->command->on_all_ranks))
        return !ranks_lead(ranks) || dispatch(arguments, error);
    arguments->ranks = ranks;
    return (!ranks || ranks_connect(ranks, error)) && ranks_agree(ranks, parsed, error) &&
           ranks_agree(ranks, match_commands(arguments, error) && dispatch(arguments, error), error);
}

static int report(const struct error *error)
{
    fflush(stdout);
    fprintf(stderr, "lbmsim: %s\n", error->message);
    /* The one failure with no kind is a stop on request. */
    return error->kind == ERROR_NONE ? 128 + signals_caught() : (int)error->kind;
}

/* The locale is never set, so numbers keep their decimal point everywhere. */
int main(G_GNUC_UNUSED int argc, char **argv)
{
    struct arguments arguments;
    struct error error = {0};
    signals_watch();
    crash_watch();
    bool parsed = arguments_parse(&arguments, argv, &error);
    struct ranks *ranks = arguments.alone ? NULL : ranks_launched();
    bool ok = start(&arguments, parsed, ranks, &error);
    /* The leader speaks for all: a launcher would kill it as soon as another rank ended with a failure. */
    int status = ok || !ranks_lead(ranks) ? 0 : report(&error);
    arguments_clear(&arguments);
    ranks_close(ranks);
    return status;
}
