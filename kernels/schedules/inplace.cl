/* One copy of the populations, one work-item a cell. A step is three launches: send, arrive and advance, with a list
 * for each cell that has links. */

kernel void arrive(LATTICE_PARAMETERS)
{
    OPEN_LATTICE(lattice, get_global_id(1));
    unsigned list = (unsigned)get_global_id(0);
    if (lattice.launch.count && list + 1 < lattice.parameters.table_count[TABLE_LISTS])
        arrive_list(&lattice, list, lattice.launch.parity);
}

/* Without bodies only the box's outer cells have cut links. These end in the margin, where nothing overwrites what was
 * sent, so the plain ones need no list. */
INLINE unsigned unlisted_links(const struct lattice *lattice, const int at[3])
{
    bool outer = false;
    EACH (m, 3)
        outer |= AXIS[m] < DIMENSIONS && !PERIODIC[m] && (at[m] == 0 || at[m] == EXTENT[m] - 1);
    if (BODIES || !outer)
        return 0;
    struct pattern pattern = pattern_at(lattice, cell_at(at));
    return pattern.cut & ~pattern.ruled;
}

INLINE void update_cell(const struct lattice *lattice, const int at[3], unsigned parity)
{
    offset cell = cell_at(at);
    real f[POPULATIONS];
    EACH (i, POPULATIONS)
        f[i] = *slot_before(lattice, cell, i, parity);
    unsigned unlisted = unlisted_links(lattice, at);
    if (unlisted)
        EACH (i, LINKS)
            if (has_link(unlisted, i))
                f[OPPOSITE(i)] = *link_slot_after(lattice, cell, i, parity);
    struct fluid fluid = fluid_at(lattice, cell, flow_from_values(f), BEFORE_COLLISION);
    collide_populations(f, &fluid);
    EACH (i, POPULATIONS)
        *slot_after(lattice, cell, i, parity ^ 1) = f[i];
}

kernel void advance(LATTICE_PARAMETERS)
{
    OPEN_LATTICE(lattice, CELL_SLOT);
    int at[3];
    if (!place_of_item(&lattice, at) || !lattice.launch.count)
        return;
    EACH (parity, 2)
        if (lattice.launch.parity == parity)
            update_cell(&lattice, at, parity);
}
