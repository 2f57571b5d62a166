#include "app/picture/png.h"

#include <png.h>
#include <string.h>
#include <zlib.h>

enum { SIGNATURE_BYTES = 8, CHUNK_OVERHEAD = 12, HEADER_BYTES = 13, DATA_CHUNK_BYTES = 1 << 18 };

static void collect(png_structp png, png_bytep bytes, size_t size)
{
    g_string_append_len(png_get_io_ptr(png), (const char *)bytes, (gssize)size);
}

static void do_not_flush(png_structp png)
{
    (void)png;
}

static void write_header(png_structp png, png_infop info, const struct picture_file *file, int width, int height)
{
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_IHDR(png, info, width, height, 8, PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT,
                 PNG_FILTER_TYPE_DEFAULT);
    /* Our pictures repeat a few hundred colours, which deflate finds best unfiltered. */
    png_set_filter(png, 0, PNG_FILTER_NONE);
    png_set_compression_level(png, 3);
    png_set_compression_buffer_size(png, DATA_CHUNK_BYTES);
    png_text texts[1 + PICTURE_NOTES] = {
        {.compression = PNG_TEXT_COMPRESSION_NONE, .key = "Software", .text = "lbmsim"}};
    int count = 1;
    for (const struct picture_note *note = file->notes; note < file->notes + PICTURE_NOTES; note++)
        if (note->key)
            texts[count++] = (png_text){
                .compression = PNG_TEXT_COMPRESSION_NONE, .key = (char *)note->key, .text = (char *)note->text};
    png_set_text(png, info, texts, count);
    png_write_info(png, info);
}

static void write_rows(png_structp png, int width, int height, picture_row *row, const void *context, uint32_t *scratch)
{
    uint8_t *bytes = (uint8_t *)(scratch + width);
    for (int y = 0; y < height; y++) {
        const uint32_t *pixels = row(context, y, scratch);
        for (int x = 0; x < width; x++) {
            uint32_t red_first = GUINT32_TO_BE(pixels[x] << 8);
            memcpy(bytes + 3 * (size_t)x, &red_first, sizeof red_first);
        }
        png_write_row(png, bytes);
    }
    png_write_end(png, NULL);
}

bool picture_save(const struct picture_file *file, int width, int height, picture_row *row, const void *context,
                  struct error *error)
{
    g_autoptr(GString) bytes = g_string_new(NULL);
    g_autofree uint32_t *scratch = g_new(uint32_t, 2 * (size_t)width);
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    if (!info || setjmp(png_jmpbuf(png))) { // NOLINT(cert-err52-cpp): libpng's only way to fail
        png_destroy_write_struct(&png, &info);
        return error_set(error, ERROR_WRITE, "cannot encode %s", file->path);
    }
    png_set_write_fn(png, bytes, collect, do_not_flush);
    write_header(png, info, file, width, height);
    write_rows(png, width, height, row, context, scratch);
    png_destroy_write_struct(&png, &info);
    return file_save(file->path, bytes->str, bytes->len, file->durability, error);
}

/* libpng knows no animation, so the rest works on chunks. */
struct chunks {
    const uint8_t *next, *end;
    const uint8_t *data; /* of the chunk last found */
    uint32_t size;
};

static struct chunks chunks_of(GMappedFile *file)
{
    const uint8_t *bytes = file ? (const uint8_t *)g_mapped_file_get_contents(file) : NULL;
    if (!bytes || g_mapped_file_get_length(file) < SIGNATURE_BYTES)
        return (struct chunks){0};
    return (struct chunks){.next = bytes + SIGNATURE_BYTES, .end = bytes + g_mapped_file_get_length(file)};
}

static bool find_chunk(struct chunks *chunks, const char *type)
{
    while (chunks->next && chunks->end - chunks->next >= CHUNK_OVERHEAD) {
        const uint8_t *start = chunks->next;
        chunks->size = png_get_uint_32(start);
        if (chunks->size > (size_t)(chunks->end - start) - CHUNK_OVERHEAD)
            return false;
        chunks->data = start + 8;
        chunks->next += CHUNK_OVERHEAD + (size_t)chunks->size;
        if (memcmp(start + 4, type, 4) == 0)
            return true;
    }
    return false;
}

char *picture_read_note(const char *path, const char *key)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
    size_t length = strlen(key) + 1;
    for (struct chunks chunks = chunks_of(file); find_chunk(&chunks, "tEXt");)
        if (chunks.size >= length && memcmp(chunks.data, key, length) == 0)
            return g_strndup((const char *)chunks.data + length, chunks.size - length);
    return NULL;
}

struct animation {
    struct file file;
    uint8_t header[HEADER_BYTES];
    uint32_t frames, sequence;
};

/* Frame controls and frame data start with their number in a common sequence. */
static bool put_chunk(struct animation *animation, const char *type, const void *data, uint32_t size,
                      struct error *error)
{
    uint32_t numbered = type[0] == 'f' ? 4 : 0;
    uint32_t length = numbered + size;
    g_autofree uint8_t *bytes = g_malloc(CHUNK_OVERHEAD + length);
    png_save_uint_32(bytes, length);
    memcpy(bytes + 4, type, 4);
    if (numbered)
        png_save_uint_32(bytes + 8, animation->sequence++);
    memcpy(bytes + 8 + numbered, data, size);
    png_save_uint_32(bytes + 8 + length, (uint32_t)crc32(0, bytes + 4, 4 + length));
    return file_write(&animation->file, bytes, CHUNK_OVERHEAD + length, error);
}

static bool put_header(struct animation *animation, const uint8_t *header, struct error *error)
{
    uint8_t control[8] = {0}; /* the number of frames, then of plays: 0 is for ever */
    png_save_uint_32(control, animation->frames);
    memcpy(animation->header, header, HEADER_BYTES);
    return file_write(&animation->file, "\x89PNG\r\n\x1a\n", SIGNATURE_BYTES, error) &&
           put_chunk(animation, "IHDR", header, HEADER_BYTES, error) &&
           put_chunk(animation, "acTL", control, sizeof control, error);
}

static bool put_frame(struct animation *animation, const char *path, struct error *error)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
    struct chunks chunks = chunks_of(file);
    bool first = animation->sequence == 0;
    if (!find_chunk(&chunks, "IHDR") || chunks.size != HEADER_BYTES ||
        (!first && memcmp(chunks.data, animation->header, HEADER_BYTES) != 0))
        return error_set(error, ERROR_WRITE, "cannot animate %s: it is unreadable or unlike the first frame", path);

    /* Width, height, an offset of zero, and the time on screen as a fraction: a short series plays slowly. */
    uint8_t control[22] = {0};
    memcpy(control, chunks.data, 8);
    png_save_uint_16(control + 16, 1);
    png_save_uint_16(control + 18, CLAMP(animation->frames / 3, 4, 25));
    bool ok = (!first || put_header(animation, chunks.data, error)) &&
              put_chunk(animation, "fcTL", control, sizeof control, error);
    while (ok && find_chunk(&chunks, "IDAT"))
        ok = put_chunk(animation, first ? "IDAT" : "fdAT", chunks.data, chunks.size, error);
    return ok;
}

bool picture_animate(const char *path, char *const *frames, enum file_durability durability, struct error *error)
{
    struct animation animation = {.frames = g_strv_length((char **)frames)};
    bool ok = file_create(&animation.file, path, error);
    for (uint32_t i = 0; ok && i < animation.frames; i++)
        ok = put_frame(&animation, frames[i], error);
    ok = ok && put_chunk(&animation, "IEND", "", 0, error) && file_commit(&animation.file, durability, error);
    file_abandon(&animation.file);
    return ok;
}
