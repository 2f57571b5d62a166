/* Looking up a cell's cut links. */

INLINE unsigned class_of(const struct lattice *lattice, offset cell)
{
    return TABLE(lattice, const unsigned char, TABLE_CLASSES)[cell];
}

/* The number of the cell's pattern; CLASS_BULK and CLASS_SOLID stand for themselves. */
INLINE unsigned tag_of(const struct lattice *lattice, offset cell, unsigned cell_class)
{
    if (cell_class < CLASS_RANKED)
        return cell_class;
    return TABLE(lattice, const unsigned, TABLE_SEGMENTS)[cell / SEGMENT_CELLS] + cell_class - CLASS_RANKED;
}

/* In one load: NVIDIA would make separate ones wait for all the loads under way, a march's next plane among them. */
INLINE struct pattern pattern_of(const struct lattice *lattice, unsigned tag)
{
#ifdef HAS_VECTOR_TYPES
    uint4 words = TABLE(lattice, const uint4, TABLE_PATTERNS)[tag];
    struct pattern pattern = {words.x, words.y, words.z, words.w};
    return pattern;
#else
    return TABLE(lattice, const struct pattern, TABLE_PATTERNS)[tag];
#endif
}

INLINE struct pattern pattern_at(const struct lattice *lattice, offset cell)
{
    return pattern_of(lattice, tag_of(lattice, cell, class_of(lattice, cell)));
}

/* Whether link i is among a pattern's links. No test may be of a single bit: NVIDIA's assembler (CUDA 13) merges those
 * into one instruction, R2P, which can overwrite the result of an earlier test before its last use. So a bit that is
 * never set joins in, or where all 32 are in use, it is a comparison. */
INLINE bool has_link(unsigned links, int i)
{
    return LINKS < 32 ? (links & (1u << i | 1u << 31)) != 0 : (links ^ 1u << i) < links;
}

INLINE unsigned link_number(struct pattern pattern, int i)
{
    return pattern.first_link + popcount(pattern.cut & ((1u << i) - 1));
}

/* A link's value and shape. They may change only between passes, and only if no other cell shares the link. */
INLINE global scalar *link_numbers(const struct lattice *lattice, unsigned n)
{
    return TABLE(lattice, scalar, TABLE_LINK_NUMBERS) + 2 * (size_t)n;
}

/* A link as it acts `step` steps into this launch. */
INLINE struct link link_of(const struct lattice *lattice, unsigned n, int step)
{
    global const scalar *numbers = link_numbers(lattice, n);
    struct link link = {TABLE(lattice, const unsigned, TABLE_LINK_INFO)[n], numbers[0], numbers[1], 1, 0, 0, 0};
    global const scalar *drives = lattice->drives + (MODULATED ? step * lattice->parameters.drive_count : 0);
    link.impedance = lattice->parameters.impedance.value;
    link.expected = PRESSURE_OPENINGS ? drives[DRIVE_EXPECTED] : 0;
    unsigned column = SLANTED ? LINK_DRIVE(link.info) & MOST_SLANTED_DRIVES : LINK_DRIVE(link.info);
    if (MODULATED && column) {
        drives += column - 1;
        link.drive = drives[DRIVE_MODULATION];
        link.rise = PRESSURE_OPENINGS && LINK_KIND(link.info) == LINK_PRESSURE ? drives[DRIVE_RISE] : 0;
    }
    return link;
}
