#include "solver/plan/generate.h"

#include "solver/opencl/program.h"
#include "solver/plan/facts.h"

const char *const target_names[] = {"opencl", "c", "cuda", NULL};

static void include(GString *text, const char *const *paths)
{
    for (; *paths; paths++)
        g_string_append_printf(text, "\n/* ---- %s ---- */\n\n%s", *paths, kernel_file(*paths));
}

#define INCLUDE(text, ...) include(text, (const char *const[]){__VA_ARGS__, NULL})

static void emit_common(GString *text, const struct plan *plan, const char *prelude, int lanes)
{
    INCLUDE(text, prelude);
    g_string_append(text, "\n/* ---- generated facts ---- */\n\n");
    facts_emit(text, plan, lanes);
    sums_emit(text, plan);
    INCLUDE(text, "shared.h", "physics/moments.cl", "physics/collide.cl", "physics/links.cl", "lattice/address.cl",
            "lattice/boundary.cl");
    if (lanes == 1)
        INCLUDE(text, "lattice/state.cl", "lattice/gather.cl", "lattice/cells.cl");
}

char *generate_source(const struct plan *plan, enum target target)
{
    (void)target;
    GString *text = g_string_new(NULL);
    emit_common(text, plan, "prelude/opencl.h", plan->division.lanes);
    facts_emit_schedule(text, plan);
    if (plan->storage.in_place)
        INCLUDE(text, "schedules/lists.cl");
    g_autofree char *schedule = g_strdup_printf("schedules/%s.cl", schedule_names[plan->schedule]);
    INCLUDE(text, schedule);
    return g_string_free(text, false);
}

char *generate_measuring_source(const struct plan *plan)
{
    GString *text = g_string_new(NULL);
    emit_common(text, plan, "prelude/opencl.h", 1);
    facts_emit_measuring(text, plan);
    INCLUDE(text, "measure/cell.cl", "measure/transfer.cl", "measure/totals.cl", "measure/surfaces.cl",
            "measure/adapt.cl", "measure/fields.cl");
    return g_string_free(text, false);
}
