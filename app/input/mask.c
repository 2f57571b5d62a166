#include "app/input/mask.h"

#include "app/input/bytes.h"

#include <inttypes.h>
#include <png.h>

static bool refuse_png(const char *path, png_image *image, struct error *error)
{
    error_set(error, ERROR_INPUT, "%s: cannot be read as a PNG image: %s", path, image->message);
    png_image_free(image);
    return false;
}

/* Grey by the weights of Rec. 709, laid on white. */
static bool is_dark(const uint8_t rgba[4])
{
    double grey = 0.2126 * rgba[0] + 0.7152 * rgba[1] + 0.0722 * rgba[2], opacity = rgba[3] / 255.;
    return opacity * grey + (1 - opacity) * 255 < 127.5;
}

bool mask_read_png(const char *path, struct voxels *voxels, struct error *error)
{
    *voxels = (struct voxels){0};
    int64_t size = 0;
    png_image image = {.version = PNG_IMAGE_VERSION};
    if (!bytes_measure(path, &size, error))
        return false;
    if (!png_image_begin_read_from_file(&image, path))
        return refuse_png(path, &image, error);
    size_t pixels = (size_t)image.width * image.height;
    if (pixels > MASK_MAX_PIXELS) {
        png_image_free(&image);
        return error_set(error, ERROR_INPUT, "%s: has %u x %u pixels; the limit is %d in all", path, image.width,
                         image.height, MASK_MAX_PIXELS);
    }
    image.format = PNG_FORMAT_RGBA;
    image.flags |= PNG_IMAGE_FLAG_16BIT_sRGB; /* or libpng takes 16-bit files as linear, and moves their mid-grey */
    g_autofree uint8_t *bytes = g_malloc(4 * pixels);
    int upwards = -4 * (int)image.width;
    if (!png_image_finish_read(&image, NULL, bytes, upwards, NULL))
        return refuse_png(path, &image, error);
    for (size_t i = 0; i < pixels; i++)
        bytes[i] = is_dark(bytes + 4 * i);
    *voxels = (struct voxels){g_realloc(g_steal_pointer(&bytes), pixels), {(int)image.width, (int)image.height, 1}};
    return true;
}

bool mask_read_raw(const char *path, const int counts[3], struct voxels *voxels, struct error *error)
{
    *voxels = (struct voxels){.counts = {counts[0], counts[1], counts[2]}};
    double wanted = (double)counts[0] * counts[1] * counts[2];
    if (counts[0] < 1 || counts[1] < 1 || counts[2] < 1 || wanted > (double)MASK_MAX_VOXELS)
        return error_set(error, ERROR_INPUT, "%s: the counts must be positive, and their product at most %" PRId64,
                         path, MASK_MAX_VOXELS);
    int64_t size = 0;
    if (!bytes_measure(path, &size, error))
        return false;
    if (size != (int64_t)wanted)
        return error_set(error, ERROR_INPUT, "%s: has %" PRId64 " bytes, but %d x %d x %d voxels of one byte take %.0f",
                         path, size, counts[0], counts[1], counts[2], wanted);
    g_autofree char *bytes = NULL;
    size_t length = 0;
    if (!bytes_read(path, &bytes, &length, error))
        return false;
    if ((int64_t)length != size)
        return error_set(error, ERROR_INPUT, "%s: changed while it was read", path);
    voxels->solid = (uint8_t *)g_steal_pointer(&bytes);
    return true;
}

void mask_free(struct voxels *voxels)
{
    g_free(voxels->solid);
    *voxels = (struct voxels){0};
}
