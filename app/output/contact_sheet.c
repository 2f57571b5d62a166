#include "app/output/contact_sheet.h"

#include "app/output/tile.h"

#include <math.h>

enum { MARGIN = 24, GAP = 14, HEADING = 60, CAPTION_LINE = 18, MOST_CAPTION_LINES = 4, NARROWEST_CELL = 150 };
enum { BAR_WIDTH = 420, BAR_HEIGHT = 18, BAR_ROOM = 96, WIDEST_ROW = 3200 };

/* What all the pages share. */
struct sheet_layout {
    int tiles; /* that were found */
    struct coloring coloring;
    struct spread spread;
    int width, height, caption_lines, columns; /* of a cell */
};

struct entry {
    struct tile tile;
    bool found;
    char **caption;
};

static struct entry entry_open(const struct contact_sheet *sheet, int index, bool pixels)
{
    g_autofree char *folder = NULL;
    g_autofree char *caption = NULL;
    sheet->describe(sheet->context, index, &folder, &caption);
    g_autofree char *path = tile_path(folder, sheet->image);
    struct entry entry = {.caption = g_strsplit(caption ? caption : "", "\n", MOST_CAPTION_LINES)};
    entry.found = tile_load(&entry.tile, path, pixels);
    return entry;
}

static void entry_close(struct entry *entry)
{
    tile_free(&entry->tile);
    g_strfreev(entry->caption);
}

static struct sheet_layout survey(const struct contact_sheet *sheet)
{
    struct sheet_layout layout = {.spread = spread_empty(), .width = NARROWEST_CELL};
    for (int i = 0; i < sheet->count; i++) {
        struct entry entry = entry_open(sheet, i, false);
        layout.caption_lines = MAX(layout.caption_lines, (int)g_strv_length(entry.caption));
        if (entry.found) {
            if (layout.tiles++ == 0)
                layout.coloring = entry.tile.header.coloring;
            layout.spread = spread_union(layout.spread, entry.tile.header.spread);
            layout.width = MAX(layout.width, entry.tile.header.width);
            layout.height = MAX(layout.height, entry.tile.header.height);
        }
        entry_close(&entry);
    }
    int count = MIN(sheet->count, CONTACT_SHEET_TILES);
    /* A page about half as wide again as it is high, with its last row as full as can be. */
    int columns = (int)CLAMP(ceil(sqrt(1.5 * count * (layout.height + 40) / layout.width)), 1, MAX(count, 1));
    int rows = MAX((count + columns - 1) / columns, 1);
    bool given = sheet->columns > 1 && sheet->columns * layout.width <= WIDEST_ROW && count <= 16 * sheet->columns;
    layout.columns = given ? sheet->columns : (count + rows - 1) / rows;
    return layout;
}

static void draw_entry(const struct canvas *canvas, const struct entry *entry, const struct sheet_layout *layout,
                       const struct palette *palette, double x, double y)
{
    struct text_style style = {.size = TEXT_SMALL, .align = {0.5, 0}, .room = layout->width + GAP / 2.0};
    for (int line = 0; entry->caption[line]; line++)
        canvas_text(canvas, x + layout->width / 2.0, y + layout->height + 8 + line * CAPTION_LINE, entry->caption[line],
                    style);
    if (!entry->found) {
        canvas_rect(canvas, (struct rect){x, y, layout->width, layout->height});
        canvas_color(canvas, COLOR_GRID, 1);
        cairo_fill(canvas->cairo);
        canvas_text(canvas, x + layout->width / 2.0, y + layout->height / 2.0, "no picture",
                    (struct text_style){.size = TEXT_SMALL, .align = {0.5, 0.5}, .faint = true});
        return;
    }
    const struct tile_header *header = &entry->tile.header;
    struct rect plot = {x + floor((layout->width - header->width) / 2.0), y + layout->height - header->height,
                        header->width, header->height};
    struct raster raster = raster_even(header->width, header->height);
    raster.values = entry->tile.values;
    struct palette own = *palette;
    own.offset = header->coloring.offset;
    raster_paint(canvas, plot, &raster, &own);
    raster_cover(canvas, plot, entry->tile.cover);
    if (palette->pale)
        canvas_frame(canvas, plot);
}

static bool save_page(const char *path, const struct contact_sheet *sheet, const struct sheet_layout *layout, int first,
                      int count, struct error *error)
{
    int across = layout->width + GAP, down = layout->height + GAP + 6 + layout->caption_lines * CAPTION_LINE;
    int width = MAX(layout->columns * across - GAP, BAR_WIDTH + 2 * MARGIN) + 2 * MARGIN;
    int bottom = HEADING + (count + layout->columns - 1) / layout->columns * down;
    struct canvas canvas = canvas_open(width, bottom + BAR_ROOM, 1);
    canvas_text(&canvas, MARGIN, MARGIN, sheet->title,
                (struct text_style){.size = TEXT_TITLE, .room = width - 2 * MARGIN, .bold = true});
    struct palette palette;
    scale_palette(&palette, &layout->coloring, scale_range(&layout->coloring, layout->spread), layout->spread.whole);
    for (int i = 0; i < count; i++) {
        struct entry entry = entry_open(sheet, first + i, true);
        div_t place = div(i, layout->columns);
        entry.found &= entry.tile.header.width <= layout->width && entry.tile.header.height <= layout->height;
        draw_entry(&canvas, &entry, layout, &palette, MARGIN + place.rem * across, HEADING + place.quot * down);
        entry_close(&entry);
    }
    scale_draw_bar(&canvas, &palette,
                   (struct rect){floor((width - BAR_WIDTH) / 2.0), bottom + 8, BAR_WIDTH, BAR_HEIGHT}, sheet->label,
                   sheet->unit);
    return canvas_save(&canvas, &(struct picture_file){.path = path}, error);
}

char *page_name(const char *stem, int page)
{
    return page ? g_strdup_printf("%s.%d.png", stem, page + 1) : g_strconcat(stem, ".png", NULL);
}

bool contact_sheet_save(const char *stem, const struct contact_sheet *sheet, struct error *error)
{
    struct sheet_layout layout = survey(sheet);
    bool ok = true;
    for (int first = 0; ok && layout.tiles && first < sheet->count; first += CONTACT_SHEET_TILES) {
        g_autofree char *path = page_name(stem, first / CONTACT_SHEET_TILES);
        ok = save_page(path, sheet, &layout, first, MIN(sheet->count - first, CONTACT_SHEET_TILES), error);
    }
    return ok;
}
