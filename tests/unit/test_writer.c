#include "tests/support/check.h"

#include "app/files/file.h"
#include "app/output/writer.h"

#include <glib/gstdio.h>
#include <signal.h>
#include <sys/resource.h>

static void assert_holds(const char *path, const char *expected)
{
    g_autofree char *text = NULL;
    assert_true(g_file_get_contents(path, &text, NULL, NULL));
    assert_string_equal(text, expected);
}

/* The folder can be removed at the end only if no temporary file is left in it. */
static void a_failed_write_keeps_the_old_file(void **state)
{
    (void)state;
    struct error error = {0};
    g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
    g_autofree char *path = g_build_filename(folder, "result", NULL);
    assert_ok(file_save(path, "old", 3, FILE_SYNCED, &error), error);

    struct file file;
    assert_ok(file_create(&file, path, &error) && file_write(&file, "new", 3, &error), error);
    assert_holds(path, "old");
    file_abandon(&file);

    struct rlimit limit;
    getrlimit(RLIMIT_FSIZE, &limit);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){4, limit.rlim_max});
    bool saved = file_save(path, "too long", 8, FILE_CACHED, &error);
    setrlimit(RLIMIT_FSIZE, &limit);
    assert_false(saved);
    assert_int_equal(error.kind, ERROR_WRITE);
    assert_contains(error.message, path);
    assert_holds(path, "old");
    assert_int_equal(g_remove(path) | g_rmdir(folder), 0);
}

struct tally {
    int ran, released, seen_by_fence;
};

static bool count_run(void *data, struct error *error)
{
    (void)error;
    g_usleep(300);
    g_atomic_int_inc(&((struct tally *)data)->ran);
    return true;
}

static void count_release(void *data)
{
    g_atomic_int_inc(&((struct tally *)data)->released);
}

static bool look(void *data, struct error *error)
{
    (void)error;
    struct tally *tally = data;
    tally->seen_by_fence = g_atomic_int_get(&tally->ran);
    return true;
}

static bool refuse(void *data, struct error *error)
{
    (void)data;
    return error_set(error, ERROR_WRITE, "the disk is full");
}

static void a_fenced_job_follows_all_earlier_ones(void **state)
{
    (void)state;
    struct error error = {0};
    struct tally tally = {0};
    struct writer *writer = writer_open(4);
    for (int i = 0; i < 600; i++)
        assert_ok(writer_submit(writer, (struct job){.run = count_run, .data = &tally}, &error), error);
    assert_ok(writer_submit(writer, (struct job){.run = look, .data = &tally, .fenced = true}, &error), error);
    assert_ok(writer_drain(writer, &error), error);
    assert_int_equal(tally.seen_by_fence, 600);
    writer_close(writer);
}

static void the_queue_holds_one_huge_job_at_a_time(void **state)
{
    (void)state;
    struct error error = {0};
    struct tally tally = {0};
    struct writer *writer = writer_open(4);
    for (int i = 0; i < 10; i++) {
        assert_ok(writer_submit(writer, (struct job){count_run, count_release, &tally, 1U << 30, false}, &error),
                  error);
        assert_true(g_atomic_int_get(&tally.released) >= i);
    }
    writer_close(writer);
}

static void an_error_comes_back_and_later_jobs_are_only_released(void **state)
{
    (void)state;
    struct error error = {0};
    struct tally tally = {0};
    struct writer *writer = writer_open(2);
    writer_submit(writer, (struct job){.run = refuse}, &error);
    writer_submit(writer, (struct job){count_run, count_release, &tally, 0, true}, &error);
    assert_false(writer_drain(writer, &error));
    assert_contains(error.message, "the disk is full");
    assert_false(writer_submit(writer, (struct job){count_run, count_release, &tally, 0, false}, &error));
    writer_close(writer);
    assert_int_equal(tally.ran, 0);
    assert_int_equal(tally.released, 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_failed_write_keeps_the_old_file),
        cmocka_unit_test(a_fenced_job_follows_all_earlier_ones),
        cmocka_unit_test(the_queue_holds_one_huge_job_at_a_time),
        cmocka_unit_test(an_error_comes_back_and_later_jobs_are_only_released),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
