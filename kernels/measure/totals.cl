/* The kernels that visit every cell. A team of TEAM_ITEMS work-items takes its share of the rows, LANES cells at a
 * time. */

struct visit {
    int at[3];
    unsigned row, end;
};

INLINE struct visit visit_start(const struct lattice *lattice)
{
    unsigned first = (unsigned)FIRST_PLANE(lattice) * EXTENT[1];
    ulong rows = (ulong)END_PLANE(lattice) * EXTENT[1] - first, team = get_global_id(0) / TEAM_ITEMS;
    unsigned teams = lattice->parameters.table_count[TABLE_TOTALS] / TEAM_ITEMS;
    struct visit visit = {
        {0, 0, 0}, first + (unsigned)(rows * team / teams), first + (unsigned)(rows * (team + 1) / teams)};
    return visit;
}

INLINE bool visit_next_row(struct visit *visit)
{
    visit->at[0] = (int)(get_global_id(0) % TEAM_ITEMS) * LANES;
    visit->at[1] = visit->row % EXTENT[1];
    visit->at[2] = visit->row / EXTENT[1];
    return visit->row++ < visit->end;
}

/* 1 in the lanes that hold a fluid cell, else 0. */
INLINE real fluid_lanes(const struct lattice *lattice, const int at[3])
{
    union lanes fluid;
    EACH (k, LANES)
        fluid.lane[k] = (at[0] + k < EXTENT[0]) & !is_solid(lattice, cell_at(at) + k);
    return fluid.all;
}

/* Each work-item leaves a row of partial sums. */
kernel void totals(LATTICE_PARAMETERS)
{
    OPEN_LATTICE(lattice, get_global_id(1));
    if (!has_row(&lattice, TABLE_TOTALS))
        return;
    union lanes sums[TOTAL_VALUES];
    EACH (k, TOTAL_VALUES)
        sums[k].all = 0;
    struct peak peak = {0, FIRST_CELL};
    for (struct visit visit = visit_start(&lattice); visit_next_row(&visit);) {
        real in_row[TOTAL_VALUES];
        EACH (k, TOTAL_VALUES)
            in_row[k] = 0;
        union lanes highest = {(real)0}, column = {(real)0};
        int *at = visit.at;
        for (; at[0] < EXTENT[0]; at[0] += TEAM_ITEMS * LANES) {
            real seen[FLOW_VALUES], fluid = fluid_lanes(&lattice, at);
            observe(&lattice, cell_at(at), seen);
            EACH (k, FLOW_VALUES)
                seen[k] = fluid != 0 ? seen[k] : (real)0;
            real square = inner(seen, seen), check = square + seen[FLOW_PRESSURE] + seen[FLOW_TEMPERATURE];
            in_row[TOTAL_ENERGY] += 0.5f * square;
            in_row[TOTAL_DENSITY] += 3 * seen[FLOW_PRESSURE];
            EACH (a, DIMENSIONS)
                in_row[TOTAL_UX + a] += seen[FLOW_UX + a];
            square = fabs(check) < INFINITY ? square : (real)INFINITY;
            column.all = square > highest.all ? (real)at[0] : column.all;
            highest.all = square > highest.all ? square : highest.all;
        }
        EACH (k, TOTAL_VALUES)
            sums[k].all += in_row[k];
        EACH (k, LANES) {
            at[0] = (int)column.lane[k] + k;
            peak_add(&peak, highest.lane[k], cell_at(at));
        }
    }
    global scalar *result = TABLE(&lattice, scalar, TABLE_TOTALS) + get_global_id(0) * TOTAL_VALUES;
    EACH (k, TOTAL_VALUES) {
        scalar sum = 0;
        EACH (lane, LANES)
            sum += sums[k].lane[lane];
        result[k] = sum;
    }
    peak_write(result, peak);
}

#if MEANS
/* Reads or writes one statistic of LANES cells. They are kept in the host's order, with no room past a row's end. */
INLINE void move_statistic(global scalar *means, unsigned slot, int form, const int at[3], union lanes *value,
                           bool write)
{
    if (AXIS[0] == 0 && at[0] + LANES <= EXTENT[0]) {
        global unaligned *kept = (global unaligned *)(means + statistic_at(slot, form, at));
        if (write)
            *kept = value->all;
        else
            value->all = *kept;
        return;
    }
    EACH (k, LANES) {
        int place[3] = {min(at[0] + k, EXTENT[0] - 1), at[1], at[2]};
        global scalar *kept = means + statistic_at(slot, form, place);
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
    if (!has_row(&lattice, TABLE_TOTALS))
        return;
    unsigned slot = (unsigned)get_global_id(1);
    scalar weight = (scalar)1 / lattice.launch.count;
    for (struct visit visit = visit_start(&lattice); visit_next_row(&visit);)
        for (int *at = visit.at; at[0] < EXTENT[0]; at[0] += TEAM_ITEMS * LANES) {
            real tracks[TRACK_TEMPERATURE + 1], fluid = fluid_lanes(&lattice, at);
            read_tracks(&lattice, cell_at(at), tracks);
            EACH (track, TRACKS) {
                union lanes mean, squares;
                move_statistic(means[track], slot, SHOW_MEAN, at, &mean, false);
                move_statistic(means[track], slot, SHOW_RMS, at, &squares, false);
                real deviation = fluid != 0 ? tracks[track] - mean.all : (real)0;
                mean.all += weight * deviation;
                squares.all += (1 - weight) * deviation * deviation;
                move_statistic(means[track], slot, SHOW_MEAN, at, &mean, true);
                move_statistic(means[track], slot, SHOW_RMS, at, &squares, true);
            }
        }
}
#endif
