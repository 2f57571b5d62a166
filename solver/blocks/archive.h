/* A slot's numbers on their way to or from a checkpoint. They lie there in the order of the whole grid, so that it
 * depends neither on the blocks nor on the ranks. */
#pragma once

#include "solver/blocks/blocks.h"
#include "solver/blocks/stream.h"

enum { ARCHIVE_CELLS = 1 << 17 }; /* that cross to or from the device at once */

struct archive {
    struct blocks *blocks;
    int slot;
    struct stream *stream;
    bool saving;
    int real_size; /* in the stream */
    /* Of format 1: the links of its pressure openings, and the pressure that its lattice held as 0. */
    int64_t earlier_links;
    double earlier_pressure;
    /* Where its cells lie, which had the heat's moments or populations too, and how many numbers each has. */
    uint64_t earlier_cells;
    int earlier_values;
    bool earlier_moments;
};

/* A section that has a few numbers for each cell of the grid. */
struct cell_section {
    int values;
    /* Unless NULL, it changes those of a cell that have been read. */
    void (*convert)(const struct archive *archive, const int at[3], double *values);
    int stored; /* unless 0, the stream has this many, which `convert` turns into the first `values` */
};

/* Passes `count` of a block's own cells, from its cell `first` on. They lie in a buffer from a byte on. */
bool archive_cells(const struct archive *archive, const struct cell_section *section, const struct block *block,
                   int64_t first, int64_t count, cl_mem buffer, size_t start_byte, struct error *error);
/* Moves on past a section. */
void archive_skip(const struct archive *archive, int64_t numbers);
/* Passes a table as a section, in the order of its rows' keys. `keys` is a table of the host with an int64_t for each
 * row: its key, or in a ghost the complement of that. With NULL, every block has the same rows. All ranks take part. */
bool archive_table(const struct archive *archive, const struct table_info *table, const struct table_info *keys,
                   struct error *error);
/* In format 1 the lattice held the fluid's weight too. This turns its pressure in a cell into the one reported. */
double archive_pressure_gained(const struct archive *archive, const int at[3]);
