#include "app/picture/streamlines.h"

#include <complex.h>
#include <math.h>

/* Places and directions are complex numbers, in pixels from the plot's lower left corner with y up. */
typedef double complex point;

/* The space between lines in pixels before zoom; the rest are shares of it. */
#define SPACING 21.0
#define STEP 0.14
#define NEAREST 0.36
#define WALL_GAP 0.12
#define SHORTEST 2.0
#define TAPER 1.6
#define ARROW_SPACING 22.0

/* Steps along one line within which its own points are not in its way. */
enum { OWN_STEPS = 8 };
enum { LINES_A_PASSAGE = 8, CLOSEST_PIXELS = 6 };

struct mark {
    point at;
    int previous; /* in the same bucket, or -1 */
};

/* A run of the tracer's marks, in the direction of the flow. */
struct streamline {
    int first, count;
    bool closed;
};

struct tracer {
    const struct flow *flow;
    double width, height, spacing, step;
    GArray *marks, *lines;
    int columns, rows, *buckets; /* squares of one spacing, each with its last mark */
};

/* CMPLX is missing where clang meets glibc. */
static point point_at(double x, double y)
{
    return (union {
               double parts[2];
               point whole;
           }){{x, y}}
        .whole;
}

static point velocity_of(const struct tracer *tracer, int i, int j)
{
    const struct flow *flow = tracer->flow;
    size_t index = (size_t)j * flow->u.count[0] + i;
    return point_at(flow->u.values[index], flow->v.values[index] * flow->aspect * tracer->height / tracer->width);
}

static double norm(point p)
{
    return creal(p) * creal(p) + cimag(p) * cimag(p);
}

static double dot(point a, point b)
{
    return creal(a) * creal(b) + cimag(a) * cimag(b);
}

static point left_of(point p)
{
    return point_at(-cimag(p), creal(p));
}

/* Between the last samples and a wall, the velocity towards it dies away. */
static double share_across(const struct flow *flow, int axis, double place)
{
    double first = flow->u.first[axis], last = first + (flow->u.count[axis] - 1) * flow->u.step[axis];
    if (place < first && flow->walls[axis][0])
        return place / first;
    return place > last && flow->walls[axis][1] ? (1 - place) / (1 - last) : 1;
}

/* A unit vector, or 0 in still fluid. */
static point direction_at(const struct tracer *tracer, point at)
{
    const struct raster *grid = &tracer->flow->u;
    double place[2] = {creal(at) / tracer->width, cimag(at) / tracer->height}, share[2], across[2];
    int low[2], high[2];
    for (int a = 0; a < 2; a++) {
        double index = (place[a] - grid->first[a]) / grid->step[a];
        across[a] = share_across(tracer->flow, a, place[a]);
        index = CLAMP(index, 0, grid->count[a] - 1);
        low[a] = (int)index;
        high[a] = MIN(low[a] + 1, grid->count[a] - 1);
        share[a] = index - low[a];
    }
    point below =
        (1 - share[0]) * velocity_of(tracer, low[0], low[1]) + share[0] * velocity_of(tracer, high[0], low[1]);
    point above =
        (1 - share[0]) * velocity_of(tracer, low[0], high[1]) + share[0] * velocity_of(tracer, high[0], high[1]);
    point velocity = (1 - share[1]) * below + share[1] * above;
    velocity = point_at(across[0] * creal(velocity), across[1] * cimag(velocity));
    double speed = sqrt(norm(velocity));
    return speed > tracer->flow->noise && isfinite(speed) ? velocity / speed : 0;
}

/* One Runge-Kutta step. False where the line stalls, as at a stagnation point. */
static bool advance(const struct tracer *tracer, point *at, double step)
{
    point a = direction_at(tracer, *at);
    point b = direction_at(tracer, *at + step / 2 * a);
    point c = direction_at(tracer, *at + step / 2 * b);
    point d = direction_at(tracer, *at + step * c);
    *at += step / 6 * (a + 2 * b + 2 * c + d);
    return dot(a, d) > 0.3;
}

static bool is_inside(const struct tracer *tracer, point at)
{
    return creal(at) >= 0 && creal(at) <= tracer->width && cimag(at) >= 0 && cimag(at) <= tracer->height;
}

static struct mark *mark_at(const struct tracer *tracer, int index)
{
    return &g_array_index(tracer->marks, struct mark, index);
}

/* The buckets have a border of two all round, for neighbours and for ends just outside the plot. */
static int *bucket_of(const struct tracer *tracer, point at)
{
    int column = (int)(creal(at) / tracer->spacing + 2), row = (int)(cimag(at) / tracer->spacing + 2);
    return &tracer->buckets[row * tracer->columns + column];
}

static void add_mark(struct tracer *tracer, point at)
{
    int *bucket = bucket_of(tracer, at);
    struct mark mark = {at, *bucket};
    *bucket = (int)tracer->marks->len;
    g_array_append_val(tracer->marks, mark);
}

static void drop_marks(struct tracer *tracer, int first)
{
    for (int i = (int)tracer->marks->len - 1; i >= first; i--)
        *bucket_of(tracer, mark_at(tracer, i)->at) = mark_at(tracer, i)->previous;
    g_array_set_size(tracer->marks, first);
}

/* A line there would only thicken the frame. */
static bool hugs_wall(const struct tracer *tracer, point at)
{
    const bool(*walls)[2] = tracer->flow->walls;
    double gap = WALL_GAP * tracer->spacing;
    return (walls[0][0] && creal(at) < gap) || (walls[0][1] && creal(at) > tracer->width - gap) ||
           (walls[1][0] && cimag(at) < gap) || (walls[1][1] && cimag(at) > tracer->height - gap);
}

/* Whether no wall is close and no mark is within a share of the spacing. Of the line that starts at mark `own`, the
 * first few marks and the latest do not count. */
static bool is_clear(const struct tracer *tracer, point at, double share, int own)
{
    double limit = share * share * tracer->spacing * tracer->spacing;
    int latest = (int)tracer->marks->len - OWN_STEPS;
    const int *middle = bucket_of(tracer, at);
    for (int k = 0; k < 9; k++)
        for (int i = middle[(k / 3 - 1) * tracer->columns + k % 3 - 1]; i >= 0; i = mark_at(tracer, i)->previous)
            if (norm(mark_at(tracer, i)->at - at) < limit && (i < own || (i >= own + OWN_STEPS && i < latest)))
                return false;
    return !hugs_wall(tracer, at);
}

/* Interpolation makes a closed line drift a little; this spreads the gap over the whole loop. */
static void close_loop(GArray *path, point gap)
{
    for (guint i = 0; i < path->len; i++)
        g_array_index(path, point, i) -= gap * i / path->len;
}

/* Appends the points that follow the seed, and marks them. True if they come back to it. */
static bool follow(struct tracer *tracer, point seed, double step, int own, GArray *path)
{
    point heading = direction_at(tracer, seed) * copysign(1, step);
    for (point at = seed, last = seed; is_inside(tracer, at) && advance(tracer, &at, step); last = at) {
        if (step > 0 && dot(last - seed, heading) < 0 && dot(at - seed, heading) >= 0 &&
            cabs(at - seed) < 0.25 * tracer->spacing) {
            close_loop(path, left_of(heading) * dot(at - seed, left_of(heading)));
            return true;
        }
        /* A loop that never leaves its own first marks would otherwise go round for ever. */
        if (!is_clear(tracer, at, NEAREST, own) || path->len > 20 * (tracer->width + tracer->height) / tracer->step)
            break;
        add_mark(tracer, at);
        g_array_append_val(path, at);
    }
    return false;
}

/* Adds the line through a seed, if it is worth drawing. */
static bool trace(struct tracer *tracer, point seed, double step, bool must_close)
{
    int first = (int)tracer->marks->len;
    g_autoptr(GArray) ahead = g_array_new(FALSE, FALSE, sizeof(point));
    g_autoptr(GArray) behind = g_array_new(FALSE, FALSE, sizeof(point));
    g_array_append_val(ahead, seed);
    bool closed = follow(tracer, seed, step, first, ahead);
    if (!closed && !must_close)
        follow(tracer, seed, -step, first, behind);
    drop_marks(tracer, first);

    struct streamline line = {first, (int)(behind->len + ahead->len), closed};
    if (closed ? line.count < 6 : must_close || line.count * step < SHORTEST * tracer->spacing)
        return false;
    for (guint i = behind->len; i > 0; i--)
        add_mark(tracer, g_array_index(behind, point, i - 1));
    for (guint i = 0; i < ahead->len; i++)
        add_mark(tracer, g_array_index(ahead, point, i));
    g_array_append_val(tracer->lines, line);
    return true;
}

static bool has_room(const struct tracer *tracer, point seed, double share)
{
    return is_inside(tracer, seed) && is_clear(tracer, seed, share, INT_MAX - OWN_STEPS);
}

static double cross(point a, point b)
{
    return dot(left_of(a), b);
}

/* Whether the flow turns about a point in the square of samples that starts at (i, j), and where. */
static bool find_eddy(const struct tracer *tracer, int i, int j, point *center)
{
    point corners[4] = {velocity_of(tracer, i, j), velocity_of(tracer, i + 1, j), velocity_of(tracer, i + 1, j + 1),
                        velocity_of(tracer, i, j + 1)};
    /* About a centre, the velocity turns one way from each corner to the next; about a saddle, the other way. */
    for (int k = 0; k < 4; k++)
        if (!(cross(corners[k], corners[(k + 1) % 4]) > 0))
            return false;
    point mean = (corners[0] + corners[1] + corners[2] + corners[3]) / 4;
    point along_x = (corners[1] + corners[2] - corners[0] - corners[3]) / 2;
    point along_y = (corners[2] + corners[3] - corners[0] - corners[1]) / 2;
    double area = cross(along_x, along_y);
    const struct raster *grid = &tracer->flow->u;
    *center = point_at((grid->first[0] + grid->step[0] * (i + 0.5 - cross(mean, along_y) / area)) * tracer->width,
                       (grid->first[1] + grid->step[1] * (j + 0.5 - cross(along_x, mean) / area)) * tracer->height);
    return true;
}

/* The widest small ring that closes about a centre. */
static void ring_eddy(struct tracer *tracer, point center)
{
    static const double radii[] = {0.6, 0.4, 0.25, 0.12};
    for (size_t k = 0; k < 2 * G_N_ELEMENTS(radii); k++) {
        double radius = radii[k / 2] * tracer->spacing;
        point seed = center + (k % 2 ? point_at(0, radius) : radius);
        if (has_room(tracer, seed, NEAREST) && trace(tracer, seed, tracer->step / 3, true))
            return;
    }
}

/* Seeds new lines one spacing to either side of each line from `next` on, and of those that this adds. */
static guint grow(struct tracer *tracer, guint next)
{
    for (; next < tracer->lines->len; next++) {
        struct streamline line = g_array_index(tracer->lines, struct streamline, next);
        for (int i = 0; i < line.count; i += 2)
            for (int side = -1; side <= 1; side += 2) {
                point at = mark_at(tracer, line.first + i)->at;
                point seed = at + side * tracer->spacing * left_of(direction_at(tracer, at));
                if (has_room(tracer, seed, 0.95))
                    trace(tracer, seed, tracer->step, false);
            }
    }
    return next;
}

static void place_lines(struct tracer *tracer)
{
    point center;
    for (int j = 0; j + 1 < tracer->flow->u.count[1]; j++)
        for (int i = 0; i + 1 < tracer->flow->u.count[0]; i++)
            if (find_eddy(tracer, i, j, &center))
                ring_eddy(tracer, center);
    guint grown = grow(tracer, 0);
    /* Flows without eddies, and pockets that no line reached. */
    for (int column = 0; column < 2 * tracer->columns; column++)
        for (int row = 0; row < 2 * tracer->rows; row++) {
            point seed = point_at(column + 1, row + 1) * tracer->spacing / 2;
            if (has_room(tracer, seed, 0.9) && trace(tracer, seed, tracer->step, false))
                grown = grow(tracer, grown);
        }
}

static point heading_at(const struct tracer *tracer, struct streamline line, int i)
{
    int before = line.closed ? (i + line.count - 1) % line.count : MAX(i - 1, 0);
    int after = line.closed ? (i + 1) % line.count : MIN(i + 1, line.count - 1);
    point chord = mark_at(tracer, line.first + after)->at - mark_at(tracer, line.first + before)->at;
    return chord / fmax(sqrt(norm(chord)), 1e-9);
}

/* A line thins out towards an end within the plot. */
static double taper_at(const struct tracer *tracer, struct streamline line, int i)
{
    double share = 1;
    if (!line.closed && is_inside(tracer, mark_at(tracer, line.first)->at))
        share = fmin(share, i * STEP / TAPER);
    if (!line.closed && is_inside(tracer, mark_at(tracer, line.first + line.count - 1)->at))
        share = fmin(share, (line.count - 1 - i) * STEP / TAPER);
    return share;
}

static void line_to(cairo_t *cairo, point at)
{
    cairo_line_to(cairo, creal(at), cimag(at));
}

static void outline_line(cairo_t *cairo, const struct tracer *tracer, struct streamline line, double half_width)
{
    int count = line.count + line.closed;
    cairo_new_sub_path(cairo);
    for (int k = 0; k < 2 * count; k++) {
        int i = (k < count ? k : 2 * count - 1 - k) % line.count;
        double offset = (k < count ? half_width : -half_width) * taper_at(tracer, line, i);
        line_to(cairo, mark_at(tracer, line.first + i)->at + offset * left_of(heading_at(tracer, line, i)));
    }
}

static void outline_arrows(cairo_t *cairo, const struct tracer *tracer, struct streamline line, double size)
{
    int arrows = (int)(line.count * STEP / ARROW_SPACING + 0.7);
    for (int k = 0; k < arrows; k++) {
        int i = (2 * k + 1) * line.count / (2 * arrows);
        point at = mark_at(tracer, line.first + i)->at, heading = size * heading_at(tracer, line, i);
        if (!is_inside(tracer, at + point_at(size, size)) || !is_inside(tracer, at - point_at(size, size)))
            continue;
        cairo_new_sub_path(cairo);
        line_to(cairo, at - 0.5 * heading);
        line_to(cairo, at - heading + 0.7 * left_of(heading));
        line_to(cairo, at + 1.2 * heading);
        line_to(cairo, at - heading - 0.7 * left_of(heading));
    }
}

static void draw_lines(const struct canvas *canvas, struct rect plot, const struct tracer *tracer, bool pale)
{
    cairo_t *cairo = canvas->cairo;
    cairo_save(cairo);
    canvas_rect(canvas, plot);
    cairo_clip(cairo);
    cairo_translate(cairo, plot.x, plot.y + plot.height);
    cairo_scale(cairo, 1, -1);
    canvas_color(canvas, pale ? COLOR_INK : COLOR_WHITE, pale ? 0.6 : 0.72);
    double fineness = canvas->zoom * sqrt(tracer->spacing / (SPACING * canvas->zoom));
    for (guint i = 0; i < tracer->lines->len; i++) {
        struct streamline line = g_array_index(tracer->lines, struct streamline, i);
        outline_line(cairo, tracer, line, 0.62 * fineness);
        outline_arrows(cairo, tracer, line, 4.2 * fineness);
    }
    cairo_fill(cairo);
    cairo_restore(cairo);
}

static bool is_moving(const struct flow *flow, size_t at)
{
    return flow->u.values[at] != 0 || flow->v.values[at] != 0;
}

/* Twice the area of the moving fluid over its perimeter, in pixels: the width of a channel or of a typical pore. */
static double passage_width(const struct flow *flow, struct rect plot)
{
    const int *count = flow->u.count;
    double across = plot.width / count[0], up = plot.height / count[1], area = 0,
           perimeter = 2 * (plot.width + plot.height);
    for (int j = 0; j < count[1]; j++)
        for (int i = 0; i < count[0]; i++) {
            size_t at = (size_t)j * count[0] + i;
            bool moves = is_moving(flow, at);
            area += moves * across * up;
            perimeter += (i > 0 && moves != is_moving(flow, at - 1)) * up +
                         (j > 0 && moves != is_moving(flow, at - count[0])) * across;
        }
    return 2 * area / perimeter;
}

void streamlines_draw(const struct canvas *canvas, struct rect plot, const struct flow *flow, bool pale)
{
    double widest = SPACING * canvas->zoom;
    double spacing =
        fmax(fmin(passage_width(flow, plot) / LINES_A_PASSAGE, widest), fmax(0.4 * widest, CLOSEST_PIXELS));
    struct tracer tracer = {.flow = flow,
                            .width = plot.width,
                            .height = plot.height,
                            .spacing = spacing,
                            .step = STEP * spacing,
                            .marks = g_array_new(FALSE, FALSE, sizeof(struct mark)),
                            .lines = g_array_new(FALSE, FALSE, sizeof(struct streamline)),
                            .columns = (int)(plot.width / spacing) + 5,
                            .rows = (int)(plot.height / spacing) + 5};
    tracer.buckets = g_new(int, tracer.columns *tracer.rows);
    for (int i = 0; i < tracer.columns * tracer.rows; i++)
        tracer.buckets[i] = -1;
    place_lines(&tracer);
    draw_lines(canvas, plot, &tracer, pale);
    g_free(tracer.buckets);
    g_array_unref(tracer.marks);
    g_array_unref(tracer.lines);
}
