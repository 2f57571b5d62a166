/* docs/results.md holds the table of quantities as the code has it. On a mismatch the test prints the table to paste.
 */
#include "app/run/quantity.h"
#include "tests/support/check.h"

#include <stdio.h>

static char *conditions_of(unsigned needs)
{
    static const char *const words[] = {"3D",
                                        "a driving force or pressure",
                                        "a reference area",
                                        "heat",
                                        "an opening, a value, a flux or conduction",
                                        "a wall with a reference length",
                                        "an inlet and an outlet",
                                        "a scalar",
                                        "an outlet, and inlets that differ",
                                        "conduction or a flux",
                                        "a rheology",
                                        "`bulk_velocity`",
                                        "a modelled wall",
                                        "`[permeability]`",
                                        "that axis in `[permeability]`",
                                        "that axis in `[permeability]`",
                                        "that axis in `[permeability]`",
                                        "a body that moves",
                                        "a body that moves or spins"};
    GString *text = g_string_new(NULL);
    for (size_t bit = 0; bit < G_N_ELEMENTS(words); bit++)
        if (needs >> bit & 1)
            g_string_append_printf(text, "%s%s", text->len ? "; " : "", words[bit]);
    return g_string_free(text, FALSE);
}

static void the_manual_lists_every_quantity(G_GNUC_UNUSED void **state)
{
    static const char *const owners[] = {[OWNER_BOX] = "",
                                         [OWNER_OPENING] = "OPENING.",
                                         [OWNER_BODY] = "BODY.",
                                         [OWNER_PROBE] = "PROBE.",
                                         [OWNER_SURFACE] = "SURFACE."};
    g_autoptr(GString) table = g_string_new("| Quantity | Meaning | Needs |\n|---|---|---|\n");
    for (const struct quantity *quantity = quantities; quantity->name; quantity++) {
        g_autofree char *conditions = conditions_of(quantity->needs);
        g_string_append_printf(table, "| `%s%s` | %s | %s |\n", owners[quantity->owner], quantity->name, quantity->help,
                               conditions);
    }
    g_autofree char *page = NULL;
    assert_true(g_file_get_contents(SOURCE_DIR "/docs/results.md", &page, NULL, NULL));
    if (!strstr(page, table->str)) {
        fputs(table->str, stdout);
        fail_msg("docs/results.md lacks the table above");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_manual_lists_every_quantity)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
