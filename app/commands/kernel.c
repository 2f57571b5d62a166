#include "app/commands/commands.h"
#include "app/setup/setup.h"
#include "solver/export/export.h"

#include <stdio.h>

static bool parse_target(const char *name, enum target *target, struct error *error)
{
    for (*target = TARGET_OPENCL; *target < TARGET_COUNT; ++*target)
        if (!name || g_ascii_strcasecmp(name, target_names[*target]) == 0)
            return true;
    return error_set(error, ERROR_INPUT, "--target is \"%s\", and must be one of %s", name, flags[FLAG_TARGET].value);
}

static char *describe_units(const struct setup *setup)
{
    static const char *const names[] = {"temperature", "velocity", "pressure"};
    static const enum dimension dimensions[] = {DIMENSION_TEMPERATURE, DIMENSION_VELOCITY, DIMENSION_PRESSURE};
    GString *text = g_string_new(NULL);
    g_string_printf(text, " *     a cell is %.12g long, and a step lasts %.12g\n", setup->units.dx, setup->units.dt);
    for (int n = !setup->problem.heat.on; n < 3; n++) {
        struct conversion conversion = units_of(&setup->units, dimensions[n]);
        g_string_append_printf(text, " *     %s = %.12g * value + %.12g\n", names[n], conversion.scale,
                               conversion.offset);
    }
    const struct problem *problem = &setup->problem;
    double scale = units_of(&setup->units, DIMENSION_PRESSURE).scale;
    for (int a = 0; a < 3; a++)
        if (problem->gravity[a] != 0)
            g_string_append_printf(
                text, " *       + %.12g * (%c - %.12g) for the fluid's weight, where %c counts cells from 0\n",
                scale * problem->gravity[a], "xyz"[a], problem -> datum[a] - 0.5, "xyz"[a]);
    return g_string_free(text, false);
}

static bool export_case(struct setup *setup, enum target target, char **source, struct error *error)
{
    struct traits traits = traits_of(&setup->problem);
    struct plan plan;
    /* The first plan refuses what cannot be exported before the geometry is built. */
    if (!export_plan(&plan, &traits, error) || !setup_build(setup, true, error))
        return false;
    traits = traits_of(&setup->problem);
    if (!export_plan(&plan, &traits, error))
        return false;
    g_autofree char *units = describe_units(setup);
    struct export_request request = {target, &setup->problem, setup->requests.run.steps, units};
    return export_source(&request, &plan, source, error);
}

static bool generate_for_device(const struct arguments *arguments, const struct case_file *file, char **source,
                                struct error *error)
{
    struct prepared prepared = {0};
    bool ok = command_prepare(arguments, file, &prepared, error);
    *source = ok ? generate_source(&prepared.plan, NULL) : NULL;
    setup_close(prepared.setup);
    return ok;
}

bool command_kernel(const struct arguments *arguments, struct error *error)
{
    enum target target;
    struct case_file *file = NULL;
    struct setup *setup = NULL;
    g_autofree char *source = NULL;
    bool ok = parse_target(arguments->target, &target, error) &&
              case_load(&file, arguments->operands[0], (const char *const *)arguments->settings, error) &&
              (target == TARGET_OPENCL ? generate_for_device(arguments, file, &source, error)
                                       : setup_open(&setup, file, error) && export_case(setup, target, &source, error));
    if (ok)
        fputs(source, stdout);
    g_clear_pointer(&setup, setup_close);
    g_clear_pointer(&file, case_free);
    return ok;
}
