/* One copy of the populations, one work-item a cell. A step is three launches: send, arrive and advance, with a list
 * for each cell that has links. */

kernel void arrive(LATTICE_PARAMETERS)
{
    OPEN_LATTICE(lattice, get_global_id(1));
    unsigned list = (unsigned)get_global_id(0);
    if (lattice.move.count && list + 1 < lattice.member.table_count[TABLE_LISTS])
        arrive_list(&lattice, list, lattice.move.parity);
}

kernel void advance(LATTICE_PARAMETERS)
{
    OPEN_LATTICE(lattice, CELL_SLOT);
    int at[3];
    if (!place_of_item(&lattice, at) || !lattice.move.count)
        return;
    struct fluid fluid = fluid_of(&lattice.member);
    /* Without bodies a cut link ends in the margin, where nothing overwrites what was sent; plain ones need no list. */
    unsigned direct = 0, cell_class = BODIES ? CLASS_BULK : class_of(&lattice, cell_at(at));
    if (cell_class != CLASS_BULK) {
        struct pattern pattern = pattern_of(&lattice, tag_of(&lattice, cell_at(at), cell_class));
        direct = pattern.cut & ~pattern.ruled;
    }
    struct stage stage;
    EACH (parity, 2)
        if (lattice.move.parity == parity) {
            begin_cells(&lattice, &fluid, cell_at(at), parity, direct, &stage);
            find_rate(&fluid, &stage);
            finish_cells(&lattice, &fluid, cell_at(at), parity, direct, &stage);
        }
}
