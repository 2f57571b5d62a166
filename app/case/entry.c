#include "app/case/entry.h"

#include "app/case/list.h"
#include "app/case/text.h"
#include "app/input/paths.h"

#include <stdlib.h>
#include <string.h>

bool entry_is_swept(const struct entry *entry)
{
    return strchr(entry->key, '.') != NULL;
}

const char *entry_label(const struct entry *entry)
{
    return entry->is_bare ? strchr(entry->key, '.') + 1 : entry->key;
}

bool entry_is_path(const struct entry *entry)
{
    return entry->option && entry->option->type == OPTION_PATH;
}

static bool stands_alone(const char *folder, const char *path)
{
    return g_path_is_absolute(path) || g_str_equal(folder, ".");
}

static char *within(const char *folder, const char *path)
{
    return stands_alone(folder, path) ? g_strdup(path) : g_build_filename(folder, path, NULL);
}

char *entry_resolve(const struct entry *entry, const char *path)
{
    return within(entry->folder, path);
}

/* Without their quotes. Only [sweep] has lists: elsewhere a comma is part of the name. */
static char **entry_items(const struct entry *entry)
{
    if (!entry_is_swept(entry)) {
        char **one = g_new0(char *, 2);
        one[0] = text_unquoted(entry->value);
        return one;
    }
    char **items = list_split(entry->value);
    for (char **item = items; *item; item++) {
        g_autofree char *quoted = *item;
        *item = text_unquoted(quoted);
    }
    return items;
}

static bool is_pattern(const struct entry *entry, const char *item)
{
    g_autofree char *path = entry_resolve(entry, item);
    return entry_is_swept(entry) && strpbrk(item, "*?[") && !g_file_test(path, G_FILE_TEST_EXISTS);
}

/* Joins a folder and a pattern, escaping any wildcards in the folder's name. */
static char *pattern_within(const char *folder, const char *pattern)
{
    g_autoptr(GString) literal = g_string_new(NULL);
    for (const char *at = folder; *at; at++)
        g_string_append_printf(literal, strchr("*?[", *at) ? "[%c]" : "%c", *at);
    return within(literal->str, pattern);
}

static bool add_matches(const struct entry *entry, const char *item, GPtrArray *paths)
{
    g_autofree char *pattern = pattern_within(entry->folder, item);
    size_t prefix = stands_alone(entry->folder, item) ? 0 : strlen(entry->folder);
    g_autoptr(GPtrArray) found = paths_glob(pattern);
    for (guint i = 0; i < found->len; i++) {
        const char *path = (const char *)found->pdata[i] + prefix;
        g_ptr_array_add(paths, g_strdup(path + (prefix && *path == '/')));
    }
    return found->len > 0;
}

GPtrArray *entry_expand(const struct entry *entry, struct error *error)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    g_auto(GStrv) items = entry_items(entry);
    for (char **item = items; *item; item++) {
        if (!is_pattern(entry, *item)) {
            g_ptr_array_add(paths, g_strdup(*item));
        } else if (!add_matches(entry, *item, paths)) {
            g_autofree char *pattern = entry_resolve(entry, *item);
            error_set(error, ERROR_INPUT, "no file matches %s", pattern);
            return NULL;
        }
    }
    return g_steal_pointer(&paths);
}

static bool has_table(const struct entry *entry)
{
    return !entry_is_path(entry) && strcasestr(entry->value, "table") && strchr(entry->value, '(');
}

/* Its third group is the path. */
static GRegex *table_call(void)
{
    return g_regex_new("(\\btable\\s*\\(\\s*)([\"'])(.*?)\\2", G_REGEX_CASELESS, 0, NULL);
}

/* The real path of the first file that an entry leads to from a folder, or NULL; free it. */
static char *first_file(struct entry entry, const char *folder)
{
    struct error no_match;
    entry.folder = (char *)folder;
    g_autoptr(GRegex) call = has_table(&entry) ? table_call() : NULL;
    g_auto(GStrv) parts = call ? g_regex_split(call, entry.value, 0) : NULL;
    entry.value = parts && g_strv_length(parts) > 3 ? parts[3] : entry.value;
    g_autoptr(GPtrArray) paths = entry_expand(&entry, &no_match);
    g_autofree char *path = paths && paths->len ? entry_resolve(&entry, paths->pdata[0]) : NULL;
    g_autoptr(GPtrArray) matches = path && !g_file_test(path, G_FILE_TEST_EXISTS) ? paths_glob(path) : NULL;
    return path ? realpath(matches && matches->len ? matches->pdata[0] : path, NULL) : NULL;
}

bool entry_choose_folder(struct entry *entry, struct error *error)
{
    if (!(entry_is_path(entry) || has_table(entry)) || !*entry->value)
        return true;
    g_autofree char *by_case = first_file(*entry, entry->folder), *from_here = first_file(*entry, ".");
    if (by_case && from_here && !g_str_equal(by_case, from_here))
        return error_set(error, ERROR_INPUT, "this could be %s or %s; give the full path", by_case, from_here);
    if (from_here)
        entry->folder = ".";
    return true;
}

/* With links followed where the folder exists, since ".." leads out of a link's target. */
static char **real_parts(const char *folder)
{
    g_autofree char *real = realpath(folder, NULL);
    g_autofree char *absolute = g_canonicalize_filename(real ? real : folder, NULL);
    return g_strsplit(absolute + 1, "/", -1);
}

static char *way_between(const char *from, const char *to)
{
    g_auto(GStrv) start = real_parts(from);
    g_auto(GStrv) end = real_parts(to);
    int shared = 0;
    while (start[shared] && end[shared] && g_str_equal(start[shared], end[shared]))
        shared++;
    GString *way = g_string_new(NULL);
    for (int i = shared; start[i]; i++)
        g_string_append(way, "../");
    for (int i = shared; end[i]; i++)
        g_string_append_printf(way, "%s/", end[i]);
    return g_string_free(way->len ? way : g_string_append_c(way, '.'), FALSE);
}

static char *rebased(const struct entry *entry, const char *folder)
{
    g_autofree char *way = way_between(folder, entry->folder);
    g_auto(GStrv) items = entry_items(entry);
    for (char **item = items; *item; item++) {
        g_autofree char *old = *item, *path = is_pattern(entry, old) ? pattern_within(way, old) : within(way, old);
        *item = text_quoted(path);
    }
    return g_strjoinv(", ", items);
}

static gboolean move_table(const GMatchInfo *match, GString *result, void *way)
{
    g_autofree char *opening = g_match_info_fetch(match, 1), *path = g_match_info_fetch(match, 3),
                    *moved = within(way, path);
    g_string_append_printf(result, strchr(moved, '"') ? "%s'%s'" : "%s\"%s\"", opening, moved);
    return FALSE;
}

static char *with_tables_in(const struct entry *entry, const char *way)
{
    g_autoptr(GRegex) call = table_call();
    return g_regex_replace_eval(call, entry->value, -1, 0, 0, move_table, (char *)way, NULL);
}

char *entry_formula(const struct entry *entry)
{
    return has_table(entry) ? with_tables_in(entry, entry->folder) : g_strdup(entry->value);
}

char *entry_text(const struct entry *entry, const char *folder)
{
    if (entry_is_path(entry))
        return rebased(entry, folder);
    if (has_table(entry)) {
        g_autofree char *way = way_between(folder, entry->folder);
        return with_tables_in(entry, way);
    }
    /* In an override, # and ; are part of the value. In a file they would start a comment. */
    bool bare = entry->overrides && strpbrk(entry->value, "#;") && *text_skip_quoted(entry->value, entry->value);
    return bare ? text_quoted(entry->value) : g_strdup(entry->value);
}
