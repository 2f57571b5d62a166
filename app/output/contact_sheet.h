/* The final images of a sweep's points side by side, on one colour scale. */
#pragma once

#include "solver/base/error.h"

enum { CONTACT_SHEET_TILES = 100 };

struct contact_sheet {
    const char *title;
    const char *image; /* the NAME of an [image.NAME] */
    int count;
    int columns; /* as the length of a grid's fastest key; 0, or too many to fit: automatic */
    /* Gives point i's results folder and its caption, which may have several lines; both are freed with g_free. A
     * point that left no tile (see output_context.tiles) gets a blank. It is called more than once for each point. */
    void (*describe)(void *context, int i, char **folder, char **caption);
    void *context;
    const char *label, *unit; /* of the colour bar */
};

/* STEM.png, STEM.2.png and so on, for pages from 0; g_free it. No image's name has a dot, so none can take these. */
char *page_name(const char *stem, int page);
/* Writes a page for each CONTACT_SHEET_TILES points; nothing if no point has a tile. */
bool contact_sheet_save(const char *stem, const struct contact_sheet *sheet, struct error *error);
