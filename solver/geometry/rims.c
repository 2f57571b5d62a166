#include "solver/geometry/rims.h"

#include "solver/geometry/sets.h"
#include "solver/model/vector.h"

#include <stdlib.h>

/* Shares of the mesh's size: corners closer than the first are one; a triangle thinner than the second has no normal to
 * trust; and a rim shorter than the third is a flaw. */
static const double SAME_CORNER = 1e-6, SLIVER = 1e-5, SHORTEST_RIM = 3e-3;

/* Cosines between facets: within a cap, and at its rim, of which a small share may be blunter. */
static const double FLAT = 0.996, SHARP = 0.77, MOST_BLUNT_SHARE = 0.1;

/* Side 3 t + k runs from corner k of triangle t to the next. */
struct side {
    uint64_t ends[2];
    unsigned number;
};

enum { NO_SIDE = -1, TANGLED = -2 };

struct facet {
    double normal[3], area;
    bool sliver;
    size_t patch; /* 1 + the first triangle of the flat patch that has it, or 0 */
};

struct survey {
    const struct mesh *mesh;
    double size;
    int *opposite; /* for each side, the other triangle's */
    struct facet *facets;
    GArray *rims;
};

static uint64_t corner_key(const struct survey *survey, size_t triangle, unsigned corner)
{
    uint64_t key = 0;
    for (int a = 0; a < 3; a++)
        key = key << 21 | (uint64_t)((survey->mesh->triangles[triangle][corner % 3][a] - survey->mesh->min[a]) /
                                         (SAME_CORNER * survey->size) +
                                     0.3);
    return key;
}

static double side_vector(const struct mesh *mesh, unsigned side, double way[3])
{
    for (int a = 0; a < 3; a++)
        way[a] = (double)mesh->triangles[side / 3][(side + 1) % 3][a] - mesh->triangles[side / 3][side % 3][a];
    return vector_length(way);
}

static int by_ends(const void *first, const void *second)
{
    const struct side *a = first, *b = second;
    int k = a->ends[0] == b->ends[0];
    return (a->ends[k] > b->ends[k]) - (a->ends[k] < b->ends[k]);
}

static void pair_sides(struct survey *survey)
{
    size_t count = 0;
    g_autofree struct side *sides = g_new(struct side, 3 * survey->mesh->count);
    for (unsigned t = 0; t < survey->mesh->count; t++) {
        uint64_t keys[3] = {corner_key(survey, t, 0), corner_key(survey, t, 1), corner_key(survey, t, 2)};
        bool collapsed = keys[0] == keys[1] || keys[1] == keys[2] || keys[2] == keys[0];
        for (unsigned k = 0; k < 3; k++) {
            survey->opposite[3 * t + k] = TANGLED;
            if (!collapsed)
                sides[count++] =
                    (struct side){{MIN(keys[k], keys[(k + 1) % 3]), MAX(keys[k], keys[(k + 1) % 3])}, 3 * t + k};
        }
    }
    qsort(sides, count, sizeof *sides, by_ends);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && by_ends(&sides[first], &sides[end]) == 0)
            end++;
        for (size_t n = first; n < end && end - first <= 2; n++)
            survey->opposite[sides[n].number] = end - first == 1 ? NO_SIDE : (int)sides[first + end - 1 - n].number;
    }
}

static struct facet facet_of(const struct survey *survey, unsigned triangle)
{
    double ways[3][3], longest = 0;
    for (unsigned k = 0; k < 3; k++)
        longest = fmax(longest, side_vector(survey->mesh, 3 * triangle + k, ways[k]));
    struct facet facet = {0};
    vector_cross(ways[0], ways[1], facet.normal);
    facet.area = vector_normalize(facet.normal) / 2;
    facet.sliver = 2 * facet.area <= SLIVER * survey->size * longest;
    return facet;
}

static struct rim rim_new(void)
{
    return (struct rim){g_array_new(false, false, sizeof(struct rim_edge)), g_array_new(false, false, sizeof(size_t))};
}

void rim_clear(struct rim *rim)
{
    g_clear_pointer(&rim->edges, g_array_unref);
    g_clear_pointer(&rim->triangles, g_array_unref);
}

static void add_edge(struct rim *rim, unsigned side)
{
    struct rim_edge edge = {side / 3, {(int)((side + 1) % 3), (int)(side % 3)}};
    g_array_append_val(rim->edges, edge);
}

static void keep_rim(struct survey *survey, struct rim rim)
{
    double length = 0, way[3];
    for (guint n = 0; n < rim.edges->len; n++) {
        const struct rim_edge *edge = &g_array_index(rim.edges, struct rim_edge, n);
        length += side_vector(survey->mesh, 3 * (unsigned)edge->triangle + edge->corners[1], way);
    }
    if (length > SHORTEST_RIM * survey->size)
        g_array_append_val(survey->rims, rim);
    else
        rim_clear(&rim);
}

static void find_holes(struct survey *survey)
{
    g_autoptr(GArray) open = g_array_new(false, false, sizeof(struct side));
    for (unsigned side = 0; side < 3 * survey->mesh->count; side++)
        if (survey->opposite[side] == NO_SIDE)
            g_array_append_vals(
                open,
                &((struct side){{corner_key(survey, side / 3, side), corner_key(survey, side / 3, side + 1)}, side}),
                1);
    struct side *sides = (void *)open->data;
    g_autofree unsigned *loops = sets_new(open->len);
    g_autoptr(GHashTable) firsts = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (unsigned n = 0; n < 2 * open->len; n++) {
        uint64_t *corner = &sides[n / 2].ends[n % 2];
        if (!g_hash_table_contains(firsts, corner))
            g_hash_table_insert(firsts, corner, GUINT_TO_POINTER(n / 2));
        sets_join(loops, n / 2, GPOINTER_TO_UINT(g_hash_table_lookup(firsts, corner)));
    }
    g_autofree struct rim *rims = g_new0(struct rim, open->len + 1);
    for (unsigned n = 0; n < open->len; n++) {
        struct rim *rim = &rims[sets_find(loops, n)];
        *rim = rim->edges ? *rim : rim_new();
        add_edge(rim, sides[n].number);
    }
    for (unsigned n = 0; n < open->len; n++)
        if (rims[n].edges)
            keep_rim(survey, rims[n]);
}

/* Gathers the flat patch round a triangle, and keeps it if it is a cap. */
static void grow_cap(struct survey *survey, size_t seed)
{
    struct rim rim = rim_new();
    const double *normal = survey->facets[seed].normal;
    double length = 0, blunt = 0, way[3];
    survey->facets[seed].patch = 1 + seed;
    g_array_append_val(rim.triangles, seed);
    for (guint n = 0; n < 3 * rim.triangles->len; n++) {
        unsigned side = 3 * (unsigned)g_array_index(rim.triangles, size_t, n / 3) + n % 3;
        int other = survey->opposite[side];
        struct facet *beside = other >= 0 ? &survey->facets[other / 3] : NULL;
        double cosine = beside ? fabs(vector_dot(normal, beside->normal)) : 0;
        if (!beside) {
            blunt = INFINITY;
        } else if (cosine < FLAT && !beside->sliver) {
            add_edge(&rim, (unsigned)other);
            length += side_vector(survey->mesh, side, way);
            blunt += cosine > SHARP ? vector_length(way) : 0;
        } else if (!beside->patch) {
            beside->patch = 1 + seed;
            g_array_append_vals(rim.triangles, &(size_t){(size_t)other / 3}, 1);
        } else if (beside->patch != 1 + seed) {
            blunt += beside->sliver ? 0 : side_vector(survey->mesh, side, way);
        }
    }
    if (blunt < MOST_BLUNT_SHARE * length)
        keep_rim(survey, rim);
    else
        rim_clear(&rim);
}

GArray *rims_find(const struct mesh *mesh)
{
    struct survey survey = {mesh, .rims = g_array_new(false, false, sizeof(struct rim))};
    g_array_set_clear_func(survey.rims, (GDestroyNotify)rim_clear);
    for (int a = 0; a < 3; a++)
        survey.size = fmax(survey.size, mesh->max[a] - mesh->min[a]);
    if (survey.size == 0)
        return survey.rims;
    survey.opposite = g_new0(int, 3 * mesh->count);
    survey.facets = g_new0(struct facet, mesh->count);
    for (unsigned t = 0; t < mesh->count; t++)
        survey.facets[t] = facet_of(&survey, t);
    pair_sides(&survey);
    find_holes(&survey);
    for (size_t t = 0; t < mesh->count; t++)
        if (!survey.facets[t].patch && !survey.facets[t].sliver)
            grow_cap(&survey, t);
    g_free(survey.opposite);
    g_free(survey.facets);
    return survey.rims;
}
