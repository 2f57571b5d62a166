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

INLINE struct pattern pattern_of(const struct lattice *lattice, unsigned tag)
{
    return TABLE(lattice, const struct pattern, TABLE_PATTERNS)[tag];
}

INLINE struct pattern pattern_at(const struct lattice *lattice, offset cell)
{
    return pattern_of(lattice, tag_of(lattice, cell, class_of(lattice, cell)));
}

INLINE unsigned link_number(struct pattern pattern, int i)
{
    return pattern.first_link + popcount(pattern.cut & ((1u << i) - 1));
}

/* A link as it acts `step` steps into this launch. */
INLINE struct link link_of(const struct lattice *lattice, unsigned n, int step)
{
    global const scalar *numbers = TABLE(lattice, const scalar, TABLE_LINK_NUMBERS) + 2 * (size_t)n;
    struct link link = {TABLE(lattice, const unsigned, TABLE_LINK_INFO)[n], numbers[0], numbers[1], 1};
    if (MODULATED && LINK_DRIVE(link.info))
        link.drive = lattice->drives[step * lattice->member.drive_count + LINK_DRIVE(link.info) - 1];
    return link;
}
