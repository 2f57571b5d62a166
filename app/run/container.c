#include "app/run/container.h"

#include "app/output/file.h"

#include <errno.h>
#include <stdio.h>
#include <zlib.h>

enum { BLOCK_SIZE = 1 << 20 };

struct header {
    char magic[8];
    uint32_t format;
};

struct block {
    uint32_t size, checksum;
};

static const struct header this_header = {{'L', 'B', 'M', 'S', 'I', 'M', 'C', 'P'}, CHECKPOINT_FORMAT};

struct packer {
    struct file file;
    struct block block;
    uint8_t *data;
};

static bool write_block(struct packer *packer, struct error *error)
{
    struct block *block = &packer->block;
    block->checksum = (uint32_t)crc32(block->checksum, packer->data, block->size);
    bool ok = file_write(&packer->file, block, sizeof *block, error) &&
              file_write(&packer->file, packer->data, block->size, error);
    block->size = 0;
    return ok;
}

static bool pack(void *context, void *bytes, size_t size, struct error *error)
{
    struct packer *packer = context;
    for (size_t done = 0; done < size;) {
        size_t piece = MIN(size - done, BLOCK_SIZE - packer->block.size);
        memcpy(packer->data + packer->block.size, (uint8_t *)bytes + done, piece);
        packer->block.size += (uint32_t)piece;
        done += piece;
        if (packer->block.size == BLOCK_SIZE && !write_block(packer, error))
            return false;
    }
    return true;
}

bool container_write(const char *path, container_content *content, void *context, struct error *error)
{
    struct packer packer = {.data = g_malloc(BLOCK_SIZE)};
    bool ok = file_create(&packer.file, path, error) &&
              file_write(&packer.file, &this_header, sizeof this_header, error) &&
              content(context, &(struct stream){pack, &packer}, error) &&
              (packer.block.size == 0 || write_block(&packer, error)) && write_block(&packer, error) &&
              file_commit(&packer.file, FILE_SYNCED, error);
    file_abandon(&packer.file);
    g_free(packer.data);
    return ok;
}

struct unpacker {
    FILE *file;
    struct block block;
    size_t used; /* of the block's data */
    uint8_t *data;
};

static bool damaged(struct error *error, const char *how)
{
    return error_set(error, ERROR_INPUT, "the checkpoint is damaged (%s); --overwrite starts the run again", how);
}

static bool read_exactly(FILE *file, void *bytes, size_t size, struct error *error)
{
    if (fread(bytes, 1, size, file) == size)
        return true;
    return ferror(file) ? error_set(error, ERROR_INPUT, "%s", g_strerror(errno)) : damaged(error, "it is cut short");
}

static bool read_header(FILE *file, struct error *error)
{
    struct header header;
    if (!read_exactly(file, &header, sizeof header, error))
        return false;
    if (memcmp(header.magic, this_header.magic, sizeof header.magic) != 0)
        return error_set(error, ERROR_INPUT, "this is not a checkpoint of lbmsim");
    if (header.format != CHECKPOINT_FORMAT)
        return error_set(error, ERROR_INPUT, "the checkpoint has format %u, and this version of lbmsim reads format %d",
                         header.format, CHECKPOINT_FORMAT);
    return true;
}

static bool read_block(struct unpacker *unpacker, struct error *error)
{
    struct block *block = &unpacker->block;
    uint32_t before = block->checksum;
    unpacker->used = 0;
    if (!read_exactly(unpacker->file, block, sizeof *block, error))
        return false;
    if (block->size > BLOCK_SIZE)
        return damaged(error, "a block has a wrong size");
    if (!read_exactly(unpacker->file, unpacker->data, block->size, error))
        return false;
    return crc32(before, unpacker->data, block->size) == block->checksum || damaged(error, "a checksum is wrong");
}

static bool unpack(void *context, void *bytes, size_t size, struct error *error)
{
    struct unpacker *unpacker = context;
    for (size_t done = 0; done < size;) {
        if (unpacker->used == unpacker->block.size && !read_block(unpacker, error))
            return false;
        if (unpacker->block.size == 0)
            return damaged(error, "it ends early");
        size_t piece = MIN(size - done, unpacker->block.size - unpacker->used);
        memcpy((uint8_t *)bytes + done, unpacker->data + unpacker->used, piece);
        unpacker->used += piece;
        done += piece;
    }
    return true;
}

static bool read_end(struct unpacker *unpacker, struct error *error)
{
    bool all_used = unpacker->used == unpacker->block.size;
    if (!read_block(unpacker, error))
        return false;
    return (all_used && unpacker->block.size == 0 && fgetc(unpacker->file) == EOF) || damaged(error, "it is too long");
}

bool container_read(const char *path, container_content *content, void *context, struct error *error)
{
    struct unpacker unpacker = {.file = fopen(path, "rbe")};
    if (!unpacker.file)
        return error_set(error, ERROR_INPUT, "%s: %s", path, g_strerror(errno));
    unpacker.data = g_malloc(BLOCK_SIZE);
    bool ok = read_header(unpacker.file, error) && content(context, &(struct stream){unpack, &unpacker}, error) &&
              read_end(&unpacker, error);
    fclose(unpacker.file);
    g_free(unpacker.data);
    return ok || error_context(error, "%s", path);
}

bool stream_write_array(const struct stream *stream, GArray *array, struct error *error)
{
    uint32_t length = array->len;
    return stream_transfer(stream, &length, sizeof length, error) &&
           stream_transfer(stream, array->data, (size_t)length * g_array_get_element_size(array), error);
}

bool stream_read_array(const struct stream *stream, GArray *array, struct error *error)
{
    size_t element = g_array_get_element_size(array);
    uint32_t left;
    if (!stream_transfer(stream, &left, sizeof left, error))
        return false;
    while (left > 0) {
        uint32_t start = array->len, piece = (uint32_t)MIN(left, BLOCK_SIZE / element + 1);
        g_array_set_size(array, start + piece);
        if (!stream_transfer(stream, array->data + start * element, piece * element, error))
            return false;
        left -= piece;
    }
    return true;
}
