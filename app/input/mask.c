#include "app/input/mask.h"

#include "app/input/bytes.h"

#include <errno.h>

#include <png.h>

/* Grey by the weights of Rec. 709, laid on white. */
static bool is_dark(const uint8_t rgba[4])
{
    double grey = 0.2126 * rgba[0] + 0.7152 * rgba[1] + 0.0722 * rgba[2], opacity = rgba[3] / 255.;
    return opacity * grey + (1 - opacity) * 255 < 127.5;
}

static void on_png_error(png_structp png, png_const_charp message)
{
    error_set(png_get_error_ptr(png), ERROR_INPUT, "cannot be read as a PNG image: %s", message);
    png_longjmp(png, 1);
}

static void on_png_warning(png_structp png, png_const_charp message)
{
    (void)png;
    (void)message;
}

struct pixels {
    uint8_t *bytes; /* top row first */
    size_t width, height, row_bytes;
    int channels, depth;
};

/* Pixels keep their stored values: libpng's simpler interface would apply the file's gamma, and so move mid-grey from
 * where a paint program shows it. */
static bool decode_png(png_structp png, png_infop info, bool as_rgba, struct pixels *pixels, struct error *error)
{
    if (setjmp(png_jmpbuf(png)))
        return false;
    png_read_info(png, info);
    size_t width = png_get_image_width(png, info), height = png_get_image_height(png, info);
    if (width * height > MASK_MAX_PIXELS)
        return error_set(error, ERROR_INPUT, "has %zu x %zu pixels; the limit is %d in all", width, height,
                         MASK_MAX_PIXELS);
    if (as_rgba) {
        png_set_expand(png);
        png_set_scale_16(png);
        png_set_gray_to_rgb(png);
        png_set_add_alpha(png, UINT8_MAX, PNG_FILLER_AFTER);
    } else {
        png_set_packing(png);
    }
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    size_t row_bytes = png_get_rowbytes(png, info);
    *pixels = (struct pixels){g_malloc0(row_bytes * height), width, height, row_bytes, png_get_channels(png, info),
                              png_get_bit_depth(png, info)};
    for (int pass = 0; pass < passes; pass++)
        for (size_t row = 0; row < height; row++)
            png_read_row(png, pixels->bytes + row_bytes * row, NULL);
    return true;
}

/* g_free the pixels' bytes after a failure too. */
static bool parse_png(char *bytes, size_t size, bool as_rgba, struct pixels *pixels, struct error *error)
{
    FILE *file = fmemopen(bytes, size + 1, "rb");
    if (!file)
        return error_set(error, ERROR_INPUT, "%s", g_strerror(errno));
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, error, on_png_error, on_png_warning);
    png_infop info = png_create_info_struct(png);
    g_assert(info);
    png_init_io(png, file);
    bool ok = decode_png(png, info, as_rgba, pixels, error);
    png_destroy_read_struct(&png, &info, NULL);
    fclose(file);
    return ok;
}

bool mask_read_png(const char *path, struct voxels *voxels, struct error *error)
{
    *voxels = (struct voxels){0};
    g_autofree char *bytes = NULL;
    size_t size = 0;
    struct pixels pixels = {0};
    bool ok = bytes_read(path, 4 * (int64_t)MASK_MAX_PIXELS, &bytes, &size, error) &&
              (parse_png(bytes, size, true, &pixels, error) || error_context(error, "%s", path));
    if (ok)
        *voxels = (struct voxels){g_malloc(pixels.width * pixels.height), {(int)pixels.width, (int)pixels.height, 1}};
    for (size_t y = 0; ok && y < pixels.height; y++)
        for (size_t x = 0; x < pixels.width; x++)
            voxels->solid[(pixels.height - 1 - y) * pixels.width + x] =
                is_dark(pixels.bytes + y * pixels.row_bytes + 4 * x);
    g_free(pixels.bytes);
    return ok;
}

bool mask_scan_png(char *bytes, size_t size, struct scan *scan, struct error *error)
{
    struct pixels pixels = {0};
    bool ok = parse_png(bytes, size, false, &pixels, error) &&
              scan_expect(scan, (double)pixels.width, (double)pixels.height, 1, error);
    for (size_t y = 0; ok && y < pixels.height; y++)
        ok = scan_add_pixels(scan, (struct sample_type){'u', pixels.depth / 8, true},
                             pixels.bytes + y * pixels.row_bytes, pixels.channels, error);
    g_free(pixels.bytes);
    return ok;
}

void mask_free(struct voxels *voxels)
{
    g_free(voxels->solid);
    *voxels = (struct voxels){0};
}
