#include "app/output/vtp.h"

#include "app/output/volume_format.h"

#include <inttypes.h>

/* The XML, and the blocks of bytes that are appended to it. */
struct document {
    GString *text;
    GPtrArray *blocks; /* of GBytes */
    uint64_t offset;
};

/* Takes the bytes over. */
static void add_array(struct document *document, const char *type, const char *name, int width, void *bytes,
                      size_t size)
{
    g_string_append_printf(
        document->text,
        "        <DataArray type=\"%s\" Name=\"%s\" NumberOfComponents=\"%d\" format=\"appended\" offset=\"%" PRIu64
        "\"/>\n",
        type, name, width, document->offset);
    g_ptr_array_add(document->blocks, g_bytes_new(&(uint64_t){size}, sizeof(uint64_t)));
    g_ptr_array_add(document->blocks, g_bytes_new_take(bytes, size));
    document->offset += sizeof(uint64_t) + size;
}

static void add_fields(struct document *document, const struct wall_mesh *mesh, const struct facet_array *arrays,
                       int count, bool at_vertices)
{
    const char *tag = at_vertices ? "PointData" : "CellData";
    g_string_append_printf(document->text, "      <%s Scalars=\"%s\">\n", tag, arrays->name);
    for (const struct facet_array *array = arrays; array < arrays + count; array++) {
        size_t size = (size_t)mesh->facet_count * array->width;
        g_autofree float *values = g_new(float, size);
        for (size_t n = 0; n < size; n++)
            values[n] = (float)array->values[n];
        add_array(document, "Float32", array->name, array->width,
                  at_vertices ? wall_mesh_to_vertices(mesh, values, array->width) : g_steal_pointer(&values),
                  sizeof(float) * (at_vertices ? (size_t)mesh->vertex_count * array->width : size));
    }
    g_string_append_printf(document->text, "      </%s>\n", tag);
}

static void add_mesh(struct document *document, const struct wall_mesh *mesh, const struct units *units,
                     const char *tag)
{
    struct vec *points = g_new(struct vec, mesh->vertex_count);
    for (int v = 0; v < mesh->vertex_count; v++)
        units_to_user(units, mesh->vertices[v].v, points[v].v);
    g_string_append(document->text, "      <Points>\n");
    add_array(document, "Float64", "Points", 3, points, sizeof *points * mesh->vertex_count);
    g_string_append_printf(document->text, "      </Points>\n      <%s>\n", tag);
    int32_t *corners = g_new(int32_t, (size_t)mesh->facet_count * mesh->sides),
            *ends = g_new(int32_t, mesh->facet_count);
    for (int f = 0, end = 0; f < mesh->facet_count; ends[f++] = end)
        for (int k = 0; k < mesh->sides; k++)
            corners[end++] = mesh->facets[f].corners[k];
    add_array(document, "Int32", "connectivity", 1, corners, sizeof *corners * mesh->facet_count * mesh->sides);
    add_array(document, "Int32", "offsets", 1, ends, sizeof *ends * mesh->facet_count);
    g_string_append_printf(document->text, "      </%s>\n", tag);
}

bool vtp_save(const char *path, const struct wall_mesh *mesh, const struct units *units, double time,
              const struct facet_array *arrays, int count, enum file_durability durability, struct error *error)
{
    g_autoptr(GString) text = vtk_prologue("PolyData", false);
    g_autoptr(GPtrArray) blocks = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    struct document document = {text, blocks};
    const char *tag = mesh->dimensions == 2 ? "Lines" : "Polys";
    g_string_append(text, "  <PolyData>\n");
    vtk_append_time(text, time);
    g_string_append_printf(text, "    <Piece NumberOfPoints=\"%d\" NumberOf%s=\"%d\">\n", mesh->vertex_count, tag,
                           mesh->facet_count);
    add_fields(&document, mesh, arrays, count, true);
    add_fields(&document, mesh, arrays, count, false);
    add_mesh(&document, mesh, units, tag);
    g_string_append(text, "    </Piece>\n  </PolyData>\n" VTK_BEFORE_DATA);
    g_ptr_array_add(blocks, g_bytes_new_static(VTK_AFTER_DATA, strlen(VTK_AFTER_DATA)));

    struct file file;
    bool ok = file_create(&file, path, error) && file_write(&file, text->str, text->len, error);
    for (guint n = 0; ok && n < blocks->len; n++)
        ok = file_write(&file, g_bytes_get_data(blocks->pdata[n], NULL), g_bytes_get_size(blocks->pdata[n]), error);
    ok = ok && file_commit(&file, durability, error);
    file_abandon(&file);
    return ok;
}
