#include "app/case/setup.h"
#include "app/commands/commands.h"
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
    static const char *const names[] = {"velocity", "pressure", "temperature"};
    static const enum dimension dimensions[] = {DIMENSION_VELOCITY, DIMENSION_PRESSURE, DIMENSION_TEMPERATURE};
    GString *text = g_string_new(NULL);
    g_string_printf(text, " *     a cell is %.12g long, and a step lasts %.12g\n", setup->units.dx, setup->units.dt);
    for (int n = 0; n < 2 + setup->problem.heat.on; n++) {
        struct conversion conversion = units_of(&setup->units, dimensions[n]);
        g_string_append_printf(text, " *     %s = %.12g * value + %.12g\n", names[n], conversion.scale,
                               conversion.offset);
    }
    return g_string_free(text, false);
}

static bool export_case(struct setup *setup, enum target target, char **source, struct error *error)
{
    struct form form = form_of(&setup->problem);
    struct plan plan;
    if (!export_plan(&plan, &form, error) || !setup_build(setup, error))
        return false;
    g_autofree char *units = describe_units(setup);
    struct export_request request = {target, &setup->problem, setup->requests.run.steps, units};
    return export_source(&request, &plan, source, error);
}

static bool generate_for_device(const struct setup *setup, const char *choice, char **source, struct error *error)
{
    struct form form = form_of(&setup->problem);
    struct device_info device;
    struct plan plan;
    if (!device_find(choice, &device, error) || !plan_choose(&plan, &form, 1, &device, error))
        return false;
    *source = generate_source(&plan);
    return true;
}

bool command_kernel(const struct arguments *arguments, struct error *error)
{
    enum target target;
    struct case_file *file = NULL;
    struct setup *setup = NULL;
    g_autofree char *source = NULL;
    bool ok = parse_target(arguments->target, &target, error) &&
              case_load(&file, arguments->operands[0], (const char *const *)arguments->settings, error) &&
              setup_open(&setup, file, error) &&
              (target == TARGET_OPENCL ? generate_for_device(setup, arguments->device, &source, error)
                                       : export_case(setup, target, &source, error));
    if (ok)
        fputs(source, stdout);
    g_clear_pointer(&setup, setup_close);
    g_clear_pointer(&file, case_free);
    return ok;
}
