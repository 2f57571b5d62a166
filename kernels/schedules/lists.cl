/* Streaming in place. Every cell is updated as if it had no boundary, with constant offsets to its neighbours, in a box
 * with a margin. Lists of links then mend the result: after a cell's update they keep what it sent towards a boundary,
 * and before its next they overwrite what it is about to read from there. Solid cells compute nonsense that no one
 * reads.
 *
 * Within a step each slot belongs to one cell, so only the order of steps between neighbours matters. Pending values
 * come in two sets, by parity, as the cell across a periodic face may be a step ahead. */

/* The population that arrives as i. Along the links in `direct`, it is simply what the cell sent the other way. */
INLINE real fetch_arrival(const struct lattice *lattice, offset cell, int i, unsigned parity, unsigned direct)
{
    real arrived = *(global const unaligned *)slot_before(lattice, cell, i, parity);
    if (i < LINKS && has_link(direct, OPPOSITE(i)))
        arrived = *link_slot_after(lattice, cell, OPPOSITE(i), parity);
    return arrived;
}

/* The two halves of a step from `parity`, for LANES neighbouring cells. */
INLINE void summarize_cells(const struct lattice *lattice, const struct fluid *fluid, offset cell, unsigned parity,
                            unsigned direct, real summary[MOMENTS])
{
    real f[POPULATIONS], m[MOMENTS];
    EACH (i, POPULATIONS)
        f[i] = fetch_arrival(lattice, cell, i, parity, direct);
    summarize(m, f, fluid);
    EACH (k, MOMENTS)
        if (IN_SUMMARY(k))
            summary[k] = m[k];
}

INLINE void collide_cells(const struct lattice *lattice, const struct fluid *fluid, offset cell, unsigned parity,
                          unsigned direct, const real summary[MOMENTS])
{
    real m[MOMENTS];
    EACH (k, MOMENTS)
        m[k] = IN_SUMMARY(k) ? summary[k] : NOTHING;
    EACH (turn, PAIRS) {
        /* Diagonals first: the axes then need only sums of what is left in registers. */
        int n = PAIRS - 1 - turn;
        real pair[2] = {NOTHING, NOTHING};
        EACH (side, PAIR_SIZE(n))
            pair[side] = fetch_arrival(lattice, cell, 2 * n + side, parity, direct);
        collide_pair(pair, m, 2 * n, fluid);
        EACH (side, PAIR_SIZE(n))
            *(global unaligned *)slot_after(lattice, cell, 2 * n + side, parity ^ 1) = pair[side];
    }
}

#define PENDING_COUNT(lattice) ((size_t)(lattice)->member.table_count[TABLE_PENDING])

/* The replies of one parity; with MASS_FIX, what they owe the rest populations follows them. */
INLINE global scalar *pending_of(const struct lattice *lattice, unsigned parity)
{
    return TABLE(lattice, scalar, TABLE_PENDING) + parity * (1 + MASS_FIX) * PENDING_COUNT(lattice);
}

INLINE void read_sender(const struct lattice *lattice, offset cell, unsigned parity, struct sender *sender)
{
    sender->density = sender->temperature = 0;
    EACH (a, DIMENSIONS)
        sender->j[a] = 0;
    EACH (i, POPULATIONS) {
        scalar f = *slot_after(lattice, cell, i, parity);
        bool is_flow = i < FLOW_LINKS || i == REST;
        *(is_flow ? &sender->density : &sender->temperature) += f;
        EACH (a, DIMENSIONS)
            sender->j[a] = ADD_SIGNED(sender->j[a], is_flow * VELOCITY[i][a], f);
    }
}

/* A run is one cell, or at least LANES; then its last vector may overlap the one before. */
INLINE void copy_run(global scalar *to, int to_stride, global const scalar *from, int from_stride, unsigned count)
{
    if (count == 1) {
        *to = *from;
        return;
    }
#pragma nounroll
    for (size_t k = 0; k < count; k += LANES) {
        size_t first = min(k, (size_t)count - LANES);
        *(global unaligned *)(to + first * to_stride) = *(global const unaligned *)(from + first * from_stride);
    }
}

/* Follows the update that left the list's cells at `parity`, `step` steps into the launch. */
INLINE void send_list(const struct lattice *lattice, unsigned list, unsigned parity, int step)
{
    global const unsigned *starts = TABLE(lattice, const unsigned, TABLE_LISTS) + list;
    global const struct run *runs = TABLE(lattice, const struct run, TABLE_RUNS);
    global scalar *pending = pending_of(lattice, parity);
    struct sender sender;
    offset known = (offset)-1;
    for (unsigned r = starts[0], end = starts[1]; r < end; r++) {
        struct run run = runs[r];
        int i = run.direction;
        if (!run.ruled) {
            copy_run(pending + run.own, 1, link_slot_after(lattice, run.cell, i, parity), GROUP, run.count);
            continue;
        }
        struct link link = link_of(lattice, run.link, step);
        if (link_needs_flow(link, i) && run.cell != known)
            read_sender(lattice, known = run.cell, parity, &sender);
        sender.out = *link_slot_after(lattice, run.cell, i, parity);
        sender.away = *link_slot_after(lattice, run.cell, OPPOSITE(i), parity);
        struct reply reply = link_send(link, i, &sender);
        pending[run.own] = reply.back;
        if (MASS_FIX)
            pending[PENDING_COUNT(lattice) + run.own] = reply.rest;
    }
}

/* Precedes the update from `parity`. Transfers come first in a list, as a curved link may share what they bring. */
INLINE void arrive_list(const struct lattice *lattice, unsigned list, unsigned parity)
{
    global const unsigned *starts = TABLE(lattice, const unsigned, TABLE_LISTS) + list;
    global const struct run *runs = TABLE(lattice, const struct run, TABLE_RUNS);
    global const scalar *pending = pending_of(lattice, parity);
    for (unsigned r = starts[0], end = starts[1]; r < end; r++) {
        struct run run = runs[r];
        int i = run.direction;
        if (!CURVED || !run.ruled) {
            copy_run(link_slot_before(lattice, run.cell, OPPOSITE(i), parity), GROUP, pending + run.source, 1,
                     run.count);
            continue;
        }
        /* Where nothing is shared, any finite value will do; choosing its address spares a branch that is a coin's
         * toss. */
        global scalar *rest = slot_before(lattice, run.cell, REST, parity);
        global const scalar *choices[2] = {pending + run.own, link_slot_before(lattice, run.cell, i, parity)};
        struct reply reply = {pending[run.own], MASS_FIX ? pending[PENDING_COUNT(lattice) + run.own] : 0};
        reply = link_arrive(link_of(lattice, run.link, 0), i, reply, *choices[run.sharing]);
        *link_slot_before(lattice, run.cell, OPPOSITE(i), parity) = reply.back;
        if (MASS_FIX)
            *rest += reply.rest;
    }
}

/* One work-item a list. Where each row has one, only those of the move's planes count. */
kernel void send(LATTICE_PARAMETERS)
{
    OPEN_LATTICE(lattice, get_global_id(1));
    unsigned list = (unsigned)get_global_id(0);
    int plane = (int)(list / EXTENT[1]);
    if (HALOS && ROW_LISTS && (plane < FIRST_PLANE(&lattice) || plane >= END_PLANE(&lattice)))
        return;
    if (lattice.move.count && list + 1 < lattice.member.table_count[TABLE_LISTS])
        send_list(&lattice, list, lattice.move.parity, 0);
}
