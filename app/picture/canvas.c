#include "app/picture/canvas.h"

#include <math.h>
#include <string.h>

#define CAPITAL_HEIGHT 0.73
#define DIGIT_WIDTH 0.64

static struct canvas take_surface(cairo_surface_t *surface, double zoom)
{
    struct canvas canvas = {cairo_create(surface), zoom};
    cairo_surface_destroy(surface);
    cairo_set_line_join(canvas.cairo, CAIRO_LINE_JOIN_ROUND);

    /* A desktop's own settings could put coloured fringes on the letters. */
    cairo_font_options_t *options = cairo_font_options_create();
    cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
    cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_SLIGHT);
    cairo_set_font_options(canvas.cairo, options);
    cairo_font_options_destroy(options);
    return canvas;
}

struct canvas canvas_open(int width, int height, double zoom)
{
    struct canvas canvas = take_surface(cairo_image_surface_create(CAIRO_FORMAT_RGB24, width, height), zoom);
    canvas_color(&canvas, COLOR_WHITE, 1);
    cairo_paint(canvas.cairo);
    return canvas;
}

struct canvas canvas_on_cover(uint32_t *cover, int width, int height, double zoom)
{
    return take_surface(
        cairo_image_surface_create_for_data((unsigned char *)cover, CAIRO_FORMAT_ARGB32, width, height, 4 * width),
        zoom);
}

void canvas_close(struct canvas *canvas)
{
    g_clear_pointer(&canvas->cairo, cairo_destroy);
}

uint32_t *canvas_row(const struct canvas *canvas, int y)
{
    cairo_surface_t *surface = cairo_get_target(canvas->cairo);
    cairo_surface_flush(surface);
    return (uint32_t *)(cairo_image_surface_get_data(surface) + (size_t)y * cairo_image_surface_get_stride(surface));
}

// NOLINTNEXTLINE(readability-non-const-parameter): the type is picture_row
static const uint32_t *give_row(const void *canvas, int y, uint32_t *scratch)
{
    (void)scratch;
    return canvas_row(canvas, y);
}

bool canvas_save(struct canvas *canvas, const struct picture_file *file, struct error *error)
{
    cairo_surface_t *surface = cairo_get_target(canvas->cairo);
    cairo_status_t status = cairo_status(canvas->cairo);
    bool ok = status == CAIRO_STATUS_SUCCESS
                  ? picture_save(file, cairo_image_surface_get_width(surface), cairo_image_surface_get_height(surface),
                                 give_row, canvas, error)
                  : error_set(error, ERROR_WRITE, "cannot draw %s: %s", file->path, cairo_status_to_string(status));
    canvas_close(canvas);
    return ok;
}

void canvas_color(const struct canvas *canvas, uint32_t color, double opacity)
{
    cairo_set_source_rgba(canvas->cairo, (color >> 16 & 255) / 255.0, (color >> 8 & 255) / 255.0, (color & 255) / 255.0,
                          opacity);
}

void canvas_stroke(const struct canvas *canvas, uint32_t color, double width)
{
    canvas_color(canvas, color, 1);
    cairo_set_line_width(canvas->cairo, width * canvas->zoom);
    cairo_stroke(canvas->cairo);
}

void canvas_line(const struct canvas *canvas, double x0, double y0, double x1, double y1)
{
    cairo_move_to(canvas->cairo, x0, y0);
    cairo_line_to(canvas->cairo, x1, y1);
}

void canvas_rect(const struct canvas *canvas, struct rect rect)
{
    cairo_rectangle(canvas->cairo, rect.x, rect.y, rect.width, rect.height);
}

void canvas_frame(const struct canvas *canvas, struct rect rect)
{
    double width = fmax(1, round(canvas->zoom));
    canvas_rect(canvas, rect);
    canvas_rect(canvas, (struct rect){rect.x - width, rect.y - width, rect.width + 2 * width, rect.height + 2 * width});
    canvas_color(canvas, COLOR_INK, 1);
    cairo_set_fill_rule(canvas->cairo, CAIRO_FILL_RULE_EVEN_ODD);
    cairo_fill(canvas->cairo);
    cairo_set_fill_rule(canvas->cairo, CAIRO_FILL_RULE_WINDING);
}

static double measure(cairo_t *cairo, const char *text, double size)
{
    cairo_text_extents_t extents;
    cairo_set_font_size(cairo, size);
    cairo_text_extents(cairo, text, &extents);
    return extents.x_advance;
}

/* Makes the text fit its room, and returns its width. */
static double fit(cairo_t *cairo, GString *text, double *size, double room)
{
    double width = measure(cairo, text->str, *size);
    if (room <= 0 || width <= room)
        return width;
    *size = fmax(0.75 * *size, floor(*size * room / width));
    glong kept = g_utf8_strlen(text->str, -1);
    while ((width = measure(cairo, text->str, *size)) > room && kept > 1) {
        kept = (glong)fmax(1, fmin((double)kept - 1, (double)kept * room / width));
        g_string_truncate(text, g_utf8_offset_to_pointer(text->str, kept) - text->str);
        g_string_append(text, "…");
    }
    return width;
}

/* Cairo stops drawing for good at a bad byte or a noncharacter. */
static GString *printable(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *result = g_string_new(NULL);
    for (const char *at = valid; *at; at = g_utf8_next_char(at))
        g_string_append_unichar(result, g_unichar_isprint(g_utf8_get_char(at)) ? g_utf8_get_char(at) : ' ');
    return result;
}

/* On a machine with no fonts, such as a cluster's node, cairo has its own, of ASCII only. Numbers must stay readable.
 */
static void spell_in_ascii(GString *text)
{
    static const char *const spellings[][2] = {{"−", "-"},  {"×", "x"},  {"⁻", "^-"}, {"⁰", "^0"}, {"¹", "^1"},
                                               {"²", "^2"}, {"³", "^3"}, {"⁴", "^4"}, {"⁵", "^5"}, {"⁶", "^6"},
                                               {"⁷", "^7"}, {"⁸", "^8"}, {"⁹", "^9"}};
    g_autofree char *original = g_strdup(text->str);
    bool raised = false;
    g_string_truncate(text, 0);
    for (const char *at = original; *at; at = g_utf8_next_char(at)) {
        const char *spelling = NULL;
        for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++)
            spelling = g_str_has_prefix(at, spellings[i][0]) ? spellings[i][1] : spelling;
        if (spelling)
            g_string_append(text, spelling + (raised && *spelling == '^'));
        else
            g_string_append_unichar(text, g_utf8_get_char(at));
        raised = spelling && *spelling == '^';
    }
}

double canvas_text(const struct canvas *canvas, double x, double y, const char *text, struct text_style style)
{
    if (!text)
        return 0;
    cairo_t *cairo = canvas->cairo;
    g_autoptr(GString) shown = printable(text);
    double size = style.size * canvas->zoom;
    cairo_save(cairo);
    cairo_select_font_face(cairo, "DejaVu Sans", CAIRO_FONT_SLANT_NORMAL,
                           style.bold ? CAIRO_FONT_WEIGHT_BOLD : CAIRO_FONT_WEIGHT_NORMAL);
    if (cairo_scaled_font_get_type(cairo_get_scaled_font(cairo)) == CAIRO_FONT_TYPE_USER)
        spell_in_ascii(shown);
    cairo_translate(cairo, round(x), round(y));
    if (style.upright)
        cairo_transform(cairo, &(cairo_matrix_t){.yx = -1, .xy = 1});
    double width = fit(cairo, shown, &size, style.room);
    cairo_move_to(cairo, round(-style.align[0] * width), round((1 - style.align[1]) * CAPITAL_HEIGHT * size));
    canvas_color(canvas, style.faint ? COLOR_FAINT_INK : COLOR_INK, 1);
    cairo_show_text(cairo, shown->str);
    cairo_new_path(cairo);
    cairo_restore(cairo);
    return width;
}

double canvas_text_width(const char *text, double size)
{
    double characters = 0;
    for (const char *at = text; at && *at; at++)
        if ((*at & 0xc0) != 0x80)
            characters += strchr(" .,", *at) ? 0.5 : g_str_has_prefix(at, "−") ? 1.3 : 1;
    return characters * DIGIT_WIDTH * size;
}

uint32_t canvas_accent(int index)
{
    static const uint32_t accents[CANVAS_ACCENTS] = {0x1f6bb5, 0xe0661a, 0x1a9467, 0xc23b6e,
                                                     0x7655b8, 0xc79a00, 0x3aaed0, 0x6b5648};
    return accents[index % CANVAS_ACCENTS];
}
