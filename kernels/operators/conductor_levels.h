/* The tables of conductor_levels.cl, for host and device. */
struct conductor_cell {
    unsigned cell;      /* on the multigrid's first level */
    unsigned conductor; /* as the conductors are numbered among themselves */
};

/* A conductor's cells are followed by empty rows up to a multiple of this, and a work-item adds up that many. */
enum { CONDUCTOR_CHUNK = 64 };
#define NO_CELL 0xffffffffU
