#include "app/input/voxels.h"

#include "app/input/bytes.h"
#include "app/input/mask.h"
#include "app/input/paths.h"
#include "app/input/tiff.h"

#include <math.h>
#include <string.h>

static const int64_t LARGEST_FILE = 2 * SCAN_MAX_VOXELS;

/* `strides` are in samples. */
static void add_array(struct scan *scan, struct sample_type type, const char *bytes, const size_t counts[3],
                      const size_t strides[3])
{
    for (size_t z = 0; z < counts[2]; z++)
        for (size_t y = 0; y < counts[1]; y++)
            scan_add_row(scan, type, bytes + (z * strides[2] + y * strides[1]) * type.bytes, strides[0]);
}

static bool parse_raw(const char *bytes, size_t size, const int given[3], struct scan *scan, struct error *error)
{
    if (!given[0])
        return error_set(
            error, ERROR_INPUT,
            "is no TIFF, PNG or NumPy file, and as a raw one it needs \"counts\", as in counts = 400, 400, 400");
    if (!scan_expect(scan, given[0], given[1], given[2], error))
        return false;
    size_t counts[3] = {given[0], given[1], given[2]}, voxels = counts[0] * counts[1] * counts[2];
    if (size != voxels && size != 2 * voxels)
        return error_set(error, ERROR_INPUT,
                         "has %zu bytes, but %d x %d x %d voxels take %zu with 8 bits, or %zu with 16", size, given[0],
                         given[1], given[2], voxels, 2 * voxels);
    add_array(scan, (struct sample_type){'u', (int)(size / voxels)}, bytes, counts,
              (size_t[]){1, counts[0], counts[0] * counts[1]});
    return true;
}

/* What follows a key in the header of a NumPy file; empty if it is not there. */
static const char *entry_of(const char *header, const char *key)
{
    const char *at = strstr(header, key);
    return at ? at + strlen(key) + strspn(at + strlen(key), "'\": ([") : "";
}

/* The array is indexed [z, y, x], whichever way it lies in the file. */
static bool parse_npy(const char *bytes, size_t size, struct scan *scan, struct error *error)
{
    enum { VERSION_AT = 6, LENGTH_AT = 8, LONGEST_PREFIX = 12 };
    int width = bytes[VERSION_AT] == 1 ? 2 : 4;
    double length = INFINITY;
    if (size >= LONGEST_PREFIX)
        samples_read((struct sample_type){'u', width}, bytes + LENGTH_AT, 1, 1, &length);
    if (LENGTH_AT + width + length > (double)size)
        return error_set(error, ERROR_INPUT, "is cut short");
    size_t start = LENGTH_AT + width + (size_t)length;
    g_autofree char *header = g_strndup(bytes + LENGTH_AT + width, (size_t)length);
    const char *name = entry_of(header, "descr");
    struct sample_type type = {0};
    if (strlen(name) > 3 && !g_ascii_isdigit(name[3]))
        type = (struct sample_type){(char)(name[1] == 'b' ? 'u' : name[1]), name[2] - '0', *name == '>'};
    double shape[4] = {0};
    int axes = 0;
    for (char *at = (char *)entry_of(header, "shape"); axes < 4 && g_ascii_isdigit(*at); at += strspn(at, "L, "))
        shape[axes++] = (double)g_ascii_strtoull(at, &at, 10);
    if (!sample_type_is_known(type) || axes < 2 || axes > 3)
        return error_set(error, ERROR_INPUT,
                         "must hold one array with 2 or 3 axes, of booleans, whole numbers, float32 or float64");
    if (!scan_expect(scan, shape[axes - 1], shape[axes - 2], axes == 3 ? shape[0] : 1, error))
        return false;
    size_t n[3] = {(size_t)shape[axes - 1], (size_t)shape[axes - 2], axes == 3 ? (size_t)shape[0] : 1};
    if (n[0] * n[1] * n[2] * type.bytes > size - start)
        return error_set(error, ERROR_INPUT, "is cut short");
    bool fortran = *entry_of(header, "fortran_order") == 'T';
    add_array(scan, type, bytes + start, n,
              fortran ? (size_t[]){n[1] * n[2], n[2], 1} : (size_t[]){1, n[0], n[0] * n[1]});
    return true;
}

bool voxels_parse(char *bytes, size_t size, const int counts[3], struct scan *scan, struct error *error)
{
    if (g_str_has_prefix(bytes, "\x93NUMPY"))
        return parse_npy(bytes, size, scan, error);
    if (g_str_has_prefix(bytes, "\x89PNG"))
        return mask_scan_png(bytes, size, scan, error);
    bool fills_counts = (double)size == (double)counts[0] * counts[1] * counts[2];
    return tiff_is_one(bytes, size) && !fills_counts ? tiff_scan(bytes, size, scan, error)
                                                     : parse_raw(bytes, size, counts, scan, error);
}

bool voxels_read(const char *path, const int counts[3], struct scan *scan, struct error *error)
{
    g_autoptr(GPtrArray) paths = paths_matching(path);
    int of_file[3] = {counts[0], counts[1], paths->len > 1 ? 1 : counts[2]};
    if (!paths->len)
        return error_set(error, ERROR_INPUT, "%s: holds no TIFF or PNG slices", path);
    for (guint i = 0; i < paths->len; i++) {
        g_autofree char *bytes = NULL;
        size_t size = 0;
        if (!bytes_read(paths->pdata[i], LARGEST_FILE, &bytes, &size, error))
            return false;
        if (!voxels_parse(bytes, size, of_file, scan, error))
            return error_context(error, "%s", (const char *)paths->pdata[i]);
    }
    return true;
}
