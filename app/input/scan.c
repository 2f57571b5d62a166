#include "app/input/scan.h"

#include <math.h>
#include <string.h>

enum { TABLED = 1 << 16, MOST_LISTED = 8 };

struct scan {
    const struct function *solid;
    struct voxels voxels;
    size_t count, room, solids;
    double *row;
    int distinct; /* one more than are listed, if there are more */
    struct {
        double value, voxels;
    } listed[MOST_LISTED];
    double low, high;
    uint8_t verdicts[TABLED]; /* for whole values: 0 if not yet known, else 1 + whether it is solid */
};

struct scan *scan_open(const struct function *solid)
{
    struct scan *scan = g_new0(struct scan, 1);
    scan->solid = solid;
    scan->low = INFINITY;
    scan->high = -INFINITY;
    return scan;
}

bool scan_expect(struct scan *scan, double width, double height, double slices, struct error *error)
{
    int *counts = scan->voxels.counts;
    if (!(fmin(fmin(width, height), slices) >= 1 && fmax(fmax(width, height), slices) <= SCAN_MAX_SIDE &&
          (double)scan->count + width * height * slices <= (double)SCAN_MAX_VOXELS))
        return error_set(error, ERROR_INPUT,
                         "has %.0f x %.0f x %.0f voxels; there may be from 1 to %d a side, and %" G_GINT64_FORMAT
                         " at most",
                         width, height, slices, SCAN_MAX_SIDE, SCAN_MAX_VOXELS);
    if (scan->row && (width != counts[0] || height != counts[1]))
        return error_set(error, ERROR_INPUT, "has a slice of %.0f x %.0f, but those before have %d x %d", width, height,
                         counts[0], counts[1]);
    counts[0] = (int)width;
    counts[1] = (int)height;
    scan->row = scan->row ? scan->row : g_new(double, counts[0]);
    return true;
}

static bool is_solid(struct scan *scan, double value)
{
    if (!scan->solid)
        return value != 0;
    uint8_t *verdict =
        value >= 0 && value < TABLED && value == (int)value ? &scan->verdicts[(int)value] : &(uint8_t){0};
    if (!*verdict)
        *verdict = 1 + (function_at(scan->solid, (double[3]){value}) != 0);
    return *verdict - 1;
}

static void add_run(struct scan *scan, double value, size_t length)
{
    bool solid = is_solid(scan, value);
    memset(scan->voxels.solid + scan->count, solid, length);
    scan->count += length;
    scan->solids += solid * length;
    scan->low = value < scan->low ? value : scan->low;
    scan->high = value > scan->high ? value : scan->high;
    int n = 0;
    while (n < MIN(scan->distinct, MOST_LISTED) && scan->listed[n].value != value)
        n++;
    scan->distinct = MAX(scan->distinct, n + 1);
    if (n < MOST_LISTED) {
        scan->listed[n].value = value;
        scan->listed[n].voxels += (double)length;
    }
}

void scan_add_row(struct scan *scan, struct sample_type type, const void *bytes, size_t stride)
{
    size_t width = (size_t)scan->voxels.counts[0];
    /* It grows with what the file really holds, and not by what its header claims. */
    if (scan->count + width > scan->room)
        scan->voxels.solid = g_realloc(scan->voxels.solid, scan->room = scan->room / 2 * 3 + 2 * width);
    samples_read(type, bytes, stride, width, scan->row);
    for (size_t first = 0, end = 1; first < width; first = end++) {
        while (end < width && scan->row[end] == scan->row[first])
            end++;
        add_run(scan, scan->row[first], end - first);
    }
}

bool scan_add_pixels(struct scan *scan, struct sample_type type, const void *bytes, int channels, struct error *error)
{
    const char *pixel = bytes;
    for (int x = 0; x < scan->voxels.counts[0] && channels >= 3; x++, pixel += (size_t)channels * type.bytes)
        if (memcmp(pixel, pixel + type.bytes, 2 * (size_t)type.bytes) != 0)
            return error_set(error, ERROR_INPUT, "is in colour; save it as grey values or as indexed colours");
    scan_add_row(scan, type, bytes, (size_t)channels);
    return true;
}

static int by_value(const void *first, const void *second)
{
    return (*(const double *)first > *(const double *)second) - (*(const double *)first < *(const double *)second);
}

static char *describe(struct scan *scan)
{
    double percent = 100 / (double)scan->count;
    if (scan->distinct > MOST_LISTED)
        return g_strdup_printf("values from %g to %g, of which %.4g%% are solid", scan->low, scan->high,
                               percent * (double)scan->solids);
    GString *text = g_string_new("values");
    qsort(scan->listed, (size_t)scan->distinct, sizeof *scan->listed, by_value);
    for (int n = 0; n < scan->distinct; n++)
        g_string_append_printf(text, "%s %g (%.4g%%, %s)", n ? "," : "", scan->listed[n].value,
                               percent * scan->listed[n].voxels,
                               is_solid(scan, scan->listed[n].value) ? "solid" : "fluid");
    return g_string_free(text, FALSE);
}

int scan_close(struct scan *scan, struct voxels *voxels, char **values)
{
    int distinct = scan->distinct;
    *voxels = scan->voxels;
    voxels->solid = g_realloc(voxels->solid, scan->count);
    voxels->counts[2] = (int)(scan->count / MAX((size_t)voxels->counts[0] * voxels->counts[1], 1));
    *values = describe(scan);
    g_free(scan->row);
    g_free(scan);
    return distinct;
}
