#include "app/run/folder.h"

#include "app/output/file.h"
#include "app/output/lock.h"
#include "app/output/outputs.h"
#include "app/output/record.h"
#include "app/run/outcome.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define RESULTS_ROOT "out"
#define KEY_FILE "file"

static bool exists(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    struct stat status;
    return lstat(path, &status) == 0;
}

bool folder_remember(const char *folder, const char *key, const char *const *values, struct error *error)
{
    return record_add(folder, key, values, error);
}

char **folder_recall(const char *folder, const char *key)
{
    return record_read(folder, key);
}

static char *numbered_folder(const char *case_name, int number)
{
    return number == 1 ? g_strdup_printf(RESULTS_ROOT "/%s", case_name)
                       : g_strdup_printf(RESULTS_ROOT "/%s-%d", case_name, number);
}

char *folder_first(const char *case_name)
{
    return numbered_folder(case_name, 1);
}

bool folder_create(const char *case_name, char **folder, struct error *error)
{
    if (g_mkdir_with_parents(RESULTS_ROOT, 0777) != 0)
        return file_fail("make the folder", RESULTS_ROOT, error);
    /* Of two runs that try the same name, mkdir fails for one. */
    for (int number = 1;; number++) {
        g_autofree char *path = numbered_folder(case_name, number);
        if (mkdir(path, 0777) == 0) {
            *folder = g_steal_pointer(&path);
            return true;
        }
        if (errno != EEXIST)
            return file_fail("make the folder", path, error);
    }
}

char *folder_newest(const char *case_name)
{
    g_autoptr(GDir) listing = g_dir_open(RESULTS_ROOT, 0, NULL);
    char *newest = NULL;
    int64_t newest_time = 0;
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        if (!g_str_has_prefix(name, case_name) || !g_regex_match_simple("^(-\\d+)?$", name + strlen(case_name), 0, 0))
            continue;
        g_autofree char *folder = g_build_filename(RESULTS_ROOT, name, NULL);
        g_autofree char *record = g_build_filename(folder, RECORD_FILE, NULL);
        /* out/wing-2 may be the first folder of wing-2.ini. */
        g_auto(GStrv) owners = folder_recall(folder, FOLDER_KEY_CASE);
        struct stat status;
        if (!g_strv_contains((const char *const *)owners, case_name) || stat(record, &status) != 0)
            continue;
        int64_t time = status.st_mtim.tv_sec * G_USEC_PER_SEC + status.st_mtim.tv_nsec / 1000;
        if (!newest || time > newest_time || (time == newest_time && strverscmp(folder, newest) > 0)) {
            g_free(newest);
            newest = g_steal_pointer(&folder);
            newest_time = time;
        }
    }
    return newest;
}

bool folder_reserve_all(const char *folder, const char *const *names, struct error *error)
{
    /* Look before reading the record: another shard records a name before it writes the file. */
    g_autoptr(GPtrArray) taken = g_ptr_array_new();
    for (const char *const *name = names; *name; name++)
        if (exists(folder, *name))
            g_ptr_array_add(taken, (void *)*name);
    g_auto(GStrv) ours = folder_recall(folder, KEY_FILE);
    g_autoptr(GPtrArray) added = g_ptr_array_new();
    for (const char *const *name = names; *name; name++) {
        if (g_strv_contains((const char *const *)ours, *name))
            continue;
        if (g_ptr_array_find(taken, *name, NULL))
            return error_set(error, ERROR_INPUT,
                             "the results would replace %s/%s, which lbmsim did not write; move it, or choose another "
                             "folder with -o",
                             folder, *name);
        g_ptr_array_add(added, (void *)*name);
    }
    g_ptr_array_add(added, NULL);
    return added->len == 1 || folder_remember(folder, KEY_FILE, (const char *const *)added->pdata, error);
}

bool folder_reserve(const char *folder, const char *name, struct error *error)
{
    return folder_reserve_all(folder, (const char *[]){name, NULL}, error);
}

static bool remove_file(const char *folder, const char *name, struct error *error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return unlink(path) == 0 || errno == ENOENT || file_fail("remove", path, error);
}

bool folder_remove(const char *folder, const char *name, struct error *error)
{
    /* A record that came with someone else's results must not lead outside them. */
    if (strchr(name, '/') || strspn(name, ".") == strlen(name))
        return true;
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autoptr(GDir) listing = g_file_test(path, G_FILE_TEST_IS_SYMLINK) ? NULL : g_dir_open(path, 0, NULL);
    if (!listing)
        return remove_file(folder, name, error);
    for (const char *frame; (frame = g_dir_read_name(listing));)
        if ((outputs_is_frame(frame) || file_is_temporary(frame)) && !remove_file(path, frame, error))
            return false;
    rmdir(path); /* it stays if the user has put files there */
    return true;
}

static void sync_file(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    file_try_sync(path);
}

void folder_sync(const char *folder)
{
    g_auto(GStrv) ours = folder_recall(folder, KEY_FILE);
    for (char **name = ours; *name; name++)
        sync_file(folder, *name);
    record_sync(folder);
    sync_file(folder, ".");
}

/* Leaves the record. */
static bool remove_results(const char *folder, struct error *error)
{
    /* The summary goes first, so that what an interruption leaves does not pass for whole results. */
    g_auto(GStrv) ours = folder_recall(folder, KEY_FILE);
    if (g_strv_contains((const char *const *)ours, SUMMARY_FILE) && !remove_file(folder, SUMMARY_FILE, error))
        return false;
    for (char **name = ours; *name; name++)
        if (!folder_remove(folder, *name, error))
            return false;
    file_remove_temporaries(folder);
    return true;
}

static bool remove_points(const char *folder, struct error *error)
{
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *point = g_build_filename(folder, name, NULL);
        if (!g_regex_match_simple("^point-\\d+$", name, 0, 0) || g_file_test(point, G_FILE_TEST_IS_SYMLINK) ||
            !exists(point, RECORD_FILE))
            continue;
        if (!remove_results(point, error) || !remove_file(point, RECORD_FILE, error))
            return false;
        rmdir(point);
    }
    return true;
}

/* What `check` leaves is not worth protecting. */
static bool holds_results(const char *folder)
{
    g_auto(GStrv) ours = folder_recall(folder, KEY_FILE);
    bool any = false;
    for (char **name = ours; *name; name++)
        any = any || (exists(folder, *name) && !g_str_equal(*name, GEOMETRY_PICTURE));
    struct outcome outcome = {0};
    bool only_checked = outcome_read(folder, &outcome) && outcome.status == STATUS_CHECKED;
    outcome_clear(&outcome);
    return any && !only_checked;
}

static bool take_lock(const char *folder, int descriptor, int shard, struct error *error)
{
    if (shard && !lock_check_folder(folder, descriptor, error))
        return false;
    return lock_try(descriptor, lock_range(F_WRLCK, MAX(shard, 1), shard > 0)) ||
           error_set(error, ERROR_INPUT, "another run is using %s", folder);
}

static bool make_room(const char *folder, enum claim claim, int record, struct error *error)
{
    if (claim == CLAIM_KEEP)
        return true;
    if (claim == CLAIM_EMPTY && holds_results(folder))
        return error_set(error, ERROR_INPUT,
                         "%s holds results; --resume goes on with them, and --overwrite replaces them", folder);
    if (claim == CLAIM_OVERWRITE && !remove_points(folder, error))
        return false;
    return remove_results(folder, error) && (ftruncate(record, 0) == 0 || file_fail("write in", folder, error));
}

bool folder_claim(const char *folder, enum claim claim, int shard, int *lock, struct error *error)
{
    if (!record_open(folder, lock, error))
        return false;
    if (take_lock(folder, *lock, shard, error) && make_room(folder, claim, *lock, error)) {
        if (shard == 0)
            file_remove_temporaries(folder);
        return true;
    }
    close(*lock);
    *lock = -1;
    return false;
}
