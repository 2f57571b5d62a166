/* The means keep a mean and a sum of squared deviations (Welford) for each of these, cell by cell in the host's order.
 */
enum { TRACK_SPEED = DIMENSIONS, TRACK_PRESSURE, TRACKS };

/* Takes a sample that deviates so from the mean into the mean and the sum of squares. */
INLINE void add_to_statistics(real kept[2], real deviation, unsigned samples)
{
    scalar weight = (scalar)1 / samples;
    kept[0] += weight * deviation;
    kept[1] += (1 - weight) * deviation * deviation;
}

#define MEANS_PARAMETERS                                                                                               \
    global scalar *means0, global scalar *means1, global scalar *means2, global scalar *means3, global scalar *means4
#define OPEN_MEANS(name) global scalar *const name[MOST_TRACKS] = {means0, means1, means2, means3, means4}

INLINE void read_tracks(const struct lattice *lattice, offset cell, real tracks[TRACKS])
{
    real seen[FLOW_VALUES];
    observe(lattice, cell, seen);
    EACH (a, DIMENSIONS)
        tracks[a] = seen[a];
    tracks[TRACK_SPEED] = sqrt(inner(seen, seen));
    tracks[TRACK_PRESSURE] = seen[FLOW_PRESSURE] + gauge_of(lattice);
}

INLINE size_t statistic_at(const struct lattice *lattice, unsigned slot, int form, const int at[3])
{
    size_t n = (size_t)slot * 2 + (form == SHOW_RMS);
    EACH (a, 3)
        n = n * OWN_SIDE(lattice, AXIS_OF(2 - a)) + PLACE_OF(at, 2 - a) - OWN_LOW(lattice, AXIS_OF(2 - a));
    return n;
}
