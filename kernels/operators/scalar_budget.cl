/* A scalar that nothing can add to or take from is given back what moving bodies have cost it, where it is neither at
 * its lowest nor at its highest. The first stage adds up the budget, and the second mends it. */

kernel void budget_scalar(LATTICE_PARAMETERS)
{
    OPEN_LATTICE(lattice, get_global_id(1));
    if (!has_row(&lattice, TABLE_BUDGETS))
        return;
    global const scalar *mend = TABLE(&lattice, const scalar, TABLE_MEND);
    union lanes sums[BUDGET_VALUES];
    EACH (k, BUDGET_VALUES)
        sums[k].all = 0;
    for (struct visit visit = visit_start(&lattice); visit_next_row(&lattice, &visit);) {
        real in_row[BUDGET_VALUES] = {0, 0, 0};
        for (int *at = visit.at; at[0] < OWN_HIGH(&lattice, 0); at[0] += TEAM_ITEMS * LANES) {
            global scalar *values = scalar_array(&lattice, ARRAY_NOW, lattice.launch.index) + cell_at(at);
            real fluid = fluid_lanes(&lattice, at), value = load_lanes(values, 1);
            real room = fluid != 0 ? max((value - mend[MEND_LOW]) * (mend[MEND_HIGH] - value), (real)0) : (real)0;
            in_row[BUDGET_VOLUME] += fluid;
            in_row[BUDGET_AMOUNT] += fluid != 0 ? value : (real)0;
            in_row[BUDGET_ROOM] += room;
            if (lattice.launch.stage)
                store_lanes(values, 1, value + mend[MEND_FACTOR] * room);
        }
        EACH (k, BUDGET_VALUES)
            sums[k].all += in_row[k];
    }
    EACH (k, BUDGET_VALUES) {
        scalar sum = 0;
        EACH (lane, LANES)
            sum += sums[k].lane[lane];
        TABLE(&lattice, scalar, TABLE_BUDGETS)[get_global_id(0) * BUDGET_VALUES + k] = sum;
    }
}
