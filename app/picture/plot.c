#include "app/picture/plot.h"

#include "app/picture/axis.h"
#include "app/picture/scale.h"

#include <math.h>
#include <string.h>

enum { TITLE_HEIGHT = 44, LEGEND_ROW = 20, LEGEND_SAMPLE = 24, MOST_LEGEND_ROWS = 6, MOST_PANELS = 240 };

static double coordinate(const struct curve *curve, int axis, size_t i)
{
    return (axis ? curve->y : curve->x)[i * MAX(curve->stride, 1)];
}

/* Of the points from a share of each curve on. */
static struct range range_of(const struct plot *plot, int axis, double from, bool positive)
{
    struct range range = {INFINITY, -INFINITY};
    for (const struct curve *curve = plot->curves; curve < plot->curves + plot->curve_count; curve++)
        for (size_t i = (size_t)(from * (double)curve->count); i < curve->count; i++) {
            double value = coordinate(curve, axis, i);
            if (fabs(value) < 1e300 && isfinite(coordinate(curve, !axis, i)) && (value > 0 || !positive))
                range = (struct range){MIN(range.low, value), MAX(range.high, value)};
        }
    return range;
}

static struct range without_start(const struct plot *plot, struct range whole)
{
    struct range later = range_of(plot, 1, 0.1, false);
    double room = fmax(later.high - later.low, 0.25 * fmax(fabs(later.low), fabs(later.high)));
    if (later.low > later.high || whole.high - whole.low < 5 * room)
        return whole;
    return (struct range){fmax(whole.low, later.low - room), fmin(whole.high, later.high + room)};
}

/* Whether values spread over decades. One that is zero but for rounding would do so too, far below all the others. */
static bool spans_decades(const struct plot *plot, int axis, struct range range)
{
    if (!(range.low > 0 && range.high >= 30 * range.low))
        return false;
    double next = range.high;
    for (const struct curve *curve = plot->curves; curve < plot->curves + plot->curve_count; curve++)
        for (size_t i = 0; i < curve->count; i++)
            if (coordinate(curve, axis, i) > 10 * range.low)
                next = fmin(next, coordinate(curve, axis, i));
    return axis == 0 || next < 1000 * range.low || range.high >= 30 * next;
}

static struct axis axis_for(const struct plot *plot, int a)
{
    enum axis_scale scale = a ? plot->y_scale : plot->x_scale;
    struct range range = range_of(plot, a, 0, false), positive = range_of(plot, a, 0, true);
    struct axis axis = {.label = a ? plot->y_label : plot->x_label,
                        .unit = a ? plot->y_unit : plot->x_unit,
                        .reversed = a && plot->y_falls};
    axis.log = scale == AXIS_LOG ? positive.low <= positive.high : scale == AXIS_AUTO && spans_decades(plot, a, range);
    if (axis.log)
        range = (struct range){log(fmax(positive.low, 1e-250)), log(CLAMP(positive.high, 1e-250, 1e250))};
    else if (range.low > range.high)
        range = (struct range){0, 1};
    else if (a && plot->skip_start)
        range = without_start(plot, range);

    bool marked = plot->curve_count > 0 && plot->curves[0].style != CURVE_LINE;
    double size = fmax(fabs(range.low), fabs(range.high)), span = range.high - range.low;
    double margin = a || marked || plot->padded ? 0.05 * span : 0;
    if (span <= 1e-9 * size || span < 1e-290)
        margin = size > 1e-280 && !axis.log ? 0.1 * size : 1;
    axis.low = axis.log ? exp(range.low - margin) : range.low - margin;
    axis.high = axis.log ? exp(range.high + margin) : range.high + margin;
    return axis;
}

static void name_ticks(struct axis *axis, const char *const *names, double width)
{
    int count = (int)g_strv_length((char **)names);
    int skip = (count + 11) / 12;
    glong letters = (glong)fmax(3, width * skip / MAX(count, 1) / (0.62 * TEXT_SMALL));
    *axis = (struct axis){.label = axis->label, .low = -0.5, .high = MAX(count, 1) - 0.5};
    for (int i = 0; i < count; i += skip) {
        g_autofree char *name = g_utf8_make_valid(names[i], -1);
        glong cut = MAX(g_utf8_strlen(name, -1) - letters, 0);
        /* Names such as those of files differ most at their ends. */
        g_snprintf(axis->ticks.labels[axis->ticks.count], NUMBER_TEXT, "%s%s", cut ? "…" : "",
                   g_utf8_offset_to_pointer(name, cut + (cut > 0)));
        axis->ticks.at[axis->ticks.count++] = i;
    }
}

static uint32_t curve_color(const struct plot *plot, int index)
{
    if (plot->curve_count <= CANVAS_ACCENTS)
        return canvas_accent(index);
    uint32_t colors[COLORMAP_LEVELS];
    colormap_fill(COLORMAP_VIRIDIS, colors);
    return colors[index * 235 / (plot->curve_count - 1)];
}

struct panel {
    struct rect area;
    struct axis axes[2];
};

static bool place_point(const struct panel *panel, const struct curve *curve, size_t i, double at[2])
{
    double x = axis_share(&panel->axes[0], coordinate(curve, 0, i));
    double y = axis_share(&panel->axes[1], coordinate(curve, 1, i));
    /* Cairo's coordinates wrap round far outside the page. */
    at[0] = panel->area.x + CLAMP(x, -50, 50) * panel->area.width;
    at[1] = panel->area.y + (1 - CLAMP(y, -50, 50)) * panel->area.height;
    return isfinite(x) && isfinite(y);
}

/* The points in one half-pixel column are drawn as their first, lowest, highest and last. */
static void trace_curve(cairo_t *cairo, const struct panel *panel, const struct curve *curve)
{
    double at[2], next[2];
    for (size_t i = 0; i < curve->count;) {
        if (!place_point(panel, curve, i++, at)) {
            cairo_new_sub_path(cairo);
            continue;
        }
        cairo_line_to(cairo, at[0], at[1]);
        double low = at[1], high = at[1], last = at[1];
        size_t first = i;
        for (; i < curve->count && place_point(panel, curve, i, next) && fabs(next[0] - at[0]) < 0.5; i++) {
            last = next[1];
            low = MIN(low, last);
            high = MAX(high, last);
        }
        if (i > first) {
            cairo_line_to(cairo, at[0], low);
            cairo_line_to(cairo, at[0], high);
            cairo_line_to(cairo, at[0], last);
        }
    }
}

static void draw_mark(const struct canvas *canvas, double x, double y, double radius)
{
    cairo_arc(canvas->cairo, x, y, radius, 0, 2 * G_PI);
    cairo_fill(canvas->cairo);
}

static void draw_curve(const struct canvas *canvas, const struct panel *panel, const struct curve *curve,
                       uint32_t color)
{
    if (curve->style != CURVE_MARKS)
        trace_curve(canvas->cairo, panel, curve);
    canvas_stroke(canvas, color, 1.8);
    double at[2];
    if (curve->style != CURVE_LINE || curve->count <= 2)
        for (size_t i = 0; i < curve->count; i++)
            if (place_point(panel, curve, i, at))
                draw_mark(canvas, at[0], at[1], curve->count > 60 ? 2 : 3.5);
}

/* Legends stand above the plot, where they hide nothing. Past their room, only every so many curves are named. */
struct legend {
    int columns, rows, skip;
    double column_width;
};

static struct legend legend_for(const struct plot *plot, double width)
{
    int labels = 0;
    double widest = 0;
    for (int i = 0; i < plot->curve_count; i++) {
        labels += plot->curves[i].label != NULL;
        widest = fmax(widest, canvas_text_width(plot->curves[i].label, TEXT_SMALL));
    }
    struct legend legend = {.column_width = fmin(widest + LEGEND_SAMPLE + 20, width)};
    legend.columns = (int)(width / legend.column_width);
    legend.skip = MAX(1, (labels + legend.columns * MOST_LEGEND_ROWS - 1) / (legend.columns * MOST_LEGEND_ROWS));
    legend.rows = ((labels + legend.skip - 1) / legend.skip + legend.columns - 1) / legend.columns;
    return legend;
}

static void draw_legend(const struct canvas *canvas, const struct plot *plot, struct legend legend, struct rect area)
{
    for (int i = 0, labels = 0; i < plot->curve_count; i++) {
        const struct curve *curve = &plot->curves[i];
        if (!curve->label || labels++ % legend.skip)
            continue;
        div_t place = div((labels - 1) / legend.skip, legend.columns);
        double x = area.x + place.rem * legend.column_width, y = area.y - (legend.rows - place.quot) * LEGEND_ROW + 6;
        if (curve->style != CURVE_MARKS)
            canvas_line(canvas, x, y, x + LEGEND_SAMPLE, y);
        canvas_stroke(canvas, curve_color(plot, i), 2);
        if (curve->style != CURVE_LINE)
            draw_mark(canvas, x + LEGEND_SAMPLE / 2.0, y, 3.5);
        canvas_text(canvas, x + LEGEND_SAMPLE + 6, y, curve->label,
                    (struct text_style){
                        .size = TEXT_SMALL, .align = {0, 0.5}, .room = legend.column_width - LEGEND_SAMPLE - 8});
    }
}

static void draw_grid(const struct canvas *canvas, const struct panel *panel)
{
    struct rect area = panel->area;
    for (int i = 0; i < panel->axes[0].ticks.count; i++) {
        double x = floor(area.x + axis_share(&panel->axes[0], panel->axes[0].ticks.at[i]) * area.width) + 0.5;
        canvas_line(canvas, x, area.y, x, area.y + area.height);
    }
    for (int i = 0; i < panel->axes[1].ticks.count; i++) {
        double y = floor(area.y + (1 - axis_share(&panel->axes[1], panel->axes[1].ticks.at[i])) * area.height) + 0.5;
        canvas_line(canvas, area.x, y, area.x + area.width, y);
    }
    canvas_stroke(canvas, COLOR_GRID, 1);
}

/* Lengths are in the unit that a picture would have. */
static void fit_axis(struct axis *axis, struct edge edge)
{
    if (!axis->log && g_strcmp0(axis->unit, "m") == 0)
        axes_fit_alike(axis, &edge, 1, true, 1);
    else
        axis_fit(axis, edge, 1);
}

static void draw_panel(const struct canvas *canvas, const struct plot *plot, struct rect cell, int legend_rows)
{
    struct panel panel = {.axes = {axis_for(plot, 0), axis_for(plot, 1)}};
    struct legend legend = legend_for(plot, cell.width - 130);
    double top = 14 + legend_rows * LEGEND_ROW;
    panel.area = (struct rect){0, cell.y + top, 1, cell.height - top - 56};
    fit_axis(&panel.axes[1], edge_of(panel.area, SIDE_LEFT));
    double left = ceil(fmax(96, axis_label_width(&panel.axes[1], 1) + 44));
    panel.area.x = cell.x + left;
    panel.area.width = cell.width - left - 30;
    if (plot->x_names)
        name_ticks(&panel.axes[0], plot->x_names, panel.area.width);
    else
        fit_axis(&panel.axes[0], edge_of(panel.area, SIDE_BOTTOM));

    cairo_save(canvas->cairo);
    canvas_rect(canvas, panel.area);
    cairo_clip(canvas->cairo);
    draw_grid(canvas, &panel);
    for (int i = 0; i < plot->curve_count; i++)
        draw_curve(canvas, &panel, &plot->curves[i], curve_color(plot, i));
    cairo_restore(canvas->cairo);
    canvas_frame(canvas, panel.area);
    axis_draw(canvas, &panel.axes[0], edge_of(panel.area, SIDE_BOTTOM));
    axis_draw(canvas, &panel.axes[1], edge_of(panel.area, SIDE_LEFT));
    draw_legend(canvas, plot, legend, panel.area);
}

bool plot_save(const char *path, const char *title, const struct plot *plots, int count, struct error *error)
{
    count = MIN(count, MOST_PANELS);
    int columns = count <= 1 ? 1 : count <= 4 ? 2 : count <= 18 ? 3 : 4;
    int rows = MAX((count + columns - 1) / columns, 1), legend_rows = 0;
    int width = count <= 1 ? 800 : 540, top = title ? TITLE_HEIGHT : 6;
    for (int i = 0; i < count; i++)
        legend_rows = MAX(legend_rows, legend_for(&plots[i], width - 130).rows);
    int height = (count <= 1 ? 480 : 310) + legend_rows * LEGEND_ROW;

    double scale = count == 1 && plots->width ? (double)plots->width / width : 1;
    struct canvas canvas =
        canvas_open((int)round(scale * columns * width), (int)round(scale * (top + rows * height + 6)), 1);
    cairo_scale(canvas.cairo, scale, scale);
    canvas_text(&canvas, 96, 20, title,
                (struct text_style){.size = TEXT_TITLE, .room = columns * width - 126, .bold = true});
    for (int i = 0; i < count; i++) {
        div_t place = div(i, columns);
        draw_panel(&canvas, &plots[i], (struct rect){place.rem * width, top + place.quot * height, width, height},
                   legend_rows);
    }
    return canvas_save(&canvas, &(struct picture_file){.path = path}, error);
}
