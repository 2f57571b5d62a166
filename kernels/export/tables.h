/* Filling the tables of an exported case. */

/* `count` entries that all equal `value`; or, if it is negative, each a copy of the entry -value before. */
struct stretch {
    unsigned count;
    long long value;
};

static char *table_place(struct parameters *parameters, char *tables, int table, unsigned start, unsigned rows)
{
    parameters->table_start[table] = start;
    parameters->table_count[table] = rows;
    return tables + (size_t)start * TABLE_UNIT;
}

/* The list ends in a count of 0. Entries are bytes or words. */
static void table_expand(char *to, size_t width, const struct stretch *stretch)
{
    for (; stretch->count; stretch++)
        for (unsigned n = 0; n < stretch->count; n++, to += width) {
            unsigned word = (unsigned)stretch->value;
            unsigned char byte = (unsigned char)word;
            const void *given = width == 1 ? (const void *)&byte : (const void *)&word;
            memcpy(to, stretch->value < 0 ? to + stretch->value * (long long)width : given, width);
        }
}
