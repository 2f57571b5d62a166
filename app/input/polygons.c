#include "app/input/polygons.h"

#include "solver/model/vector.h"

#include <string.h>

struct polygons polygons_new(void)
{
    return (struct polygons){g_array_new(false, false, sizeof(float[3])),
                             g_array_new(false, false, sizeof(float[3][3])),
                             g_array_new(false, false, sizeof(float[3]))};
}

bool polygons_refuse_count(struct error *error)
{
    return error_set(error, ERROR_INPUT, "has more than %d triangles, which is the limit", MESH_MAX_TRIANGLES);
}

bool polygons_add_vertex(struct polygons *polygons, const double at[3], struct error *error)
{
    if (!(vector_length(at) <= FLT_MAX))
        return error_set(error, ERROR_INPUT, "a vertex needs three finite numbers");
    if (polygons->vertices->len == 3 * MESH_MAX_TRIANGLES)
        return polygons_refuse_count(error);
    g_array_append_vals(polygons->vertices, (float[]){(float)at[0], (float)at[1], (float)at[2]}, 1);
    return true;
}

bool polygons_add_corner(struct polygons *polygons, double vertex, struct error *error)
{
    if (!(vertex >= 0 && vertex < polygons->vertices->len && vertex == floor(vertex)))
        return error_set(error, ERROR_INPUT, "a face names a vertex that is not among the %u before it",
                         polygons->vertices->len);
    if (polygons->corners->len == POLYGON_MAX_CORNERS)
        return error_set(error, ERROR_INPUT, "a face may have %d corners at most; save the mesh as triangles",
                         POLYGON_MAX_CORNERS);
    g_array_append_vals(polygons->corners, polygons->vertices->data + (size_t)vertex * sizeof(float[3]), 1);
    return true;
}

/* Twice the vector area of a triangle. */
static void area_of(const float a[3], const float b[3], const float c[3], double area[3])
{
    double first[3], second[3];
    for (int k = 0; k < 3; k++) {
        first[k] = (double)b[k] - a[k];
        second[k] = (double)c[k] - a[k];
    }
    vector_cross(first, second, area);
}

static double turn_of(const float a[3], const float b[3], const float c[3], const double normal[3])
{
    double area[3];
    area_of(a, b, c, area);
    return vector_dot(area, normal);
}

/* Whether the triangle at a corner lies within the face. */
static bool is_ear(float (*corners)[3], guint count, guint tip, const double normal[3])
{
    const float *a = corners[(tip + count - 1) % count], *b = corners[tip], *c = corners[(tip + 1) % count];
    if (turn_of(a, b, c, normal) <= 0)
        return false;
    for (guint n = 2; n < count - 1; n++) {
        const float *other = corners[(tip + n) % count];
        if (turn_of(a, b, other, normal) > 0 && turn_of(b, c, other, normal) > 0 && turn_of(c, a, other, normal) >= 0)
            return false;
    }
    return true;
}

bool polygons_end_face(struct polygons *polygons, struct error *error)
{
    float(*corners)[3] = (void *)polygons->corners->data;
    double normal[3] = {0}, area[3];
    for (guint n = 2; n < polygons->corners->len; n++) {
        area_of(corners[0], corners[n - 1], corners[n], area);
        vector_add(normal, 1, area);
    }
    /* A face that crosses itself runs out of ears, and the rest of it becomes a fan. */
    bool tangled = false;
    for (guint count, tip = 1; (count = polygons->corners->len) >= 3; tip %= count - 1) {
        guint tried = 0;
        while (count > 3 && !tangled && !is_ear(corners, count, tip, normal)) {
            tip = (tip + 1) % count;
            tangled = ++tried == count;
        }
        if (polygons->triangles->len == MESH_MAX_TRIANGLES)
            return polygons_refuse_count(error);
        float triangle[3][3];
        for (guint k = 0; k < 3; k++)
            memcpy(triangle[k], corners[(tip + count - 1 + k) % count], sizeof *triangle);
        g_array_append_vals(polygons->triangles, triangle, 1);
        g_array_remove_index(polygons->corners, tip);
    }
    g_array_set_size(polygons->corners, 0);
    return true;
}

void polygons_finish(struct polygons *polygons, struct mesh *mesh)
{
    mesh->count = polygons->triangles->len;
    mesh->triangles = (void *)g_array_free(polygons->triangles, false);
    g_array_unref(polygons->vertices);
    g_array_unref(polygons->corners);
}
