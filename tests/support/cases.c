#include "tests/support/cases.h"

#include "tests/support/check.h"

#include <ftw.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static bool parse(const char *const *texts, struct case_file **file, struct error *error)
{
    bool ok = case_parse(file, "test.ini", texts[0], strlen(texts[0]), error);
    while (ok && *++texts)
        ok = case_set(*file, *texts, error);
    return ok;
}

static bool build(const char *const *texts, struct setup **setup, struct error *error)
{
    struct case_file *file = NULL;
    bool ok = parse(texts, &file, error) && setup_open(setup, file, error) && setup_build(*setup, error);
    case_free(file);
    return ok;
}

struct case_file *cases_parsed(const char *const *texts)
{
    struct case_file *file = NULL;
    struct error error;
    assert_ok(parse(texts, &file, &error), error);
    return file;
}

struct setup *cases_built(const char *const *texts)
{
    struct setup *setup = NULL;
    struct error error;
    assert_ok(build(texts, &setup, &error), error);
    return setup;
}

void cases_refused(const char *part, const char *const *texts, const char *file, int line)
{
    struct setup *setup = NULL;
    struct error error = {0};
    bool accepted = build(texts, &setup, &error);
    setup_close(setup);
    check_contains(accepted ? "(accepted)" : error.message, part, file, line);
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
    assert_true(g_file_set_contents_full(path, bytes, length, G_FILE_SET_CONTENTS_NONE, 0666, NULL));
}
