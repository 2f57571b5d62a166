#include "app/picture/figure.h"

#include <math.h>

/* In pixels before zoom. */
enum { PLOT_SIDE = 760, PLOT_WIDEST = 1500, PLOT_TALLEST = 960, PLOT_THINNEST = 48, PAGE_NARROWEST = 560 };
enum { BAR_THICKNESS = 18, BAR_LONGEST = 560, BAR_LABELS = 104, AXIS_ROOM = 62, PAGE_TALLEST = 24000 };

/* Plots wider than this have their colour bar below. */
#define WIDE_ASPECT 1.9

struct margins {
    double left, right, top, bottom, bar_gap;
};

static struct margins margins_for(enum figure_kind kind, bool wide)
{
    if (kind == FIGURE_BARE)
        return (struct margins){0};
    double extra = kind == FIGURE_SOLID ? 30 : 0;
    if (wide)
        return (struct margins){88, 40 + extra, 78, 2 * AXIS_ROOM + 8 + BAR_THICKNESS, AXIS_ROOM + 8};
    return (struct margins){88, 26 + extra + BAR_THICKNESS + BAR_LABELS, 78, AXIS_ROOM, 26 + extra};
}

static void place_bar(struct figure *figure, double gap, bool wide)
{
    struct rect plot = figure->plot;
    double thickness = floor(BAR_THICKNESS * figure->zoom);
    double length = fmin(plot.width, floor(BAR_LONGEST * figure->zoom));
    figure->bar =
        wide ? (struct rect){plot.x + floor((plot.width - length) / 2), plot.y + plot.height + gap, length, thickness}
             : (struct rect){plot.x + plot.width + gap, plot.y, thickness, plot.height};
}

void figure_lay_out(struct figure *figure, enum figure_kind kind, double aspect, int width)
{
    double shape = CLAMP(aspect, (double)PLOT_THINNEST / PLOT_TALLEST, (double)PLOT_WIDEST / PLOT_THINNEST);
    bool wide = shape > WIDE_ASPECT;
    struct margins margins = margins_for(kind, wide);
    double sides = margins.left + margins.right;
    double natural_plot = round(fmin(fmin(PLOT_SIDE * sqrt(shape), PLOT_WIDEST), PLOT_TALLEST * shape));
    double natural_page = fmax(natural_plot + sides, kind == FIGURE_BARE ? 0 : PAGE_NARROWEST);

    /* A larger page is the same picture, sharper. On a smaller one the lettering shrinks less than the plot. */
    double page = width > 0 ? width : natural_page, ratio = page / natural_page;
    double zoom = ratio >= 1 ? ratio : fmin(pow(ratio, 0.55), 0.55 * page / fmax(sides, 1));
    double room = page - ceil(sides * zoom);
    double plot_width = fmax(1, floor(fmin(fmin(room, natural_plot * ratio + 0.5), PAGE_TALLEST * shape)));
    struct rect plot = {floor(margins.left * zoom + (room - plot_width) / 2), round(margins.top * zoom), plot_width,
                        fmax(1, round(plot_width / shape))};
    *figure = (struct figure){.kind = kind,
                              .width = (int)page,
                              .height = (int)(plot.y + plot.height + ceil(margins.bottom * zoom)),
                              .zoom = zoom,
                              .plot = plot,
                              .stretched = shape != aspect};
    place_bar(figure, floor(margins.bar_gap * zoom), wide);
}

void figure_drop_heading(struct figure *figure)
{
    double room = floor(0.65 * figure->plot.y);
    figure->headless = true;
    figure->height -= (int)room;
    figure->plot.y -= room;
    figure->bar.y -= room;
}

void figure_add_axis(struct figure *figure, const char *label, struct range range, struct edge edge)
{
    figure->axes[figure->axis_count] = (struct axis){.label = label, .low = range.low, .high = range.high};
    figure->edges[figure->axis_count++] = edge;
    axes_fit_alike(figure->axes, figure->edges, figure->axis_count, figure->in_metres, figure->zoom);
    for (int k = 1; figure->kind == FIGURE_SOLID && k < figure->axis_count; k++)
        for (int i = 0; i < k; i++)
            axis_give_way(&figure->axes[k], figure->edges[k], &figure->axes[i], figure->edges[i], figure->zoom);
}

static void draw_heading(const struct canvas *canvas, const struct figure *figure, const struct captions *captions)
{
    double zoom = figure->zoom, left = figure->plot.x, right = left + figure->plot.width;
    if (right - left < 0.6 * PAGE_NARROWEST * zoom) {
        left = 24 * zoom;
        right = figure->width - left;
    }
    double time =
        canvas_text(canvas, right, 36 * zoom, captions->time, (struct text_style){.size = TEXT_LABEL, .align = {1, 1}});
    canvas_text(
        canvas, left, 36 * zoom, captions->title,
        (struct text_style){
            .size = TEXT_TITLE, .align = {0, 1}, .room = fmax(1, right - left - time - 16 * zoom), .bold = true});
    canvas_text(canvas, left, 59 * zoom, captions->note,
                (struct text_style){.size = TEXT_SMALL, .align = {0, 1}, .room = right - left, .faint = true});
}

void figure_annotate(const struct canvas *canvas, const struct figure *figure, const struct captions *captions,
                     const struct palette *palette)
{
    if (figure->kind == FIGURE_BARE)
        return;
    if (figure->kind == FIGURE_FLAT)
        canvas_frame(canvas, figure->plot);
    for (int i = 0; i < figure->axis_count; i++) {
        struct edge edge = figure->edges[i];
        if (figure->kind == FIGURE_SOLID)
            canvas_line(canvas, edge.from[0], edge.from[1], edge.to[0], edge.to[1]);
        canvas_stroke(canvas, COLOR_INK, 1);
        axis_draw(canvas, &figure->axes[i], edge);
    }
    if (!figure->headless)
        draw_heading(canvas, figure, captions);
    scale_draw_bar(canvas, palette, figure->bar, captions->value_label, captions->value_unit);
}
