/* Finding the cells that a moving body covers. A place is counted from the cell that holds the body's pivot. */

typedef VECTOR_OF(STORED, 3) vec;

#define FLOATS(numbers) ((vec)((numbers)[0], (numbers)[1], (numbers)[2]))
#define PART_OF(v, a) ((a) == 0 ? (v).x : (a) == 1 ? (v).y : (v).z)

struct placed {
    global const struct moving_body *body;
    global const real *pose;
    vec pivot;
};

INLINE unsigned count_bodies(const struct lattice *lattice)
{
    return lattice->parameters.table_count[TABLE_MOVING_BODIES];
}

/* A given pose comes at the end of the drives. A free body has one at KEPT_POSE, and one at KEPT_NEXT. */
INLINE struct placed placed_body(const struct lattice *lattice, unsigned n, int kept)
{
    struct placed placed = {TABLE(lattice, const struct moving_body, TABLE_MOVING_BODIES) + n};
    placed.pose = placed.body->free
                      ? TABLE(lattice, const real, TABLE_BODY_STATES) + n * KEPT_VALUES + kept
                      : lattice->drives + lattice->parameters.drive_count - (count_bodies(lattice) - n) * POSE_VALUES;
    placed.pivot = FLOATS(placed.pose + POSE_REST);
    return placed;
}

INLINE vec turned(global const real *pose, vec v)
{
    global const real *rows = pose + POSE_ROTATION;
    return (vec)(dot(FLOATS(rows), v), dot(FLOATS(rows + 3), v), dot(FLOATS(rows + 6), v));
}

INLINE vec turned_back(global const real *pose, vec v)
{
    global const real *rows = pose + POSE_ROTATION;
    return v.x * FLOATS(rows) + v.y * FLOATS(rows + 3) + v.z * FLOATS(rows + 6);
}

INLINE vec velocity_at(struct placed placed, vec at)
{
    return FLOATS(placed.pose + POSE_VELOCITY) + cross(FLOATS(placed.pose + POSE_SPIN), at - placed.pivot);
}

/* To the surface, negative inside. `normal` gets its slope. */
INLINE real distance_at(const struct lattice *lattice, struct placed placed, vec at, vec *normal)
{
    global const struct moving_body *body = placed.body;
    vec place = (turned_back(placed.pose, at - placed.pivot) - FLOATS(body->corner)) / body->spacing - 0.5f;
    global const float *node = TABLE(lattice, const float, TABLE_BODY_NODES) + body->first_node;
    unsigned steps[3] = {1, body->nodes[0], body->nodes[0] * body->nodes[1]};
    real parts[3] = {0, 0, 0}, values[8], slopes[3][8];
    EACH (a, DIMENSIONS) {
        real along = clamp(PART_OF(place, a), (real)0, (real)(body->nodes[a] - 1));
        unsigned below = min((unsigned)along, body->nodes[a] - 2);
        parts[a] = along - below;
        node += below * steps[a];
    }
    EACH (n, 1 << DIMENSIONS)
        values[n] = node[(n & 1) + (n >> 1 & 1) * steps[1] + (n >> 2) * steps[2]];
    slopes[2][0] = 0;
    EACH (a, DIMENSIONS)
        EACH (n, 1 << (DIMENSIONS - 1 - a)) {
            EACH (b, a)
                slopes[b][n] = slopes[b][2 * n] + parts[a] * (slopes[b][2 * n + 1] - slopes[b][2 * n]);
            slopes[a][n] = values[2 * n + 1] - values[2 * n];
            values[n] = values[2 * n] + parts[a] * slopes[a][n];
        }
    *normal = turned(placed.pose, (vec)(slopes[0][0], slopes[1][0], slopes[2][0]) / body->spacing);
    return values[0];
}

/* The share of a cell that lies in the body. */
INLINE real covered_at(real distance)
{
    return clamp(0.5f - distance, (real)0, (real)1);
}

/* A work-item's way through the cells round its brick. Each cell belongs to the brick that holds its centre. */
struct sweep {
    struct placed placed;
    struct brick brick;
    vec middle;
    int low[3], sides[3];
    unsigned next, end; /* these count the copies of a cell too, which a block has among its ghosts */
};

#define COPIES (GHOSTS ? 1 << DIMENSIONS : 1)

/* Where a cell lies in the block, or some copy of it does. It may lie beyond. */
INLINE int in_block(struct placed placed, int a, int cell, int copy)
{
    int period = placed.body->periods[a];
    cell += (int)placed.pose[POSE_CELL + a] - placed.body->origin[a];
    return period ? (cell % period + period) % period + copy * period : copy ? -1 : cell;
}

INLINE struct sweep sweep_start(const struct lattice *lattice, int kept)
{
    unsigned team = TABLE(lattice, const struct moving_body, TABLE_MOVING_BODIES)->team;
    struct sweep sweep = {.brick = TABLE(lattice, const struct brick, TABLE_BRICKS)[get_global_id(0) / team]};
    sweep.placed = placed_body(lattice, sweep.brick.body, kept);
    vec in_frame = FLOATS(sweep.placed.body->corner) + (FLOATS(sweep.brick.at) + 0.5f) * (real)BRICK;
    in_frame.z *= DIMENSIONS == 3;
    sweep.middle = sweep.placed.pivot + turned(sweep.placed.pose, in_frame);
    sweep.next = get_global_id(0) % team;
    sweep.end = sweep.brick.at[0] >= 0;
    EACH (a, 3) {
        vec row = fabs(FLOATS(sweep.placed.pose + POSE_ROTATION + 3 * a));
        real reach = 0.5f * BRICK * (row.x + row.y + row.z) + 1e-2f, middle = PART_OF(sweep.middle, a) - 0.5f;
        sweep.low[a] = a < DIMENSIONS ? (int)ceil(middle - reach) : 0;
        sweep.sides[a] = a < DIMENSIONS ? clamp((int)floor(middle + reach) + 1 - sweep.low[a], 0, 2 * BRICK) : 1;
        sweep.end *= sweep.sides[a];
    }
    return sweep;
}

/* Whether a cell of the sweep belongs to its brick. `centre` gets its place. */
INLINE bool sweep_holds(const struct sweep *sweep, unsigned n, int cell[3], vec *centre)
{
    global const struct moving_body *body = sweep->placed.body;
    EACH (a, 3) {
        cell[a] = sweep->low[a] + (int)(n % sweep->sides[a]);
        n /= sweep->sides[a];
    }
    *centre = FLOATS(cell) + 0.5f;
    vec place = turned_back(sweep->placed.pose, *centre - sweep->placed.pivot) - FLOATS(body->corner);
    bool holds = true;
    EACH (a, DIMENSIONS)
        holds &= (int)floor(PART_OF(place, a) * ((real)1 / BRICK)) == sweep->brick.at[a] &&
                 PART_OF(place, a) < body->spacing * body->nodes[a];
    return holds;
}

/* Where one of the copies of a cell lies in memory; false unless the block has it, as a fluid cell. */
INLINE bool find_copy(const struct lattice *lattice, struct placed placed, const int cell[3], int copy, int at[3],
                      bool *is_own)
{
    bool inside = *is_own = true;
    EACH (a, 3) {
        int m = AXIS_OF(a);
        at[m] = a < DIMENSIONS ? in_block(placed, a, cell[a], copy >> a & 1) : 0;
        inside &= at[m] >= 0 && at[m] < EXTENT[m];
        *is_own &= at[m] >= OWN_LOW(lattice, m) && at[m] < OWN_HIGH(lattice, m);
    }
    return inside && !is_solid(lattice, cell_at(at));
}

/* The other bodies that may reach into a brick, with their places counted as the brick's are. */
enum { MOST_NEIGHBOURS = 6 };

struct neighbours {
    int count;
    struct placed list[MOST_NEIGHBOURS];
};

INLINE void find_neighbours(const struct lattice *lattice, const struct sweep *sweep, int kept,
                            struct neighbours *found)
{
    found->count = 0;
    for (unsigned n = 0; n < count_bodies(lattice) && found->count < MOST_NEIGHBOURS && sweep->end; n++) {
        struct placed other = placed_body(lattice, n, kept);
        vec periods = FLOATS(other.body->periods);
        vec way = other.pivot + FLOATS(other.pose + POSE_CELL) - FLOATS(sweep->placed.pose + POSE_CELL) - sweep->middle;
        vec to_middle =
            turned(other.pose, FLOATS(other.body->corner) + 0.5f * other.body->spacing * FLOATS(other.body->nodes));
        vec shift = periods * rint((way + to_middle) / max(periods, (vec)1));
        other.pivot += FLOATS(other.pose + POSE_CELL) - FLOATS(sweep->placed.pose + POSE_CELL) - shift;
        if (n != sweep->brick.body && length(way - shift) < other.body->radius + BRICK)
            found->list[found->count++] = other;
    }
}

/* Of bodies that overlap, the one that a cell lies deepest in has it. */
INLINE bool is_deepest(const struct lattice *lattice, const struct sweep *sweep, const struct neighbours *neighbours,
                       vec centre, real distance)
{
    bool deepest = true;
    for (int n = 0; n < neighbours->count; n++) {
        vec normal;
        /* Each body measures from its own pivot, so the order needs room for rounding. */
        real lead = neighbours->list[n].body < sweep->placed.body ? 1e-3f : -1e-3f;
        deepest &= distance + lead < distance_at(lattice, neighbours->list[n], centre, &normal);
    }
    return deepest;
}
