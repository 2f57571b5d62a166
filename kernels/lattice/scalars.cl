/* Where the scalars lie. */

/* Of any number, as FIRST_ARRAY counts them. */
INLINE global scalar *numbered_array(const struct lattice *lattice, int array)
{
    return TABLE(lattice, scalar, TABLE_SCALARS) + (size_t)array * ARRAY_PITCH + ARRAY_SLACK;
}

INLINE global scalar *scalar_array(const struct lattice *lattice, int kind, int index)
{
    return numbered_array(lattice, FIRST_ARRAY[kind] + index);
}

INLINE unsigned kind_of(const struct lattice *lattice, offset cell)
{
    return TABLE(lattice, const unsigned char, TABLE_CELL_KINDS)[cell];
}

/* The least kind of the cells that a scalar fills. */
INLINE unsigned least_kind(int index)
{
    return CONDUCTORS && index == 0 ? CELL_CONDUCTOR : CELL_EDGE;
}

/* The kinds of LANES cells, as numbers that can be compared. */
INLINE real kind_lanes(const struct lattice *lattice, offset cell)
{
#if LANES > 1
    return VECTOR_OF(convert_, VECTOR_OF(STORED, LANES))(
        VECTOR_OF(vload, LANES)(0, TABLE(lattice, const unsigned char, TABLE_CELL_KINDS) + cell));
#else
    return kind_of(lattice, cell);
#endif
}

/* For launches with a work-item for each LANES cells, which go tile by tile. False beyond the block. */
INLINE bool place_in_tiles(int at[3])
{
    unsigned item = (unsigned)get_global_id(0), tile = item / (SCALAR_TILE[0] * SCALAR_TILE[1] * SCALAR_TILE[2]);
    bool inside = true;
    EACH (m, 3) {
        unsigned width = m ? 1 : LANES, tiles = (EXTENT[m] + SCALAR_TILE[m] * width - 1) / (SCALAR_TILE[m] * width);
        at[m] = (int)(((m < 2 ? tile % tiles : tile) * SCALAR_TILE[m] + item % SCALAR_TILE[m]) * width);
        inside &= at[m] < EXTENT[m];
        item /= SCALAR_TILE[m];
        tile /= tiles;
    }
    return inside;
}
