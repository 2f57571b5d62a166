#include "app/run/inventory.h"

#include "app/files/file.h"
#include "app/output/frames.h"
#include "app/output/record.h"
#include "app/run/old_frames.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#define KEY_FILE "file"
#define KEY_RELEASED "released"

static int count_of(char **names, const char *name)
{
    int count = 0;
    for (; *names; names++)
        count += g_str_equal(*names, name);
    return count;
}

/* Version 0.1 reserved its series' folders like files. `folders` gets those. */
static char **read_files(const char *folder, GPtrArray *folders)
{
    g_auto(GStrv) reserved = record_read(folder, KEY_FILE), released = record_read(folder, KEY_RELEASED);
    g_autoptr(GStrvBuilder) files = g_strv_builder_new();
    for (char **name = reserved; *name; name++) {
        /* A record that came with someone else's results must not lead outside them. */
        if (strchr(*name, '/') || strspn(*name, ".") == strlen(*name) ||
            count_of(name, *name) <= count_of(released, *name))
            continue;
        g_autofree char *path = g_build_filename(folder, *name, NULL);
        if (!g_file_test(path, G_FILE_TEST_IS_DIR))
            g_strv_builder_add(files, *name);
        else if (folders)
            g_ptr_array_add(folders, g_strdup(*name));
    }
    return g_strv_builder_end(files);
}

char **inventory_files(const char *folder)
{
    return read_files(folder, NULL);
}

struct inventory {
    char **files;
    GArray *series; /* of struct frames */
    guint recorded; /* the series after these are of version 0.1 */
};

static struct inventory read_inventory(const char *folder)
{
    g_autoptr(GPtrArray) folders = g_ptr_array_new_with_free_func(g_free);
    struct inventory inventory = {read_files(folder, folders), frames_recorded(folder)};
    inventory.recorded = inventory.series->len;
    for (guint i = 0; i < folders->len; i++)
        old_frames_add(inventory.series, folder, folders->pdata[i], inventory.files);
    return inventory;
}

static void clear_inventory(struct inventory *inventory)
{
    g_strfreev(inventory->files);
    g_array_unref(inventory->series);
}

static char *folder_of(const char *folder, const struct frames *frames)
{
    return g_strdup_printf("%s/%.*s", folder, (int)strcspn(frames->pattern, "/"), frames->pattern);
}

/* Results are never removed through a link, which may lead anywhere. */
static bool is_removable(const char *series_folder)
{
    return !g_file_test(series_folder, G_FILE_TEST_IS_SYMLINK) && g_file_test(series_folder, G_FILE_TEST_IS_DIR);
}

static bool refuse(const char *path, struct error *error)
{
    return error_set(error, ERROR_INPUT,
                     "the results would replace %s, which lbmsim did not write; move it, or choose another folder "
                     "with -o",
                     path);
}

static bool check_series(const char *folder, const struct frames *wanted, const struct frames *recorded, bool replacing,
                         struct error *error)
{
    g_autofree char *place = folder_of(folder, wanted), *pattern = g_build_filename(folder, wanted->pattern, NULL);
    if (!g_file_test(place, G_FILE_TEST_IS_DIR))
        return !file_exists(place, NULL) || refuse(place, error);
    g_autoptr(GArray) found = frames_find(pattern), own = recorded ? frames_find_own(folder, recorded) : NULL;
    for (guint i = 0; i < found->len && g_array_index(found, int64_t, i) < wanted->count; i++) {
        int64_t frame = g_array_index(found, int64_t, i);
        if (i == 0 && replacing && !is_removable(place))
            return refuse(place, error);
        if (!own || i == own->len || g_array_index(own, int64_t, i) != frame) {
            g_autofree char *path = frames_path(pattern, frame);
            return refuse(path, error);
        }
    }
    return true;
}

/* Reads the inventory, which needs clearing in any case. */
static bool check_names(const char *folder, const char *const *names, bool replacing, struct inventory *inventory,
                        struct error *error)
{
    /* Look before reading the record: another shard records a name before it writes the file. */
    g_autoptr(GPtrArray) taken = g_ptr_array_new();
    for (const char *const *name = names; *name; name++)
        if (file_exists(folder, *name))
            g_ptr_array_add(taken, (void *)*name);
    *inventory = read_inventory(folder);
    for (guint i = 0; i < taken->len; i++) {
        g_autofree char *path = g_build_filename(folder, taken->pdata[i], NULL);
        if (count_of(inventory->files, taken->pdata[i]) == 0)
            return refuse(path, error);
    }
    struct frames wanted;
    for (const char *const *name = names; *name; name++)
        if (frames_parse(&wanted, *name) &&
            !check_series(folder, &wanted, frames_lookup(inventory->series, wanted.pattern), replacing, error))
            return false;
    return true;
}

bool inventory_check(const char *folder, const char *const *names, bool replacing, struct error *error)
{
    struct inventory inventory;
    bool ok = check_names(folder, names, replacing, &inventory, error);
    clear_inventory(&inventory);
    return ok;
}

bool inventory_reserve(const char *folder, const char *const *names, struct error *error)
{
    struct inventory inventory;
    bool ok = check_names(folder, names, false, &inventory, error);
    g_autoptr(GPtrArray) added = g_ptr_array_new();
    for (const char *const *name = names; *name; name++)
        if (!strchr(*name, '/') && count_of(inventory.files, *name) == 0)
            g_ptr_array_add(added, (void *)*name);
    g_ptr_array_add(added, NULL);
    /* What tells of the series of version 0.1 is about to change, so they are recorded now. */
    g_array_remove_range(inventory.series, 0, inventory.recorded);
    ok = ok && frames_record(folder, inventory.series, error) &&
         record_add(folder, KEY_FILE, (const char *const *)added->pdata, error);
    clear_inventory(&inventory);
    return ok;
}

bool inventory_release_unused(const char *folder, const char *kept, struct error *error)
{
    g_auto(GStrv) files = inventory_files(folder);
    g_autoptr(GPtrArray) unused = g_ptr_array_new();
    for (char **name = files; *name; name++)
        if (!g_str_equal(*name, kept) && !file_exists(folder, *name))
            g_ptr_array_add(unused, *name);
    g_ptr_array_add(unused, NULL);
    return record_add(folder, KEY_RELEASED, (const char *const *)unused->pdata, error);
}

static bool can_remove_in(const char *folder, struct error *error)
{
    return eaccess(folder, R_OK | W_OK | X_OK) == 0 || file_fail("remove the results in", folder, error);
}

bool inventory_can_remove(const char *folder, struct error *error)
{
    struct inventory inventory = read_inventory(folder);
    bool ok = can_remove_in(folder, error);
    for (guint i = 0; ok && i < inventory.series->len; i++) {
        g_autofree char *place = folder_of(folder, &g_array_index(inventory.series, struct frames, i));
        ok = !is_removable(place) || can_remove_in(place, error);
    }
    clear_inventory(&inventory);
    return ok;
}

static bool remove_file(const char *folder, const char *name, struct error *error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return file_remove(path, error);
}

bool inventory_remove(const char *folder, const char *first, struct error *error)
{
    struct inventory inventory = read_inventory(folder);
    bool ok = count_of(inventory.files, first) == 0 || remove_file(folder, first, error);
    for (guint i = 0; ok && i < inventory.series->len; i++) {
        const struct frames *frames = &g_array_index(inventory.series, struct frames, i);
        g_autofree char *place = folder_of(folder, frames);
        ok = !is_removable(place) || frames_remove_own(folder, frames, 0, error);
        rmdir(place); /* it stays if the user has put files there */
    }
    for (char **name = inventory.files; ok && *name; name++)
        ok = remove_file(folder, *name, error);
    file_remove_temporaries(folder);
    clear_inventory(&inventory);
    return ok;
}
