#include "app/picture/raster.h"

#include <math.h>

/* The two samples around a pixel along one axis. */
struct pair {
    int low, high;
    float share; /* of the high one; beyond 0 to 1 in the half cell along the border, which is extrapolated */
};

struct raster raster_even(int width, int height)
{
    return (struct raster){{width, height}, {0.5 / width, 0.5 / height}, {1.0 / width, 1.0 / height}, NULL};
}

static struct pair pair_at(const struct raster *raster, int axis, int pixel, int pixels)
{
    double place = ((pixel + 0.5) / pixels - raster->first[axis]) / raster->step[axis];
    int last = raster->count[axis] - 1;
    int low = CLAMP((int)floor(place), 0, MAX(last - 1, 0));
    return (struct pair){low, MIN(low + 1, last), (float)(place - low)};
}

static float beside_solid(const float *rows[2], struct pair x, struct pair y)
{
    float sum = 0, total = 0;
    for (int corner = 0; corner < 4; corner++) {
        float value = rows[corner / 2][corner % 2 ? x.high : x.low];
        float weight =
            fmaxf(corner % 2 ? x.share : 1 - x.share, 1e-3f) * fmaxf(corner / 2 ? y.share : 1 - y.share, 1e-3f);
        if (!isnan(value)) {
            sum += weight * value;
            total += weight;
        }
    }
    return total > 0 ? sum / total : NAN;
}

static struct pair *pair_columns(const struct raster *raster, int width)
{
    struct pair *columns = g_new(struct pair, width);
    for (int x = 0; x < width; x++)
        columns[x] = pair_at(raster, 0, x, width);
    return columns;
}

static void resample_row(const struct raster *raster, const struct pair *columns, int width, struct pair y, float *out)
{
    const float *rows[2] = {raster->values + (size_t)y.low * raster->count[0],
                            raster->values + (size_t)y.high * raster->count[0]};
    for (int i = 0; i < width; i++) {
        struct pair x = columns[i];
        float left = rows[0][x.low] + y.share * (rows[1][x.low] - rows[0][x.low]);
        float right = rows[0][x.high] + y.share * (rows[1][x.high] - rows[0][x.high]);
        float value = left + x.share * (right - left);
        out[i] = isnan(value) ? beside_solid(rows, x, y) : value;
    }
}

struct raster raster_resample(const struct raster *raster, int width, int height)
{
    struct raster result = raster_even(width, height);
    result.values = g_new(float, raster_size(&result));
    g_autofree struct pair *columns = pair_columns(raster, width);
    for (int y = 0; y < height; y++)
        resample_row(raster, columns, width, pair_at(raster, 1, y, height), result.values + (size_t)y * width);
    return result;
}

void raster_paint(const struct canvas *canvas, struct rect plot, const struct raster *raster,
                  const struct palette *palette)
{
    int width = (int)plot.width, height = (int)plot.height;
    g_autofree struct pair *columns = pair_columns(raster, width);
    g_autofree float *values = g_new(float, width);
    bool aligned = raster->count[0] == width && raster->count[1] == height;
    for (int y = 0; y < height; y++) {
        if (!aligned)
            resample_row(raster, columns, width, pair_at(raster, 1, y, height), values);
        scale_paint(palette, aligned ? raster->values + (size_t)y * width : values, width,
                    canvas_row(canvas, (int)plot.y + height - 1 - y) + (int)plot.x);
    }
    cairo_surface_mark_dirty(cairo_get_target(canvas->cairo));
}

void raster_cover(const struct canvas *canvas, struct rect plot, const uint32_t *cover)
{
    /* Cairo only reads a source, and each caller wraps the pixels in a surface of its own. */
    cairo_surface_t *surface = cairo_image_surface_create_for_data(
        (unsigned char *)cover, CAIRO_FORMAT_ARGB32, (int)plot.width, (int)plot.height, 4 * (int)plot.width);
    cairo_set_source_surface(canvas->cairo, surface, plot.x, plot.y);
    cairo_paint(canvas->cairo);
    canvas_color(canvas, COLOR_INK, 1);
    cairo_surface_destroy(surface);
}

struct painting {
    const struct raster *raster;
    const struct palette *palette;
};

static const uint32_t *paint_row(const void *context, int y, uint32_t *pixels)
{
    const struct painting *painting = context;
    const struct raster *raster = painting->raster;
    scale_paint(painting->palette, raster->values + (size_t)(raster->count[1] - 1 - y) * raster->count[0],
                raster->count[0], pixels);
    return pixels;
}

bool raster_save(const struct raster *raster, const struct palette *palette, const struct picture_file *file,
                 struct error *error)
{
    return picture_save(file, raster->count[0], raster->count[1], paint_row, &(struct painting){raster, palette},
                        error);
}
