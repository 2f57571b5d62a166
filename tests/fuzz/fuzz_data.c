/* Any bytes are either refused or read: as voxels, as fields, as an airfoil, as a table and as the points of a sweep.
 */
#include "app/case/lookup.h"
#include "app/input/airfoil.h"
#include "app/input/voxels.h"
#include "app/input/vti.h"
#include "app/sweep/points.h"

#include <math.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static void read_voxels(GString *bytes)
{
    struct scan *scan = scan_open(NULL);
    struct voxels voxels;
    struct error error;
    g_autofree char *values = NULL;
    voxels_parse(bytes->str, bytes->len, (int[]){2, 2, 2}, scan, &error);
    scan_close(scan, &voxels, &values);
    g_free(voxels.solid);
}

static void read_fields(const GString *bytes)
{
    struct vti vti;
    struct error error;
    bool ok = vti_parse(bytes->str, bytes->len, (const char *[]){"velocity", "solid", NULL}, &vti, &error);
    const struct vti_array *velocity = ok ? g_hash_table_lookup(vti.arrays, "velocity") : NULL;
    if (velocity)
        vti_at(&vti, velocity, 1, g_hash_table_lookup(vti.arrays, "solid"), (double[]){0.7, 1e9, 0.1});
    vti_clear(&vti);
}

static void read_airfoil(const GString *bytes)
{
    struct outline outline;
    struct error error;
    if (airfoil_parse(bytes->str, &outline, &error))
        g_assert(isfinite(outline_level(&outline, 0.5, 0)));
    g_free(outline.points);
}

static void read_sheet(const char *path)
{
    struct error error;
    struct lookup *lookup = lookup_open(path, NULL, &error);
    if (lookup) {
        lookup_at(lookup, 0.5);
        lookup_free(lookup);
    }
    g_autofree char *text = g_strdup_printf("[sweep]\npoints = %s\n", path);
    struct case_file *file = NULL;
    struct points points;
    g_assert(case_parse(&file, "a.ini", text, strlen(text), &error));
    points_expand(&points, file, &error);
    points_clear(&points);
    case_free(file);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    g_autoptr(GString) ended = g_string_new_len((const char *)bytes, (gssize)size);
    read_voxels(ended);
    read_fields(ended);
    read_airfoil(ended);
    int file = memfd_create("sheet", 0);
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", file);
    if (write(file, bytes, size) == (ssize_t)size)
        read_sheet(path);
    close(file);
    return 0;
}
