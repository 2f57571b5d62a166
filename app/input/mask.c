#include "app/input/mask.h"

#include "app/input/bytes.h"

#include <errno.h>
#include <inttypes.h>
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

/* Leaves RGBA pixels in voxels->solid, bottom row first. They keep their stored values: libpng's simpler interface
 * would apply the file's gamma, and so move mid-grey from where a paint program shows it. */
static bool decode_png(png_structp png, png_infop info, struct voxels *voxels, struct error *error)
{
    if (setjmp(png_jmpbuf(png)))
        return false;
    png_read_info(png, info);
    size_t width = png_get_image_width(png, info), height = png_get_image_height(png, info);
    if (width * height > MASK_MAX_PIXELS)
        return error_set(error, ERROR_INPUT, "has %zu x %zu pixels; the limit is %d in all", width, height,
                         MASK_MAX_PIXELS);
    png_set_expand(png);
    png_set_scale_16(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, UINT8_MAX, PNG_FILLER_AFTER);
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    *voxels = (struct voxels){g_malloc0(4 * width * height), {(int)width, (int)height, 1}};
    for (int pass = 0; pass < passes; pass++)
        for (size_t row = height; row-- > 0;)
            png_read_row(png, voxels->solid + 4 * width * row, NULL);
    return true;
}

bool mask_read_png(const char *path, struct voxels *voxels, struct error *error)
{
    *voxels = (struct voxels){0};
    g_autofree char *bytes = NULL; size_t size = 0;
if (!bytes_read(path, 4 * (int64_t)MASK_MAX_PIXELS, &bytes, &size, error)) return false;
FILE *file = fmemopen(bytes, size + 1, "rb"); if (!file) return error_set(error, ERROR_INPUT, "%s: %s", path, g_strerror(errno));
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, error, on_png_error, on_png_warning);
    png_infop info = png_create_info_struct(png);
    g_assert(info);
    png_init_io(png, file);
    bool ok = decode_png(png, info, voxels, error);
    png_destroy_read_struct(&png, &info, NULL);
    fclose(file);
    if (!ok) {
        mask_free(voxels);
        return error_context(error, "%s", path);
    }
    size_t pixels = (size_t)voxels->counts[0] * voxels->counts[1];
    for (size_t i = 0; i < pixels; i++)
        voxels->solid[i] = is_dark(voxels->solid + 4 * i);
    voxels->solid = g_realloc(voxels->solid, pixels);
    return true;
}

bool mask_read_raw(const char *path, const int counts[3], struct voxels *voxels, struct error *error)
{
    *voxels = (struct voxels){.counts = {counts[0], counts[1], counts[2]}};
    double wanted = (double)counts[0] * counts[1] * counts[2];
    if (counts[0] < 1 || counts[1] < 1 || counts[2] < 1 || wanted > (double)MASK_MAX_VOXELS)
        return error_set(error, ERROR_INPUT, "%s: the counts must be positive, and their product at most %" PRId64,
                         path, MASK_MAX_VOXELS);
    g_autofree char *bytes = NULL;
    size_t size = 0;
    if (!bytes_read(path, MASK_MAX_VOXELS, &bytes, &size, error))
        return false;
    if (size != (size_t)wanted)
        return error_set(error, ERROR_INPUT, "%s: has %zu bytes, but %d x %d x %d voxels of one byte take %.0f", path,
                         size, counts[0], counts[1], counts[2], wanted);
    voxels->solid = (uint8_t *)g_steal_pointer(&bytes);
    return true;
}

void mask_free(struct voxels *voxels)
{
    g_free(voxels->solid);
    *voxels = (struct voxels){0};
}
