/* Copies the state of a launch's planes to a buffer, or with a launch's count of 2 from it. The words stay as they are
 * stored, padding included, so both ends must lay out their planes alike. It stops at the last
 * cell, as the margin that follows is the next plane's. One work-item for LANES cells. */

#if LANES > 1
typedef unaligned words;
#define LOAD_WORDS(from) load_lanes(from, GROUP)
#define STORE_WORDS(to, value) store_lanes(to, GROUP, value)
#else
typedef stored words;
#define LOAD_WORDS(from) (*(from))
#define STORE_WORDS(to, value) (*(to) = (value))
#endif

kernel void copy_planes(LATTICE_PARAMETERS, global words *buffer)
{
    OPEN_LATTICE(lattice, 0);
    int first[3] = {0, 0, FIRST_PLANE(&lattice)}, end[3] = {EXTENT[0], EXTENT[1] - 1, END_PLANE(&lattice) - 1};
    size_t n = get_global_id(0);
    offset cell = cell_at(first) + (offset)n * LANES;
    if (!lattice.launch.count || cell >= cell_at(end))
        return;
    EACH (k, WORDS) {
        global stored *kept = slot_after(&lattice, cell, k, lattice.launch.parity);
        if (lattice.launch.count == 2)
            STORE_WORDS(kept, buffer[n * WORDS + k]);
        else
            buffer[n * WORDS + k] = LOAD_WORDS(kept);
    }
}
