/* In the source tree an example names its data as ../data/geometry/NAME. A copy has its data beside it. */
#include "app/commands/commands.h"
#include "solver/base/embedded.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>

#define CASE_FOLDER "configs/"
#define DATA_FOLDER "data/geometry/"

extern const struct embedded_file example_files[];

/* NULL for a file that is no example. */
static char *example_name(const struct embedded_file *file)
{
    if (!g_str_has_prefix(file->path, CASE_FOLDER) || strchr(file->path + strlen(CASE_FOLDER), '/'))
        return NULL;
    return g_strndup(file->path + strlen(CASE_FOLDER), strlen(file->path) - strlen(CASE_FOLDER ".ini"));
}

/* An example's first line is a comment that says what it is. */
static void list_examples(void)
{
    for (const struct embedded_file *file = example_files; file->path; file++) {
        g_autofree char *name = example_name(file);
        const char *title = file->bytes + strspn(file->bytes, "#; ");
        if (name)
            printf("%-20s %.*s\n", name, (int)strcspn(title, "\n"), title);
    }
}

static const struct embedded_file *find_example(const char *wanted)
{
    for (const struct embedded_file *file = example_files; file->path; file++) {
        g_autofree char *name = example_name(file);
        if (name && (g_ascii_strcasecmp(wanted, name) == 0 ||
                     g_ascii_strcasecmp(wanted, file->path + strlen(CASE_FOLDER)) == 0))
            return file;
    }
    return NULL;
}

/* A sweep may name its files by a pattern. */
static bool case_uses(const char *text, const char *data_name)
{
    for (const char *at = text; (at = strstr(at, "../" DATA_FOLDER));) {
        at += strlen("../" DATA_FOLDER);
        g_autofree char *pattern = g_strndup(at, strcspn(at, " \t\n,)\""));
        if (g_pattern_match_simple(pattern, data_name))
            return true;
    }
    return false;
}

static bool is_already_there(const struct embedded_file *copy)
{
    g_autofree char *bytes = NULL;
    size_t size = 0;
    return g_file_get_contents(copy->path, &bytes, &size, NULL) && size == copy->size &&
           memcmp(bytes, copy->bytes, size) == 0;
}

static bool write_new(const struct embedded_file *copy, struct error *error)
{
    FILE *file = fopen(copy->path, "wbx");
    bool written = file && fwrite(copy->bytes, 1, copy->size, file) == copy->size;
    if (file && fclose(file) == 0 && written)
        return true;
    error_set(error, ERROR_WRITE, "cannot write %s: %s", copy->path, g_strerror(errno));
    if (file)
        remove(copy->path);
    return false;
}

static bool write_copies(const struct embedded_file *copies, size_t count, bool quiet, struct error *error)
{
    for (size_t i = 0; i < count; i++) {
        struct stat status;
        if (lstat(copies[i].path, &status) == 0)
            return error_set(error, ERROR_INPUT, "%s exists, and an example replaces no file; move it away first",
                             copies[i].path);
    }
    for (size_t i = 0; i < count; i++) {
        if (!write_new(&copies[i], error))
            return false;
        if (!quiet)
            printf("wrote %s\n", copies[i].path);
    }
    if (!quiet)
        printf("run it with: lbmsim %s\n", copies[count - 1].path);
    return true;
}

bool command_example(const struct arguments *arguments, struct error *error)
{
    const char *name = arguments->operands[0];
    if (!name) {
        list_examples();
        return true;
    }
    const struct embedded_file *example = find_example(name);
    if (!example)
        return error_set(error, ERROR_INPUT, "there is no example \"%s\"; lbmsim example lists them", name);

    g_autoptr(GArray) copies = g_array_new(FALSE, FALSE, sizeof(struct embedded_file));
    for (const struct embedded_file *file = example_files; file->path; file++) {
        if (!g_str_has_prefix(file->path, DATA_FOLDER))
            continue;
        struct embedded_file copy = {file->path + strlen(DATA_FOLDER), file->bytes, file->size};
        if (case_uses(example->bytes, copy.path) && !is_already_there(&copy))
            g_array_append_val(copies, copy);
    }
    g_autoptr(GString) text = g_string_new(example->bytes);
    g_string_replace(text, "../" DATA_FOLDER, "", 0);
    struct embedded_file copy = {example->path + strlen(CASE_FOLDER), text->str, text->len};
    g_array_append_val(copies, copy);
    return write_copies(&g_array_index(copies, struct embedded_file, 0), copies->len, arguments->quiet, error);
}
