/* The flow and the scalars in the cells round the probes, one work-item a cell. */

kernel void probes(LATTICE_PARAMETERS)
{
    OPEN_LATTICE(lattice, get_global_id(1));
    if (!has_row(&lattice, TABLE_PROBES))
        return;
    real seen[FLOW_VALUES];
    offset cell = TABLE(&lattice, const unsigned, TABLE_PROBES)[get_global_id(0)];
    observe(&lattice, cell, seen);
    seen[FLOW_PRESSURE] += gauge_of(&lattice);
    global real *row = TABLE(&lattice, real, TABLE_PROBE_VALUES) + get_global_id(0) * (FLOW_VALUES + SCALARS);
    EACH (k, FLOW_VALUES)
        row[k] = seen[k];
#if SCALARS
    for (int index = 0; index < SCALARS; index++)
        row[FLOW_VALUES + index] = scalar_array(&lattice, ARRAY_SHOWN, index)[cell];
#endif
}
