#include "solver/blocks/archive.h"

#include <stdlib.h>

double archive_pressure_gained(const struct archive *archive, const int at[3])
{
    const struct problem *problem = archive->blocks->slots[archive->slot].problem;
    return archive->earlier_pressure - problem_hydrostatic(problem, (double[]){at[0] + 0.5, at[1] + 0.5, at[2] + 0.5});
}

void archive_skip(const struct archive *archive, int64_t numbers)
{
    archive->stream->at += numbers * archive->real_size;
}

/* Each stretch of cells that follow one another in the grid too passes at once. */
static bool pass_stretches(const struct archive *archive, const struct plan *plan, int64_t first, int64_t count,
                           size_t cell_bytes, char *bytes, struct error *error)
{
    const struct grid *grid = &plan->traits.grid;
    const struct stream *stream = archive->stream;
    int64_t stretch = box_side(&plan->own, 0);
    for (int a = 0; a < 2 && box_side(&plan->own, a) == grid->cells[a]; a++)
        stretch *= box_side(&plan->own, a + 1);
    for (int64_t done = 0, now; done < count; done += now) {
        int at[3];
        box_position(&plan->own, first + done, at);
        now = MIN(count - done, stretch - (first + done) % MAX(stretch, 1));
        if (!stream->transfer(stream->context, stream->at + grid_index(grid, at) * cell_bytes,
                              bytes + done * cell_bytes, now * cell_bytes, error))
            return false;
    }
    return true;
}

bool archive_cells(const struct archive *archive, const struct cell_section *section, const struct block *block,
                   int64_t first, int64_t count, cl_mem buffer, size_t start_byte, struct error *error)
{
    const struct device *device = archive->blocks->device;
    size_t width = section->stored ? section->stored : section->values;
    size_t numbers = count * width, size = numbers * archive->real_size;
    g_autofree char *bytes = g_malloc(size);
    if ((archive->saving && !buffer_read(device, buffer, start_byte, size, bytes, error)) ||
        !pass_stretches(archive, &block->plan, first, count, size / count, bytes, error))
        return false;
    if (archive->saving || (archive->real_size == block->plan.storage.real_size && !section->convert))
        return archive->saving || buffer_write(device, buffer, start_byte, size, bytes, error);
    g_autofree double *values = g_new(double, numbers);
    reals_widen(archive->real_size, bytes, values, numbers);
    for (int64_t n = 0; section->convert && n < count; n++) {
        int at[3];
        box_position(&block->plan.own, first + n, at);
        section->convert(archive, at, values + n * width);
        memmove(values + n * section->values, values + n * width, section->values * sizeof *values);
    }
    return reals_write(archive->blocks, buffer, start_byte, values, count * section->values, error);
}

static int compare_keys(const void *first, const void *second)
{
    int64_t a = *(const int64_t *)first, b = *(const int64_t *)second;
    return (a > b) - (a < b);
}

/* The keys of a table's rows in one block. Where all have the same rows, they are the first block's own. */
static int64_t key_of(const struct archive *archive, const struct block *block, const struct table_info *keys,
                      size_t row)
{
    const struct blocks *blocks = archive->blocks;
    if (keys)
        return g_array_index(tables_rows(&block->tables[archive->slot], keys), int64_t, row);
    return block == blocks->list && ranks_lead(blocks->ranks) ? (int64_t)row : ~(int64_t)row;
}

static size_t rows_of(const struct archive *archive, const struct block *block, const struct table_info *table)
{
    return block->tables[archive->slot].counts[tables_number(archive->blocks->inventory.tables, table)];
}

/* Between a block's table and the rows of the whole grid, which have these keys. */
static bool pass_rows(const struct archive *archive, const struct block *block, const struct table_info *table,
                      const struct table_info *keys, const GArray *order, double *whole, struct error *error)
{
    size_t rows = rows_of(archive, block, table), width = table->reals,
           start = block_table_byte(archive->blocks, block, archive->slot, table);
    g_autofree double *values = g_new0(double, rows *width);
    if (archive->saving && !reals_read(archive->blocks, block->table_buffer, start, values, rows * width, error))
        return false;
    for (size_t row = 0; row < rows; row++) {
        int64_t key = key_of(archive, block, keys, row), own = MAX(key, ~key);
        const int64_t *found = bsearch(&own, order->data, order->len, sizeof own, compare_keys);
        double *kept = whole + (found - (const int64_t *)(void *)order->data) * width;
        if (!archive->saving || key == own)
            memcpy(archive->saving ? kept : values + row * width, archive->saving ? values + row * width : kept,
                   width * sizeof *kept);
    }
    return archive->saving || reals_write(archive->blocks, block->table_buffer, start, values, rows * width, error);
}

bool archive_table(const struct archive *archive, const struct table_info *table, const struct table_info *keys,
                   struct error *error)
{
    const struct blocks *blocks = archive->blocks;
    g_autoptr(GArray) order = g_array_new(false, false, sizeof(int64_t));
    EACH_BLOCK (block, blocks)
        for (size_t row = 0, rows = rows_of(archive, block, table); row < rows; row++)
            if (key_of(archive, block, keys, row) >= 0)
                g_array_append_vals(order, &(int64_t){key_of(archive, block, keys, row)}, 1);
    if (!ranks_agree(blocks->ranks, true, error))
        return false;
    ranks_gather(blocks->ranks, order, true);
    g_array_sort(order, compare_keys);
    size_t count = (size_t)order->len * table->reals;
    g_autofree double *whole = g_new0(double, count);
    g_autofree void *bytes = g_malloc0_n(count, archive->real_size);
    bool ok = archive->saving || stream_transfer(archive->stream, bytes, count * archive->real_size, error);
    reals_widen(archive->real_size, bytes, whole, count);
    EACH_BLOCK (block, blocks)
        ok = ok && pass_rows(archive, block, table, keys, order, whole, error);
    if (!archive->saving || !ranks_agree(blocks->ranks, ok, error))
        return ok && !archive->saving;
    ranks_combine(blocks->ranks, COMBINE_SUM, whole, count);
    reals_narrow(archive->real_size, whole, bytes, count);
    return stream_transfer(archive->stream, bytes, count * archive->real_size, error);
}
