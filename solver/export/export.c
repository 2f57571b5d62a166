#include "solver/export/export.h"

#include <inttypes.h>

bool export_plan(struct plan *plan, const struct traits *traits, struct error *error)
{
    if (traits->choices.schedule != SCHEDULE_AUTO && traits->choices.schedule != SCHEDULE_PLAIN)
        return error_set(error, ERROR_INPUT, "only the plain schedule can be exported, and lattice.schedule is %s",
                         schedule_names[traits->choices.schedule]);
    if (traits->scalars.count > traits->scalars.heat || traits->scalars.source_fields)
        return error_set(error, ERROR_INPUT, "an export carries heat, but no [scalar] and no heat.source that varies");
    if (traits->wall_model || traits->synthetic_eddies || traits->held_flow)
        return error_set(error, ERROR_INPUT, "an export has no %s",
                         traits->wall_model  ? "wall model; set wall = no-slip on the walls and bodies"
                         : traits->held_flow ? "fluid.bulk_velocity; give fluid.acceleration instead"
                                             : "synthetic eddies; set turbulence = 0 on the inlets, or give "
                                               "initial.velocity");
    if (traits->moving)
        return error_set(error, ERROR_INPUT, "an export has no body that moves");
    if (traits->pass_limit)
        return error_set(error, ERROR_INPUT, "an export has one grid, and no [refine]");
    if (traits->permeameter)
        return error_set(error, ERROR_INPUT, "an export has no [permeability]; give fluid.acceleration instead");
    /* The source runs elsewhere, so the limits of this machine's devices must not shape it. */
    const struct device_info roomy = {.name = "exported code",
                                      .has_double = true,
                                      .compute_units = 1,
                                      .vector_floats = 1,
                                      .memory = UINT64_C(1) << 50,
                                      .max_buffer = UINT64_C(1) << 50,
                                      .max_group = 256};
    struct traits plain = *traits;
    plain.choices.schedule = SCHEDULE_PLAIN;
    plain.choices.blocks = 1;
    plain.scalars.solved = false;
    return plan_choose(plan, &plain, 1, &roomy, error) || error_context(error, "exporting the plain schedule");
}

static void describe_use(GString *text, const struct export_request *request, const struct plan *plan)
{
    const struct traits *traits = &plan->traits;
    g_string_append_printf(
        text,
        "/* A lattice Boltzmann flow, exported by lbmsim " LBMSIM_VERSION
        ": %d x %d x %d cells, %s, %s, %s precision.\n"
        " *\n"
        " * Use\n"
        " *   %s\n"
        " *   ./flow [STEPS [NEW-FILE]]    takes %" PRId64 " steps by default, and writes the flow to the file\n"
        " *\n"
        " *   Or define LBM_NO_MAIN, include this file, and call these with a struct lbm:\n"
        " *     lbm_open(&lbm)          allocates, and sets the case's initial flow; false without the memory\n"
        " *     lbm_step(&lbm, steps)   streams and collides\n"
        " *     lbm_read(&lbm, flow)    gives the flow, with zeros in solid cells\n"
        " *     lbm_write(&lbm, flow)   puts each cell in equilibrium with a flow\n"
        " *     lbm_close(&lbm)\n"
        " *   A flow is %s[z][y][x][5]: ux, uy, uz, pressure and temperature, in lattice units. In the case's:\n"
        "%s *\n",
        traits->grid.cells[0], traits->grid.cells[1], traits->grid.cells[2], plan->set.stencil->name,
        collision_names[traits->collision], precision_names[traits->choices.precision],
        request->target == TARGET_C ? "cc -O2 -march=native -fopenmp flow.c -lm -o flow"
                                    : "nvcc -O2 -arch=native flow.cu -o flow",
        request->steps, plan->storage.real_size == 8 ? "double" : "float", request->units);
}

static void describe_memory(GString *text, const struct plan *plan)
{
    static const char *const places[LAYOUT_COUNT] = {[LAYOUT_SOA] = "i * VALUE_PITCH + cell",
                                                     [LAYOUT_AOS] = "cell * VALUES + i",
                                                     [LAYOUT_PACKED] =
                                                         "i / 4 * 4 * VALUE_PITCH + cell * group_width(i / 4) + i % 4"};
    const struct placement *storage = &plan->storage;
    g_string_append_printf(
        text,
        " * Memory layout: %s, %s\n"
        " *   There are two copies of the populations. A step reads lbm.state[lbm.step %% 2] and writes "
        "the other.\n"
        " *   Population i of a cell is state[%s], where cell = %c",
        layout_names[plan->layout], order_names[plan->traits.choices.order], places[plan->layout],
        "xyz"[storage->axis[0]]);
    if (plan->traits.grid.dimensions == 3)
        g_string_append_printf(text, " + %" PRId64 " * %c", storage->row_pitch, "xyz"[storage->axis[1]]);
    g_string_append_printf(
        text,
        " + %" PRId64 " * %c,\n"
        " *   VALUES is %d and VALUE_PITCH is %" PRId64 ". It is stored just after the collision, minus WEIGHT[i], and "
        "moves along\n"
        " *   VELOCITY[i]. The box has no ghost cells: a byte a cell in TABLE_CLASSES leads to the "
        "links that walls cut.\n"
        " *\n"
        " * The sections follow in this order: a prelude, the constants of the lattice, the physics, "
        "addressing, the kernels\n"
        " * (`advance` is a step), the data of the case, and the functions above. */\n",
        storage->plane_pitch, "xyz"[storage->axis[2]], storage -> values, storage -> value_pitch);
}

bool export_source(const struct export_request *request, const struct plan *plan, char **source, struct error *error)
{
    g_autoptr(GString) data = g_string_new(NULL);
    g_autofree const struct operator_info **operators = operators_for(&plan->traits, true);
    struct inventory inventory = operators_inventory(operators);
    bool ok = listing_emit(data, request, plan, operators, inventory.tables, error);
    if (ok) {
        GString *text = g_string_new(NULL);
        describe_use(text, request, plan);
        describe_memory(text, plan);
        g_string_append(inventory.sources[false], inventory.sources[true]->str);
        g_autofree char *code =
            generate_exported_source(plan, request->target, inventory.sources[false]->str, data->str);
        *source = g_string_free(g_string_append(text, code), false);
    }
    inventory_clear(&inventory);
    return ok;
}
