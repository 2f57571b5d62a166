/* A white page to draw on with cairo, and the house style for text and lines. */
#pragma once

#include "app/picture/png.h"

#include <cairo.h>

enum { COLOR_INK = 0x222428, COLOR_FAINT_INK = 0x666a73, COLOR_GRID = 0xe4e6ea, COLOR_WHITE = 0xffffff };
enum { TEXT_TITLE = 20, TEXT_LABEL = 16, TEXT_SMALL = 14 };

/* In pixels, from the top left corner. */
struct rect {
    double x, y, width, height;
};

struct canvas {
    cairo_t *cairo;
    double zoom; /* multiplies the sizes of text and the widths of lines */
};

/* All zeros but `size` is plain ink that starts at the point and hangs from it. */
struct text_style {
    double size;
    double align[2]; /* the share of the text's width and of a capital's height that lies before the point */
    double room;     /* if not 0, longer text is set smaller, then cut short */
    bool bold, faint, upright;
};

struct canvas canvas_open(int width, int height, double zoom);
/* Draws on a cover instead: the caller's pixels of premultiplied 0xAARRGGBB, from the top row down, which go over a
 * field's colours. */
struct canvas canvas_on_cover(uint32_t *cover, int width, int height, double zoom);
void canvas_close(struct canvas *canvas);
/* Saves the page and closes it. */
bool canvas_save(struct canvas *canvas, const struct picture_file *file, struct error *error);

/* The first pixel of a row, as 0xRRGGBB; call cairo_surface_mark_dirty after writing there. */
uint32_t *canvas_row(const struct canvas *canvas, int y);
void canvas_color(const struct canvas *canvas, uint32_t color, double opacity);
/* Strokes the path, with a width before zoom. */
void canvas_stroke(const struct canvas *canvas, uint32_t color, double width);
void canvas_line(const struct canvas *canvas, double x0, double y0, double x1, double y1);
void canvas_rect(const struct canvas *canvas, struct rect rect);
/* A thin line just outside the rectangle. */
void canvas_frame(const struct canvas *canvas, struct rect rect);
/* Returns the width drawn. NULL draws nothing. */
double canvas_text(const struct canvas *canvas, double x, double y, const char *text, struct text_style style);
/* An upper estimate for digits, and about right for words; it needs no font, so layouts are the same everywhere. */
double canvas_text_width(const char *text, double size);
/* The colours that tell curves, bars and boundaries apart; they repeat after CANVAS_ACCENTS. */
enum { CANVAS_ACCENTS = 8 };
uint32_t canvas_accent(int index);
