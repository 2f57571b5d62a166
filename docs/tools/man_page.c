#include "docs/tools/manual.h"

#include "app/commands/commands.h"

#include <stdio.h>

/* One line of text, with `code` in bold. */
static void print_text(const char *text)
{
    bool bold = false;
    fputs("\\&", stdout);
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        gunichar letter = g_utf8_get_char(at);
        if (letter == '`')
            fputs((bold = !bold) ? "\\fB" : "\\fR", stdout);
        else if (letter > 127 || letter == '\\')
            printf("\\[u%04X]", letter);
        else
            printf(letter == '-' && bold ? "\\%c" : "%c", (char)letter);
    }
    putchar('\n');
}

/* Frees the tag. */
static void print_item(char *tag, const char *text)
{
    puts(".TP");
    print_text(tag);
    print_text(text);
    g_free(tag);
}

static void print_command_line(void)
{
    puts(".SH COMMANDS");
    for (const struct command *command = commands; command->name; command++)
        print_item(g_strdup_printf("`lbmsim%s%s` %s", *command->name ? " " : "", command->name, command->operands),
                   command->help);
    puts(".SH OPTIONS");
    for (const struct flag *flag = flags; flag < flags + FLAG_COUNT; flag++) {
        g_autofree char *letter = flag->letter ? g_strdup_printf("`-%c`, ", flag->letter) : g_strdup("");
        print_item(g_strdup_printf("%s`--%s` %s", letter, flag->name, flag->value ? flag->value : ""), flag->help);
    }
}

static void print_section(enum section_id id)
{
    const struct section_type *type = &section_types[id];
    printf(".SS [%s%s]\n", type->name, type->example_name ? ".NAME" : "");
    print_text(type->help);
    for (const struct option *option = type->options; option->key; option++) {
        g_autofree char *takes = option_takes(option), *preset = option_default(option),
                        *meaning = option_meaning(id, option);
        g_autofree char *text =
            *preset ? g_strdup_printf("%s (%s%s)", meaning, option->flags & REQUIRED ? "" : "default: ", preset)
                    : g_strdup(meaning);
        print_item(g_strdup_printf("`%s` = %s", option->key, takes), text);
    }
}

void print_man_page(void)
{
    puts(".TH LBMSIM 1 \"\" \"lbmsim " LBMSIM_VERSION "\"\n.nh\n.ad l\n"
         ".SH NAME\nlbmsim \\- solve fluid flows by the lattice Boltzmann method\n.SH SYNOPSIS");
    print_text("`lbmsim` [COMMAND] [OPTION]... [CASE.ini]");
    puts(".SH DESCRIPTION");
    print_text(
        "lbmsim runs the flow that a case file describes on any OpenCL device, and writes pictures, tables and "
        "fields into a new folder under `out`. To start, run `lbmsim example cavity` and then `lbmsim cavity.ini`.");
    print_command_line();
    puts(".SH CASE FILE");
    print_text(
        "A case is an INI file, in any one system of units. A number may be a formula of `pi` and the parameters. "
        "A vector has one number an axis, with commas between. A duration is a time, or a count as in "
        "`500 steps`. Paths start from the case file's folder.");
    for (int id = 0; id < SECTION_COUNT; id++)
        print_section((enum section_id)id);
    puts(".SH EXIT STATUS");
    print_text("0: done. 1: diverged or not steady. 2: bad input. 3: the device failed. 4: results cannot be written. "
               "128+N: stopped by signal N, with a checkpoint.");
    puts(".SH SEE ALSO");
    print_text("The manual in the `docs` folder of lbmsim's documentation. Its `case-file.md` says how the derived "
               "defaults are chosen.");
}
