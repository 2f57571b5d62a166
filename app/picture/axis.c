#include "app/picture/axis.h"

#include <math.h>

enum { TICK_LENGTH = 5, LABEL_GAP = 5, NAME_GAP = 11, TICK_LABEL_HEIGHT = 11 };

struct edge edge_of(struct rect rect, enum side side)
{
    double right = rect.x + rect.width, bottom = rect.y + rect.height;
    if (side == SIDE_BOTTOM)
        return (struct edge){{rect.x, bottom}, {right, bottom}, {0, 1}};
    double x = side == SIDE_LEFT ? rect.x : right;
    return (struct edge){{x, bottom}, {x, rect.y}, {side == SIDE_LEFT ? -1 : 1, 0}};
}

static double length_of(struct edge edge)
{
    return hypot(edge.to[0] - edge.from[0], edge.to[1] - edge.from[1]);
}

double axis_share(const struct axis *axis, double value)
{
    double share = axis->log ? (log(value) - log(axis->low)) / (log(axis->high) - log(axis->low))
                             : (value - axis->low) / (axis->high - axis->low);
    return axis->reversed ? 1 - share : share;
}

double axis_label_width(const struct axis *axis, double zoom)
{
    double width = 0;
    for (int i = 0; i < axis->ticks.count; i++)
        width = fmax(width, canvas_text_width(axis->ticks.labels[i], TEXT_SMALL * zoom));
    return width;
}

static bool is_crowded(const struct axis *axis, struct edge edge, double zoom)
{
    for (int i = 1; i < axis->ticks.count; i++) {
        double share = fabs(axis_share(axis, axis->ticks.at[i]) - axis_share(axis, axis->ticks.at[i - 1]));
        if (share * fabs(edge.to[0] - edge.from[0]) < axis_label_width(axis, zoom) + 14 * zoom &&
            share * fabs(edge.to[1] - edge.from[1]) < 2 * TICK_LABEL_HEIGHT * zoom)
            return true;
    }
    return false;
}

/* `format` may be NULL; if not, labels have its exponent, and at least its digits. */
static void fit(struct axis *axis, struct edge edge, double zoom, const struct number_format *format)
{
    /* Longer edges get more ticks, further apart. */
    int most = (int)fmax(3, 0.36 * sqrt(length_of(edge) / zoom));
    do {
        (axis->log ? ticks_log : ticks_linear)(&axis->ticks, axis->low, axis->high, most);
        if (format)
            ticks_write(&axis->ticks, (struct number_format){format->exponent,
                                                             MIN(format->last_digit, axis->ticks.format.last_digit)});
    } while (is_crowded(axis, edge, zoom) && --most >= 2);
    if (is_crowded(axis, edge, zoom))
        for (int i = 1; i < axis->ticks.count - 1; i++)
            axis->ticks.labels[i][0] = '\0';
}

void axis_fit(struct axis *axis, struct edge edge, double zoom)
{
    fit(axis, edge, zoom, NULL);
}

void axes_fit_alike(struct axis *axes, const struct edge *edges, int count, bool in_metres, double zoom)
{
    double largest = 0;
    for (int i = 0; i < count; i++)
        largest = fmax(largest, fmax(fabs(axes[i].low), fabs(axes[i].high)));
    struct number_format format = {ticks_exponent(largest, 0), INT_MAX / 2};
    const char *unit = in_metres ? ticks_metres(largest, &format.exponent) : NULL;
    /* The first round finds the digits. */
    for (int i = 0; i < 2 * count; i++) {
        struct axis *axis = &axes[i % count];
        fit(axis, edges[i % count], zoom, &format);
        format.last_digit = axis->ticks.count ? axis->ticks.format.last_digit : format.last_digit;
        axis->unit = unit;
        if (unit)
            *axis->ticks.factor = '\0';
    }
}

static void point_on(struct edge edge, double share, double distance, double at[2])
{
    for (int a = 0; a < 2; a++)
        at[a] = edge.from[a] + share * (edge.to[a] - edge.from[a]) + distance * edge.outward[a];
}

/* Text whose near side or corner touches the point. */
static struct text_style facing(struct edge edge, double size)
{
    double most = fmax(fabs(edge.outward[0]), fabs(edge.outward[1]));
    return (struct text_style){.size = size,
                               .align = {0.5 - 0.5 * edge.outward[0] / most, 0.5 - 0.5 * edge.outward[1] / most}};
}

static struct rect label_rect(const struct axis *axis, struct edge edge, int tick, double zoom)
{
    struct text_style style = facing(edge, TEXT_SMALL);
    double width = canvas_text_width(axis->ticks.labels[tick], TEXT_SMALL * zoom), height = TICK_LABEL_HEIGHT * zoom,
           at[2];
    point_on(edge, axis_share(axis, axis->ticks.at[tick]), (TICK_LENGTH + LABEL_GAP) * zoom, at);
    return (struct rect){at[0] - style.align[0] * width, at[1] - style.align[1] * height, width, height};
}

void axis_give_way(struct axis *axis, struct edge edge, const struct axis *other, struct edge other_edge, double zoom)
{
    double gap = 1.6 * LABEL_GAP * zoom;
    for (int i = 0; i < axis->ticks.count; i++)
        for (int k = 0; k < other->ticks.count; k++) {
            struct rect a = label_rect(axis, edge, i, zoom), b = label_rect(other, other_edge, k, zoom);
            if (b.width > 0 && a.x < b.x + b.width + gap && b.x < a.x + a.width + gap && a.y < b.y + b.height + gap &&
                b.y < a.y + a.height + gap)
                axis->ticks.labels[i][0] = '\0';
        }
}

static void draw_name(const struct canvas *canvas, const struct axis *axis, struct edge edge)
{
    const char *label = axis->label ? axis->label : "";
    g_autofree char *scale = g_strstrip(g_strjoin(" ", axis->ticks.factor, axis->unit, NULL));
    g_autofree char *name = *scale ? g_strdup_printf("%s (%s)", label, scale) : g_strdup(label);
    double labels = fabs(edge.outward[0]) * axis_label_width(axis, canvas->zoom) +
                    fabs(edge.outward[1]) * TICK_LABEL_HEIGHT * canvas->zoom;
    double at[2];
    point_on(edge, 0.5, (TICK_LENGTH + LABEL_GAP + NAME_GAP) * canvas->zoom + labels, at);
    struct text_style style = facing(edge, TEXT_LABEL);
    if (fabs(edge.outward[0]) > 0.99 && g_utf8_strlen(name, -1) > 2)
        style = (struct text_style){.size = TEXT_LABEL, .align = {0.5, edge.outward[0] < 0}, .upright = true};
    at[0] = fmax(at[0], TEXT_LABEL * canvas->zoom);
    style.room = length_of(edge) + 80 * canvas->zoom;
    canvas_text(canvas, at[0], at[1], name, style);
}

void axis_draw(const struct canvas *canvas, const struct axis *axis, struct edge edge)
{
    for (int i = 0; i < axis->ticks.count; i++) {
        double share = axis_share(axis, axis->ticks.at[i]), from[2], to[2];
        point_on(edge, share, 0, from);
        point_on(edge, share, TICK_LENGTH * canvas->zoom, to);
        /* A level or upright tick is sharp in the middle of a pixel; at the ends it joins the frame. */
        for (int a = 0; a < 2; a++)
            if (edge.outward[a] == 0)
                from[a] = to[a] = floor(from[a] + copysign(0.01, edge.to[a] - edge.from[a]) * (share - 0.4)) + 0.5;
        canvas_line(canvas, from[0], from[1], to[0], to[1]);
        canvas_stroke(canvas, COLOR_INK, fmax(1, 1 / canvas->zoom));
        point_on(edge, share, (TICK_LENGTH + LABEL_GAP) * canvas->zoom, to);
        canvas_text(canvas, to[0], to[1], axis->ticks.labels[i], facing(edge, TEXT_SMALL));
    }
    draw_name(canvas, axis, edge);
}
