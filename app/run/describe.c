#include "app/run/describe.h"

#include "app/output/outputs.h"
#include "app/run/history.h"
#include "app/run/progress.h"

#include <math.h>
#include <stdio.h>

#define STEPS "%" G_GINT64_FORMAT " steps"

static const double MILLIDARCY = 9.869233e-16;

/* A number in history.csv, with its comma. */
enum { BYTES_A_NUMBER = 16 };

static void describe_lattice(GString *text, const struct setup *setup)
{
    const struct problem *problem = &setup->problem;
    const struct grid *grid = &problem->grid;
    g_string_append(text, "lattice    ");
    for (int a = 0; a < grid->dimensions; a++)
        g_string_append_printf(text, "%s%d", a ? " x " : "", grid->cells[a]);
    g_string_append(text, " cells");
    if (problem->geometry.solid_cells > 0)
        g_string_append_printf(text, " (%.3g%% solid)",
                               100 * (double)problem->geometry.solid_cells / (double)grid_count(grid));
    g_string_append_printf(text, ", %s, %s, %s precision\n", stencil_get(problem->stencil)->name,
                           collision_names[problem->collision], precision_names[problem->choices.precision]);
    g_string_append_printf(text, "           dx %.4g, dt %.4g, tau %.5g, lattice speed %.3g\n", setup->units.dx,
                           setup->units.dt, problem->tau, problem->speed);
}

/* The price of each level. */
static void describe_levels(GString *text, const struct setup *setup)
{
    const struct problem *root = &setup->problem;
    for (int level = 1; level <= nest_finest_level(root); level++) {
        double cells = 0;
        int count = 0;
        struct box bounds = {0};
        EACH_PATCH (patch, root)
            if (patch->nest.level == level) {
                cells += (double)box_count(&patch->nest.box);
                bounds = box_around_both(bounds, &patch->nest.box);
                count++;
            }
        g_string_append_printf(text, "level %-4d dx %.4g, ", level, ldexp(setup->units.dx, -level));
        if (count > 1)
            g_string_append_printf(text, "%.0f cells in %d patches", cells, count);
        for (int a = 0; count == 1 && a < root->grid.dimensions; a++)
            g_string_append_printf(text, "%s%d%s", a ? " x " : "", box_side(&bounds, a),
                                   a + 1 < root->grid.dimensions ? "" : " cells");
        g_string_append_printf(text, ", %.2g%% of the work\n", 100 * ldexp(cells, level) / nest_updates(root));
    }
    if (root->nest.root)
        g_string_append_printf(
            text, "           %.0f cells in all, and 1/%.3g of the work of the finest everywhere\n", nest_cells(root),
            ldexp((double)grid_count(&root->grid), (root->grid.dimensions + 1) * nest_finest_level(root)) /
                nest_updates(root));
}

static void describe_reference(GString *text, const struct setup *setup)
{
    const struct reference *reference = &setup->reference;
    g_string_append(text, "reference  ");
    if (reference->length_known)
        g_string_append_printf(text, "Re %.6g, length %.4g, ", reference->reynolds, reference->length);
    g_string_append_printf(text, "velocity %.4g%s", reference->velocity,
                           reference->velocity_estimated ? " (estimated)" : "");
    if (reference->area > 0)
        g_string_append_printf(text, ", area %.4g", reference->area);
    if (reference->temperature_difference > 0)
        g_string_append_printf(text, ", temperature difference %.4g", reference->temperature_difference);
    g_string_append_printf(text, ", viscosity %.4g\n", setup->fluid.viscosity);
}

char *describe_run(const struct setup *setup, const struct plan *plan, const struct device_info *device)
{
    GString *text = g_string_new(NULL);
    describe_lattice(text, setup);
    describe_levels(text, setup);
    describe_reference(text, setup);
    const struct run_request *run = &setup->requests.run;
    g_string_append_printf(text, "run        until %stime %.6g (" STEPS ")\n",
                           !run->steady                 ? ""
                           : setup->requests.average.on ? "the means are known, at most to "
                                                        : "steady, at most to ",
                           units_time(&setup->units, run->steps), run->steps);
    g_autofree char *memory = g_format_size(plan->device_bytes);
    g_string_append_printf(text, "device     %s\n           %s schedule, %s layout, %s of memory\n", device->name,
                           schedule_names[plan->schedule], layout_names[plan->layout], memory);
    const struct ranks *ranks = plan->traits.ranks;
    if (ranks)
        g_string_append_printf(text, "           on each of %d ranks\n", ranks->count);
    if (traits_have_ghosts(&plan->traits)) {
        g_string_append_printf(text, "           in %d blocks; the first has",
                               MAX(plan->traits.choices.blocks, ranks_count(ranks)));
        for (int a = 0; a < plan->block.dimensions; a++)
            g_string_append_printf(text, a ? " x %d" : " %d", box_side(&plan->own, a));
        g_string_append_printf(text, " cells, and ghosts %d deep\n",
                               traits_ghost_layers(&plan->traits, plan->division.depth));
    }
    return g_string_free(text, FALSE);
}

static const char *kind_of(const struct setup *setup, int index)
{
    const struct surface *surface = &setup->problem.surfaces[index];
    if (surface->face >= 0 && setup->problem.grid.periodic[surface->face / 2])
        return "periodic";
    switch (surface->kind) {
    case SURFACE_SLIP:
        return "slip";
    case SURFACE_VELOCITY:
        return surface->flow_rate == 0 ? "inlet with a given velocity"
               : surface->developed    ? "inlet with a developed profile"
                                       : "inlet with a uniform profile";
    case SURFACE_PRESSURE:
        return setup_is_inlet(setup, index) ? "inlet with a given pressure" : "outlet";
    case SURFACE_WALL:
        break;
    }
    if (surface->rule != WALL_NO_SLIP)
        return surface_moves(surface) ? "moving wall, modelled" : "wall, modelled";
    return surface_moves(surface) ? "moving wall" : "wall";
}

static const char *manner_of(const struct surface *body)
{
    if (body->motion.kind)
        return body->motion.kind == MOTION_FREE ? "free" : "moves";
    return body->staircase ? "staircase" : "curved";
}

static void describe_surface(GString *text, const struct setup *setup, int index)
{
    const struct surface *surface = &setup->problem.surfaces[index];
    const struct surface_scales *scales = &setup->scales[index];
    const char *role = index < FACE_COUNT ? "face" : surface->shape ? "body" : surface->end ? "opening" : "port";
    g_string_append_printf(text, "%-10s %s: %s%s", role, surface->name, kind_of(setup, index),
                           surface->conductor.on ? ", conducts" : "");
    for (const struct scalar *scalar = setup->problem.scalars;
         scalar < setup->problem.scalars + setup->problem.scalar_count; scalar++) {
        bool is_flux = scalar->boundaries[index].kind == EXCHANGE_FLUX,
             of_heat = scalar - setup->problem.scalars < setup->problem.heat.on;
        if (scalar->boundaries[index].kind != EXCHANGE_NONE)
            g_string_append_printf(text, ", given %s%s", is_flux && of_heat ? "heat" : scalar->name,
                                   is_flux ? " flux" : "");
    }
    if (surface->shape) {
        g_string_append_printf(text, ", %s", manner_of(surface));
        if (scales->length > 0)
            g_string_append_printf(text, ", length %.4g (%.3g cells)", scales->length,
                                   scales->length / scales->spacing);
        if (scales->area > 0)
            g_string_append_printf(text, ", area %.4g", scales->area);
    }
    g_string_append_c(text, '\n');
}

char *describe_details(const struct setup *setup)
{
    GString *text = g_string_new(NULL);
    for (int i = 0; i < setup->problem.surface_count; i++)
        if (i < 2 * setup->problem.grid.dimensions || i >= FACE_COUNT)
            describe_surface(text, setup, i);
    struct history history = history_new(setup);
    double rows = (double)setup->requests.run.steps / (double)setup->requests.history_every;
    double bytes = outputs_disk_bytes(setup) + rows * (double)history_width(&history) * BYTES_A_NUMBER;
    history_clear(&history);
    g_autofree char *disk = g_format_size((uint64_t)fmin(bytes, 1e18));
    g_string_append_printf(text, "disk       up to %s, checkpoints aside\n", disk);
    return g_string_free(text, FALSE);
}

static double statistic(const struct outcome *outcome, const char *name, const char *suffix)
{
    g_autofree char *key = g_strconcat(name, suffix, NULL);
    return outcome_value(outcome, key);
}

static bool is_statistic(const char *name)
{
    return g_str_has_suffix(name, ".mean") || g_str_has_suffix(name, ".rms") || g_str_has_suffix(name, ".min") ||
           g_str_has_suffix(name, ".max") || g_str_has_suffix(name, ".mean_error");
}

char *describe_outcome(const struct outcome *outcome, const char *folder, bool si)
{
    GString *text = g_string_new(NULL);
    g_autofree char *duration = duration_text(outcome->wall_seconds);
    g_string_printf(text, "%s at time %.6g, after " STEPS " (%s, %.0f MLUPS)\n", status_names[outcome->status],
                    outcome->time, outcome->steps, duration, outcome->mlups);
    for (int i = 0; i < outcome->result_count && status_is_final(outcome->status); i++) {
        const struct result *result = &outcome->results[i];
        if (is_statistic(result->name) || isnan(result->value))
            continue;
        double mean = statistic(outcome, result->name, ".mean");
        if (isnan(mean) && si && g_regex_match_simple("^permeability(_[xyz])?$", result->name, 0, 0))
            g_string_append_printf(text, "  %-24s % .6g m2 = %.5g mD\n", result->name, result->value,
                                   result->value / MILLIDARCY);
        else if (isnan(mean))
            g_string_append_printf(text, "  %-24s % .6g\n", result->name, result->value);
        else
            g_string_append_printf(text, "  %-24s % -13.6g mean % -13.6g +- %-9.2g rms %.3g\n", result->name,
                                   result->value, mean, statistic(outcome, result->name, ".mean_error"),
                                   statistic(outcome, result->name, ".rms"));
    }
    g_string_append_printf(text, "results are in %s\n", folder);
    return g_string_free(text, FALSE);
}

void describe_remarks(const struct setup *setup, bool quiet)
{
    for (guint i = 0; i < setup->notes->len && !quiet; i++)
        fprintf(stderr, "note: %s\n", (const char *)setup->notes->pdata[i]);
    for (guint i = 0; i < setup->warnings->len; i++)
        fprintf(stderr, "warning: %s\n", (const char *)setup->warnings->pdata[i]);
}
