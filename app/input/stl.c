#include "app/input/formats.h"

#include <math.h>
#include <string.h>

enum { HEADER_BYTES = 84, FACET_BYTES = 50, NORMAL_BYTES = 12, LONGEST_NUMBER = 127 };

static uint32_t little_endian(const char *bytes)
{
    uint32_t word = 0;
    memcpy(&word, bytes, sizeof word);
    return GUINT32_FROM_LE(word);
}

static bool parse_binary(const char *bytes, size_t size, struct mesh *mesh, struct error *error)
{
    if (size < HEADER_BYTES)
        return error_set(error, ERROR_INPUT, "is not an STL file");
    size_t count = little_endian(bytes + HEADER_BYTES - 4), room = (size - HEADER_BYTES) / FACET_BYTES;
    if (count == 0 && (size - HEADER_BYTES) % FACET_BYTES == 0)
        count = room; /* programs that stream their output never fill in the count */
    if (count > room)
        return error_set(error, ERROR_INPUT,
                         "is cut short or is not an STL file: it announces %zu triangles and holds %zu", count, room);
    if (count < room && (size - HEADER_BYTES) % FACET_BYTES == 0)
        return error_set(error, ERROR_INPUT, "announces %zu triangles but holds %zu", count, room);
    if (count > MESH_MAX_TRIANGLES)
        return polygons_refuse_count(error);
    mesh->triangles = g_malloc_n(count, sizeof *mesh->triangles);
    mesh->count = count;
    for (size_t i = 0; i < count; i++)
        for (size_t k = 0; k < 9; k++) {
            uint32_t word = little_endian(bytes + HEADER_BYTES + i * FACET_BYTES + NORMAL_BYTES + 4 * k);
            memcpy(&mesh->triangles[i][k / 3][k % 3], &word, sizeof word);
        }
    return true;
}

struct scanner {
    const char *word, *next, *end; /* the current word runs up to `next` */
    size_t line;
};

static bool next_word(struct scanner *scanner)
{
    for (; scanner->next < scanner->end && g_ascii_isspace(*scanner->next); scanner->next++)
        scanner->line += *scanner->next == '\n';
    scanner->word = scanner->next;
    while (scanner->next < scanner->end && !g_ascii_isspace(*scanner->next))
        scanner->next++;
    return scanner->next > scanner->word;
}

static bool word_is(const struct scanner *scanner, const char *keyword)
{
    size_t length = strlen(keyword);
    return (size_t)(scanner->next - scanner->word) == length &&
           g_ascii_strncasecmp(scanner->word, keyword, length) == 0;
}

/* A solid's name may hold any word. It ends with its line, or at the first facet of a file without line ends. */
static void skip_name(struct scanner *scanner)
{
    for (struct scanner ahead = *scanner; next_word(&ahead); *scanner = ahead) {
        struct scanner after = ahead;
        if (ahead.line > scanner->line || (word_is(&ahead, "facet") && next_word(&after) && word_is(&after, "normal")))
            return;
    }
}

static bool parse_vertex(struct scanner *scanner, float vertex[3], struct error *error)
{
    for (int a = 0; a < 3; a++) {
        char text[LONGEST_NUMBER + 1] = "", *end = NULL;
        size_t length = next_word(scanner) ? (size_t)(scanner->next - scanner->word) : 0;
        memcpy(text, scanner->word, MIN(length, LONGEST_NUMBER));
        double value = g_ascii_strtod(g_strdelimit(text, ",", '.'), &end); /* some locales write a decimal comma */
        if (length == 0 || (size_t)(end - text) != length || !(fabs(value) <= FLT_MAX))
            return error_set(error, ERROR_INPUT, "line %zu: a vertex needs three finite numbers", scanner->line);
        vertex[a] = (float)value;
    }
    return true;
}

/* Only the vertices and the ends of loops matter; normals are often wrong or missing. */
static bool parse_facets(struct scanner *scanner, GArray *triangles, struct error *error)
{
    float corners[3][3];
    int count = 0;
    bool closed = false;
    while (next_word(scanner)) {
        if (word_is(scanner, "vertex")) {
            if (count == 3)
                return error_set(error, ERROR_INPUT, "line %zu: a facet has more than three vertices", scanner->line);
            if (!parse_vertex(scanner, corners[count++], error))
                return false;
            closed = false;
        } else if (count > 0) {
            if (count < 3)
                return error_set(error, ERROR_INPUT, "line %zu: a facet has fewer than three vertices", scanner->line);
            if (triangles->len == MESH_MAX_TRIANGLES)
                return polygons_refuse_count(error);
            g_array_append_vals(triangles, corners, 1);
            count = 0;
        }
        closed |= word_is(scanner, "endsolid") || word_is(scanner, "end");
        if (word_is(scanner, "solid") || word_is(scanner, "endsolid"))
            skip_name(scanner);
    }
    if (!closed && (triangles->len > 0 || count > 0))
        return error_set(error, ERROR_INPUT, "is cut short: it ends at line %zu without \"endsolid\"", scanner->line);
    return true;
}

/* A binary file may start with "solid" too, but its count of triangles is small enough to have a control character. */
static bool is_text(const char *bytes, size_t size)
{
    for (size_t i = HEADER_BYTES - 4; size >= HEADER_BYTES && i < HEADER_BYTES; i++)
        if ((unsigned char)bytes[i] < '\t')
            return false;
    return true;
}

static bool parse_text(const char *bytes, size_t size, struct mesh *mesh, struct error *error)
{
    struct scanner scanner = {.next = bytes, .end = bytes + size, .line = 1};
    if (size >= 3 && memcmp(bytes, "\xEF\xBB\xBF", 3) == 0)
        scanner.next += 3;
    struct scanner first = scanner;
    if (!next_word(&first) || first.next - first.word < 5 ||
        (g_ascii_strncasecmp(first.word, "solid", 5) != 0 && !word_is(&first, "facet")))
        return error_set(error, ERROR_INPUT, "is not an STL file");
    GArray *triangles = g_array_new(false, false, sizeof *mesh->triangles);
    bool ok = parse_facets(&scanner, triangles, error);
    mesh->count = triangles->len;
    mesh->triangles = (void *)g_array_free(triangles, false);
    return ok;
}

bool stl_parse(const char *bytes, size_t size, struct mesh *mesh, struct error *error)
{
    return (is_text(bytes, size) ? parse_text : parse_binary)(bytes, size, mesh, error);
}
