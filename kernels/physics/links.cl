/* The boundary rules. A cut link i returns f_opposite = back + share * g, where `back` comes from the cell's own state
 * after its collision, and g is the population that then streams in along i. No rule reads another cell.
 *
 * `shape` places a wall a fraction q along the link: it is 2q - 1 if q < 1/2, else 1 - 1/2q (Bouzidi). With TRT it is
 * (2q - 1) / (2q + 1): Ginzburg's central interpolation, which keeps a wall in place at any viscosity. On a
 * modelled wall it is MODELLED_SHAPE + q / (1 + q). */

struct link {
    unsigned info;
    scalar value, shape;
    scalar drive;                     /* the modulation at this step */
    scalar rise, expected, impedance; /* of a pressure opening: see operators/outlets.cl */
    bool at_rest;                     /* known when compiling, which spares the terms of a wall that moves */
};

/* The cell's state after its collision. Only links for which link_needs_flow holds read its moments. */
struct sender {
    scalar out, away; /* the populations along the link and against it */
    scalar density, j[DIMENSIONS];
};

/* Adds population i to its moments. */
INLINE void sender_add(struct sender *cell, int i, scalar f)
{
    cell->density += f;
    EACH (a, DIMENSIONS)
        cell->j[a] = ADD_SIGNED(cell->j[a], VELOCITY[i][a], f);
}

struct reply {
    scalar back;
    scalar rest; /* curved walls leak mass; if MASS_FIX, the rest population gets this, less share * g */
};

INLINE bool link_flows_out(struct link link)
{
    return (LINK_KIND(link.info) == LINK_OUTFLOW) == (link.drive >= 0);
}

INLINE bool link_needs_flow(struct link link)
{
    unsigned kind = LINK_KIND(link.info);
    return OPENINGS && kind != LINK_WALL && (kind > LINK_OUTFLOW || (SUCTION && link_flows_out(link)));
}

/* What a curved wall adds to bounce-back is wall_bend, and wall_share of the population that streams in. */
#if TRT
/* The central rule does not damp a flicker from step to step, which a moving wall close to a cell's centre feeds. So
 * such a link takes this share of away + g - out, which is also right for a linear profile. */
INLINE scalar wall_damping(struct link link)
{
    return 2 * fabs(link.value) * max(-link.shape, (scalar)0);
}

INLINE scalar wall_bend(struct link link, const struct sender *cell, scalar push)
{
    scalar central = link.shape * (cell->away + push);
    return link.at_rest ? central : central + wall_damping(link) * (cell->away - 2 * cell->out + push - central);
}

INLINE scalar wall_share(struct link link)
{
    return link.at_rest ? -link.shape : wall_damping(link) * (1 + link.shape) - link.shape;
}
#else
INLINE scalar wall_bend(struct link link, const struct sender *cell, scalar push)
{
    return link.shape * (link.shape > 0 ? cell->away - cell->out + push : cell->out);
}

INLINE scalar wall_share(struct link link)
{
    return max(-link.shape, (scalar)0);
}
#endif

/* A modelled wall slides fast under fluid with hardly any viscosity, and the rules above would let that flicker from
 * step to step. It takes Yu's, which is [(1 - q) g + q (out + away) - push] / (1 + q). */
INLINE bool link_is_modelled(struct link link)
{
    return WALL_MODEL && link.shape > MODELLED_SHAPE - 0.25f;
}

INLINE scalar modelled_bend(struct link link, const struct sender *cell, scalar push)
{
    return (link.shape - MODELLED_SHAPE) * (cell->out + cell->away + push) - cell->out;
}

INLINE scalar link_share(struct link link)
{
    if (!CURVED || (OPENINGS && LINK_KIND(link.info) != LINK_WALL))
        return 0;
    return link_is_modelled(link) ? 1 - 2 * (link.shape - MODELLED_SHAPE) : wall_share(link);
}

INLINE scalar sender_along(const struct sender *cell, int i)
{
    scalar sum = 0;
    EACH (a, DIMENSIONS)
        sum += VELOCITY[i][a] * cell->j[a];
    return sum;
}

/* One component of the outward normal of a link's pressure opening. */
INLINE scalar slanted_normal(unsigned info, int a)
{
    int face = LINK_FACE(info), first = LINK_SLOPE(info, 0), second = LINK_SLOPE(info, 1);
    int along = a == face / 2 ? (face & 1 ? SLOPE_STEPS : -SLOPE_STEPS) : a == (face / 2 + 1) % 3 ? first : second;
    return along / sqrt((scalar)(SLOPE_STEPS * SLOPE_STEPS + first * first + second * second));
}

/* The cell's momentum out through that opening. */
INLINE scalar sender_outward(const struct sender *cell, unsigned info)
{
    if (SLANTED) {
        scalar sum = 0;
        EACH (a, DIMENSIONS)
            sum += slanted_normal(info, a) * cell->j[a];
        return sum;
    }
    int face = LINK_FACE(info);
    scalar normal = face < 2 ? cell->j[0] : face < 4 ? cell->j[1] : cell->j[DIMENSIONS - 1];
    return face & 1 ? normal : -normal;
}

/* What the cell would send back against link i if it were in equilibrium, beyond its density. */
INLINE scalar sender_returning(const struct sender *cell, int i)
{
    scalar square = 0, lacked = 0, parallel = sender_along(cell, i);
    EACH (a, DIMENSIONS) {
        square += cell->j[a] * cell->j[a];
        lacked += VELOCITY[i][a] ? 0 : cell->j[a] * cell->j[a];
    }
    scalar returning = WEIGHT[i] * ((4.5f * parallel - 3) * parallel - 1.5f * square);
    /* As in fourth_moment: 1/24 on an edge, and -1/12 on an axis. */
    return LINKS == 18 ? returning + ((scalar)1 / 6 - 4.5f * WEIGHT[i]) * lacked : returning;
}

/* `value` is 6 w c.u_wall, with density 1: the local density would let the mass drift. */
INLINE struct reply send_to_wall(struct link link, const struct sender *cell)
{
    scalar push = link.value * link.drive, bend = !CURVED                  ? 0
                                                  : link_is_modelled(link) ? modelled_bend(link, cell, push)
                                                                           : wall_bend(link, cell, push);
    struct reply reply = {cell->out - push + bend, -bend};
    return reply;
}

/* By how much the density at an outlet falls where fluid comes back in: it has had to speed up from rest. Without that
 * loss, a backflow would feed itself. */
INLINE scalar backflow_loss(struct link link, const struct sender *cell)
{
    scalar inward = max(-sender_outward(cell, link.info), (scalar)0);
    return LINK_IS_EXIT(link.info) && link.expected >= 0 ? 1.5f * inward * inward : 0;
}

/* With 6, such fluid would just bring no momentum; more keeps sound across an inlet from growing. */
#define INFLOW_DAMPING 16

/* The population comes from a virtual cell, whose density puts the face at its target: see operators/outlets.cl. That
 * cell has this cell's velocity, except that fluid which comes in steeply loses its speed along the face. */
INLINE scalar send_to_pressure(struct link link, int i, const struct sender *cell)
{
    int face = LINK_FACE(link.info);
    scalar outward = sender_outward(cell, link.info), target = link.rise;
    struct sender beyond = *cell;
    if (outward < 0) {
        scalar square = 1e-30f, steep = 4 * outward * outward;
        EACH (a, DIMENSIONS)
            square += cell->j[a] * cell->j[a];
        scalar kept = max(1 + INFLOW_DAMPING * outward * steep / max(square, steep), (scalar)0);
        EACH (a, DIMENSIONS)
            beyond.j[a] = SLANTED ? kept * cell->j[a] + (1 - kept) * outward * slanted_normal(link.info, a)
                                  : cell->j[a] * (a == face / 2 ? 1 : kept);
        target -= backflow_loss(link, cell);
    }
    scalar density =
        2 * target - cell->density + link.impedance * (cell->density - target + ROOT_THREE * (outward - link.expected));
    return link.value + link.shape * link.drive + WEIGHT[i] * density + sender_returning(&beyond, i);
}

INLINE scalar send_to_opening(struct link link, int i, const struct sender *cell)
{
    unsigned kind = LINK_KIND(link.info);
    scalar given = link.value * link.drive;
    if (PRESSURE_OPENINGS && kind == LINK_PRESSURE)
        return send_to_pressure(link, i, cell);
    /* Bounce-back diverges where the fluid flows out, so there it is an equilibrium. That passes a little less than is
     * given where the flow converges, which `shape` makes up for: see operators/seals.cl. */
    if (SUCTION && link_flows_out(link))
        return sender_returning(cell, i) + WEIGHT[i] * (cell->density + 3 * sender_along(cell, i)) - 0.5f * given -
               link.shape * link.drive;
    return cell->out - given;
}

INLINE struct reply link_send(struct link link, int i, const struct sender *cell)
{
    struct reply reply = {0, 0};
    if (OPENINGS && LINK_KIND(link.info) != LINK_WALL)
        reply.back = send_to_opening(link, i, cell);
    else
        reply = send_to_wall(link, cell);
    return reply;
}

/* Completes a reply with the population that streamed in along its link, which must be finite even if its share is 0.
 */
INLINE struct reply link_arrive(struct link link, struct reply reply, scalar arrived)
{
    scalar shared = link_share(link) * arrived;
    reply.back += shared;
    reply.rest -= shared;
    return reply;
}
