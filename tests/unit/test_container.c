#include "app/run/container.h"
#include "tests/support/check.h"

#include <glib/gstdio.h>
#include <unistd.h>

static bool write_array(void *array, struct stream *stream, struct error *error)
{
    return stream_write_array(stream, array, error);
}

static bool read_array(void *array, struct stream *stream, struct error *error)
{
    return stream_read_array(stream, array, error);
}

static bool give_up(G_GNUC_UNUSED void *context, struct stream *stream, struct error *error)
{
    return stream_transfer(stream, (char[]){"half"}, 4, error) && error_set(error, ERROR_DEVICE, "lost");
}

static bool read_nothing(G_GNUC_UNUSED void *context, G_GNUC_UNUSED struct stream *stream,
                         G_GNUC_UNUSED struct error *error)
{
    return true;
}

static void write_numbers(const char *path, guint count)
{
    g_autoptr(GArray) numbers = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint i = 0; i < count; i++)
        g_array_append_val(numbers, i);
    struct error error;
    assert_ok(container_write(path, NULL, write_array, numbers, &error), error);
}

static void assert_holds_numbers(const char *path, guint count)
{
    g_autoptr(GArray) numbers = g_array_new(FALSE, FALSE, sizeof(guint));
    struct error error;
    assert_ok(container_read(path, NULL, read_array, numbers, &error), error);
    assert_int_equal(numbers->len, count);
    for (guint i = 0; i < count; i++)
        assert_int_equal(g_array_index(numbers, guint, i), i);
}

static void assert_refused(const char *path, const char *bytes, size_t size)
{
    g_autoptr(GArray) numbers = g_array_new(FALSE, FALSE, sizeof(guint));
    struct error error;
    assert_true(g_file_set_contents_full(path, bytes, (gssize)size, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
    assert_false(container_read(path, NULL, read_array, numbers, &error));
    assert_int_equal(error.kind, ERROR_INPUT);
}

static void content_of_any_size_comes_back(void **path)
{
    const guint counts[] = {0, 1, (1 << 18) - 1, 1 << 18, 700001};
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++) {
        write_numbers(*path, counts[i]);
        assert_holds_numbers(*path, counts[i]);
    }
}

static void every_cut_and_every_flipped_bit_is_refused(void **path)
{
    write_numbers(*path, 5);
    g_autofree char *bytes = NULL;
    size_t size = 0;
    assert_true(g_file_get_contents(*path, &bytes, &size, NULL));
    assert_refused(*path, bytes, size + 1);
    for (size_t i = 0; i < size; i++) {
        assert_refused(*path, bytes, i);
        for (int bit = 0; bit < 8; bit++) {
            bytes[i] ^= (char)(1 << bit);
            assert_refused(*path, bytes, size);
            bytes[i] ^= (char)(1 << bit);
        }
    }
}

static void content_that_is_left_over_is_refused(void **path)
{
    struct error error;
    write_numbers(*path, 5);
    assert_false(container_read(*path, NULL, read_nothing, NULL, &error));
    assert_contains(error.message, "too long");
}

static void a_failed_write_keeps_the_file_before(void **path)
{
    struct error error;
    write_numbers(*path, 5);
    assert_false(container_write(*path, NULL, give_up, NULL, &error));
    assert_holds_numbers(*path, 5);
}

static int make_file(void **path)
{
    return close(g_file_open_tmp(NULL, (char **)path, NULL));
}

static int remove_file(void **path)
{
    int status = g_remove(*path);
    g_free(*path);
    return status;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(content_of_any_size_comes_back),
        cmocka_unit_test(every_cut_and_every_flipped_bit_is_refused),
        cmocka_unit_test(content_that_is_left_over_is_refused),
        cmocka_unit_test(a_failed_write_keeps_the_file_before),
    };
    return cmocka_run_group_tests(tests, make_file, remove_file);
}
