/* Several steps in one pass over memory, for CPUs: in place, with no halo and no work done twice.
 *
 * A work-item owns a slab of planes. In a first launch it takes the slab through all the steps, losing a plane on each
 * side a step; in a second it fills the wedge left around the slab's lower face. Within either, step t runs t planes
 * behind a front, over blocks of rows that lean back a row a step, so the planes in use stay in cache. Each row has one
 * list. */

#define VECTORS ((EXTENT[0] + LANES - 1) / LANES)
#define LAG (1 + SMAGORINSKY)

INLINE bool all_solid(const struct lattice *lattice, offset cell)
{
    global const unsigned char *classes = TABLE(lattice, const unsigned char, TABLE_CLASSES) + cell;
    if (!BODIES)
        return false;
    if (LANES == 8)
        return *(global const ulong *)classes == 0x0101010101010101ul * CLASS_SOLID;
    bool solid = true;
    EACH (k, LANES)
        solid &= classes[k] == CLASS_SOLID;
    return solid;
}

INLINE void update_row(const struct lattice *lattice, const struct fluid *fluid, int row, int plane, int step,
                       unsigned parity)
{
    int at[3] = {0, row, plane};
    unsigned list = (unsigned)plane * EXTENT[1] + row;
    arrive_list(lattice, list, parity);
    /* A whole collision is one long chain of dependent operations. With each stage a vector behind the one before, a
     * CPU can work on all at once. */
    struct stage stages[LAG + 1], *behind[LAG + 1];
    EACH (k, LAG + 1)
        behind[k] = stages + k;
    offset first = cell_at(at);
    unsigned begun = 0; /* a bit for each vector behind */
#pragma nounroll
    for (long n = 0; n < VECTORS + LAG; n++) {
        begun = begun << 1 | (n < VECTORS && !all_solid(lattice, first + n * LANES));
        if (begun & 1)
            begin_cells(lattice, fluid, first + n * LANES, parity, 0, behind[0]);
        if (begun & 2)
            find_rate(fluid, behind[1]);
        if (begun >> LAG & 1)
            finish_cells(lattice, fluid, first + (n - LAG) * LANES, parity, 0, behind[LAG]);
        struct stage *done = behind[LAG];
        EACH (k, LAG)
            behind[LAG - k] = behind[LAG - k - 1];
        behind[0] = done;
    }
    send_list(lattice, list, parity ^ 1, step + 1);
}

/* The rows of a block at one step. Round a periodic axis, the first block shrinks and the last one takes up the rest.
 */
INLINE void update_block(const struct lattice *lattice, const struct fluid *fluid, int block, int plane, int step)
{
    int wrapped = PERIODIC[1] && BLOCK_ROWS < EXTENT[1] ? step : 0;
    int first = max(block - step, wrapped);
    int end = block + BLOCK_ROWS < EXTENT[1] ? block + BLOCK_ROWS - step : EXTENT[1] + wrapped;
    for (int unwrapped = first; unwrapped < end; unwrapped++) {
        int row = unwrapped < EXTENT[1] ? unwrapped : unwrapped - EXTENT[1];
        if ((lattice->move.parity + step) & 1)
            update_row(lattice, fluid, row, plane, step, 1);
        else
            update_row(lattice, fluid, row, plane, step, 0);
    }
}

kernel void advance(LATTICE_PARAMETERS, int wedges)
{
    OPEN_LATTICE(lattice, get_global_id(1));
    struct fluid fluid = fluid_of(&lattice.member);
    int depth = lattice.move.count, slab = (int)get_global_id(0);
    int low = (int)((long)slab * EXTENT[2] / SLABS), high = (int)((slab + 1L) * EXTENT[2] / SLABS);
    int last = wedges ? low + 2 * depth : high;
    for (int block = 0; block < EXTENT[1] && depth; block += BLOCK_ROWS)
        for (int front = low; front < last; front++)
            for (int step = 0; step < depth; step++) {
                int plane = front - step, wrapped = plane < 0 ? plane + EXTENT[2] : plane;
                bool in_halo = HALOS && (wrapped < FIRST_PLANE(&lattice) || wrapped >= END_PLANE(&lattice));
                if ((plane < low + step) == wedges && !(wedges && in_halo))
                    update_block(&lattice, &fluid, block, wrapped, step);
            }
}
