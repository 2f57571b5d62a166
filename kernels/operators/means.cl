/* The mean and the rms of each cell. */

/* Reads or writes one statistic of LANES cells. They are kept in the host's order, with no room past a row's end. */
INLINE void pass_statistic(const struct lattice *lattice, global scalar *means, unsigned slot, int form,
                           const int at[3], union lanes *value, bool write)
{
    if (AXIS[0] == 0 && at[0] + LANES <= OWN_HIGH(lattice, 0)) {
        global unaligned *kept = (global unaligned *)(means + statistic_at(lattice, slot, form, at));
        if (write)
            *kept = value->all;
        else
            value->all = *kept;
        return;
    }
    EACH (k, LANES) {
        int place[3] = {min(at[0] + k, OWN_HIGH(lattice, 0) - 1), at[1], at[2]};
        global scalar *kept = means + statistic_at(lattice, slot, form, place);
        if (!write)
            value->lane[k] = *kept;
        else if (place[0] == at[0] + k)
            *kept = value->lane[k];
    }
}

/* A launch's count is the number of this sample. */
kernel void gather_means(LATTICE_PARAMETERS, MEANS_PARAMETERS)
{
    OPEN_MEANS(means);
    OPEN_LATTICE(lattice, get_global_id(1));
    if (!lattice.launch.count || get_global_id(0) >= lattice.parameters.sum_items)
        return;
    unsigned slot = (unsigned)get_global_id(1);
    for (struct visit visit = visit_start(&lattice); visit_next_row(&lattice, &visit);)
        for (int *at = visit.at; at[0] < OWN_HIGH(&lattice, 0); at[0] += TEAM_ITEMS * LANES) {
            real tracks[TRACKS], fluid = fluid_lanes(&lattice, at);
            read_tracks(&lattice, cell_at(at), tracks);
            EACH (track, TRACKS) {
                union lanes mean, squares;
                pass_statistic(&lattice, means[track], slot, SHOW_MEAN, at, &mean, false);
                pass_statistic(&lattice, means[track], slot, SHOW_RMS, at, &squares, false);
                real kept[2] = {mean.all, squares.all};
                add_to_statistics(kept, fluid != 0 ? tracks[track] - mean.all : (real)0, lattice.launch.count);
                mean.all = kept[0];
                squares.all = kept[1];
                pass_statistic(&lattice, means[track], slot, SHOW_MEAN, at, &mean, true);
                pass_statistic(&lattice, means[track], slot, SHOW_RMS, at, &squares, true);
            }
        }
}
