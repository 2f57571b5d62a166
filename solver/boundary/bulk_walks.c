/* TABLE_BOUNDARY_PLANES, which tells a march's work-group whether its walk meets anything but bulk cells. */
#include "solver/boundary/tables.h"

/* Past the block counts as a boundary, even round a periodic axis. */
static bool meets_boundary(const struct tables *tables, const int tile[2], int plane)
{
    const struct placement *storage = &tables->plan->storage;
    const struct division *division = &tables->plan->division;
    int64_t cell = storage->first_cell + plane * storage->plane_pitch;
    for (int m = 0; m < tables->plan->block.dimensions - 1; m++) {
        int first = tile[m] * (division->tile[m] - 2 * division->stages) - division->stages;
        if (first < 0 || first + division->tile[m] > storage->extent[m])
            return true;
        cell += first * (m ? storage->row_pitch : 1);
    }
    unsigned char any = CLASS_BULK;
    for (int row = 0; row < division->tile[1] && any == CLASS_BULK; row++, cell += storage->row_pitch)
        for (int column = 0; column < division->tile[0]; column++)
            any |= TABLE_ROW(tables, unsigned char, TABLE_CLASSES, cell + column);
    return any != CLASS_BULK;
}

void bulk_walks_build(struct tables *tables)
{
    const int *tiles = tables->plan->division.tiles;
    int count = tiles[0] * tiles[1];
    GArray *below = g_array_set_size(tables_rows(tables, &core_tables[TABLE_BOUNDARY_PLANES]), count);
    for (int plane = 0; plane < tables->plan->storage.extent[2]; plane++)
        for (int tile = 0; tile < count; tile++) {
            unsigned planes = g_array_index(below, unsigned, below->len - count) +
                              meets_boundary(tables, (int[]){tile % tiles[0], tile / tiles[0]}, plane);
            g_array_append_val(below, planes);
        }
}
