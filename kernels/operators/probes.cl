/* The flow in the cells round the probes, one work-item a cell. */

kernel void probes(LATTICE_PARAMETERS)
{
    OPEN_LATTICE(lattice, get_global_id(1));
    if (!has_row(&lattice, TABLE_PROBE_VALUES))
        return;
    real seen[FLOW_VALUES];
    observe(&lattice, TABLE(&lattice, const unsigned, TABLE_PROBES)[get_global_id(0)], seen);
    seen[FLOW_PRESSURE] += gauge_of(&lattice);
    EACH (k, FLOW_VALUES)
        TABLE(&lattice, real, TABLE_PROBE_VALUES)[get_global_id(0) * FLOW_VALUES + k] = seen[k];
}
