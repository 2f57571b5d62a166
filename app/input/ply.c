/* Stanford's PLY files, in text or in binary of either byte order. */
#include "app/input/formats.h"
#include "app/input/samples.h"

#include <math.h>
#include <string.h>

enum { MOST_ELEMENTS = 16, MOST_PROPERTIES = 64, LONGEST_LINE = 4096 };
enum role { ROLE_X, ROLE_Y, ROLE_Z, ROLE_CORNERS, ROLE_NONE };

struct property {
    struct sample_type type, count_type; /* the second has no bytes unless it is a list */
    enum role role;
};

struct element {
    double count;
    bool is_vertex;
    int property_count;
    struct property properties[MOST_PROPERTIES];
};

struct ply {
    const char *at, *end;
    bool binary, big_endian;
    int element_count;
    struct element elements[MOST_ELEMENTS];
};

static struct sample_type type_named(const struct ply *ply, const char *name)
{
    static const struct {
        const char *names[2];
        struct sample_type type;
    } types[] = {{{"char", "int8"}, {'i', 1}},     {{"uchar", "uint8"}, {'u', 1}},   {{"short", "int16"}, {'i', 2}},
                 {{"ushort", "uint16"}, {'u', 2}}, {{"int", "int32"}, {'i', 4}},     {{"uint", "uint32"}, {'u', 4}},
                 {{"float", "float32"}, {'f', 4}}, {{"double", "float64"}, {'f', 8}}};
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(types); i++)
        if (g_str_equal(types[i / 2].names[i % 2], name))
            return (struct sample_type){types[i / 2].type.kind, types[i / 2].type.bytes, ply->big_endian};
    return (struct sample_type){0};
}

static bool add_property(struct ply *ply, char **words, guint count)
{
    struct element *element = &ply->elements[MAX(ply->element_count - 1, 0)];
    bool is_list = count == 5 && g_str_equal(words[1], "list");
    if (!ply->element_count || element->property_count == MOST_PROPERTIES || (count != 3 && !is_list))
        return false;
    const char *name = words[count - 1];
    struct property property = {type_named(ply, words[count - 2]), type_named(ply, is_list ? words[2] : ""), ROLE_NONE};
    if (element->is_vertex && !is_list && !name[1] && *name >= 'x' && *name <= 'z')
        property.role = (enum role)(*name - 'x');
    if (is_list && (g_str_equal(name, "vertex_indices") || g_str_equal(name, "vertex_index")))
        property.role = ROLE_CORNERS;
    element->properties[element->property_count++] = property;
    return property.type.bytes && (!is_list || property.count_type.bytes);
}

static bool read_statement(struct ply *ply, char **words, guint count)
{
    if (count == 3 && g_str_equal(words[0], "format")) {
        ply->big_endian = g_str_equal(words[1], "binary_big_endian");
        ply->binary = ply->big_endian || g_str_equal(words[1], "binary_little_endian");
        return ply->binary || g_str_equal(words[1], "ascii");
    }
    if (count && g_str_equal(words[0], "element")) {
        if (count != 3 || ply->element_count == MOST_ELEMENTS || g_str_equal(words[1], "tristrips"))
            return false;
        ply->elements[ply->element_count++] =
            (struct element){g_ascii_strtod(words[2], NULL), g_str_equal(words[1], "vertex")};
        return true;
    }
    return !count || !g_str_equal(words[0], "property") || add_property(ply, words, count);
}

static bool read_header(struct ply *ply, struct error *error)
{
    for (int line = 1; ply->at < ply->end; line++) {
        size_t length = strcspn(ply->at, "\n");
        if (length > LONGEST_LINE || !ply->at[length])
            break;
        g_autofree char *text = g_strndup(ply->at, length);
        char *words[6], *rest = NULL;
        guint count = 0;
        while (count < G_N_ELEMENTS(words) && (words[count] = strtok_r(count ? NULL : text, " \t\r", &rest)))
            count++;
        ply->at += length + 1;
        if (count && g_str_equal(words[0], "end_header"))
            return true;
        if (!read_statement(ply, words, count))
            return error_set(error, ERROR_INPUT,
                             "line %d of the header cannot be read; save the mesh as plain vertices and faces", line);
    }
    return error_set(error, ERROR_INPUT, "is not a PLY file: it has no line end_header");
}

static bool read_number(struct ply *ply, struct sample_type type, double *number, struct error *error)
{
    const char *start = ply->at;
    if (!ply->binary)
        *number = g_ascii_strtod(start, (char **)&ply->at);
    else if (ply->end - start >= type.bytes) {
        samples_read(type, start, 1, 1, number);
        ply->at += type.bytes;
    }
    return ply->at > start ||
           error_set(error, ERROR_INPUT, "the file is cut short, or has a word in place of a number");
}

static bool read_item(struct ply *ply, const struct element *element, struct polygons *polygons, struct error *error)
{
    double at[3] = {NAN, NAN, NAN};
    for (const struct property *property = element->properties;
         property < element->properties + element->property_count; property++) {
        double count = 1, number = 0;
        if (property->count_type.bytes && !read_number(ply, property->count_type, &count, error))
            return false;
        for (int64_t n = 0; (double)n < count; n++)
            if (!read_number(ply, property->type, &number, error) ||
                (property->role == ROLE_CORNERS && !polygons_add_corner(polygons, number, error)))
                return false;
        if (property->role < ROLE_CORNERS)
            at[property->role] = number;
    }
    return polygons_end_face(polygons, error) && (!element->is_vertex || polygons_add_vertex(polygons, at, error));
}

static bool read_elements(struct ply *ply, struct polygons *polygons, struct error *error)
{
    for (const struct element *element = ply->elements; element < ply->elements + ply->element_count; element++) {
        if (element->count > 3.0 * MESH_MAX_TRIANGLES)
            return polygons_refuse_count(error);
        for (int n = 0; n < element->count && element->property_count; n++)
            if (!read_item(ply, element, polygons, error))
                return error_context(error, "%s %d", element->is_vertex ? "vertex" : "face", n + 1);
    }
    return polygons->triangles->len ||
           error_set(error, ERROR_INPUT, "has no faces; a cloud of points has to be meshed first");
}

bool ply_parse(const char *bytes, size_t size, struct mesh *mesh, struct error *error)
{
    g_autofree struct ply *ply = g_new0(struct ply, 1);
    ply->at = bytes;
    ply->end = bytes + size;
    struct polygons polygons = polygons_new();
    bool ok = read_header(ply, error) && read_elements(ply, &polygons, error);
    polygons_finish(&polygons, mesh);
    return ok;
}
