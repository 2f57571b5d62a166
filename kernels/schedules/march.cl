/* Several steps in one pass over memory, for GPUs.
 *
 * A work-group owns a tile of columns and rows, with a halo one cell wide for each step, and walks through the planes.
 * Each step is a level that runs one plane behind the level before. A level exchanges its plane's populations through
 * local memory: those that fall complete the plane below, which collides and goes on to the next level; those that stay
 * level join this plane's open sums; those that rise wait in registers for the next plane.
 *
 * A link is cut for the cells at both its ends, so each sends nothing along it, and no cell has to mask what arrives.
 * Solid cells, and places beyond a closed face, have every link cut.
 *
 * A small 2D lattice is stored as ONE_PLANE. Nothing rises or falls, so no level lags, and there is no walk to wait
 * for. */

#define ITEMS (TILE_COLUMNS * TILE_ROWS)
#define HAS_ROWS (DIMENSIONS == 3 || ONE_PLANE)
#define MARGIN (HAS_ROWS * TILE_COLUMNS + 1)
#define BUFFER_SIZE (EXCHANGED * ITEMS + 2 * MARGIN)

/* Both give the same flow. PoCL doubles its code at each barrier that is skipped; NVIDIA does not unroll a loop that
 * breaks. */
#if ON_CPU
#define SKIP_LEVEL break
#else
#define SKIP_LEVEL continue
#endif

struct level {
    real open[VALUES];
    real rising[POPULATIONS];
    unsigned tag; /* of the plane that `open` belongs to */
};

struct walker {
    int at[2];
    bool inside, owner;
    local real *exchange;
};

/* Adds the populations that move by `rise` planes to a cell's open sums. */
INLINE void absorb(real open[VALUES], const real f[POPULATIONS], int rise)
{
#if STORES_MOMENTS
    if (rise < 0)
        add_falling_moments(open, f);
    else if (rise > 0)
        add_rising_moments(open, f);
    else
        add_level_moments(open, f);
#else
    EACH (i, POPULATIONS)
        if (SHIFT[i][2] == rise)
            open[i] += f[i];
#endif
}

/* The same for populations that stream in, of which curved links return a share. */
INLINE void receive(const struct lattice *lattice, real open[VALUES], const real f[POPULATIONS], int rise, unsigned tag)
{
    absorb(open, f, rise);
    if (!CURVED || tag < CLASS_RANKED)
        return;
    unsigned among = 0;
    real back[POPULATIONS];
    EACH (i, POPULATIONS) {
        among |= i < LINKS && SHIFT[i][2] == rise ? 1u << i : 0;
        back[i] = NOTHING;
    }
    struct pattern pattern = pattern_of(lattice, tag);
    if (!(pattern.sharing & among))
        return;
    arrive_links(lattice, pattern, among, f, back);
    absorb(open, back, -rise);
    if (rise)
        open[STORES_MOMENTS ? DENSITY : REST] += back[REST];
}

/* Where this work-item puts population i. Those that move only between planes have a place too, for `bounce`. */
INLINE local real *own_slot(const struct walker *walker, local real *buffer, int i)
{
    return EXCHANGE_SLOT[i] < EXCHANGED
               ? buffer + EXCHANGE_SLOT[i] * ITEMS
               : walker->exchange + BUFFERS * BUFFER_SIZE + (EXCHANGE_SLOT[i] - EXCHANGED) * ITEMS;
}

/* Replaces the populations of ruled links by their replies. It is a loop over local memory because unrolled, on
 * registers, it would crowd out the bulk's. */
INLINE real apply_rules(const struct lattice *lattice, const struct walker *walker, local real *buffer,
                        struct pattern pattern, struct sender sender, int step)
{
    real rest = 0, other = 0;
    int last = -1;
    for (unsigned left = pattern.ruled; left; left &= left - 1) {
        int i = (int)popcount((left - 1) & ~left);
        local real *slot = own_slot(walker, buffer, i);
        sender.out = *slot;
        sender.away = last == OPPOSITE(i) ? other : *own_slot(walker, buffer, OPPOSITE(i));
        struct reply reply = link_send(link_of(lattice, link_number(pattern, i), step), i, &sender);
        *slot = reply.back;
        rest += reply.rest;
        last = i;
        other = sender.out;
    }
    return MASS_FIX ? rest : 0;
}

/* Takes what was about to leave along cut links, and adds their replies to the cell's own open sums. */
INLINE void bounce(const struct lattice *lattice, const struct walker *walker, local real *buffer, real open[VALUES],
                   real f[POPULATIONS], struct flow flow, unsigned tag, int step)
{
    struct pattern pattern = pattern_of(lattice, tag);
    real back[POPULATIONS];
    EACH (i, POPULATIONS)
        back[i] = NOTHING;
    EACH (i, LINKS)
        if (EXCHANGE_SLOT[i] >= EXCHANGED) {
            *own_slot(walker, buffer, i) = f[i];
            f[i] = has_link(pattern.cut, i) ? 0 : f[i];
        }
    back[REST] = apply_rules(lattice, walker, buffer, pattern, sender_of(flow), step);
    EACH (i, LINKS)
        if (has_link(pattern.cut, i)) {
            back[OPPOSITE(i)] = *own_slot(walker, buffer, i);
            *own_slot(walker, buffer, i) = 0;
        }
    EACH (rise, 3)
        absorb(open, back, rise - 1);
}

/* Fetches the populations that move by `rise` planes from the neighbours in this plane. Beside a mirror, one comes from
 * its reflection. */
INLINE void collect(const struct walker *walker, local const real *buffer, real f[POPULATIONS], int rise)
{
    EACH (i, LINKS)
        if (EXCHANGE_SLOT[i] < EXCHANGED && SHIFT[i][2] == rise) {
            bool turned[2];
            EACH (m, 2)
                turned[m] =
                    SHIFT[i][m] && MIRROR[m][SHIFT[i][m] < 0] && walker->at[m] == (SHIFT[i][m] > 0 ? 0 : EXTENT[m] - 1);
            int left = SHIFT[i][0], below = SHIFT[i][1] * TILE_COLUMNS, across = REFLECTED[i][0];
            int straight = turned[0] ? EXCHANGE_SLOT[across] * ITEMS - below : EXCHANGE_SLOT[i] * ITEMS - left - below;
            int off_row =
                turned[0] ? EXCHANGE_SLOT[REFLECTED[across][1]] * ITEMS : EXCHANGE_SLOT[REFLECTED[i][1]] * ITEMS - left;
            f[i] = buffer[turned[1] ? off_row : straight];
        }
}

/* Takes a plane's values v after a collision, and its tag; leaves those of the plane below, a step later. */
INLINE void advance_level(const struct lattice *lattice, const struct fluid *fluid, const struct walker *walker,
                          struct level *level, real v[VALUES], unsigned *tag, int plane, int step, int turn)
{
    real f[POPULATIONS], open[VALUES];
    EACH (k, VALUES)
        open[k] = NOTHING;
    receive(lattice, open, level->rising, 1, *tag);
    populations_from_values(f, v);
    local real *buffer = walker->exchange + turn % BUFFERS * BUFFER_SIZE;
    if (BUFFERS == 1)
        barrier(CLK_LOCAL_MEM_FENCE);
    EACH (i, LINKS)
        if (EXCHANGE_SLOT[i] < EXCHANGED)
            *own_slot(walker, buffer, i) = f[i];
    if (*tag != CLASS_BULK)
        bounce(lattice, walker, buffer, open, f, flow_from_values(v), *tag, step);
    barrier(CLK_LOCAL_MEM_FENCE);
    /* One group at a time, which keeps few of them in registers. */
    EACH (group, 3) {
        int rise = group - 1;
        collect(walker, buffer, f, rise);
        if (rise <= 0)
            receive(lattice, rise ? level->open : open, f, rise, rise ? level->tag : *tag);
        if (rise && MIRROR[2][rise > 0] && plane == (rise > 0 ? EXTENT[2] - 1 : 0)) {
            real reflected[POPULATIONS];
            EACH (i, POPULATIONS)
                reflected[i] = f[REFLECTED[i][2]];
            receive(lattice, open, reflected, -rise, *tag);
        }
    }

    EACH (i, POPULATIONS)
        level->rising[i] = f[i];
    EACH (k, VALUES) {
        v[k] = ONE_PLANE ? open[k] : level->open[k];
        level->open[k] = open[k];
    }
    unsigned below = level->tag;
    level->tag = *tag;
    *tag = ONE_PLANE ? *tag : below;
#if STORES_MOMENTS
    finish_moments(v);
    collide_moments(v, fluid);
#else
    collide_populations(v, fluid);
#endif
}

/* Brings a coordinate into the box; false if it lies beyond a closed face. */
INLINE bool wrap(int m, int *coordinate)
{
    int given = *coordinate, extent = EXTENT[m];
    if (!PERIODIC[m])
        *coordinate = clamp(given, 0, extent - 1);
    else if (m == 2 && extent > DEPTH)
        *coordinate += given < 0 ? extent : given >= extent ? -extent : 0;
    else
        *coordinate = (given + DEPTH * extent) % extent;
    return PERIODIC[m] || *coordinate == given;
}

INLINE struct walker walker_of(local real *shared)
{
    int item = (int)get_local_id(0), tile = (int)get_group_id(0);
    int in_tile[2] = {item % TILE_COLUMNS, item / TILE_COLUMNS}, tiles[2] = {tile % TILES_ACROSS, tile / TILES_ACROSS};
    int size[2] = {TILE_COLUMNS, TILE_ROWS};
    struct walker walker = {{0, 0}, true, true, shared + MARGIN + item};
    EACH (m, 1 + HAS_ROWS) {
        walker.at[m] = tiles[m] * (size[m] - 2 * DEPTH) + in_tile[m] - DEPTH;
        walker.owner &= in_tile[m] >= DEPTH && in_tile[m] < size[m] - DEPTH && walker.at[m] < EXTENT[m];
        walker.inside &= wrap(m, &walker.at[m]);
    }
    return walker;
}

struct fetched {
    stored raw[WORDS + 3];
    unsigned cell_class;
    offset cell;
};

INLINE void fetch_plane(const struct lattice *lattice, const struct walker *walker, int plane, struct fetched *next)
{
    int at[3] = {walker->at[0], walker->at[1], plane};
    bool inside = wrap(2, &at[2]) & walker->inside;
    next->cell = cell_at(at);
    next->cell_class = inside ? class_of(lattice, next->cell) : CLASS_SOLID;
    fetch_values(lattice, next->cell, next->raw);
}

INLINE void march(const struct lattice *lattice, local real *shared)
{
    int depth = lattice->move.count;
    struct fluid fluid = fluid_of(&lattice->member);
    struct lattice written = lattice_next(lattice);
    struct walker walker = walker_of(shared);
    struct level levels[DEPTH];
    EACH (step, DEPTH) {
        EACH (k, VALUES)
            levels[step].open[k] = 0;
        EACH (i, POPULATIONS)
            levels[step].rising[i] = 0;
        levels[step].tag = CLASS_SOLID;
    }
    int lag = ONE_PLANE ? 0 : depth, first = FIRST_PLANE(lattice) + (int)get_group_id(1) * WALK_PLANES;
    int start = PERIODIC[2] ? first - lag : max(first - lag, 0);
    int end = depth ? min(first + WALK_PLANES, END_PLANE(lattice)) + lag : start;
    int turn = 0;
    struct fetched next;
    fetch_plane(lattice, &walker, start, &next);
    for (int plane = start; plane < end; plane++) {
        real v[VALUES];
        decode_values(v, next.raw);
        unsigned tag = tag_of(lattice, next.cell, next.cell_class);
        if (!ONE_PLANE)
            fetch_plane(lattice, &walker, plane + 1, &next);
        /* A level starts once the one before has a plane for it, so all that follow an idle one are idle too. */
        EACH (step, DEPTH) {
            if (step >= depth ||
                (!ONE_PLANE && plane - step < (PERIODIC[2] ? start + step : max(first - depth + step, 0))))
                SKIP_LEVEL;
            advance_level(lattice, &fluid, &walker, &levels[step], v, &tag, plane - step, step, turn++ & 1);
        }
        int at[3] = {walker.at[0], walker.at[1], plane - lag};
        if (walker.owner && at[2] >= first)
            write_values(&written, cell_at(at), v, true);
        if (ONE_PLANE)
            break;
    }
}

kernel __attribute__((reqd_work_group_size(ITEMS, 1, 1))) void advance(LATTICE_PARAMETERS)
{
    local real shared[BUFFERS * BUFFER_SIZE + (LINKS - EXCHANGED) * ITEMS + MARGIN];
    OPEN_LATTICE(lattice, get_group_id(2));
    march(&lattice, shared);
}
