#include "app/case/setup.h"
#include "app/commands/commands.h"
#include "solver/plan/generate.h"

#include <stdio.h>

static bool parse_target(const char *name, enum target *target, struct error *error)
{
    for (*target = TARGET_OPENCL; *target < TARGET_COUNT; ++*target)
        if (!name || g_ascii_strcasecmp(name, target_names[*target]) == 0)
            return true;
    return error_set(error, ERROR_INPUT, "--target is \"%s\", and must be one of %s", name, flags[FLAG_TARGET].value);
}

/* Exported source runs elsewhere, so the limits of this machine's devices must not shape it. */
static bool plan_export(struct plan *plan, const struct setup *setup, enum target target, struct error *error)
{
    struct form form = form_of(&setup->problem);
    if (form.choices.schedule != SCHEDULE_AUTO && form.choices.schedule != SCHEDULE_PLAIN)
        return error_set(error, ERROR_INPUT, "--target %s exports only the plain schedule, and lattice.schedule is %s",
                         target_names[target], schedule_names[form.choices.schedule]);
    form.choices.schedule = SCHEDULE_PLAIN;
    const struct device_info roomy = {
        .name = "exported code",
        .has_double = true,
        .compute_units = 1,
        .vector_floats = 1,
        .memory = UINT64_C(1) << 50,
        .max_buffer = UINT64_C(1) << 50,
        .max_group = 256,
    };
    return plan_choose(plan, &form, 1, &roomy, error);
}

bool command_kernel(const struct arguments *arguments, struct error *error)
{
    enum target target;
    struct case_file *file = NULL;
    struct setup *setup = NULL;
    struct device_info device;
    struct plan plan;
    bool ok = parse_target(arguments->target, &target, error) &&
              case_load(&file, arguments->operands[0], (const char *const *)arguments->settings, error) &&
              (target == TARGET_OPENCL ? command_prepare(arguments, file, &setup, &device, &plan, error)
                                       : setup_open(&setup, file, error) && setup_build(setup, error) &&
                                             plan_export(&plan, setup, target, error));
    if (ok) {
        g_autofree char *source = generate_source(&plan, target);
        fputs(source, stdout);
    }
    g_clear_pointer(&setup, setup_close);
    g_clear_pointer(&file, case_free);
    return ok;
}
