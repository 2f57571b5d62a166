/* From a cut and the surface that owns it to the numbers of kernels/physics/links.cl. */
#include "solver/boundary/tables.h"

void cut_point(const struct stencil *stencil, const struct cut *cut, const int at[3], double point[3])
{
    for (int a = 0; a < 3; a++)
        point[a] = at[a] + 0.5 + (double)cut->fraction * stencil->c[cut->direction][a];
}

/* What a rule is made from. */
struct crossing {
    const struct surface *surface;
    double point[3], velocity[3];
    double weight, along; /* of the link, and c.velocity */
    double shape;         /* 0 half way */
};

static enum link_kind flow_rule(const struct crossing *crossing, bool timed_pressure, struct rule *rule)
{
    const struct surface *surface = crossing->surface;
    const double *u = crossing->velocity;
    double w = crossing->weight;
    if (surface->kind == SURFACE_PRESSURE) {
        rule->value = timed_pressure ? 6 * w * function_at(&surface->pressure, crossing->point) : 0;
        return timed_pressure ? LINK_PRESSURE : LINK_ABSORBING;
    }
    rule->value = 6 * w * crossing->along;
    if (surface->kind != SURFACE_VELOCITY) {
        rule->shape = crossing->shape;
        return LINK_WALL;
    }
    double outward = u[surface->face / 2] * (surface->face & 1 ? 1 : -1);
    rule->shape = w * (4.5 * crossing->along * crossing->along - 1.5 * (u[0] * u[0] + u[1] * u[1] + u[2] * u[2]));
    return outward > 0 ? LINK_OUTFLOW : LINK_INFLOW;
}

static enum link_kind heat_rule(const struct crossing *crossing, struct rule *rule)
{
    const struct surface *surface = crossing->surface;
    double given = surface->thermal == THERMAL_INSULATED ? 0 : function_at(&surface->thermal_value, crossing->point);
    if (surface->thermal == THERMAL_TEMPERATURE) {
        rule->value = 2 * crossing->weight * given;
        rule->shape = crossing->shape;
        return LINK_TEMPERATURE;
    }
    rule->value = given;
    rule->shape = crossing->along;
    return surface->kind == SURFACE_PRESSURE ? LINK_CONVECTED : LINK_FLUX;
}

struct rule rule_of(const struct tables *tables, const struct cut *cut, const int at[3], int i, unsigned cut_bits,
                    unsigned drive)
{
    const struct population_set *set = &tables->plan->set;
    const struct surface *surface = &tables->problem->surfaces[cut->surface];
    struct crossing crossing = {.surface = surface, .weight = set->weight[i]};
    cut_point(set->stencil, cut, at, crossing.point);
    for (int a = 0; a < set->stencil->dimensions && !cut->pinned; a++) {
        crossing.velocity[a] = function_at(&surface->velocity[a], crossing.point);
        crossing.along += set->c[i][a] * crossing.velocity[a];
    }
    /* A near wall takes a share of what arrives along the link, so with nothing arriving it counts as half way. */
    double q = cut->fraction;
    crossing.shape = q >= 0.5 ? 1 - 0.5 / q : cut_bits >> (i ^ 1) & 1 ? 0 : 2 * q - 1;

    struct rule rule = {0};
    enum link_kind kind = i < set->flow_links ? flow_rule(&crossing, tables->plan->form.timed_pressure, &rule)
                                              : heat_rule(&crossing, &rule);
    rule.ruled = (kind != LINK_WALL && kind != LINK_FLUX) || rule.value != 0 || rule.shape != 0;
    rule.sharing = (kind == LINK_WALL || kind == LINK_TEMPERATURE) && rule.shape < 0;
    rule.unique = kind == LINK_ABSORBING || q != 0.5;
    rule.info = LINK_INFO((unsigned)kind, (unsigned)i, (unsigned)MAX(surface->face, 0), rule.ruled ? drive : 0);
    return rule;
}
