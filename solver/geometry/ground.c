#include "solver/geometry/ground.h"

#include "solver/geometry/rims.h"

#include <math.h>
#include <string.h>

/* A rim narrower than this share of the sheet goes round a hole in it, and not round a tile of it. */
static const double SMALLEST_TILE = 0.2;

static void corners_of(const struct mesh *mesh, const struct rim *rim, guint n, float corners[2][3])
{
    const struct rim_edge *edge = &g_array_index(rim->edges, struct rim_edge, n);
    for (int k = 0; k < 2; k++)
        memcpy(corners[k], mesh->triangles[edge->triangle][edge->corners[k]], sizeof *corners);
}

static bool is_tile(const struct mesh *mesh, const struct rim *rim, int up)
{
    float first[2][3], corners[2][3];
    corners_of(mesh, rim, 0, first);
    for (guint n = 0; n < rim->edges->len && !rim->triangles->len; n++) {
        corners_of(mesh, rim, n, corners);
        for (int a = 0; a < 3; a++)
            if (a != up &&
                fabs((double)corners[0][a] - first[0][a]) > SMALLEST_TILE / 2 * (mesh->max[a] - mesh->min[a]))
                return true;
    }
    return false;
}

static void add_skirt(struct mesh *mesh, const struct rim *rim, int up, const float middle[3])
{
    mesh->triangles = g_realloc_n(mesh->triangles, mesh->count + 3 * (size_t)rim->edges->len, sizeof *mesh->triangles);
    for (guint n = 0; n < rim->edges->len; n++) {
        float top[2][3], low[2][3];
        corners_of(mesh, rim, n, top);
        memcpy(low, top, sizeof low);
        low[0][up] = low[1][up] = middle[up];
        const float *triangles[3][3] = {{top[0], top[1], low[1]}, {top[0], low[1], low[0]}, {low[0], low[1], middle}};
        for (int k = 0; k < 9; k++)
            memcpy(mesh->triangles[mesh->count + k / 3][k % 3], triangles[k / 3][k % 3], sizeof *top);
        mesh->count += 3;
    }
}

bool ground_close(struct mesh *mesh, int up, double depth)
{
    g_autoptr(GArray) rims = rims_find(mesh);
    size_t count = mesh->count;
    float middle[3];
    for (int a = 0; a < 3; a++)
        middle[a] = (float)(a == up ? mesh->min[a] - depth : (mesh->min[a] + mesh->max[a]) / 2);
    for (guint n = 0; n < rims->len; n++)
        if (is_tile(mesh, &g_array_index(rims, struct rim, n), up))
            add_skirt(mesh, &g_array_index(rims, struct rim, n), up, middle);
    mesh->min[up] = middle[up];
    return mesh->count > count;
}
