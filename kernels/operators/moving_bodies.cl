/* After each step, the fluid that a body covers takes the body's velocity, and that in its skin a share of it. What the
 * fluid gains, less what it needs to keep up inside, is the force on the body. */

#define CROSSING_DRAG 7
/* At 1 a cell takes the velocity of the body. Up to 2 it overshoots, so that less seeps through a thin part; but a free
 * body would start to shake. */
#define MOST_GRIP 1.5f

/* The share by which a cell's velocity goes to the body's. A drag of 3 viscosity (1 - open) / open puts the wall in its
 * place for a shear flow, as in Noble and Torczynski's partially saturated cells. With little viscosity that would take
 * hold of a cell all at once, and let fast fluid cut the body's edges. So a further drag grows with a `crossing` speed:
 * of the surface through the cells, and of the fluid through the skin. */
INLINE real grip_at(real distance, real viscosity, real crossing, real most)
{
    real open = clamp(distance + 0.4f - 0.85f * min(viscosity, (real)0.3f), (real)0, (real)1);
    real drag = (3 * viscosity + CROSSING_DRAG * crossing * (1 - open) * (1 - open)) * (1 - open);
    return most * drag / (drag + most * open + 1e-20f);
}

/* Adds the difference of two equilibria, as Kupershtokh's exact difference method does. */
INLINE void change_flow(real v[VALUES], struct flow flow, real density, vec gain)
{
    real change[MOMENTS], gains[3] = {gain.x, gain.y, gain.z};
    change[DENSITY] = density;
    EACH (a, DIMENSIONS) {
        change[MOMENTUM + a] = gains[a];
        EACH (b, DIMENSIONS)
            change[STRESS[a][b]] = gains[a] * gains[b] + gains[a] * flow.j[b] + flow.j[a] * gains[b];
    }
    real m[MOMENTS];
    moments_from_values(m, v);
#if STORES_MOMENTS
    EACH (k, MOMENTS)
        v[k] = m[k] + change[k];
#else
    real before[POPULATIONS], after[POPULATIONS];
    populations_from_moments(before, m);
    EACH (k, MOMENTS)
        m[k] += change[k];
    populations_from_moments(after, m);
    EACH (i, POPULATIONS)
        v[i] += after[i] - before[i];
#endif
}

/* Over the walls, inlets and slip faces at a cell: their area, as a vector that leaves the fluid, and the momentum that
 * the cell's populations will give them. */
struct touch {
    vec area, momentum;
};

INLINE struct touch touch_at(const struct lattice *lattice, const int at[3], const real v[VALUES])
{
    struct pattern pattern = pattern_at(lattice, cell_at(at));
    struct touch touch = {(vec)0, (vec)0};
    int mirrors[3] = {0, 0, 0};
    EACH (a, DIMENSIONS)
        EACH (side, 2)
            mirrors[a] +=
                MIRROR[AXIS_OF(a)][side] && PLACE_OF(at, a) == side * (EXTENT[AXIS_OF(a)] - 1) ? 2 * side - 1 : 0;
    if (!pattern.cut && !mirrors[0] && !mirrors[1] && !mirrors[2])
        return touch;
    real f[POPULATIONS];
    populations_from_values(f, v);
    for (int i = 0; i < LINKS; i++) {
        vec c = FLOATS(VELOCITY[i]);
        real back = f[i];
        if (has_link(pattern.cut, i)) {
            struct link link = link_of(lattice, link_number(pattern, i), 0);
            if (LINK_KIND(link.info) == LINK_PRESSURE)
                continue;
            struct sender sender = {f[i], f[OPPOSITE(i)]};
            back = link_arrive(link, send_to_wall(link, &sender), f[i]).back;
        } else {
            c *= max(c * FLOATS(mirrors), (vec)0);
        }
        touch.area += 6 * WEIGHT[i] * c;
        touch.momentum += (f[i] + back) * c;
    }
    return touch;
}

/* Returns the force on the body. Where a wall crosses the body, as a cylinder does its piston, the fluid inside comes
 * out of that wall or goes into it, and what the two exchange is no force of the fluid outside. */
INLINE vec drive_cell(const struct lattice *lattice, struct placed placed, const int at[3], vec centre, real distance,
                      vec normal)
{
    global const struct moving_body *body = placed.body;
    real v[VALUES], covered = covered_at(distance);
    read_values(lattice, cell_at(at), v);
    struct flow flow = flow_from_values(v);
    vec wanted = velocity_at(placed, centre), arm = centre - placed.pivot, spin = FLOATS(placed.pose + POSE_SPIN);
    vec lack = wanted - (vec)(flow.j[0], flow.j[1], DIMENSIONS == 3 ? flow.j[DIMENSIONS - 1] : 0);
    vec gain = lack * grip_at(distance, (lattice->parameters.tau.value - 0.5f) / 3,
                              fabs(dot(wanted, normal)) + length(lack), body->free ? 1 : MOST_GRIP);
    vec acceleration = FLOATS(placed.pose + POSE_ACCELERATION) +
                       cross(FLOATS(placed.pose + POSE_SPIN_ACCELERATION), arm) + cross(spin, cross(spin, arm));
    vec force = covered * (acceleration - FLOATS(body->drive)) - gain;
    change_flow(v, flow, 0, gain);
    struct touch touch = {(vec)0, (vec)0};
    if (!body->free && covered > 0)
        touch = touch_at(lattice, at, v);
    if (any(touch.area != 0)) {
        real source = -covered * dot(touch.area, wanted);
        vec in_grid = FLOATS(body->origin) + (vec)(PLACE_OF(at, 0), PLACE_OF(at, 1), PLACE_OF(at, 2)) + 0.5f;
        real weight = dot(FLOATS(body->gravity), in_grid + 0.5f * touch.area - FLOATS(body->datum));
        force += covered * (touch.momentum + (source / 3 + gauge_of(lattice) + weight) * touch.area) + source * wanted;
        change_flow(v, flow, source, (vec)0);
    }
    write_values(lattice, cell_at(at), v, true);
    return force;
}

INLINE void add_load(real *sums, vec arm, vec force)
{
    vec torque = cross(arm, force);
    EACH (a, 3) {
        sums[LOAD_FORCE + a] += PART_OF(force, a);
        sums[LOAD_TORQUE + a] += PART_OF(torque, a);
    }
}

#if FREE_BODIES
/* A contact is a spring with critical damping, which starts at a gap of CONTACT_GAP, and Coulomb's friction. Its force
 * is a mean over its cells, weighted by their overlap, so that it is as stiff for a face as for a point. */
#define CONTACT_GAP 0.6f
#define CONTACT_RATE 0.07f
#define FRICTION 0.3f

/* The q that a wall's shape stands for: see physics/links.cl. */
INLINE scalar link_fraction(struct link link)
{
    if (!CURVED || LINK_KIND(link.info) != LINK_WALL)
        return 0.5f;
    if (link_is_modelled(link))
        return (link.shape - MODELLED_SHAPE) / (1 + MODELLED_SHAPE - link.shape);
    return 0.5f * (TRT || link.shape < 0 ? 1 + link.shape : 1) / (TRT || link.shape > 0 ? 1 - link.shape : 1);
}

/* `away` leads the body out of the contact, and `sliding` is its velocity there against the other's. */
INLINE void add_contact(real *sums, vec arm, real gap, vec away, vec sliding, real mass)
{
    real overlap = CONTACT_GAP - gap;
    if (overlap <= 0)
        return;
    away /= max(length(away), (real)1e-9f);
    real leaving = dot(sliding, away), push = max(CONTACT_RATE * (CONTACT_RATE * overlap - 2 * leaving), (real)0);
    sliding -= leaving * away;
    real drag = min((real)CONTACT_RATE, FRICTION * push / (length(sliding) + 1e-20f));
    add_load(sums + LOAD_CONTACT, arm, overlap * mass * (push * away - drag * sliding));
    sums[LOAD_CONTACTS] += overlap;
}

/* With each face of the box that is not periodic, each resting body, and each neighbour. */
INLINE void add_contacts(const struct lattice *lattice, struct placed placed, const struct neighbours *neighbours,
                         const int at[3], vec centre, real distance, vec normal, real *sums)
{
    struct pattern pattern = pattern_at(lattice, cell_at(at));
    real own = placed.body->mass;
    vec slope;
    for (int i = 0; i < 2 * DIMENSIONS; i++) {
        int m = AXIS_OF(i / 2);
        bool cut = has_link(pattern.cut, i);
        if (!cut && !(MIRROR[m][~i & 1] && at[m] == (~i & 1) * (EXTENT[m] - 1)))
            continue;
        vec point =
            centre + FLOATS(VELOCITY[i]) * (cut ? link_fraction(link_of(lattice, link_number(pattern, i), 0)) : 0.5f);
        real gap = distance_at(lattice, placed, point, &slope);
        /* The body's own normal is smooth, but at its corners it may lead along the wall. */
        vec away = dot(slope, FLOATS(VELOCITY[i])) > 0.3f ? -slope : -FLOATS(VELOCITY[i]);
        add_contact(sums, point - placed.pivot, gap, away, velocity_at(placed, point), own);
    }
    for (int n = 0; n < neighbours->count; n++) {
        struct placed other = neighbours->list[n];
        real beyond = distance_at(lattice, other, centre, &slope), theirs = other.body->mass;
        if (beyond < SKIN)
            add_contact(sums, centre - placed.pivot, distance + beyond, slope - normal,
                        velocity_at(placed, centre) - velocity_at(other, centre),
                        other.body->free ? own * theirs / (own + theirs) : own);
    }
}
#endif

/* Each work-item leaves a row of loads. Ghosts are driven too, so they need no transfer. */
kernel void drive_fluid(LATTICE_PARAMETERS)
{
    OPEN_LATTICE(lattice, get_global_id(1));
    if (!has_row(&lattice, TABLE_BODY_ROWS))
        return;
    struct sweep sweep = sweep_start(&lattice, KEPT_NEXT);
    struct neighbours neighbours;
    find_neighbours(&lattice, &sweep, KEPT_NEXT, &neighbours);
    real sums[LOAD_VALUES] = {0};
    for (unsigned n = sweep.next; n < sweep.end; n += sweep.placed.body->team) {
        int cell[3], at[3];
        vec centre, normal;
        if (!sweep_holds(&sweep, n, cell, &centre))
            continue;
        real distance = distance_at(&lattice, sweep.placed, centre, &normal);
        bool has_it = is_deepest(&lattice, &sweep, &neighbours, centre, distance), is_own;
        for (int copy = 0; copy < COPIES && distance < SKIN; copy++) {
            if (!find_copy(&lattice, sweep.placed, cell, copy, at, &is_own))
                continue;
            vec force = has_it ? drive_cell(&lattice, sweep.placed, at, centre, distance, normal) : (vec)0;
            if (!is_own || lattice.launch.count == BODIES_START)
                continue;
            add_load(sums, centre - sweep.placed.pivot, force);
#if FREE_BODIES
            if (sweep.placed.body->free)
                add_contacts(&lattice, sweep.placed, &neighbours, at, centre, distance, normal, sums);
#endif
        }
    }
    EACH (k, FREE_BODIES ? LOAD_VALUES : LOAD_CONTACT)
        TABLE(&lattice, real, TABLE_BODY_ROWS)
    [(size_t)k * lattice.parameters.table_count[TABLE_BODY_ROWS] + get_global_id(0)] = sums[k];
}

kernel void fold_loads(LATTICE_PARAMETERS)
{
    OPEN_LATTICE(lattice, get_global_id(1));
    if (!has_row(&lattice, TABLE_BODY_FOLDS))
        return;
    global const real *rows = TABLE(&lattice, const real, TABLE_BODY_ROWS) + get_global_id(0) * ROWS_A_FOLD;
    for (size_t k = 0; k < LOAD_VALUES; k++) {
        real sum = 0;
        for (int n = 0; n < ROWS_A_FOLD; n++)
            sum += rows[k * lattice.parameters.table_count[TABLE_BODY_ROWS] + n];
        TABLE(&lattice, real, TABLE_BODY_FOLDS)[get_global_id(0) * LOAD_VALUES + k] = sum;
    }
}

#if FREE_BODIES
INLINE vec times(global const float (*rows)[3], vec v)
{
    return (vec)(dot(FLOATS(rows[0]), v), dot(FLOATS(rows[1]), v), dot(FLOATS(rows[2]), v));
}

INLINE void put_vector(global real *to, vec v)
{
    to[0] = v.x, to[1] = v.y, to[2] = v.z;
}

/* Each column of the rotation turns by the midpoint rule, and the three are then made square again. */
INLINE void turn_on(global real *rows, vec turn)
{
    vec columns[3];
    EACH (a, 2) {
        vec column = (vec)(rows[a], rows[3 + a], rows[6 + a]);
        columns[a] = column + cross(turn, column + 0.5f * cross(turn, column));
    }
    columns[0] /= sqrt(dot(columns[0], columns[0]));
    columns[2] = cross(columns[0], columns[1]);
    columns[2] /= sqrt(dot(columns[2], columns[2]));
    columns[1] = cross(columns[2], columns[0]);
    EACH (a, 3)
        rows[a] = columns[a].x, rows[3 + a] = columns[a].y, rows[6 + a] = columns[a].z;
}

/* Newton's and Euler's laws. The load has the inertia of the fluid inside at the last acceleration, as Feng and
 * Michaelides take it. */
INLINE void move_freely(global const struct moving_body *body, global const real *load, global real *pose)
{
    real contact = 1 / max(load[LOAD_CONTACTS], (real)1e-9f);
    vec force = FLOATS(load + LOAD_FORCE) + contact * FLOATS(load + LOAD_CONTACT) + FLOATS(body->weight);
    vec torque = turned_back(pose, FLOATS(load + LOAD_TORQUE) + contact * FLOATS(load + LOAD_CONTACT_TORQUE));
    vec velocity = FLOATS(pose + POSE_VELOCITY), spin = FLOATS(pose + POSE_SPIN), own_spin = turned_back(pose, spin);
    torque -= body->mass * cross(own_spin, times(body->inertia, own_spin));
    vec gain = force / body->mass;
    vec spin_gain = turned(pose, times(body->mobility, torque / body->mass));
    vec rest = FLOATS(pose + POSE_REST) + velocity + 0.5f * gain;
    put_vector(pose + POSE_CELL, FLOATS(pose + POSE_CELL) + floor(rest));
    put_vector(pose + POSE_REST, rest - floor(rest));
    turn_on(pose + POSE_ROTATION, spin + 0.5f * spin_gain);
    put_vector(pose + POSE_VELOCITY, velocity + gain);
    put_vector(pose + POSE_SPIN, spin + spin_gain);
    put_vector(pose + POSE_ACCELERATION, gain);
    put_vector(pose + POSE_SPIN_ACCELERATION, spin_gain);
}
#endif

/* One work-item a body. Between its two parts, the loads of several blocks are added up. */
kernel void settle_loads(LATTICE_PARAMETERS)
{
    OPEN_LATTICE(lattice, get_global_id(1));
    if (!has_row(&lattice, TABLE_MOVING_BODIES))
        return;
    global const struct moving_body *body =
        TABLE(&lattice, const struct moving_body, TABLE_MOVING_BODIES) + get_global_id(0);
    global real *load = TABLE(&lattice, real, TABLE_BODY_LOADS) + get_global_id(0) * LOAD_VALUES;
    global real *kept = TABLE(&lattice, real, TABLE_BODY_STATES) + get_global_id(0) * KEPT_VALUES;
    if (lattice.launch.count & LOADS_ADD) {
        real sums[LOAD_VALUES] = {0};
        for (unsigned n = body->first_fold; n < body->end_fold; n++)
            EACH (k, LOAD_VALUES)
                sums[k] += TABLE(&lattice, const real, TABLE_BODY_FOLDS)[n * LOAD_VALUES + k];
        EACH (k, LOAD_VALUES)
            load[k] = sums[k];
    }
    if (!(lattice.launch.count & LOADS_KEEP))
        return;
    EACH (k, LOAD_CONTACT)
        kept[KEPT_LOAD + k] = load[k] + (k < 3 ? body->buoyancy[k] : 0);
#if FREE_BODIES
    for (int k = 0; k < POSE_VALUES; k++)
        kept[KEPT_POSE + k] = kept[KEPT_NEXT + k];
    if (body->free)
        move_freely(body, load, kept + KEPT_NEXT);
#endif
}
