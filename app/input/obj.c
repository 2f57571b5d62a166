/* Wavefront's OBJ files. Only vertices and faces matter: all groups make one mesh. */
#include "app/input/formats.h"

#include <math.h>
#include <string.h>

enum { LONGEST_NUMBER = 127 };

struct cursor {
    const char *at;
    size_t line;
};

static void next_line(struct cursor *cursor)
{
    cursor->at += *cursor->at == '\r';
    cursor->at += *cursor->at == '\n';
    cursor->line++;
}

/* The length of the next word of the line, which a backslash at its end continues; 0 if there is none. */
static size_t find_word(struct cursor *cursor)
{
    for (cursor->at += strspn(cursor->at, " \t"); *cursor->at == '\\' && cursor->at[1] && strchr("\r\n", cursor->at[1]);
         cursor->at += strspn(cursor->at, " \t")) {
        cursor->at++;
        next_line(cursor);
    }
    return strcspn(cursor->at, " \t\r\n#");
}

/* A corner's number may have those of a texture and a normal after it. NaN if the word is no number. */
static double take_number(struct cursor *cursor)
{
    size_t length = find_word(cursor);
    char text[LONGEST_NUMBER + 1], *end = NULL;
    memcpy(text, cursor->at, MIN(length, LONGEST_NUMBER));
    text[MIN(length, LONGEST_NUMBER)] = 0;
    cursor->at += length;
    double number = g_ascii_strtod(g_strdelimit(text, ",", '.'), &end);
    return end > text && (!*end || *end == '/') ? number : NAN;
}

static bool read_line(struct cursor *cursor, struct polygons *polygons, struct error *error)
{
    size_t length = find_word(cursor);
    int keyword = length == 1 ? *cursor->at : 0;
    if (length == strlen("surf") && strncmp(cursor->at, "surf", length) == 0)
        return error_set(error, ERROR_INPUT, "free-form surfaces cannot be read; export the model as polygons");
    cursor->at += length;
    if (keyword == 'v') {
        double at[3];
        for (int a = 0; a < 3; a++)
            at[a] = take_number(cursor);
        return polygons_add_vertex(polygons, at, error);
    }
    if (keyword != 'f')
        return true;
    while (find_word(cursor)) {
        double number = take_number(cursor);
        if (!polygons_add_corner(polygons, number < 0 ? polygons->vertices->len + number : number - 1, error))
            return false;
    }
    return polygons->corners->len >= 3 ? polygons_end_face(polygons, error)
                                       : error_set(error, ERROR_INPUT, "a face has fewer than three corners");
}

bool obj_parse(const char *bytes, size_t size, struct mesh *mesh, struct error *error)
{
    if (strlen(bytes) < size)
        return error_set(error, ERROR_INPUT, "is not an OBJ file, which is text in UTF-8");
    struct polygons polygons = polygons_new();
    struct cursor cursor = {bytes + (g_str_has_prefix(bytes, "\uFEFF") ? strlen("\uFEFF") : 0), 1};
    bool ok = true;
    while (*cursor.at && (ok = read_line(&cursor, &polygons, error))) {
        cursor.at += strcspn(cursor.at, "\r\n");
        next_line(&cursor);
    }
    polygons_finish(&polygons, mesh);
    return ok || error_context(error, "line %zu", cursor.line);
}
