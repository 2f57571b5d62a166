#include "app/input/paths.h"

#include <glob.h>
#include <string.h>

static int compare_naturally(const void *a, const void *b)
{
    return strverscmp(*(char *const *)a, *(char *const *)b);
}

GPtrArray *paths_glob(const char *pattern)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    glob_t found = {0};
    bool any = glob(pattern, GLOB_NOSORT | GLOB_NOESCAPE, NULL, &found) == 0;
    for (size_t i = 0; any && i < found.gl_pathc; i++)
        g_ptr_array_add(paths, g_strdup(found.gl_pathv[i]));
    globfree(&found);
    g_ptr_array_sort(paths, compare_naturally);
    return paths;
}

bool path_has_extension(const char *path, const char *extension)
{
    g_autofree char *lower = g_ascii_strdown(path, -1);
    if (g_str_has_suffix(lower, ".gz"))
        lower[strlen(lower) - strlen(".gz")] = 0;
    return g_str_has_suffix(lower, extension);
}

GPtrArray *paths_matching(const char *path)
{
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return paths_glob(path);
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    if (!folder)
        g_ptr_array_add(paths, g_strdup(path));
    for (const char *name; folder && (name = g_dir_read_name(folder));)
        if (*name != '.' &&
            (path_has_extension(name, ".tif") || path_has_extension(name, ".tiff") || path_has_extension(name, ".png")))
            g_ptr_array_add(paths, g_build_filename(path, name, NULL));
    g_ptr_array_sort(paths, compare_naturally);
    return paths;
}
