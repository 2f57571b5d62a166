/* One step a launch, one work-item a cell, from one copy of the populations to the other. */

kernel void advance(LATTICE_PARAMETERS)
{
    OPEN_LATTICE(lattice, CELL_SLOT);
    int at[3];
    if (!place_of_item(&lattice, at) || !lattice.launch.count)
        return;
    struct lattice next = lattice_next(&lattice);
    real f[POPULATIONS];
    gather(&lattice, at, f);
    struct fluid fluid = fluid_at(&lattice, cell_at(at), flow_from_values(f), BEFORE_COLLISION);
    collide_populations(f, &fluid);
    write_values(&next, cell_at(at), f, true);
}
