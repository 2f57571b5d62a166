/* The scalars' kernels for all of a block's cells. Those of edge_cells.cl follow them, and mend the edges. */

kernel void find_plain_flows(LATTICE_PARAMETERS)
{
    OPEN_LATTICE(lattice, get_global_id(1));
    int at[3];
    if (!lattice.launch.count || !place_in_tiles(at))
        return;
    EACH (m, 3)
        if (m > 0 && AXIS[m] < DIMENSIONS && (at[m] == 0 || at[m] == EXTENT[m] - 1))
            return;
    /* Without a margin, a link from a row's first or last cell may lead out of the buffer. */
    if (LANES == 1 && (at[0] == 0 || at[0] == EXTENT[0] - 1))
        return;
    struct surroundings around = {cell_at(at), {0}, 0, true};
    real flows[DIMENSIONS];
    EACH (i, 2 * DIMENSIONS) {
        around.steps[i] = (offset)NEIGHBOUR[i];
        flows[i / 2] = NOTHING;
    }
    write_flows(&lattice, &around, flows);
}

kernel void step_plain_cells(LATTICE_PARAMETERS)
{
    OPEN_LATTICE(lattice, get_global_id(1));
    int at[3];
    if (!lattice.launch.count || !place_in_tiles(at))
        return;
    offset cell = cell_at(at);
    struct rk_stage stage = rk_stage_of(&lattice);
    struct balance balance = plain_balance(&lattice, lattice.launch.index, stage.from, cell, true);
    real kinds = kind_lanes(&lattice, cell), own = load_lanes(stage.from + cell, 1);
    real stepped = rk_stage_result(stage, cell, own + balance_change(&balance, 1, stage.time));
    /* An edge still needs its start. */
    real kept = stage.is_last ? load_lanes(stage.start + cell, 1) : own;
    store_lanes(stage.to + cell, 1, kinds == (scalar)CELL_PLAIN ? stepped : kept);
    if (lattice.launch.part & STEP_PEAK)
        note_peak(&lattice, kinds == (scalar)CELL_PLAIN ? balance.flow_rate : (real)0);
}
