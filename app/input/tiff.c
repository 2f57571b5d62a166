#include "app/input/tiff.h"

#include <string.h>
#include <tiffio.h>

enum { LARGEST_BAND = 1 << 30 };

/* libtiff reads from memory, as the file may have been gzipped. */
struct source {
    const char *bytes;
    toff_t size, at;
};

static tmsize_t read_source(thandle_t handle, void *to, tmsize_t wanted)
{
    struct source *source = handle;
    size_t start = MIN(source->at, source->size), count = MIN((size_t)wanted, source->size - start);
    memcpy(to, source->bytes + start, count);
    source->at += count;
    return (tmsize_t)count;
}

static toff_t seek_source(thandle_t handle, toff_t offset, int whence)
{
    struct source *source = handle;
    return source->at = offset + (whence == SEEK_CUR ? source->at : whence == SEEK_END ? source->size : 0);
}

static int close_source(G_GNUC_UNUSED thandle_t handle)
{
    return 0;
}

static toff_t size_of_source(thandle_t handle)
{
    return ((struct source *)handle)->size;
}

bool tiff_is_one(const char *bytes, size_t size)
{
    static const char *const marks[] = {"II*\0", "MM\0*", "II+\0", "MM\0+"};
    for (size_t i = 0; i < G_N_ELEMENTS(marks) && size >= 4; i++)
        if (memcmp(bytes, marks[i], 4) == 0)
            return true;
    return false;
}

static bool refuse_damage(struct error *error)
{
    return error_set(error, ERROR_INPUT, "is a TIFF file that is damaged, cut short, or compressed in an unknown way");
}

struct page {
    uint32_t width, height, tile_width, tile_height;
    uint16_t bits, channels, format, planar;
    size_t row_bytes;
};

/* The rows from `top` on: one, or those of a row of tiles. */
static bool read_band(TIFF *tiff, const struct page *page, uint32_t top, uint8_t *band)
{
    if (!page->tile_width)
        return TIFFReadScanline(tiff, band, top, 0) >= 0;
    size_t tile_row = (size_t)TIFFTileRowSize(tiff), start = 0;
    g_autofree uint8_t *tile = g_malloc0(tile_row * page->tile_height);
    for (uint32_t x = 0; x < page->width && start < page->row_bytes; x += page->tile_width, start += tile_row) {
        if (TIFFReadEncodedTile(tiff, TIFFComputeTile(tiff, x, top, 0, 0), tile,
                                (tmsize_t)(tile_row * page->tile_height)) < 0)
            return false;
        for (size_t y = 0; y < page->tile_height; y++)
            memcpy(band + y * page->row_bytes + start, tile + y * tile_row, MIN(tile_row, page->row_bytes - start));
    }
    return true;
}

static bool read_rows(TIFF *tiff, const struct page *page, struct sample_type type, struct scan *scan,
                      struct error *error)
{
    g_autofree uint8_t *band = g_malloc0(page->row_bytes * page->tile_height), *unpacked = g_malloc0(page->width);
    for (uint32_t y = 0; y < page->height; y++) {
        if (y % page->tile_height == 0 && !read_band(tiff, page, y, band))
            return refuse_damage(error);
        const uint8_t *row = band + y % page->tile_height * page->row_bytes;
        for (size_t x = 0; x < page->width && page->bits < 8; x++)
            unpacked[x] =
                (uint8_t)(row[x * page->bits / 8] >> (8 - page->bits - x * page->bits % 8) & ((1U << page->bits) - 1));
        if (!scan_add_pixels(scan, type, page->bits < 8 ? unpacked : row, page->channels, error))
            return false;
    }
    return true;
}

static bool read_page(TIFF *tiff, unsigned pages_left, struct scan *scan, struct error *error)
{
    struct page page = {.tile_height = 1, .row_bytes = (size_t)TIFFScanlineSize(tiff)};
    TIFFGetField(tiff, TIFFTAG_IMAGEWIDTH, &page.width);
    TIFFGetField(tiff, TIFFTAG_IMAGELENGTH, &page.height);
    TIFFGetField(tiff, TIFFTAG_TILEWIDTH, &page.tile_width);
    TIFFGetField(tiff, TIFFTAG_TILELENGTH, &page.tile_height);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_BITSPERSAMPLE, &page.bits);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_SAMPLESPERPIXEL, &page.channels);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_SAMPLEFORMAT, &page.format);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_PLANARCONFIG, &page.planar);
    if (!scan_expect(scan, page.width, page.height, pages_left, error))
        return false;
    bool packed = page.channels == 1 && (page.bits == 1 || page.bits == 2 || page.bits == 4);
    struct sample_type type = {"uif"[page.format == SAMPLEFORMAT_IEEEFP ? 2 : page.format == SAMPLEFORMAT_INT],
                               packed          ? 1
                               : page.bits % 8 ? 0
                                               : page.bits / 8,
                               G_BYTE_ORDER == G_BIG_ENDIAN};
    if (!sample_type_is_known(type) || (page.channels > 1 && page.planar != PLANARCONFIG_CONTIG) ||
        8 * page.row_bytes < (size_t)page.width * page.channels * page.bits)
        return error_set(error, ERROR_INPUT,
                         "has pixels of a kind that cannot be read; save it as grey values of 8 or 16 bits");
    double widest = MAX((double)page.row_bytes, page.tile_width ? (double)TIFFTileRowSize(tiff) : 0);
    return page.tile_height && widest * page.tile_height <= LARGEST_BAND ? read_rows(tiff, &page, type, scan, error)
                                                                         : refuse_damage(error);
}

/* Above 4 GB, ImageJ describes only the first page, and says in a note how many there are. */
static bool check_pages(TIFF *tiff, unsigned pages, struct error *error)
{
    const char *note = "";
    TIFFGetField(tiff, TIFFTAG_IMAGEDESCRIPTION, &note);
    const char *images = g_str_has_prefix(note, "ImageJ") ? strstr(note, "\nimages=") : NULL;
    guint64 announced = images ? g_ascii_strtoull(strchr(images, '=') + 1, NULL, 10) : 0;
    return announced <= pages ||
           error_set(error, ERROR_INPUT,
                     "announces %" G_GUINT64_FORMAT " slices but lists %u; save it as an image sequence or as raw data",
                     announced, pages);
}

bool tiff_scan(const char *bytes, size_t size, struct scan *scan, struct error *error)
{
    TIFFSetErrorHandler(NULL);
    TIFFSetWarningHandler(NULL);
    struct source source = {bytes, size};
    TIFF *tiff = TIFFClientOpen("", "rm", &source, read_source, read_source, seek_source, close_source, size_of_source,
                                NULL, NULL);
    if (!tiff)
        return refuse_damage(error);
    unsigned pages = TIFFNumberOfDirectories(tiff);
    bool ok = check_pages(tiff, pages, error);
    for (unsigned page = 0; ok; page++) {
        uint32_t kind = 0;
        TIFFGetField(tiff, TIFFTAG_SUBFILETYPE, &kind);
        ok = (page && kind & FILETYPE_REDUCEDIMAGE) || read_page(tiff, page ? 1 : MAX(pages, 1), scan, error);
        if (!ok || TIFFLastDirectory(tiff))
            break;
        ok = TIFFReadDirectory(tiff) || refuse_damage(error);
    }
    TIFFClose(tiff);
    return ok;
}
