#include "app/commands/commands.h"

#include <stdio.h>

#define AT(member) offsetof(struct arguments, member)

/* Values are taken as file names, which GLib leaves as the bytes they are. */
const struct flag flags[FLAG_COUNT] = {
    [FLAG_SET] = {"set", 's', G_OPTION_ARG_FILENAME_ARRAY, AT(settings), "KEY=VALUE",
                  "change a key, as in fluid.reynolds=400"},
    [FLAG_OUTPUT] = {"output", 'o', G_OPTION_ARG_FILENAME, AT(output), "DIR",
                     "the results folder; by default a new out/CASE"},
    [FLAG_DEVICE] = {"device", 'd', G_OPTION_ARG_FILENAME, AT(device), "INDEX|NAME",
                     "the device, by its index or part of its name"},
    [FLAG_RESUME] = {"resume", 0, G_OPTION_ARG_NONE, AT(resume), NULL, "go on from the checkpoint of an earlier run"},
    [FLAG_OVERWRITE] = {"overwrite", 0, G_OPTION_ARG_NONE, AT(overwrite), NULL,
                        "replace the results that the folder holds"},
    [FLAG_SHARD] = {"shard", 0, G_OPTION_ARG_FILENAME, AT(shard), "I/N", "run part I of N of a sweep; needs -o"},
    [FLAG_TARGET] = {"target", 0, G_OPTION_ARG_FILENAME, AT(target), "opencl|c|cuda", "the language of the kernel"},
    [FLAG_QUIET] = {"quiet", 'q', G_OPTION_ARG_NONE, AT(quiet), NULL, "print only warnings and errors"},
    [FLAG_ALONE] = {"alone", 0, G_OPTION_ARG_NONE, AT(alone), NULL, "run by itself, even under mpirun or srun"},
    [FLAG_HELP] = {"help", 'h', G_OPTION_ARG_NONE, AT(help), NULL, "print this help"},
    [FLAG_VERSION] = {"version", 0, G_OPTION_ARG_NONE, AT(version), NULL, "print the version"},
};

#define CASE_FLAGS (TAKES(FLAG_SET) | TAKES(FLAG_DEVICE))
#define RESULT_FLAGS (TAKES(FLAG_OUTPUT) | TAKES(FLAG_OVERWRITE) | TAKES(FLAG_QUIET))

const struct command commands[] = {
    {"", "CASE.ini", 1, 1, CASE_FLAGS | RESULT_FLAGS | TAKES(FLAG_RESUME) | TAKES(FLAG_SHARD), command_run,
     "run a case, or every point of its sweep", true},
    {"check", "CASE.ini", 1, 1, CASE_FLAGS | RESULT_FLAGS, command_check,
     "validate and describe a case; -o also draws it", true},
    {"example", "[NAME]", 0, 1, TAKES(FLAG_QUIET), command_example, "list the examples, or copy one to this folder"},
    {"devices", "", 0, 0, 0, command_devices, "list the OpenCL devices and mark the default"},
    {"kernel", "CASE.ini", 1, 1, CASE_FLAGS | TAKES(FLAG_TARGET), command_kernel,
     "print the source generated for a case"},
    {"bench", "[CASE.ini ...]", 0, INT_MAX, CASE_FLAGS | TAKES(FLAG_OUTPUT) | TAKES(FLAG_OVERWRITE), command_bench,
     "time cases, or compare schedules and layouts"},
    {"selftest", "", 0, 0, TAKES(FLAG_DEVICE), command_selftest, "check every schedule against the host reference"},
    {0},
};

static bool takes(const struct command *command, enum flag_id flag)
{
    return (command->flags | FLAGS_OF_EVERY_COMMAND) & TAKES(flag);
}

static char *usage_of(const struct command *command)
{
    const char *gap = command == commands ? "" : " ";
    return g_strchomp(g_strconcat("lbmsim ", command->name, gap, command->operands, NULL));
}

static bool parse_flags(struct arguments *arguments, char **argv, struct error *error)
{
    GOptionEntry entries[FLAG_COUNT + 2] = {0};
    for (int i = 0; i < FLAG_COUNT; i++)
        entries[i] = (GOptionEntry){.long_name = flags[i].name,
                                    .short_name = flags[i].letter,
                                    .arg = flags[i].kind,
                                    .arg_data = (char *)arguments + flags[i].offset};
    entries[FLAG_COUNT] = (GOptionEntry){
        .long_name = G_OPTION_REMAINING, .arg = G_OPTION_ARG_FILENAME_ARRAY, .arg_data = &arguments->operands};
    g_autoptr(GOptionContext) parser = g_option_context_new(NULL);
    g_option_context_set_help_enabled(parser, FALSE);
    g_option_context_add_main_entries(parser, entries, NULL);
    g_auto(GStrv) words = g_strdupv(argv);
    g_autoptr(GError) failure = NULL;
    if (!g_option_context_parse_strv(parser, &words, &failure))
        return error_set(error, ERROR_INPUT, "%c%s; lbmsim --help lists the options",
                         g_ascii_tolower(failure->message[0]), failure->message + 1);
    if (!arguments->operands)
        arguments->operands = g_new0(char *, 1);
    return true;
}

/* Takes the first operand off if it is this word. */
static bool take_word(struct arguments *arguments, const char *word)
{
    char **operands = arguments->operands;
    if (!*word || g_strcmp0(operands[0], word) != 0)
        return false;
    arguments->operands = g_strdupv(operands + 1);
    g_strfreev(operands);
    return true;
}

static bool is_given(const struct arguments *arguments, const struct flag *flag)
{
    const void *member = (const char *)arguments + flag->offset;
    return flag->kind == G_OPTION_ARG_NONE ? *(const gboolean *)member : *(void *const *)member != NULL;
}

static bool check_usage(const struct arguments *arguments, struct error *error)
{
    const struct command *command = arguments->command;
    const char *first = arguments->operands[0];
    g_autofree char *usage = usage_of(command);
    if (command == commands && !strpbrk(first, "./") && !g_file_test(first, G_FILE_TEST_EXISTS))
        return error_set(error, ERROR_INPUT, "\"%s\" is neither a command nor a file; see lbmsim --help", first);
    int count = (int)g_strv_length(arguments->operands);
    if (count < command->least)
        return error_set(error, ERROR_INPUT, "usage: %s", usage);
    if (count > command->most)
        return error_set(error, ERROR_INPUT, "unexpected \"%s\"; usage: %s%s", arguments->operands[command->most],
                         usage, takes(command, FLAG_SET) ? " [-s KEY=VALUE]..." : "");
    for (int i = 0; i < FLAG_COUNT; i++)
        if (is_given(arguments, &flags[i]) && !takes(command, i))
            return error_set(error, ERROR_INPUT, "--%s does not apply to `%s`", flags[i].name, usage);
    if (arguments->output && !*arguments->output)
        return error_set(error, ERROR_INPUT, "-o needs the name of a folder");
    return true;
}

bool arguments_parse(struct arguments *arguments, char **argv, struct error *error)
{
    *arguments = (struct arguments){0};
    if (!parse_flags(arguments, argv, error))
        return false;
    arguments->help |= take_word(arguments, "help");
    for (const struct command *command = commands; command->name && !arguments->command; command++)
        if (take_word(arguments, command->name))
            arguments->command = command;
    if (arguments->help || arguments->version)
        return true;
    if (!arguments->command && !arguments->operands[0])
        return error_set(
            error, ERROR_INPUT,
            "name a case file; to try one: lbmsim example cavity && lbmsim cavity.ini (see lbmsim --help)");
    if (!arguments->command)
        arguments->command = commands;
    return check_usage(arguments, error);
}

void arguments_clear(struct arguments *arguments)
{
    for (int i = 0; i < FLAG_COUNT; i++) {
        void *member = (char *)arguments + flags[i].offset;
        if (flags[i].kind == G_OPTION_ARG_FILENAME)
            g_free(*(char **)member);
        else if (flags[i].kind == G_OPTION_ARG_FILENAME_ARRAY)
            g_strfreev(*(char ***)member);
    }
    g_strfreev(arguments->operands);
}

void commands_print_help(const struct command *command)
{
    puts(command ? "Usage:" : "lbmsim solves fluid flows by the lattice Boltzmann method.\n\nUsage:");
    for (const struct command *row = commands; row->name; row++) {
        g_autofree char *usage = usage_of(row);
        if (!command || row == command)
            printf("  %-28s %s\n", usage, row->help);
    }
    puts("\nOptions:");
    for (int i = 0; i < FLAG_COUNT; i++) {
        const struct flag *flag = &flags[i];
        g_autofree char *letter = flag->letter ? g_strdup_printf("-%c,", flag->letter) : g_strdup("");
        g_autofree char *spelling = g_strdup_printf("%-3s --%s %s", letter, flag->name, flag->value ? flag->value : "");
        if (!command || takes(command, i))
            printf("  %-28s %s\n", spelling, flag->help);
    }
    if (!command)
        puts("\nExit status: 0 done, 1 diverged or not steady, 2 bad input, 3 device failure,\n"
             "4 cannot write, 128+N stopped by signal N.\n\n"
             "To start: lbmsim example cavity && lbmsim cavity.ini");
}
