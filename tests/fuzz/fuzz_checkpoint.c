/* Feeds the checkpoint reader. The input's first byte says how the rest becomes a file:
 *   0  as it is, which tries the container;
 *   1  as content under valid checksums;
 *   2  as edits to real content, which reach the history and the simulation's stream. */
#include "app/files/file.h"
#include "app/run/checkpoint.h"
#include "app/run/container.h"
#include "app/run/folder.h"

#include <stdlib.h>

static const char case_source[] = "[domain]\ncells = 8, 6\n[fluid]\nviscosity = 0.1\n"
                                  "[boundary.xmin]\ntype = inlet\nvelocity = 0.05, 0\n[boundary.xmax]\ntype = outlet\n"
                                  "[run]\nuntil = 100 steps\n[average]\nfrom = 0\n";

struct bench {
    struct resources resources;
    struct run *run;
    char *path;
    GByteArray *content; /* of a real checkpoint */
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void require(bool ok, const struct error *error)
{
    if (!ok)
        g_error("%s", error->message);
}

static bool write_bytes(void *array, struct stream *stream, struct error *error)
{
    return stream_transfer(stream, ((GByteArray *)array)->data, ((GByteArray *)array)->len, error);
}

static bool read_all_bytes(void *array, struct stream *stream, struct error *error)
{
    for (uint8_t byte; stream_transfer(stream, &byte, 1, error);)
        g_byte_array_append(array, &byte, 1);
    return false;
}

static void open_bench(struct bench *bench)
{
    struct resources *resources = &bench->resources;
    struct error error;
    struct case_file *file = NULL;
    struct point point = {.folder = g_dir_make_tmp("lbmsim-fuzz-XXXXXX", NULL)};
    struct device_info device;
    struct plan plan;
    require(case_parse(&file, "fuzz.ini", case_source, strlen(case_source), &error) &&
                setup_open(&point.setup, file, &error) && setup_build(point.setup, true, &error),
            &error);
    case_free(file);
    struct traits traits = traits_of(&point.setup->problem);
    bench->run = run_new(resources, point);
    bench->path = g_build_filename(point.folder, CHECKPOINT_FILE, NULL);
    require(device_find(NULL, &device, &error) && device_open(&resources->device, &device, &error) &&
                plan_choose(&plan, &traits, 1, &device, &error) &&
                simulation_open(&resources->simulation, &plan, &resources->device, &error) &&
                run_load(bench->run, 0, &error),
            &error);
    bench->run->state.watch.due = 1;
    struct step_request asked = {.measures = MEASURE_TOTALS};
    require(simulation_run(resources->simulation, &asked, &error), &error);
    history_add(&bench->run->history, 0, &(struct reading){point.setup, &asked.sample, 1, 1});
    require(checkpoint_save(bench->run, &error) && run_load(bench->run, 0, &error), &error);
    bench->content = g_byte_array_new();
    container_read(bench->path, NULL, read_all_bytes, bench->content, &error);
}

/* Each edit is a place, in two bytes, and a new value. */
static GByteArray *edited(const GByteArray *content, const uint8_t *edits, size_t size)
{
    GByteArray *copy = g_byte_array_append(g_byte_array_new(), content->data, content->len);
    for (size_t i = 0; i + 3 <= size; i += 3)
        copy->data[(edits[i] | edits[i + 1] << 8) % copy->len] = edits[i + 2];
    return copy;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static struct bench bench;
    if (!bench.run)
        open_bench(&bench);
    if (size == 0)
        return 0;
    struct error error;
    int mode = data[0] % 3;
    g_autoptr(GByteArray) bytes = mode == 2 ? edited(bench.content, data + 1, size - 1)
                                            : g_byte_array_append(g_byte_array_new(), data + 1, (guint)size - 1);
    require(mode == 0 ? file_save(bench.path, bytes->data, bytes->len, FILE_CACHED, &error)
                      : container_write(bench.path, NULL, write_bytes, bytes, &error),
            &error);
    if (run_load(bench.run, 0, &error))
        require(simulation_run(bench.resources.simulation,
                               &(struct step_request){.steps = 3, .measures = MEASURE_TOTALS}, &error),
                &error);
    else
        require(error.kind == ERROR_INPUT, &error);
    return 0;
}
