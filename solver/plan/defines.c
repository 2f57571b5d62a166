#include "solver/plan/defines.h"

#include "solver/plan/crossings.h"
#include "solver/plan/scalar_storage.h"
#include "solver/plan/schedule.h"
#include "solver/plan/storage.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

void defines_add(GString *text, const char *name, int64_t value)
{
    g_string_append_printf(text, "#define %s %" PRId64 "%s\n", name, value, value > INT32_MAX ? "L" : "");
}

static void append_scalar(GString *text, const struct plan *plan, double value)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    bool single = plan->storage.real_size == 4;
    g_string_append(text, g_ascii_formatd(digits, sizeof digits, single ? "%.8e" : "%.16e", value));
    g_string_append(text, single ? "f" : "");
}

static void define_scalar(GString *text, const struct plan *plan, const char *name, double value)
{
    g_string_append_printf(text, "#define %s ", name);
    append_scalar(text, plan, value);
    g_string_append_c(text, '\n');
}

/* A table of `rows` numbers, or of rows of `columns` numbers. Without a plan they are whole. */
static void table(GString *text, const struct plan *plan, const char *name, int rows, int columns, const double *values)
{
    g_string_append_printf(text, "CONSTANT %s %s[%d]", plan ? "scalar" : "int", name, rows);
    if (columns > 1)
        g_string_append_printf(text, "[%d]", columns);
    g_string_append(text, " = {");
    for (int n = 0; n < rows * columns; n++) {
        g_string_append(text, !n ? "" : n % (plan ? 4 : 8 * columns) ? ", " : ",\n    ");
        g_string_append(text, columns > 1 && n % columns == 0 ? "{" : "");
        if (plan)
            append_scalar(text, plan, values[n]);
        else
            g_string_append_printf(text, "%d", (int)values[n]);
        g_string_append(text, columns > 1 && n % columns == columns - 1 ? "}" : "");
    }
    g_string_append(text, "};\n");
}

static void emit_types(GString *text, const struct plan *plan, int lanes)
{
    const char *scalar = plan->storage.real_size == 8 ? "double" : "float";
    g_string_append_printf(text,
                           "#define KERNEL_SOURCE\n#define STORED %s\ntypedef STORED stored;\ntypedef %s scalar;\n",
                           plan->traits.choices.precision == PRECISION_FIXED16 ? "uint" : scalar, scalar);
    g_string_append_printf(text, "typedef %s%.0d real;\n", scalar, lanes > 1 ? lanes : 0);
    if (plan->storage.sparse)
        g_string_append_printf(text, "#define WHOLE %s\n", plan->storage.real_size == 8 ? "ulong" : "uint");
    /* A CPU folds 64-bit offsets into its addresses; a GPU would spend two registers on each. */
    g_string_append_printf(text, "typedef %s offset;\n", plan->division.lanes > 1 ? "long" : "unsigned");
    defines_add(text, "LANES", lanes);
}

static void emit_switches(GString *text, const struct plan *plan)
{
    const struct traits *traits = &plan->traits;
    defines_add(text, "REGULARIZED", traits->collision == COLLISION_REGULARIZED);
    defines_add(text, "TRT", traits->collision == COLLISION_TRT);
    defines_add(text, "FORCED", traits->forced);
    defines_add(text, "RHEOLOGY", traits->rheology);
    defines_add(text, "SINGLE", plan->storage.real_size == 4);
    defines_add(text, "INPUTS", traits->inputs);
    defines_add(text, "SMAGORINSKY", traits->smagorinsky);
    defines_add(text, "WALL_MODEL", traits->wall_model);
    defines_add(text, "SCALARS", traits->scalars.count);
    defines_add(text, "BUOYANT", traits->scalars.buoyant);
    defines_add(text, "MEANS", traits->means);
    defines_add(text, "BODIES", traits->bodies);
    defines_add(text, "CURVED", traits->curved);
    defines_add(text, "MASS_FIX", traits->curved && !traits_seals_bodies(traits));
    defines_add(text, "OPENINGS", traits_has_openings(traits));
    defines_add(text, "PRESSURE_OPENINGS", traits->pressure_openings);
    defines_add(text, "GAUGE", traits_have_gauge(traits));
    defines_add(text, "REFINED", traits->pass_limit > 0);
    defines_add(text, "SUCTION", traits->suction);
    defines_add(text, "SLANTED", traits->slanted);
    defines_add(text, "OPEN_MIRRORS", traits->permeameter);
    defines_add(text, "FREE_BODIES", traits->free_bodies);
    defines_add(text, "MODULATED", traits->modulated);
    define_scalar(text, plan, "ROOT_THREE", sqrt(3));
    define_scalar(text, plan, "TRT_MAGIC", TRT_MAGIC);
}

static int norm_of(const int c[3])
{
    return abs(c[0]) + abs(c[1]) + abs(c[2]);
}

/* 3 w by norm. Rounded to floats one by one they would return 1 + 3e-8 of the momentum at every step, so the diagonals
 * are rounded down or up until the weight left for the axes is a float. */
static void odd_weights(const struct plan *plan, double odd[4])
{
    const struct stencil *stencil = plan->set.stencil;
    int along_x[4] = {0};
    for (int i = 0; i < stencil->links; i++)
        along_x[norm_of(stencil->c[i])] += stencil->c[i][0] != 0;
    for (int norm = 0; norm < 4; norm++)
        odd[norm] = 3 * stencil->weight_by_norm[norm];
    for (int attempt = 0; plan->storage.real_size == 4 && attempt < 64; attempt++) {
        int norm = along_x[3] ? 3 : 2, ulps = attempt & 1 ? -(attempt + 1) / 2 : attempt / 2;
        odd[2] = (float)odd[2];
        odd[norm] = (float)(3 * stencil->weight_by_norm[norm]);
        odd[norm] += ldexp(ulps, ilogb(odd[norm]) - 23);
        odd[1] = (1 - along_x[2] * odd[2] - along_x[3] * odd[3]) / along_x[1];
        if ((float)odd[1] == odd[1])
            break;
    }
}

static void emit_stencil(GString *text, const struct plan *plan)
{
    const struct population_set *set = &plan->set;
    int d = set->stencil->dimensions;
    defines_add(text, "DIMENSIONS", d);
    defines_add(text, "LINKS", set->links);
    defines_add(text, "REST", set->links);
    defines_add(text, "POPULATIONS", set->count);
    defines_add(text, "MOMENTS", set->moments);
    defines_add(text, "DENSITY", 0);
    defines_add(text, "MOMENTUM", 1);
    double stress[9], velocity[MAX_POPULATIONS * 3], odd[MAX_POPULATIONS], by_norm[4];
    for (int n = 0; n < d * d; n++)
        stress[n] = n / d == n % d ? 1 + d + n % d : 2 * d + n / d + n % d;
    odd_weights(plan, by_norm);
    for (int i = 0; i < set->count; i++) {
        int norm = norm_of(set->c[i]);
        odd[i] = by_norm[norm];
        for (int k = 0; k < 3; k++)
            velocity[3 * i + k] = set->c[i][k];
    }
    table(text, NULL, "STRESS", d, d, stress);
    table(text, NULL, "VELOCITY", set->count, 3, velocity);
    table(text, plan, "WEIGHT", set->count, 1, set->weight);
    table(text, plan, "ODD_WEIGHT", set->links, 1, odd);
}

/* The stencil and the block along the axes of memory. */
static void emit_movement(GString *text, const struct plan *plan)
{
    const struct population_set *set = &plan->set;
    const struct placement *storage = &plan->storage;
    double axis[3], extent[3], periodic[3], mirror[6], shift[MAX_POPULATIONS * 3], reflected[MAX_POPULATIONS * 3];
    for (int m = 0; m < 3; m++) {
        int a = storage->axis[m];
        axis[m] = a;
        extent[m] = storage->extent[m];
        periodic[m] = plan->block.periodic[a];
        for (int side = 0; side < 2; side++)
            mirror[2 * m + side] = plan->block.mirror[2 * a + side] && !plan->block.periodic[a];
        for (int i = 0; i < set->count; i++) {
            int c[3] = {set->c[i][0], set->c[i][1], set->c[i][2]};
            shift[3 * i + m] = c[a];
            c[a] = -c[a];
            reflected[3 * i + m] = population_find(set, c);
        }
    }
    double neighbour[MAX_POPULATIONS];
    for (int i = 0; i < set->count; i++)
        neighbour[i] = (double)(storage_cell(storage, set->c[i]) - storage->first_cell);
    table(text, NULL, "AXIS", 3, 1, axis);
    table(text, NULL, "EXTENT", 3, 1, extent);
    table(text, NULL, "PERIODIC", 3, 1, periodic);
    table(text, NULL, "MIRROR", 3, 2, mirror);
    table(text, NULL, "SHIFT", set->count, 3, shift);
    table(text, NULL, "REFLECTED", set->count, 3, reflected);
    table(text, NULL, "NEIGHBOUR", set->count, 1, neighbour);
}

static void emit_storage(GString *text, const struct plan *plan)
{
    const struct placement *storage = &plan->storage;
    defines_add(text, "SLOTS", plan->slots);
    defines_add(text, "GHOSTS", traits_have_ghosts(&plan->traits));
    defines_add(text, "IN_PLACE", storage->in_place);
    defines_add(text, "SPARSE", storage->sparse);
    defines_add(text, "ROW_LISTS", schedule_info(plan->schedule)->row_lists);
    defines_add(text, "STORES_MOMENTS", storage->moments);
    defines_add(text, "FIXED16", plan->traits.choices.precision == PRECISION_FIXED16);
    defines_add(text, "WORDS", storage->words);
    defines_add(text, "VALUES", storage->values);
    defines_add(text, "GROUP", storage->group);
    defines_add(text, "PARTS", storage->parts);
    defines_add(text, "GROUPS_A_PART", storage->groups_a_part);
    defines_add(text, "FIRST_CELL", storage->first_cell);
    defines_add(text, "ROW_PITCH", storage->row_pitch);
    defines_add(text, "PLANE_PITCH", storage->plane_pitch);
    defines_add(text, "SLOT_PITCH", storage->slot_pitch);
    defines_add(text, "STATE_PITCH", storage->state_pitch);
    defines_add(text, "VALUE_PITCH", storage->value_pitch);
    for (int typed = 0; typed < 2; typed++) {
        g_string_append(text, typed ? "#define STATE_PARAMETERS" : "#define STATE_BUFFERS");
        for (int n = 0; n < storage->copies * storage->parts; n++)
            g_string_append_printf(text, "%s %sstate%d", n ? "," : "", typed ? "global stored *" : "", n);
        g_string_append_c(text, '\n');
    }
}

static void emit_scalars(GString *text, const struct plan *plan)
{
    const struct scalar_traits *traits = &plan->traits.scalars;
    struct scalar_storage storage = scalar_storage_of(plan);
    double first[ARRAY_KINDS], tile[3 * TILINGS], brick[3 * TILINGS];
    for (int kind = 0; kind < ARRAY_KINDS; kind++)
        first[kind] = storage.first[kind];
    for (int n = 0; n < 3 * TILINGS; n++) {
        tile[n] = storage.tilings[n / 3].tile[n % 3];
        brick[n] = storage.tilings[n / 3].brick[n % 3];
    }
    g_string_append_printf(text, "#define SCALAR %s\n", plan->storage.real_size == 8 ? "double" : "float");
    defines_add(text, "SCALAR_WALKS", storage.tilings[TILING_FLOWS].brick[2] > 1);
    defines_add(text, "HEAT", traits->heat);
    defines_add(text, "CONDUCTORS", traits->conductors);
    defines_add(text, "SOURCE_FIELDS", traits->source_fields);
    defines_add(text, "ARRAY_PITCH", storage.pitch);
    defines_add(text, "ARRAY_SLACK", storage.slack);
    define_scalar(text, plan, "TURBULENT_PRANDTL", TURBULENT_PRANDTL);
    table(text, NULL, "FIRST_ARRAY", ARRAY_KINDS, 1, first);
    table(text, NULL, "SCALAR_TILE", TILINGS, 3, tile);
    table(text, NULL, "SCALAR_BRICK", TILINGS, 3, brick);
    crossings_emit(text, plan);
}

void defines_emit(GString *text, const struct plan *plan, int lanes)
{
    emit_types(text, plan, lanes);
    emit_switches(text, plan);
    emit_stencil(text, plan);
    emit_movement(text, plan);
    emit_storage(text, plan);
    if (plan->traits.scalars.count)
        emit_scalars(text, plan);
}
