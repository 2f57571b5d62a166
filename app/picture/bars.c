#include "app/picture/plot.h"

#include "app/picture/axis.h"

#include <math.h>

enum { ROW_HEIGHT = 26, BAR_HEIGHT = 18, PLOT_WIDTH = 640, TOP = 76 };

static void draw_bar(const struct canvas *canvas, const struct bar *bar, const struct axis *axis, struct rect row)
{
    double middle = row.y + row.height / 2;
    canvas_text(canvas, row.x - 10, middle, bar->label,
                (struct text_style){.size = TEXT_SMALL, .align = {1, 0.5}, .room = row.x - 20});
    if (!isfinite(bar->value))
        return;
    double length = row.width * axis_share(axis, bar->value);
    canvas_rect(canvas, (struct rect){row.x, middle - BAR_HEIGHT / 2.0, length, BAR_HEIGHT});
    canvas_color(canvas, canvas_accent(bar->group), 1);
    cairo_fill(canvas->cairo);
    char number[NUMBER_TEXT];
    ticks_number(number, bar->value, 3);
    /* A white patch keeps the mark's line out of the digits. */
    canvas_rect(canvas, (struct rect){row.x + length + 2, middle - 8, canvas_text_width(number, TEXT_SMALL) + 8, 16});
    canvas_color(canvas, COLOR_WHITE, 1);
    cairo_fill(canvas->cairo);
    canvas_text(canvas, row.x + length + 6, middle, number, (struct text_style){.size = TEXT_SMALL, .align = {0, 0.5}});
}

static void draw_mark(const struct canvas *canvas, const struct bar_chart *chart, double share, struct rect area)
{
    double x = floor(area.x + share * area.width) + 0.5;
    canvas_text(canvas, x, area.y - 10, chart->mark_label,
                (struct text_style){.size = TEXT_SMALL, .align = {share, 1}, .room = area.width, .faint = true});
    cairo_set_dash(canvas->cairo, (double[]){5, 4}, 2, 0);
    canvas_line(canvas, x, area.y - 6, x, area.y + area.height);
    canvas_stroke(canvas, COLOR_INK, 1);
    cairo_set_dash(canvas->cairo, NULL, 0, 0);
}

bool plot_save_bars(const char *path, const struct bar_chart *chart, struct error *error)
{
    double largest = chart->mark_label ? chart->mark : 0, widest = 0;
    for (int i = 0; i < chart->count; i++) {
        largest = isfinite(chart->bars[i].value) ? fmax(largest, chart->bars[i].value) : largest;
        widest = fmax(widest, canvas_text_width(chart->bars[i].label, TEXT_SMALL));
    }
    struct rect area = {ceil(fmin(widest, 480)) + 30, TOP, PLOT_WIDTH, chart->count * ROW_HEIGHT + 8};
    struct axis axis = {.label = chart->value_label, .high = largest > 0 ? 1.14 * largest : 1};
    int width = (int)(area.x + area.width) + 36;
    struct canvas canvas = canvas_open(width, (int)(area.y + area.height) + 62, 1);
    canvas_text(&canvas, 20, 20, chart->title,
                (struct text_style){.size = TEXT_TITLE, .room = width - 40, .bold = true});
    if (chart->mark_label)
        draw_mark(&canvas, chart, axis_share(&axis, chart->mark), area);
    for (int i = 0; i < chart->count; i++)
        draw_bar(&canvas, &chart->bars[i], &axis,
                 (struct rect){area.x, area.y + 4 + i * ROW_HEIGHT, area.width, ROW_HEIGHT});
    canvas_frame(&canvas, area);
    axis_fit(&axis, edge_of(area, SIDE_BOTTOM), 1);
    axis_draw(&canvas, &axis, edge_of(area, SIDE_BOTTOM));
    return canvas_save(&canvas, &(struct picture_file){.path = path}, error);
}
