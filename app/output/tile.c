#include "app/output/tile.h"

#include <math.h>
#include <string.h>
#include <zlib.h>

enum { TILE_SIDE = 220, TILE_WIDEST = 660, TILE_TALLEST = 330 };

/* After the header come these planes of bytes, deflated. Values are levels over their whole range, with 0 for NaN. */
enum { LEVEL_HIGH, LEVEL_LOW, COVER_ALPHA, COVER_GREY, PLANES };
enum { LEVELS = 8191 };

/* The header as it lies in a file. */
struct stored_header {
    int width, height, base, form;
    bool is_signed;
    double typical, offset;
    int map;
    bool fixed;
    struct range range;
    struct spread spread;
};

char *tile_path(const char *folder, const char *image)
{
    return g_strconcat(folder ? folder : "", folder ? "/." : ".", image, ".tile", NULL);
}

/* Means over the tile's pixels, which are cut from a picture twice as fine. */
static void store_values(const struct tile_header *header, const struct raster *raster, uint8_t *planes)
{
    size_t size = (size_t)header->width * header->height, row = 2 * (size_t)header->width;
    g_autofree float *fine = raster_resample(raster, 2 * header->width, 2 * header->height).values;
    struct range whole = header->spread.whole;
    for (size_t i = 0; i < size; i++) {
        const float *at = fine + i / header->width * 2 * row + i % header->width * 2;
        const float quarters[4] = {at[0], at[1], at[row], at[row + 1]};
        double share = whole.high > whole.low
                           ? (spread_mean(quarters, 4) + header->coloring.offset - whole.low) / (whole.high - whole.low)
                           : 0;
        bool solid = isnan(at[0]) && isnan(at[1]) && isnan(at[row]) && isnan(at[row + 1]);
        long level = solid ? 0 : 1 + lround(CLAMP(share, 0, 1) * (LEVELS - 1));
        planes[LEVEL_HIGH * size + i] = (uint8_t)(level >> 8);
        planes[LEVEL_LOW * size + i] = (uint8_t)level;
    }
}

static void store_cover(const struct tile_header *header, const struct snapshot *snapshot, const struct scene *scene,
                        uint8_t *planes)
{
    size_t size = (size_t)header->width * header->height;
    g_autofree uint32_t *cover = g_new0(uint32_t, size);
    struct canvas canvas = canvas_on_cover(cover, header->width, header->height, 0.55);
    struct rect plot = scene->figure.plot;
    struct flow flow;
    if (snapshot_flow(snapshot, scene, &flow)) {
        struct palette palette;
        scale_palette(&palette, &scene->coloring, scale_range(&scene->coloring, snapshot->spread),
                      snapshot->spread.whole);
        streamlines_draw(&canvas, (struct rect){0, 0, header->width, header->height}, &flow, palette.pale);
    }
    cairo_scale(canvas.cairo, header->width / plot.width, header->height / plot.height);
    if (snapshot_cover(snapshot, scene))
        raster_cover(&canvas, (struct rect){0, 0, plot.width, plot.height}, snapshot_cover(snapshot, scene));
    canvas_close(&canvas);
    for (size_t i = 0; i < size; i++) {
        planes[COVER_ALPHA * size + i] = (uint8_t)(cover[i] >> 24);
        planes[COVER_GREY * size + i] = (uint8_t)(cover[i] >> 8);
    }
}

bool tile_save(const struct snapshot *snapshot, const struct scene *scene, const char *path, struct error *error)
{
    double aspect = scene->figure.plot.width / scene->figure.plot.height;
    double width = fmin(fmin(TILE_SIDE * sqrt(aspect), TILE_WIDEST), TILE_TALLEST * aspect);
    const struct coloring *coloring = &scene->coloring;
    const struct tile_header *header =
        &(struct tile_header){(int)ceil(width), (int)ceil(width / aspect), *coloring, snapshot->spread};
    /* Member by member, so that the padding in the file is zeros. */
    g_autofree struct stored_header *stored = g_new0(struct stored_header, 1);
    stored->width = header->width;
    stored->height = header->height;
    stored->base = (int)coloring->field.base;
    stored->form = (int)coloring->field.form;
    stored->is_signed = coloring->is_signed;
    stored->typical = coloring->typical;
    stored->offset = coloring->offset;
    stored->map = (int)coloring->map;
    stored->fixed = coloring->fixed;
    stored->range = coloring->range;
    stored->spread = header->spread;

    size_t size = PLANES * (size_t)header->width * header->height;
    g_autofree uint8_t *planes = g_malloc(size);
    struct raster raster = snapshot_raster(snapshot, scene);
    store_values(header, &raster, planes);
    store_cover(header, snapshot, scene, planes);
    uLongf packed = compressBound(size);
    g_autofree uint8_t *bytes = g_malloc(sizeof *stored + packed);
    memcpy(bytes, stored, sizeof *stored);
    if (compress2(bytes + sizeof *stored, &packed, planes, size, Z_BEST_SPEED) != Z_OK)
        return error_set(error, ERROR_WRITE, "cannot compress %s", path);
    return file_save(path, bytes, sizeof *stored + packed, FILE_CACHED, error);
}

static bool is_sound(const struct tile_header *header)
{
    const struct coloring *coloring = &header->coloring;
    return header->width >= 1 && header->width <= TILE_WIDEST + 1 && header->height >= 1 &&
           header->height <= TILE_TALLEST + 1 && coloring->field.base < FIELD_BASE_COUNT &&
           coloring->field.form < FORM_COUNT && coloring->map < COLORMAP_COUNT;
}

static bool unpack(struct tile *tile, const uint8_t *bytes, size_t count)
{
    size_t size = (size_t)tile->header.width * tile->header.height;
    uLongf unpacked = PLANES * size;
    g_autofree uint8_t *planes = g_malloc(unpacked);
    if (uncompress(planes, &unpacked, bytes, count) != Z_OK || unpacked != PLANES * size)
        return false;
    struct range whole = tile->header.spread.whole;
    tile->values = g_new(float, size);
    tile->cover = g_new(uint32_t, size);
    for (size_t i = 0; i < size; i++) {
        int level = planes[LEVEL_HIGH * size + i] << 8 | planes[LEVEL_LOW * size + i];
        tile->values[i] = level ? (float)(whole.low - tile->header.coloring.offset +
                                          (whole.high - whole.low) * (level - 1) / (LEVELS - 1))
                                : NAN;
        tile->cover[i] = (uint32_t)planes[COVER_ALPHA * size + i] << 24 | planes[COVER_GREY * size + i] * 0x010101U;
    }
    return true;
}

bool tile_load(struct tile *tile, const char *path, bool pixels)
{
    *tile = (struct tile){0};
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
    size_t size = file ? g_mapped_file_get_length(file) : 0;
    struct stored_header stored;
    if (size < sizeof stored)
        return false;
    const uint8_t *bytes = (const uint8_t *)g_mapped_file_get_contents(file);
    memcpy(&stored, bytes, sizeof stored);
    tile->header = (struct tile_header){stored.width,
                                        stored.height,
                                        {{(enum field_base)stored.base, (enum field_form)stored.form},
                                         stored.is_signed,
                                         stored.typical,
                                         stored.offset,
                                         (enum colormap)stored.map,
                                         stored.fixed,
                                         stored.range},
                                        stored.spread};
    return is_sound(&tile->header) && (!pixels || unpack(tile, bytes + sizeof stored, size - sizeof stored));
}

void tile_free(struct tile *tile)
{
    g_free(tile->values);
    g_free(tile->cover);
}
