/* The place of raw values is known, so each piece is written as soon as it is read. That of compressed ones depends on
 * the ranks before, so a rank holds its share of one field until all have compressed theirs. */
#include "app/output/volume_shared.h"

struct piece {
    const struct file *file;
    const struct volume_contents *contents;
    uint64_t at; /* if raw */
    struct encoding encoding;
};

/* One rank's share of one field: some of its pieces, whichever ranks have those cells. */
struct share {
    const struct output_context *context;
    const struct volume_contents *contents;
    struct file *file;
    struct extract extract;
    int64_t piece_rows;
    GPtrArray *pieces;
};

static void free_piece(void *data)
{
    encoding_clear(&((struct piece *)data)->encoding);
    g_free(data);
}

static bool encode_piece(void *data, struct error *error)
{
    struct piece *piece = data;
    struct encoding *encoding = &piece->encoding;
    if (!volume_encode(piece->contents, encoding, piece->file->path, error))
        return false;
    if (piece->contents->format == FORMAT_VTK_ZLIB)
        return true;
    g_autofree void *bytes = g_steal_pointer(&encoding->bytes);
    return file_write_at(piece->file, piece->at, bytes, encoding->size, error);
}

/* The file's size is where the field's values start. */
static bool encode_share(const struct share *share, struct error *error)
{
    const struct output_context *context = share->context;
    struct storage storage = volume_storage(share->contents, share->extract.field);
    size_t width = share->extract.count[0], row_bytes = width * storage.components * storage.component_bytes;
    const struct ranks *ranks = context->setup->problem.ranks;
    int64_t rows = volume_rows(&share->extract), most = share->piece_rows, pieces = (rows + most - 1) / most;
    bool ok = true;
    for (int64_t n = pieces * ranks->index / ranks->count; ok && n < pieces * (ranks->index + 1) / ranks->count; n++) {
        int64_t row = n * most, count = MIN(most, rows - row);
        size_t bytes = count * width * storage.components * sizeof(float);
        struct piece *piece = g_new(struct piece, 1);
        *piece = (struct piece){share->file,
                                share->contents,
                                share->file->size + row * row_bytes,
                                {share->extract.field, count * width, most * width, g_malloc(bytes)}};
        g_ptr_array_add(share->pieces, piece);
        ok = volume_read_rows(context, &share->extract, row, count, piece->encoding.bytes, error) &&
             writer_submit(context->writer, (struct job){.run = encode_piece, .data = piece, .bytes = bytes}, error);
    }
    ok = ok && simulation_serve(context->simulation, error);
    struct error later;
    return writer_drain(context->writer, ok ? error : &later) && ok;
}

/* Moves the file's size past the field's values. */
static bool place_share(const struct share *share, GArray *table, struct error *error)
{
    const struct ranks *ranks = share->context->setup->problem.ranks;
    g_autoptr(GArray) sizes = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    g_autofree double *shares = g_new0(double, ranks->count);
    for (guint i = 0; i < share->pieces->len; i++) {
        const struct encoding *encoding = &((struct piece *)share->pieces->pdata[i])->encoding;
        shares[ranks->index] += (double)encoding->size;
        g_array_append_vals(sizes, encoding->block_sizes->data, encoding->block_sizes->len);
    }
    ranks_combine(ranks, COMBINE_SUM, shares, ranks->count);
    ranks_gather(ranks, sizes, false);
    g_array_append_vals(table, sizes->data, sizes->len);
    bool ok = true;
    for (int rank = 0; rank < ranks->count; rank++) {
        uint64_t end = share->file->size + (uint64_t)shares[rank];
        for (guint i = 0; ok && rank == ranks->index && i < share->pieces->len; i++) {
            const struct encoding *encoding = &((struct piece *)share->pieces->pdata[i])->encoding;
            ok = !encoding->bytes || file_write(share->file, encoding->bytes, encoding->size, error);
        }
        share->file->size = end;
    }
    return ok;
}

static bool save_field(struct share share, struct field field, struct error *error)
{
    const struct ranks *ranks = share.context->setup->problem.ranks;
    struct extract extract = volume_extract(share.contents, field);
    g_autoptr(GPtrArray) pieces = share.pieces = g_ptr_array_new_with_free_func(free_piece);
    share.extract = extract;
    share.piece_rows =
        MIN(volume_piece_rows(&extract, volume_storage(share.contents, field).components), volume_rows(&extract));

    g_autoptr(GArray) table = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    uint64_t start = share.file->size;
    share.file->size += volume_begin_table(share.contents, field, share.piece_rows * extract.count[0], table);
    bool ok =
        ranks_agree(ranks, encode_share(&share, error), error) && place_share(&share, table, error) &&
        (!ranks_lead(ranks) || file_write_at(share.file, start, table->data, table->len * sizeof(uint64_t), error));
    return ranks_agree(ranks, ok, error);
}

bool volume_save_shared(const struct output_context *context, const struct volume_contents *contents, const char *path,
                        enum file_durability durability, struct error *error)
{
    const struct ranks *ranks = context->setup->problem.ranks;
    uint64_t offsets[FIELD_LIST_MAX] = {0};
    g_autoptr(GString) header = volume_header(contents, offsets);
    struct file file;
    bool ok = file_create_shared(&file, path, ranks, error);
    file.size = header->len;
    for (int i = 0; ok && i < contents->fields.count; i++) {
        offsets[i] = file.size - header->len;
        ok = save_field((struct share){context, contents, &file}, contents->fields.items[i], error);
    }
    ok = ok && file_end_sharing(&file, ranks, durability, error) &&
         (!ranks_lead(ranks) || volume_complete(&file, contents, offsets, durability, error));
    file_abandon(&file);
    return ok;
}
