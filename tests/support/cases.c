#include "tests/support/cases.h"

#include "tests/support/check.h"

#include <ftw.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* Stops at the file where `setup` is NULL. */
static bool read_case(const char *text, va_list overrides, struct case_file **file, struct setup **setup,
                      struct error *error)
{
    bool ok = case_parse(file, "test.ini", text, strlen(text), error);
    for (const char *override; ok && (override = va_arg(overrides, const char *));)
        ok = case_set(*file, override, error);
    if (!setup)
        return ok;
    ok = ok && setup_open(setup, *file, error) && setup_build(*setup, true, error);
    g_clear_pointer(file, case_free);
    return ok;
}

struct case_file *cases_parsed(const char *text, ...)
{
    struct case_file *file = NULL;
    struct error error;
    va_list overrides;
    va_start(overrides, text);
    assert_ok(read_case(text, overrides, &file, NULL, &error), error);
    va_end(overrides);
    return file;
}

struct setup *cases_built(const char *text, ...)
{
    struct case_file *file = NULL;
    struct setup *setup = NULL;
    struct error error;
    va_list overrides;
    va_start(overrides, text);
    assert_ok(read_case(text, overrides, &file, &setup, &error), error);
    va_end(overrides);
    return setup;
}

void cases_refused(const char *source, int line, const char *part, const char *text, ...)
{
    struct case_file *file = NULL;
    struct setup *setup = NULL;
    struct error error = {0};
    va_list overrides;
    va_start(overrides, text);
    bool accepted = read_case(text, overrides, &file, &setup, &error);
    va_end(overrides);
    setup_close(setup);
    check_contains(accepted ? "(accepted)" : error.message, part, source, line);
    assert_int_equal(error.kind, ERROR_INPUT);
}

bool remarks_have(const GPtrArray *remarks, const char *part)
{
    for (guint i = 0; i < remarks->len; i++)
        if (strstr(remarks->pdata[i], part))
            return true;
    return false;
}

int scratch_enter(void **state)
{
    *state = g_dir_make_tmp("lbmsim-XXXXXX", NULL);
    return *state ? chdir(*state) : -1;
}

static int remove_one(const char *path, G_GNUC_UNUSED const struct stat *status, G_GNUC_UNUSED int type,
                      G_GNUC_UNUSED struct FTW *walk)
{
    return remove(path);
}

int scratch_leave(void **state)
{
    g_autofree char *folder = *state;
    return chdir("/") || nftw(folder, remove_one, 16, FTW_DEPTH | FTW_PHYS);
}

void scratch_write(const char *path, const char *bytes, gssize length)
{
    g_autofree char *folder = g_path_get_dirname(path);
    assert_int_equal(g_mkdir_with_parents(folder, 0777), 0);
    remove(path); /* GLib would not cut an older, longer file short */
    assert_true(g_file_set_contents_full(path, bytes, length, G_FILE_SET_CONTENTS_NONE, 0666, NULL));
}
