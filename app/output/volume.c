#include "app/output/volume.h"

#include <string.h>
#include <zlib.h>

enum { PIECE_BYTES = 4 << 20 };

/* A file that its pieces share. Only fenced jobs touch it, so they come one at a time and in order. */
struct sink {
    struct volume_contents contents;
    struct file file;
    enum file_durability durability;
    uint64_t header_bytes, offsets[FIELD_LIST_MAX];
    GArray *table; /* the numbers that VTK wants ahead of the field being written */
};

struct piece {
    struct sink *sink;
    int field;
    int64_t index, count;     /* among the field's pieces */
    size_t cells, full_cells; /* all but the last piece are full */
    uint64_t field_cells;
    void *bytes;
    size_t size;
};

int64_t volume_rows(const struct extract *extract)
{
    return (int64_t)extract->count[1] * extract->count[2];
}

int64_t volume_piece_rows(const struct extract *extract, int components)
{
    return MAX(PIECE_BYTES / ((int64_t)sizeof(float) * components * extract->count[0]), 1);
}

/* The rest of a plane, then whole planes, then the start of one. */
bool volume_read_rows(const struct output_context *context, const struct extract *extract, int64_t first, int64_t count,
                      float *values, struct error *error)
{
    int plane = extract->count[1];
    int64_t row_values =
        (int64_t)extract->count[0] * field_components(extract->field, context->setup->units.dimensions);
    while (count > 0) {
        struct extract part = *extract;
        int y = (int)(first % plane);
        part.first[1] += y * part.stride[1];
        part.first[2] += (int)(first / plane) * part.stride[2];
        part.count[1] = (int)MIN(count, plane - y);
        part.count[2] = part.count[1] == plane ? (int)(count / plane) : 1;
        if (!simulation_read(context->simulation, context->slot, &part, values, error))
            return false;
        values += volume_rows(&part) * row_values;
        first += volume_rows(&part);
        count -= volume_rows(&part);
    }
    return true;
}

static struct storage storage_of(const struct piece *piece)
{
    return volume_storage(&piece->sink->contents, piece->sink->contents.fields.items[piece->field]);
}

static size_t cell_bytes(const struct piece *piece)
{
    return (size_t)storage_of(piece).components * storage_of(piece).component_bytes;
}

/* Brings the floats that were read into the form that is stored, in place. */
static void convert(struct piece *piece)
{
    float *values = piece->bytes;
    if (storage_of(piece).component_bytes == 1)
        for (size_t i = 0; i < piece->cells; i++)
            ((uint8_t *)piece->bytes)[i] = values[i] != 0;
    if (storage_of(piece).components == 3 && piece->sink->contents.units.dimensions == 2)
        for (size_t i = piece->cells; i-- > 0;) {
            const float vector[3] = {values[2 * i], values[2 * i + 1], 0};
            memcpy(values + 3 * i, vector, sizeof vector);
        }
    piece->size = piece->cells * cell_bytes(piece);
}

static bool encode_piece(void *data, struct error *error)
{
    struct piece *piece = data;
    convert(piece);
    if (piece->sink->contents.format != FORMAT_VTK_ZLIB)
        return true;
    uLongf size = compressBound(piece->size);
    void *packed = g_malloc(size);
    int status = compress2(packed, &size, piece->bytes, piece->size, Z_BEST_SPEED);
    g_free(piece->bytes);
    piece->bytes = packed;
    piece->size = size;
    return status == Z_OK || error_set(error, ERROR_WRITE, "cannot compress %s", piece->sink->file.path);
}

/* Leaves room for the field's table. Raw data has its size there; compressed data has the number of blocks, the sizes
 * of a full and of the last block, and then each one's compressed size. */
static void begin_field(const struct piece *piece)
{
    struct sink *sink = piece->sink;
    uint64_t total = piece->field_cells * cell_bytes(piece), full = piece->full_cells * cell_bytes(piece);
    const uint64_t blocks[3] = {piece->count, full, total % full};
    sink->offsets[piece->field] = sink->file.size - sink->header_bytes;
    g_array_set_size(sink->table, 0);
    if (sink->contents.format == FORMAT_VTK)
        g_array_append_val(sink->table, total);
    if (sink->contents.format == FORMAT_VTK_ZLIB) {
        g_array_append_vals(sink->table, blocks, 3);
        sink->file.size += piece->count * sizeof(uint64_t);
    }
    sink->file.size += sink->table->len * sizeof(uint64_t);
}

static bool complete_file(struct sink *sink, struct error *error)
{
    g_autoptr(GString) header = volume_header(&sink->contents, sink->offsets);
    const char *trailer = volume_trailer(&sink->contents);
    return file_write_at(&sink->file, 0, header->str, header->len, error) &&
           file_write(&sink->file, trailer, strlen(trailer), error) &&
           file_commit(&sink->file, sink->durability, error);
}

static bool append_piece(void *data, struct error *error)
{
    const struct piece *piece = data;
    struct sink *sink = piece->sink;
    if (piece->index == 0)
        begin_field(piece);
    if (sink->contents.format == FORMAT_VTK_ZLIB)
        g_array_append_vals(sink->table, &(uint64_t){piece->size}, 1);
    if (!file_write(&sink->file, piece->bytes, piece->size, error))
        return false;
    if (piece->index + 1 < piece->count)
        return true;
    return file_write_at(&sink->file, sink->header_bytes + sink->offsets[piece->field], sink->table->data,
                         sink->table->len * sizeof(uint64_t), error) &&
           (piece->field + 1 < sink->contents.fields.count || complete_file(sink, error));
}

static void clear_sink(void *data)
{
    struct sink *sink = data;
    file_abandon(&sink->file);
    g_array_unref(sink->table);
}

static void release_piece(void *data)
{
    struct piece *piece = data;
    g_atomic_rc_box_release_full(piece->sink, clear_sink);
    g_free(piece->bytes);
    g_free(piece);
}

/* Pieces are encoded side by side, and appended in turn. The second job frees the piece, so it is always submitted. */
static bool submit_piece(struct writer *writer, struct piece *piece, size_t bytes, struct error *error)
{
    bool ok = writer_submit(writer, (struct job){.run = encode_piece, .data = piece}, error);
    return writer_submit(writer, (struct job){append_piece, release_piece, piece, bytes, .fenced = true}, error) && ok;
}

static bool save_field(const struct output_context *context, struct sink *sink, int index, struct error *error)
{
    const struct region *region = &sink->contents.region;
    struct field field = sink->contents.fields.items[index];
    struct conversion conversion = units_of_field(&sink->contents.units, field);
    struct extract extract = {.field = field, .scale = conversion.scale, .offset = conversion.offset};
    memcpy(extract.first, region->first, sizeof extract.first);
    memcpy(extract.count, region->count, sizeof extract.count);
    memcpy(extract.stride, region->stride, sizeof extract.stride);
    int components = volume_storage(&sink->contents, field).components;
    int64_t rows = volume_rows(&extract), most = MIN(volume_piece_rows(&extract, components), rows);
    for (int64_t row = 0; row < rows; row += most) {
        int64_t count = MIN(most, rows - row);
        struct piece piece = {.sink = sink,
                              .field = index,
                              .index = row / most,
                              .count = (rows + most - 1) / most,
                              .cells = count * region->count[0],
                              .full_cells = most * region->count[0],
                              .field_cells = rows * region->count[0]};
        size_t bytes = piece.cells * components * sizeof(float);
        g_autofree float *values = g_malloc(bytes);
        if (!volume_read_rows(context, &extract, row, count, values, error))
            return false;
        piece.bytes = g_steal_pointer(&values);
        g_atomic_rc_box_acquire(sink);
        if (!submit_piece(context->writer, g_memdup2(&piece, sizeof piece), bytes, error))
            return false;
    }
    return true;
}

bool volume_save(const struct output_context *context, const struct volume_contents *contents, const char *path,
                 enum file_durability durability, struct error *error)
{
    struct sink *sink = g_atomic_rc_box_new0(struct sink);
    sink->contents = *contents;
    sink->durability = durability;
    sink->table = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    bool ok = file_create(&sink->file, path, error);
    g_autoptr(GString) header = volume_header(contents, sink->offsets);
    sink->file.size = sink->header_bytes = header->len;
    for (int i = 0; ok && i < contents->fields.count; i++)
        ok = save_field(context, sink, i, error);
    g_atomic_rc_box_release_full(sink, clear_sink);
    return ok;
}
