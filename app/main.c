#include "app/commands/commands.h"
#include "app/run/signals.h"

#include <errno.h>
#include <stdio.h>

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

/* The locale is never set, so numbers keep their decimal point everywhere. */
int main(G_GNUC_UNUSED int argc, char **argv)
{
    struct arguments arguments;
    struct error error = {0};
    bool ok = arguments_parse(&arguments, argv, &error) && dispatch(&arguments, &error);
    arguments_clear(&arguments);
    if (ok)
        return 0;
    fflush(stdout);
    fprintf(stderr, "lbmsim: %s\n", error.message);
    /* The one failure with no kind is a stop on request. */
    return error.kind == ERROR_NONE ? 128 + signals_caught() : (int)error.kind;
}
