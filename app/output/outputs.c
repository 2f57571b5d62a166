#include "app/output/outputs.h"

#include "app/output/field_files.h"
#include "app/output/frames.h"
#include "app/output/image.h"
#include "app/output/line.h"
#include "app/output/surface.h"

enum { FIELD_FILE_KINDS = 2 }; /* [vtk] and [array] */

struct outputs {
    struct output_context context;
    struct image *images;
    int image_count;
    struct field_files files[FIELD_FILE_KINDS];
    struct series_list *series;
    /* Once a run has a checkpoint it is worth the wait: its final files must be safe before that checkpoint goes. */
    enum file_durability durability;
    bool finished;
};

static struct series_list *list_series(const struct requests *requests)
{
    struct series_list *list = series_list_new();
    for (int i = 0; i < requests->image_count; i++)
        image_add_series(list, &requests->images[i]);
    field_files_add_series(list, requests);
    return list;
}

bool outputs_open(struct outputs **outputs, const struct output_context *context, int64_t resumed_step,
                  struct error *error)
{
    const struct requests *requests = &context->setup->requests;
    const struct ranks *ranks = context->setup->problem.ranks;
    if (!ranks_agree(ranks, true, error))
        return false;
    struct outputs *opened = *outputs = g_new(struct outputs, 1);
    *opened = (struct outputs){.context = *context,
                               .images = g_new(struct image, requests->image_count),
                               .image_count = requests->image_count,
                               .series = ranks_lead(ranks) ? list_series(requests) : series_list_new(),
                               .durability = resumed_step >= 0 ? FILE_SYNCED : FILE_CACHED};
    bool ok = series_list_start(opened->series, context->folder, context->writer, resumed_step, error);
    for (int i = 0; i < opened->image_count; i++)
        image_open(&opened->images[i], &opened->context, &requests->images[i],
                   frames_after(resumed_step, requests->images[i].every));
    for (int i = 0; i < FIELD_FILE_KINDS; i++)
        field_files_open(&opened->files[i], &opened->context, i, resumed_step);
    return ok;
}

void outputs_close(struct outputs *outputs)
{
    if (!outputs)
        return;
    series_list_end(outputs->series);
    /* The run may start again in this folder, and must not meet its old frames. The writer keeps any error. */
    struct error kept;
    if (!outputs->finished)
        writer_drain(outputs->context.writer, &kept);
    for (int i = 0; i < outputs->image_count; i++)
        image_close(&outputs->images[i]);
    series_list_free(outputs->series);
    g_free(outputs->images);
    g_free(outputs);
}

static int64_t step_of(int64_t frame, int64_t every)
{
    return every ? frame * every : INT64_MAX;
}

int64_t outputs_next_step(const struct outputs *outputs)
{
    int64_t step = INT64_MAX;
    for (int i = 0; i < outputs->image_count; i++)
        step = MIN(step, step_of(outputs->images[i].next_frame, outputs->images[i].request->every));
    for (int i = 0; i < FIELD_FILE_KINDS; i++)
        step = MIN(step, step_of(outputs->files[i].next_frame, outputs->files[i].every));
    return step;
}

static bool has_wall_shear(const struct field *fields, int count)
{
    while (count > 0 && fields[count - 1].base != FIELD_WALL_SHEAR)
        count--;
    return count > 0;
}

/* For the frames that are due at a step, or with -1 for the final files. */
static bool measure_walls(const struct outputs *outputs, int64_t step, struct error *error)
{
    bool needed = step < 0 && outputs->context.setup->requests.surface_count > 0;
    for (const struct image *image = outputs->images; image < outputs->images + outputs->image_count; image++)
        if (step < 0 || step == step_of(image->next_frame, image->request->every))
            needed |= image->request->walls || has_wall_shear(&image->request->field, 1);
    for (const struct field_files *files = outputs->files; files < outputs->files + FIELD_FILE_KINDS; files++)
        if (step < 0 || step == step_of(files->next_frame, files->every))
            needed |= has_wall_shear(files->request->fields.items, files->request->fields.count);
    return !needed || simulation_measure_walls(outputs->context.simulation, outputs->context.slot, error);
}

bool outputs_write_due(struct outputs *outputs, int64_t step, struct error *error)
{
    bool ok = series_list_claim(outputs->series, step, error) && measure_walls(outputs, step, error);
    for (struct image *image = outputs->images; ok && image < outputs->images + outputs->image_count; image++)
        if (step == step_of(image->next_frame, image->request->every))
            ok = image_write_frame(image, outputs->durability, error);
    for (struct field_files *files = outputs->files; ok && files < outputs->files + FIELD_FILE_KINDS; files++)
        if (step == step_of(files->next_frame, files->every))
            ok = field_files_write_frame(files, error);
    return ok;
}

bool outputs_flush(struct outputs *outputs, struct error *error)
{
    outputs->durability = FILE_SYNCED;
    bool ok = true;
    for (int i = 0; ok && i < FIELD_FILE_KINDS; i++)
        ok = field_files_list(&outputs->files[i], FILE_SYNCED, error);
    return ok && writer_drain(outputs->context.writer, error) && series_list_sync(outputs->series, error);
}

bool outputs_finish(struct outputs *outputs, int64_t step, enum ending ending, struct error *error)
{
    const struct requests *requests = &outputs->context.setup->requests;
    bool final = ending != ENDING_DIVERGED;
    bool ok = outputs->durability == FILE_CACHED || outputs_flush(outputs, error);
    outputs->finished = true;
    ok = ok && (!final || measure_walls(outputs, -1, error));
    for (int i = 0; ok && i < outputs->image_count; i++)
        ok = image_finish(&outputs->images[i], step, ending, outputs->durability, error);
    for (int i = 0; ok && final && i < requests->line_count; i++)
        ok = line_save(&outputs->context, &requests->lines[i], outputs->durability, error);
    for (int i = 0; ok && final && i < requests->surface_count; i++)
        ok = surface_save(&outputs->context, &requests->surfaces[i], step, outputs->durability, error);
    for (int i = 0; ok && i < FIELD_FILE_KINDS; i++)
        ok = field_files_list(&outputs->files[i], outputs->durability, error) &&
             (!final || field_files_write_final(&outputs->files[i], step, outputs->durability, error));
    return ok;
}

char **outputs_names(const struct requests *requests)
{
    GPtrArray *names = g_ptr_array_new();
    for (int i = 0; i < requests->image_count; i++)
        image_add_names(names, &requests->images[i]);
    for (int i = 0; i < requests->line_count; i++)
        line_add_names(names, &requests->lines[i]);
    for (int i = 0; i < requests->surface_count; i++)
        surface_add_names(names, &requests->surfaces[i]);
    field_files_add_names(names, requests);
    struct series_list *series = list_series(requests);
    series_list_describe(series, requests->run.steps, names);
    series_list_free(series);
    g_ptr_array_add(names, NULL);
    return (char **)g_ptr_array_free(names, FALSE);
}

double outputs_disk_bytes(const struct setup *setup)
{
    double bytes = field_files_disk_bytes(setup);
    for (int i = 0; i < setup->requests.image_count; i++)
        bytes += image_disk_bytes(setup, &setup->requests.images[i]);
    for (int i = 0; i < setup->requests.line_count; i++)
        bytes += line_disk_bytes(setup, &setup->requests.lines[i]);
    for (int i = 0; i < setup->requests.surface_count; i++)
        bytes += surface_disk_bytes(setup, &setup->requests.surfaces[i]);
    return bytes;
}
