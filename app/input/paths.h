/* Paths that stand for several files. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* What matches a pattern, in natural order. */
GPtrArray *paths_glob(const char *pattern);

/* A file itself; the TIFF and PNG files of a folder; or what matches a pattern. The list may be empty. */
GPtrArray *paths_matching(const char *path);

/* Whatever the letter case, and before any ".gz". */
bool path_has_extension(const char *path, const char *extension);
