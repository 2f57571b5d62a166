/* lbmsim-manual man | bash FILE | markdown FILE | combinations FILE
 * Prints the man page, or FILE with everything after its marker line generated anew. */
#include "docs/tools/manual.h"

#include "app/commands/commands.h"
#include "solver/model/field.h"

#include <stdio.h>

#define MARKER "The rest of this file is generated"

static void print_values(const struct option *option)
{
    for (const char *const *choice = option->choices; choice && *choice; choice++)
        printf(" %s", *choice);
    for (int base = 0; (option->type == OPTION_FIELD || option->type == OPTION_FIELDS) && base < FIELD_SCALAR; base++)
        printf(" %s", field_info((enum field_base)base)->name);
    if (option->type == OPTION_SWITCH)
        fputs(" yes no", stdout);
}

static void print_flags(unsigned taken)
{
    for (int i = 0; i < FLAG_COUNT; i++)
        if (taken & TAKES(i))
            printf(" --%s", flags[i].name);
}

/* Lines of a name and the words that may follow it. */
static void print_completion_table(void)
{
    fputs("_lbmsim_table() {\n    echo '\ncommands", stdout);
    for (const struct command *command = commands + 1; command->name; command++)
        printf(" %s", command->name);
    for (const struct command *command = commands; command->name; command++) {
        printf("\nflags:%s", command->name);
        print_flags(command->flags | FLAGS_OF_EVERY_COMMAND);
    }
    g_autofree char *targets = g_strdelimit(g_strdup(flags[FLAG_TARGET].value), "|", ' ');
    g_autofree char *faces = g_strjoinv(" ", (char **)face_names);
    printf("\ntargets %s\nfaces %s\nsections", targets, faces);
    for (const struct section_type *type = section_types; type < section_types + SECTION_COUNT; type++)
        printf(" %s", type->name);
    for (const struct section_type *type = section_types; type < section_types + SECTION_COUNT; type++) {
        const char *name = type->example_name ? ".NAME" : "";
        printf("\n%s%s", type->name, name);
        for (const struct option *option = type->options; option->key; option++)
            printf(" %s", option->key);
        for (const struct option *option = type->options; option->key; option++) {
            printf("\n%s%s.%s", type->name, name, option->key);
            print_values(option);
        }
    }
    puts("'\n}");
}

static bool print_through_marker(const char *path)
{
    g_autofree char *text = NULL;
    const char *marker = g_file_get_contents(path, &text, NULL, NULL) ? strstr(text, MARKER) : NULL;
    if (marker)
        printf("%.*s\n", (int)(marker - text + strcspn(marker, "\n")), text);
    return marker != NULL;
}

int main(int count, char **words)
{
    if (count == 2 && g_str_equal(words[1], "man")) {
        print_man_page();
    } else if (count == 3 && g_str_equal(words[1], "bash") && print_through_marker(words[2])) {
        print_completion_table();
    } else if (count == 3 && g_str_equal(words[1], "markdown") && print_through_marker(words[2])) {
        print_markdown();
    } else if (count == 3 && g_str_equal(words[1], "combinations") && print_through_marker(words[2])) {
        print_combinations();
    } else {
        fputs("usage: lbmsim-manual man | {bash|markdown|combinations} FILE, where FILE has a line \"" MARKER "\"\n",
              stderr);
        return 2;
    }
    return fflush(stdout) != 0;
}
