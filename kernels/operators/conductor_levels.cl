/* Raises or lowers each conductor as a whole, after a cycle of the multigrid. */

kernel void add_up_defects(LATTICE_PARAMETERS)
{
    OPEN_LATTICE(lattice, get_global_id(1));
    if (!has_row(&lattice, TABLE_CONDUCTOR_DEFECTS))
        return;
    global const struct conductor_cell *cells =
        TABLE(&lattice, const struct conductor_cell, TABLE_CONDUCTOR_CELLS) + get_global_id(0) * CONDUCTOR_CHUNK;
    real sum = 0;
    for (int n = 0; n < CONDUCTOR_CHUNK && cells[n].cell != NO_CELL; n++)
        sum += grid_array(&lattice, level_of(&lattice, 0), GRID_RIGHT)[cells[n].cell];
    TABLE(&lattice, real, TABLE_CONDUCTOR_DEFECTS)[get_global_id(0)] = sum;
}

kernel void shift_conductors(LATTICE_PARAMETERS)
{
    OPEN_LATTICE(lattice, get_global_id(1));
    if (!has_row(&lattice, TABLE_CONDUCTOR_CELLS))
        return;
    struct conductor_cell own = TABLE(&lattice, const struct conductor_cell, TABLE_CONDUCTOR_CELLS)[get_global_id(0)];
    if (own.cell != NO_CELL)
        grid_array(&lattice, level_of(&lattice, 0), GRID_X)[own.cell] +=
            TABLE(&lattice, const real, TABLE_CONDUCTOR_SHIFTS)[own.conductor];
}
