#include "solver/walls/mesh.h"

#include "solver/geometry/geometry.h"
#include "solver/geometry/sets.h"

#include <stdlib.h>

/* In cells along the wall. */
#define REACH 3.0

/* Directions along the axes are numbered as the faces of the box are, but the positive one comes first. */
static int sign_of(int direction)
{
    return direction & 1 ? -1 : 1;
}

static struct vec vector_of(int direction)
{
    struct vec vector = {0};
    vector.v[direction / 2] = sign_of(direction);
    return vector;
}

/* The direction from the middle of a facet to its k-th side. */
static int side_of(const struct wall_mesh *mesh, int direction, int k)
{
    if (mesh->dimensions == 2)
        return (const int[]){2, 3, 1, 0}[direction] ^ k;
    return 2 * ((direction / 2 + 1 + ((k ^ direction ^ 1) & 1)) % 3) + k / 2 % 2;
}

int wall_mesh_find(const struct wall_mesh *mesh, const struct grid *grid, const int at[3], int direction)
{
    struct box box = box_of_grid(grid);
    int place[3];
    for (int a = 0; a < 3; a++)
        place[a] = mesh->periods[a] ? (at[a] + 2 * mesh->periods[a]) % mesh->periods[a] : at[a];
    struct cut key = {.cell = grid_index(grid, place), .direction = (uint8_t)direction};
    const struct cut *found = box_holds(&box, place) && mesh->facet_count
                                  ? bsearch(&key, mesh->cuts, mesh->facet_count, sizeof key, geometry_compare_cuts)
                                  : NULL;
    return found ? (int)(found - mesh->cuts) : -1;
}

/* Goes round the edge of the cell through the fluid, until the wall is in the way. */
static int find_beside(const struct wall_mesh *mesh, const struct grid *grid, const struct cut *cut, int side,
                       bool wraps)
{
    const int turns[4] = {side, cut->direction, side ^ 1, cut->direction ^ 1};
    int at[3];
    grid_position(grid, cut->cell, at);
    for (int k = 0; k < 4; k++) {
        int found = wall_mesh_find(mesh, grid, at, turns[k]), a = turns[k] / 2;
        at[a] += sign_of(turns[k]);
        if (found >= 0 || (!(wraps && mesh->periods[a]) && (at[a] < 0 || at[a] >= grid->cells[a])))
            return found;
    }
    return -1;
}

/* The corner of the cell that a facet's corner starts as. */
static struct vec lattice_corner(const struct wall_mesh *mesh, const struct grid *grid, int facet, int k)
{
    const struct cut *cut = &mesh->cuts[facet];
    int at[3];
    grid_position(grid, cut->cell, at);
    struct vec corner = vec_add(vec_add(VEC(at), 0.5, (struct vec){{1, 1, 1}}), 0.5, vector_of(cut->direction));
    for (int n = 0; n < mesh->dimensions - 1; n++)
        corner = vec_add(corner, 0.5, vector_of(side_of(mesh, cut->direction, (k + n) % 4)));
    return corner;
}

static void join_corners(const struct wall_mesh *mesh, const struct grid *grid, int facet, int k, int other, bool wraps,
                         unsigned *sets)
{
    for (int n = 0; other >= 0 && n < mesh->dimensions - 1; n++) {
        struct vec corner = lattice_corner(mesh, grid, facet, (k + 4 - n) % 4);
        for (int j = 0; j < mesh->sides; j++) {
            struct vec theirs = lattice_corner(mesh, grid, other, j);
            if (vec_length(wraps ? wall_mesh_way(mesh, corner, theirs) : vec_add(corner, -1, theirs)) == 0)
                sets_join(sets, facet * mesh->sides + (k + 4 - n) % 4, other * mesh->sides + j);
        }
    }
}

/* Numbers the vertices. Returns for each the first of those that are one across periodic faces; g_free the list. */
static int *connect(struct wall_mesh *mesh, const struct grid *grid)
{
    unsigned count = (unsigned)(mesh->facet_count * mesh->sides);
    g_autofree unsigned *sets = sets_new(count);
    for (int f = 0; f < mesh->facet_count; f++)
        for (int k = 0; k < mesh->sides; k++) {
            const struct cut *cut = &mesh->cuts[f];
            int side = side_of(mesh, cut->direction, k), beside = find_beside(mesh, grid, cut, side, false);
            mesh->facets[f].beside[k] = beside;
            mesh->facets[f].around[k] = beside >= 0 ? beside : find_beside(mesh, grid, cut, side, true);
            join_corners(mesh, grid, f, k, beside, false, sets);
        }
    for (unsigned n = 0; n < count; n++) {
        unsigned first = sets_find(sets, n);
        mesh->facets[n / mesh->sides].corners[n % mesh->sides] =
            first == n ? mesh->vertex_count++ : mesh->facets[first / mesh->sides].corners[first % mesh->sides];
    }
    for (int f = 0; f < mesh->facet_count; f++)
        for (int k = 0; k < mesh->sides; k++)
            join_corners(mesh, grid, f, k, mesh->facets[f].beside[k] < 0 ? mesh->facets[f].around[k] : -1, true, sets);
    int *twins = g_new0(int, mesh->vertex_count);
    for (unsigned n = 0; n < count; n++) {
        unsigned first = sets_find(sets, n);
        twins[mesh->facets[n / mesh->sides].corners[n % mesh->sides]] =
            mesh->facets[first / mesh->sides].corners[first % mesh->sides];
    }
    return twins;
}

/* Whether it lies in a row of three equal facets along each other axis; two are equal on a sphere too. */
static bool is_flat(const struct wall_mesh *mesh, const struct grid *grid, int facet)
{
    const struct cut *cut = &mesh->cuts[facet];
    int rows[3] = {1, 1, 1};
    for (int k = 0; k < mesh->sides; k++)
        for (int n = 0, f = facet; n < 2 && (f = mesh->facets[f].around[k]) >= 0; n++) {
            if (mesh->cuts[f].direction != cut->direction || fabsf(mesh->cuts[f].fraction - cut->fraction) > 1e-4F)
                break;
            rows[side_of(mesh, cut->direction, k) / 2]++;
        }
    for (int a = 0; a < 3; a++)
        if (a != cut->direction / 2 && rows[a] < MIN(3, grid->cells[a]))
            return false;
    return true;
}

/* What the facets round a vertex, and round its twins, say of the way from the corner of the cells to its place. */
struct placing {
    struct vec sum, fixed, normal;
    double bulge;
    int count, fixings[3];
    bool crossed[3], on_rim;
};

static struct vec cut_point(const struct problem *problem, const struct cut *cut)
{
    struct vec point;
    problem_cut_point(problem, cut, point.v);
    return point;
}

/* Whether there is fluid at the far end of its link too. */
static bool is_thin(const struct wall_mesh *mesh, const struct grid *grid, int facet)
{
    int at[3], direction = mesh->cuts[facet].direction;
    grid_position(grid, mesh->cuts[facet].cell, at);
    at[direction / 2] += sign_of(direction);
    return wall_mesh_find(mesh, grid, at, direction ^ 1) >= 0;
}

/* What the k-th side of a facet says of a vertex at its end. */
static void add_side(const struct wall_mesh *mesh, const struct grid *grid, int f, int k, struct vec corner,
                     struct placing *placing)
{
    int a = side_of(mesh, mesh->cuts[f].direction, k) / 2, next = mesh->facets[f].around[k];
    int before = mesh->facets[f].around[(k + mesh->sides / 2) % mesh->sides];
    placing->on_rim |= next < 0;
    placing->fixings[a] += next < 0 && !mesh->periods[a] && (corner.v[a] == 0 || corner.v[a] == grid->cells[a]);
    /* A link that only clips a corner is no plate, whose edge could lie further on. */
    if (next >= 0 && mesh->cuts[next].direction == (mesh->cuts[f].direction ^ 1))
        placing->crossed[a] |= before < 0 || !is_thin(mesh, grid, before) || before == next;
}

/* A vertex is the mean of its facets' cuts. But flat walls keep their sharp edges, and a wall reaches the end of its
 * cells where it has a rim or is a plate. */
static void place_vertices(struct wall_mesh *mesh, const struct problem *problem, const int *twins,
                           struct placing *placings)
{
    for (int f = 0; f < mesh->facet_count; f++)
        for (int k = 0; k < mesh->sides; k++) {
            const struct facet *facet = &mesh->facets[f];
            struct placing *placing = &placings[twins[facet->corners[k]]];
            struct vec corner = mesh->vertices[facet->corners[k]] = lattice_corner(mesh, &problem->grid, f, k);
            struct vec way = vec_add(cut_point(problem, &mesh->cuts[f]), -1, corner);
            int a = mesh->cuts[f].direction / 2;
            placing->sum = vec_add(placing->sum, 1, way);
            placing->count++;
            placing->crossed[a] = true;
            placing->fixed.v[a] += facet->flat * way.v[a];
            placing->fixings[a] += facet->flat;
            for (int n = 0; n < mesh->dimensions - 1; n++)
                add_side(mesh, &problem->grid, f, (k + n) % 4, corner, placing);
        }
    for (int v = 0; v < mesh->vertex_count; v++)
        for (int a = 0; a < mesh->dimensions; a++) {
            const struct placing *placing = &placings[twins[v]];
            mesh->vertices[v].v[a] += placing->fixings[a] ? placing->fixed.v[a] / placing->fixings[a]
                                                          : placing->crossed[a] * placing->sum.v[a] / placing->count;
        }
}

static void measure_facets(struct wall_mesh *mesh)
{
    for (struct facet *facet = mesh->facets; facet < mesh->facets + mesh->facet_count; facet++) {
        struct vec corners[4];
        facet->middle = (struct vec){0};
        for (int k = 0; k < 4; k++) {
            corners[k] = mesh->vertices[facet->corners[k % mesh->sides]];
            facet->middle = vec_add(facet->middle, 0.25, corners[k]);
        }
        facet->area =
            mesh->dimensions == 2
                ? vec_cross(vec_add(corners[1], -1, corners[0]), (struct vec){{0, 0, 1}})
                : vec_times(0.5, vec_cross(vec_add(corners[2], -1, corners[0]), vec_add(corners[3], -1, corners[1])));
    }
}

/* The corners on a rim are guesses, so the facets there take their normals from further in. */
static void smooth_normals(struct wall_mesh *mesh)
{
    g_autofree struct vec *sums = g_new(struct vec, mesh->facet_count);
    for (int f = 0; f < mesh->facet_count; f++)
        sums[f] = vec_times(wall_mesh_is_rim(mesh, &mesh->facets[f]) ? 1e-3 : 1, mesh->facets[f].area);
    for (int pass = 0; pass < 3; pass++) {
        for (int f = 0; f < mesh->facet_count; f++) {
            struct facet *facet = &mesh->facets[f];
            facet->normal = vec_times(2, sums[f]);
            for (int k = 0; k < mesh->sides && (pass == 0 || wall_mesh_is_rim(mesh, facet)); k++)
                if (facet->around[k] >= 0 && mesh->cuts[facet->around[k]].direction != (mesh->cuts[f].direction ^ 1))
                    facet->normal = vec_add(facet->normal, 1, sums[facet->around[k]]);
        }
        for (int f = 0; f < mesh->facet_count; f++)
            sums[f] = mesh->facets[f].normal;
    }
    for (int f = 0; f < mesh->facet_count; f++) {
        struct vec inward = vector_of(mesh->cuts[f].direction ^ 1);
        mesh->facets[f].normal = mesh->facets[f].flat ? inward : vec_unit(sums[f], inward);
    }
}

/* The mean of points on a curved wall lies off it, half way to the mean of their tangent planes. A vertex on a rim goes
 * all the way, along the axes on which it is free. */
static void bulge(struct wall_mesh *mesh, const struct problem *problem, const int *twins, struct placing *placings)
{
    for (int f = 0; f < mesh->facet_count; f++)
        for (int k = 0; k < mesh->sides; k++) {
            const struct facet *facet = &mesh->facets[f];
            struct placing *placing = &placings[twins[facet->corners[k]]];
            placing->normal = vec_add(placing->normal, 1, facet->normal);
            placing->bulge += vec_dot(
                facet->normal, vec_add(cut_point(problem, &mesh->cuts[f]), -1, mesh->vertices[facet->corners[k]]));
        }
    for (int v = 0; v < mesh->vertex_count; v++) {
        const struct placing *placing = &placings[twins[v]];
        struct vec way = vec_unit(placing->normal, (struct vec){0});
        for (int a = 0; a < mesh->dimensions; a++)
            way.v[a] *= !placing->fixings[a];
        double share = placing->on_rim ? 1 / fmax(vec_dot(way, way), 0.25) : 0.5;
        mesh->vertices[v] = vec_add(mesh->vertices[v], share * placing->bulge / placing->count, way);
    }
}

/* Moves the vertices at a duct's end along its walls, onto the end's plane. */
static void trim(struct wall_mesh *mesh, const struct end *end, const int *twins, const struct placing *placings)
{
    for (int v = 0; v < mesh->vertex_count; v++) {
        double place[2];
        struct vec on_plane;
        end_project(end, mesh->vertices[v].v, place);
        end_point(end, place, on_plane.v);
        double beyond = vec_dot(vec_add(mesh->vertices[v], -1, on_plane), VEC(end->normal));
        bool near = fabs(beyond) < 1.5 && (beyond > 0 || placings[twins[v]].on_rim);
        for (int k = 0; k < mesh->dimensions - 1; k++)
            near &= place[k] > end->low[k] - 1 && place[k] < end->high[k] + 1;
        if (near)
            mesh->vertices[v] = on_plane;
    }
}

struct wall_mesh *wall_mesh_open(const struct problem *problem, const struct cut *cuts, size_t count)
{
    struct wall_mesh *mesh = g_atomic_rc_box_new0(struct wall_mesh);
    mesh->dimensions = problem->grid.dimensions;
    mesh->sides = 2 * (mesh->dimensions - 1);
    for (int a = 0; a < mesh->dimensions; a++)
        mesh->periods[a] = problem->grid.periodic[a] * problem->grid.cells[a];
    GArray *along_axes = g_array_new(false, false, sizeof *cuts);
    for (const struct cut *cut = cuts; cut < cuts + count; cut++)
        if (cut->direction < 2 * mesh->dimensions)
            g_array_append_vals(along_axes, cut, 1);
    mesh->facet_count = (int)along_axes->len;
    mesh->cuts = (void *)g_array_free(along_axes, false);
    mesh->facets = g_new0(struct facet, mesh->facet_count);
    g_autofree int *twins = connect(mesh, &problem->grid);
    for (int f = 0; f < mesh->facet_count; f++)
        mesh->facets[f].flat = is_flat(mesh, &problem->grid, f);
    mesh->vertices = g_new0(struct vec, mesh->vertex_count);
    g_autofree struct placing *placings = g_new0(struct placing, mesh->vertex_count);
    place_vertices(mesh, problem, twins, placings);
    measure_facets(mesh);
    smooth_normals(mesh);
    bulge(mesh, problem, twins, placings);
    measure_facets(mesh);
    smooth_normals(mesh);
    for (int s = 0; s < problem->surface_count && count && problem->surfaces[cuts->surface].shape; s++)
        if (problem->surfaces[s].end)
            trim(mesh, problem->surfaces[s].end, twins, placings);
    measure_facets(mesh);
    return mesh;
}

struct wall_mesh *wall_mesh_share(struct wall_mesh *mesh)
{
    return g_atomic_rc_box_acquire(mesh);
}

static void clear_mesh(void *data)
{
    struct wall_mesh *mesh = data;
    g_free(mesh->facets);
    g_free(mesh->cuts);
    g_free(mesh->vertices);
}

void wall_mesh_release(struct wall_mesh *mesh)
{
    if (mesh)
        g_atomic_rc_box_release_full(mesh, clear_mesh);
}

int wall_mesh_nearby(const struct wall_mesh *mesh, int facet, bool round_edges, struct nearby nearby[MOST_NEARBY])
{
    const struct facet *own = &mesh->facets[facet];
    int count = 1;
    nearby[0] = (struct nearby){facet, 1};
    for (int n = 0; n < count; n++)
        for (int k = 0; k < mesh->sides && count < MOST_NEARBY; k++) {
            int other = mesh->facets[nearby[n].facet].around[k], known = count - 1;
            if (other < 0)
                continue;
            struct vec way = wall_mesh_way(mesh, own->middle, mesh->facets[other].middle);
            double near = 1 - vec_dot(way, way) / (REACH * REACH);
            double alike = round_edges ? 1 : fmin(2.5 * (vec_dot(own->normal, mesh->facets[other].normal) - 0.3), 1);
            while (near > 0 && alike > 0 && known >= 0 && nearby[known].facet != other)
                known--;
            if (known < 0)
                nearby[count++] = (struct nearby){other, (float)(near * near * alike)};
        }
    return count;
}

float *wall_mesh_to_vertices(const struct wall_mesh *mesh, const float *values, int width)
{
    float *means = g_new0(float, (size_t)mesh->vertex_count *width);
    g_autofree double *areas = g_new0(double, mesh->vertex_count);
    for (int f = 0; f < mesh->facet_count; f++)
        for (int k = 0; k < mesh->sides; k++) {
            size_t v = mesh->facets[f].corners[k];
            double area = vec_length(mesh->facets[f].area) + 1e-6;
            areas[v] += area;
            for (int n = 0; n < width; n++)
                means[v * width + n] +=
                    (float)(area / areas[v]) * (values[(size_t)f * width + n] - means[v * width + n]);
        }
    return means;
}
