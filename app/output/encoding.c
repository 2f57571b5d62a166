#include "app/output/encoding.h"

#include <string.h>
#include <zlib.h>

static size_t cell_bytes(struct storage storage)
{
    return (size_t)storage.components * storage.component_bytes;
}

/* Brings the floats into the form that is stored, in place. */
static void convert(const struct volume_contents *contents, struct encoding *encoding)
{
    struct storage storage = volume_storage(contents, encoding->field);
    float *values = encoding->bytes;
    if (storage.component_bytes == 1)
        for (size_t i = 0; i < encoding->cells; i++)
            ((uint8_t *)encoding->bytes)[i] = values[i] != 0;
    if (storage.components == 3 && contents->units.dimensions == 2)
        for (size_t i = encoding->cells; i-- > 0;) {
            const float vector[3] = {values[2 * i], values[2 * i + 1], 0};
            memcpy(values + 3 * i, vector, sizeof vector);
        }
    encoding->size = encoding->cells * cell_bytes(storage);
}

bool volume_encode(const struct volume_contents *contents, struct encoding *encoding, const char *path,
                   struct error *error)
{
    convert(contents, encoding);
    encoding->block_sizes = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    if (contents->format != FORMAT_VTK_ZLIB)
        return true;
    size_t block = encoding->block_cells * cell_bytes(volume_storage(contents, encoding->field)), used = 0;
    g_autofree Bytef *packed = g_malloc((encoding->size + block - 1) / block * compressBound(block));
    for (size_t done = 0; done < encoding->size; done += block) {
        uLongf size = compressBound(block);
        if (compress2(packed + used, &size, (Bytef *)encoding->bytes + done, MIN(block, encoding->size - done),
                      Z_BEST_SPEED) != Z_OK)
            return error_set(error, ERROR_WRITE, "cannot compress %s", path);
        g_array_append_vals(encoding->block_sizes, &(uint64_t){size}, 1);
        used += size;
    }
    g_free(encoding->bytes);
    encoding->bytes = g_realloc(g_steal_pointer(&packed), used);
    encoding->size = used;
    return true;
}

void encoding_clear(struct encoding *encoding)
{
    g_clear_pointer(&encoding->bytes, g_free);
    g_clear_pointer(&encoding->block_sizes, g_array_unref);
}

uint64_t volume_begin_table(const struct volume_contents *contents, struct field field, size_t block_cells,
                            GArray *table)
{
    const int *count = contents->region.count;
    uint64_t bytes = cell_bytes(volume_storage(contents, field));
    uint64_t total = bytes * count[0] * count[1] * count[2], full = bytes * block_cells;
    const uint64_t blocks[3] = {(total + full - 1) / full, full, total % full};
    g_array_set_size(table, 0);
    if (contents->format == FORMAT_VTK)
        g_array_append_val(table, total);
    if (contents->format == FORMAT_VTK_ZLIB)
        g_array_append_vals(table, blocks, 3);
    return (table->len + (contents->format == FORMAT_VTK_ZLIB ? blocks[0] : 0)) * sizeof(uint64_t);
}
