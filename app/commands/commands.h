/* The tables of commands and options. Parsing, --help and the man page all come from them. */
#pragma once

#include "app/setup/setup.h"
#include "solver/plan/plan.h"

/* A command line. What was not given is NULL or false; lists end in NULL. */
struct arguments {
    const struct command *command;
    char **operands; /* without the command's name; never NULL */
    char **settings;
    char *output, *device, *shard, *target;
    gboolean resume, overwrite, quiet, alone, help, version;
    const struct ranks *ranks; /* that were started with it */
};

enum flag_id {
    FLAG_SET,
    FLAG_OUTPUT,
    FLAG_DEVICE,
    FLAG_RESUME,
    FLAG_OVERWRITE,
    FLAG_SHARD,
    FLAG_TARGET,
    FLAG_QUIET,
    FLAG_ALONE,
    FLAG_HELP,
    FLAG_VERSION,
    FLAG_COUNT
};

/* An option of the command line. */
struct flag {
    const char *name;
    char letter; /* or 0 */
    GOptionArg kind;
    size_t offset;     /* in struct arguments */
    const char *value; /* as in "DIR"; NULL for a switch */
    const char *help;
};

extern const struct flag flags[FLAG_COUNT];

#define TAKES(flag) (1U << (flag))
#define FLAGS_OF_EVERY_COMMAND (TAKES(FLAG_ALONE) | TAKES(FLAG_HELP) | TAKES(FLAG_VERSION))

struct command {
    const char *name;     /* "" for the first, which runs a case */
    const char *operands; /* as in "CASE.ini" */
    int least, most;      /* operands */
    unsigned flags;       /* besides FLAGS_OF_EVERY_COMMAND */
    bool (*run)(const struct arguments *arguments, struct error *error);
    const char *help;
    bool on_all_ranks; /* the others are the leader's alone */
};

/* Ends in a NULL name. */
extern const struct command commands[];

/* Call arguments_clear after a failure too. With --help or --version, the command may be NULL. */
bool arguments_parse(struct arguments *arguments, char **argv, struct error *error);
void arguments_clear(struct arguments *arguments);
/* Prints on stdout the help of one command, or of all for NULL. */
void commands_print_help(const struct command *command);

/* Every rank loads the case with the leader's settings, and they make sure that they have the same. */
bool command_load(const struct arguments *arguments, char **settings, struct case_file **file, struct error *error);

/* A single run's case, as far as it can go without starting the device. */
struct prepared {
    struct setup *setup; /* whoever takes it over leaves NULL */
    struct device_info device;
    struct plan plan;
};

/* On all ranks. After a failure the setup may need closing. */
bool command_prepare(const struct arguments *arguments, const struct case_file *file, struct prepared *prepared,
                     struct error *error);

bool command_run(const struct arguments *arguments, struct error *error);
bool command_check(const struct arguments *arguments, struct error *error);
bool command_example(const struct arguments *arguments, struct error *error);
bool command_devices(const struct arguments *arguments, struct error *error);
bool command_kernel(const struct arguments *arguments, struct error *error);
bool command_bench(const struct arguments *arguments, struct error *error);
bool command_selftest(const struct arguments *arguments, struct error *error);
