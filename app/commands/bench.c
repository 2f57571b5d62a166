#include "app/commands/commands.h"
#include "app/picture/plot.h"
#include "app/run/folder.h"
#include "solver/simulation/timing.h"

#include <stdio.h>
#include <unistd.h>

#define CHART "bench.png"
#define CAVITY "[domain]\nsize = 1, 1, 1\ncells = %d\n[fluid]\nreynolds = 100\n[boundary.ymax]\nvelocity = 1, 0, 0\n"

static const double SECONDS_A_ROW = 0.6;

struct bench {
    struct device device;
    double bandwidth; /* bytes a second */
    double roofline;  /* MLUPS, of the first row */
    GArray *bars;
    GStringChunk *labels;
};

static bool add_row(struct bench *bench, const char *name, const struct plan *plan, const struct problem *problem,
                    struct error *error)
{
    struct timing timing;
    if ((bench->bars->len == 0 && !timing_of_memory(&bench->bandwidth, &bench->device, error)) ||
        !timing_of_plan(&timing, plan, problem, &bench->device, SECONDS_A_ROW, error))
        return false;
    plan = &timing.plan;
    const char *schedule = schedule_names[plan->schedule], *layout = layout_names[plan->layout];
    const char *order = order_names[plan->traits.choices.order];
    const char *precision = precision_names[plan->traits.choices.precision];
    double roofline = timing_roofline(plan, bench->bandwidth);
    if (bench->bars->len == 0) {
        bench->roofline = roofline;
        printf("%s: %.4g GB/s to and from memory\n\n", bench->device.info.name, bench->bandwidth / 1e9);
        puts("schedule   layout  order      precision     MLUPS  bytes a cell  of roofline");
    }
    printf("%-10s %-7s %-10s %-9s %9.1f %13.1f %11.2fx%s%s\n", schedule, layout, order, precision, timing.mlups,
           (double)plan->device_bytes / (double)grid_count(&plan->traits.grid), timing.mlups / roofline,
           *name ? "  " : "", name);
    fflush(stdout);
    g_autofree char *label =
        g_strdup_printf("%s%s%s, %s, %s, %s", name, *name ? ": " : "", schedule, layout, order, precision);
    struct bar bar = {g_string_chunk_insert(bench->labels, label), timing.mlups, (int)plan->schedule - SCHEDULE_PLAIN};
    g_array_append_val(bench->bars, bar);
    return true;
}

/* A bench is one problem, so it takes a sweep's case as it stands, without [sweep]. */
static bool bench_case(struct bench *bench, const struct arguments *arguments, const char *path, struct error *error)
{
    struct case_file *file = NULL;
    struct prepared prepared = {0};
    bool ok = case_load(&file, path, (const char *const *)arguments->settings, error) &&
              command_prepare(arguments, file, &prepared, error) &&
              add_row(bench, case_name(file), &prepared.plan, &prepared.setup->problem, error);
    setup_close(prepared.setup);
    g_clear_pointer(&file, case_free);
    return ok;
}

/* Times `usual` with other choices, unless they go against the user's, cannot be planned or change nothing. */
static void add_variant(struct bench *bench, const struct plan *usual, const struct problem *problem,
                        struct choices other)
{
    struct traits traits = usual->traits;
    const struct choices asked = traits.choices;
    if ((asked.schedule && other.schedule && asked.schedule != other.schedule) ||
        (asked.layout && other.layout && asked.layout != other.layout) || (asked.order && other.order) ||
        (asked.precision && other.precision))
        return;
    traits.choices = (struct choices){MAX(asked.precision, other.precision), MAX(asked.layout, other.layout),
                                      MAX(asked.order, other.order), MAX(asked.schedule, other.schedule)};
    struct plan plan;
    struct error error;
    if (!plan_choose(&plan, &traits, 1, &bench->device.info, &error) ||
        (plan.schedule == usual->schedule && plan.layout == usual->layout && !other.order && !other.precision))
        return;
    if (!add_row(bench, "", &plan, problem, &error))
        fprintf(stderr, "warning: %s, %s: %s\n", schedule_names[plan.schedule], layout_names[plan.layout],
                error.message);
}

static void add_variants(struct bench *bench, const struct plan *usual, const struct problem *problem)
{
    add_variant(bench, usual, problem, (struct choices){.order = ORDER_X_SLOWEST});
    add_variant(bench, usual, problem, (struct choices){.precision = PRECISION_DOUBLE});
    add_variant(bench, usual, problem, (struct choices){.precision = PRECISION_FIXED16});
    for (enum schedule schedule = SCHEDULE_COUNT - 1; schedule > SCHEDULE_AUTO; schedule--) {
        /* It has one work-item a core, which would hold a GPU for longer than a display's driver allows. */
        if (schedule == SCHEDULE_WAVEFRONT && !bench->device.info.is_cpu)
            continue;
        for (enum layout layout = LAYOUT_SOA; layout < LAYOUT_COUNT; layout++)
            add_variant(bench, usual, problem, (struct choices){.schedule = schedule, .layout = layout});
    }
}

/* Large enough to leave the caches, and small enough for every variant to fit. */
static int cavity_side(const struct device_info *device)
{
    enum { MOST_BYTES_A_CELL = 400 };
    int side = device->is_cpu && device->compute_units <= 8 ? 128 : 256;
    while (side > 32 && (uint64_t)side * side * side * MOST_BYTES_A_CELL > device->memory)
        side -= 32;
    return side;
}

static bool bench_choices(struct bench *bench, const struct arguments *arguments, struct error *error)
{
    g_autofree char *text = g_strdup_printf(CAVITY, cavity_side(&bench->device.info));
    struct case_file *file = NULL;
    struct prepared prepared = {0};
    bool ok = case_parse(&file, "the cavity", text, strlen(text), error);
    for (char **setting = arguments->settings; ok && setting && *setting; setting++)
        ok = case_set(file, *setting, error);
    if (ok && (ok = command_prepare(arguments, file, &prepared, error))) {
        const int *cells = prepared.plan.traits.grid.cells;
        printf("A cavity of %d x %d x %d cells, %s, %s\n", cells[0], cells[1], cells[2],
               prepared.plan.set.stencil->name, collision_names[prepared.plan.traits.collision]);
        ok = add_row(bench, "default", &prepared.plan, &prepared.setup->problem, error);
    }
    if (ok)
        add_variants(bench, &prepared.plan, &prepared.setup->problem);
    setup_close(prepared.setup);
    g_clear_pointer(&file, case_free);
    return ok;
}

static bool save_chart(const struct bench *bench, const struct arguments *arguments, struct error *error)
{
    g_autofree char *folder = g_strdup(arguments->output);
    if (!folder && !folder_create("bench", &folder, error))
        return false;
    g_autofree char *path = g_build_filename(folder, CHART, NULL);
    /* Each case has a roofline of its own. */
    struct bar_chart chart = {bench->device.info.name,
                              "million cell updates a second",
                              (const struct bar *)(void *)bench->bars->data,
                              (int)bench->bars->len,
                              bench->roofline,
                              g_strv_length(arguments->operands) > 1 ? NULL : "one-step roofline"};
    int lock = -1;
    bool ok = folder_claim(folder, arguments->overwrite ? CLAIM_OVERWRITE : CLAIM_EMPTY, (const char *[]){CHART, NULL},
                           &lock, error) &&
              plot_save_bars(path, &chart, error);
    if (lock >= 0)
        close(lock);
    if (ok)
        printf("\nwrote %s\n", path);
    return ok;
}

bool command_bench(const struct arguments *arguments, struct error *error)
{
    struct device_info info;
    struct bench bench = {0};
    if (!device_find(arguments->device, &info, error) || !device_open(&bench.device, &info, error))
        return false;
    bench.bars = g_array_new(false, false, sizeof(struct bar));
    bench.labels = g_string_chunk_new(256);
    bool has_cases = arguments->operands[0];
    bool ok = has_cases || bench_choices(&bench, arguments, error);
    for (char **path = arguments->operands; ok && *path; path++)
        ok = bench_case(&bench, arguments, *path, error);
    ok = ok && ((has_cases && !arguments->output) || save_chart(&bench, arguments, error));
    g_array_unref(bench.bars);
    g_string_chunk_free(bench.labels);
    device_close(&bench.device);
    return ok;
}
