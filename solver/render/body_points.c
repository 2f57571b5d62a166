#include "solver/render/body_points.h"

#include "solver/geometry/shape.h"
#include "solver/model/nest.h"
#include "solver/motion/placed.h"

#include <string.h>

struct bounds {
    int low[3], high[3];
};

static void include(struct bounds *bounds, const int at[3])
{
    for (int a = 0; a < 3; a++) {
        bounds->low[a] = MIN(bounds->low[a], at[a]);
        bounds->high[a] = MAX(bounds->high[a], at[a]);
    }
}

/* A solid that reaches beyond the cuts has no surface there, so it must run into a side of the box. */
static void include_solid_sides(struct bounds *bounds, const struct problem *problem, const struct sight *sight)
{
    for (int face = 0; face < FACE_COUNT && (problem->geometry.solid || problem->nest.root); face++) {
        int a = face / 2, u = a == 0 ? 1 : 0, v = 3 - a - u, at[3];
        at[a] = sight->first[a] + face % 2 * (sight->count[a] - 1);
        for (at[v] = sight->first[v]; at[v] < sight->first[v] + sight->count[v]; at[v]++)
            for (at[u] = sight->first[u]; at[u] < sight->first[u] + sight->count[u]; at[u]++)
                if (nest_is_solid(problem, sight->level, at))
                    include(bounds, at);
    }
}

static void add_point(struct body_points *body, struct bounds *bounds, const struct sight *sight, const int at[3],
                      const double place[3], bool is_spare)
{
    float point[4] = {[3] = is_spare};
    for (int a = 0; a < 3; a++) {
        int offset = at[a] - sight->first[a];
        if (offset < 0 || offset >= sight->count[a])
            return;
        point[a] = (float)(place[a] - sight->first[a]);
    }
    include(bounds, at);
    g_array_append_vals(body->points, point, 1);
}

static void add_moving(struct body_points *body, struct bounds *bounds, const struct sight *sight,
                       const struct placed_body *placed)
{
    const GArray *points = placed->surface->motion.field->points;
    for (guint n = 0; n < points->len; n++) {
        struct vec place =
            vec_times(1 << sight->level, placed_wrapped(placed, g_array_index(points, struct surface_point, n).at));
        add_point(body, bounds, sight, (int[]){(int)floor(place.v[0]), (int)floor(place.v[1]), (int)floor(place.v[2])},
                  place.v, false);
    }
    body->hollow |= placed->surface->shape->invert;
}

void body_points_thin(GArray *points)
{
    float(*all)[4] = (void *)points->data;
    guint kept = 0;
    for (guint i = 0; i < points->len; i++)
        if (all[i][3] == 0)
            memmove(all[kept++], all[i], sizeof *all);
    g_array_set_size(points, kept);
}

struct body_points body_points_find(const struct problem *problem, const GArray *moving, const struct sight *sight,
                                    int margin)
{
    struct body_points body = {.points = g_array_new(FALSE, FALSE, sizeof(float[4]))};
    struct bounds bounds = {{INT_MAX, INT_MAX, INT_MAX}, {-1, -1, -1}};
    EACH_PATCH (patch, problem)
        EACH_OWN_CUT (cut, patch) {
            const struct shape *shape = patch->surfaces[cut->surface].shape;
            int at[3];
            double place[3];
            body.hollow |= shape && shape->invert;
            if (shape && nest_cut_on_level(patch, cut, sight->level, at, place))
                add_point(&body, &bounds, sight, at, place, cut->direction >= FACE_COUNT);
        }
    for (guint n = 0; n < moving->len; n++)
        add_moving(&body, &bounds, sight, &g_array_index(moving, struct placed_body, n));
    include_solid_sides(&bounds, problem, sight);
    for (int a = 0; a < 3 && bounds.high[a] >= 0; a++) {
        body.first[a] = MAX(bounds.low[a] - margin, sight->first[a]);
        body.count[a] = MIN(bounds.high[a] + margin + 1, sight->first[a] + sight->count[a]) - body.first[a];
    }
    return body;
}
