#include "app/commands/commands.h"
#include "app/output/outputs.h"
#include "app/run/describe.h"
#include "app/run/folder.h"
#include "app/run/summary.h"
#include "app/sweep/sweep.h"

#include <stdio.h>
#include <unistd.h>

#define GEOMETRY_PICTURE "geometry.png"

static bool choose_plan(struct plan *plan, const struct setup *setup, const struct case_file *file,
                        const struct device_info *device, struct error *error)
{
    struct form form = form_of(&setup->problem);
    return plan_choose(plan, &form, 1, device, error) || error_context(error, "%s", case_path(file));
}

bool command_prepare(const struct arguments *arguments, const struct case_file *file, struct setup **setup,
                     struct device_info *device, struct plan *plan, struct error *error)
{
    /* The first plan refuses a grid too large for the device before its geometry is built. */
    return setup_open(setup, file, error) && device_find(arguments->device, device, error) &&
           choose_plan(plan, *setup, file, device, error) && setup_build(*setup, error) &&
           choose_plan(plan, *setup, file, device, error);
}

static bool write_files(const struct arguments *arguments, const struct summary *summary, struct error *error)
{
    const char *folder = arguments->output;
    g_autofree char *picture = g_build_filename(folder, GEOMETRY_PICTURE, NULL);
    int lock = -1;
    if (!folder_claim(folder, arguments->overwrite ? CLAIM_OVERWRITE : CLAIM_EMPTY, 0, &lock, error))
        return false;
    bool ok = folder_reserve_all(folder, (const char *[]){SUMMARY_FILE, GEOMETRY_PICTURE, NULL}, error) &&
              summary_save(summary, folder, FILE_CACHED, error) &&
              outputs_draw_geometry(summary->setup, picture, error);
    close(lock);
    if (ok && !arguments->quiet)
        printf("wrote %s and %s in %s\n", SUMMARY_FILE, GEOMETRY_PICTURE, folder);
    return ok;
}

static bool check_single(const struct arguments *arguments, const struct case_file *file, struct error *error)
{
    struct setup *setup = NULL;
    struct device_info device;
    struct plan plan;
    bool ok = command_prepare(arguments, file, &setup, &device, &plan, error);
    if (ok) {
        g_autofree char *run = describe_run(setup, &plan, &device);
        g_autofree char *details = describe_details(setup);
        if (!arguments->quiet)
            printf("%s%s", run, details);
        fflush(stdout);
        describe_remarks(setup, arguments->quiet);
        struct summary summary = {.setup = setup, .plan = &plan, .device = device.name, .status = STATUS_CHECKED};
        ok = !arguments->output || write_files(arguments, &summary, error);
    }
    g_clear_pointer(&setup, setup_close);
    return ok;
}

/* Every point is validated, and the first is described. */
static bool check_sweep(const struct arguments *arguments, const struct case_file *file, struct error *error)
{
    struct device_info device;
    struct sweep *sweep = NULL;
    struct case_file *first = NULL;
    if (!device_find(arguments->device, &device, error) || !sweep_open(&sweep, file, (struct shard){0}, &device, error))
        return false;
    g_autofree char *text = sweep_describe(sweep);
    if (!arguments->quiet)
        printf("%sthe first point:\n", text);
    bool ok = sweep_point_case(sweep, 0, &first, error) && check_single(arguments, first, error);
    g_clear_pointer(&first, case_free);
    sweep_close(sweep);
    return ok;
}

bool command_check(const struct arguments *arguments, struct error *error)
{
    struct case_file *file = NULL;
    if (!case_load(&file, arguments->operands[0], (const char *const *)arguments->settings, error))
        return false;
    bool ok = case_is_sweep(file) ? check_sweep(arguments, file, error) : check_single(arguments, file, error);
    case_free(file);
    return ok;
}
