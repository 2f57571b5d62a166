#include "app/output/field_files.h"

#include "app/output/frames.h"

#define VTK_STEM "fields"
#define VTK_PATTERN VTK_STEM "/#.vti"
#define ARRAY_PATTERN "arrays/%s-#.npy"

struct listing_job {
    char *path;
    int64_t first, end;
    double interval;
    enum file_durability durability;
};

static enum volume_format format_of(const struct requests *requests, bool arrays)
{
    return arrays ? FORMAT_NUMPY : requests->vtk.compress ? FORMAT_VTK_ZLIB : FORMAT_VTK;
}

void field_files_open(struct field_files *files, const struct output_context *context, bool arrays,
                      int64_t resumed_step)
{
    const struct requests *requests = &context->setup->requests;
    const struct volume_request *request = arrays ? &requests->array : &requests->vtk;
    *files = (struct field_files){.context = context,
                                  .request = request,
                                  .format = format_of(requests, arrays),
                                  .every = request->fields.count ? request->every : 0};
    if (!files->every)
        return;
    files->next_frame = frames_after(resumed_step, files->every);
    /* The user may have moved the first frames away. */
    for (; !arrays && files->first_frame < files->next_frame; files->first_frame++) {
        g_autofree char *name = frames_path(VTK_PATTERN, files->first_frame);
        if (file_exists(context->folder, name))
            break;
    }
}

/* Frame -1 stands for the final files. */
static bool save(const struct field_files *files, int64_t frame, int64_t step, enum file_durability durability,
                 struct error *error)
{
    const struct output_context *context = files->context;
    const struct field_list *fields = &files->request->fields;
    struct volume_contents contents = {files->format, *fields, files->request->region, context->setup->units,
                                       units_time(&context->setup->units, step)};
    if (files->format != FORMAT_NUMPY) {
        g_autofree char *name = frame < 0 ? g_strdup(VTK_STEM ".vti") : frames_path(VTK_PATTERN, frame);
        g_autofree char *path = g_build_filename(context->folder, name, NULL);
        return fields->count == 0 || volume_save(context, &contents, path, durability, error);
    }
    bool ok = true;
    for (int i = 0; ok && i < fields->count; i++) {
        g_autofree char *field = field_name(fields->items[i]), *pattern = g_strdup_printf(ARRAY_PATTERN, field);
        g_autofree char *name = frame < 0 ? g_strconcat(field, ".npy", NULL) : frames_path(pattern, frame);
        g_autofree char *path = g_build_filename(context->folder, name, NULL);
        contents.fields = (struct field_list){1, {fields->items[i]}};
        ok = volume_save(context, &contents, path, durability, error);
    }
    return ok;
}

static bool write_listing(void *data, struct error *error)
{
    const struct listing_job *job = data;
    g_autoptr(GString) text = volume_collection(VTK_PATTERN, job->first, job->end, job->interval);
    return file_save(job->path, text->str, text->len, job->durability, error);
}

static void release_listing(void *data)
{
    g_free(((struct listing_job *)data)->path);
    g_free(data);
}

bool field_files_list(struct field_files *files, enum file_durability durability, struct error *error)
{
    if (files->format == FORMAT_NUMPY || files->next_frame == files->first_frame ||
        !ranks_lead(files->context->setup->problem.ranks))
        return true;
    files->listed_frames = files->next_frame;
    struct listing_job listing = {g_build_filename(files->context->folder, VTK_STEM ".pvd", NULL), files->first_frame,
                                  files->next_frame, units_time(&files->context->setup->units, files->every),
                                  durability};
    struct job job = {write_listing, release_listing, g_memdup2(&listing, sizeof listing), .fenced = true};
    return writer_submit(files->context->writer, job, error);
}

bool field_files_write_frame(struct field_files *files, struct error *error)
{
    int64_t frame = files->next_frame++;
    /* A long list is rewritten ever more rarely, so that its cost stays in proportion to the frames. */
    bool stale = files->next_frame - files->listed_frames > files->listed_frames / 32;
    return save(files, frame, frame * files->every, FILE_CACHED, error) &&
           (!stale || field_files_list(files, FILE_CACHED, error));
}

bool field_files_write_final(const struct field_files *files, int64_t step, enum file_durability durability,
                             struct error *error)
{
    return save(files, -1, step, durability, error);
}

void field_files_add_names(GPtrArray *names, const struct requests *requests)
{
    if (requests->vtk.fields.count)
        g_ptr_array_add(names, g_strdup(VTK_STEM ".vti"));
    if (requests->vtk.fields.count && requests->vtk.every)
        g_ptr_array_add(names, g_strdup(VTK_STEM ".pvd"));
    for (int i = 0; i < requests->array.fields.count; i++) {
        g_autofree char *name = field_name(requests->array.fields.items[i]);
        g_ptr_array_add(names, g_strconcat(name, ".npy", NULL));
    }
}

void field_files_add_series(struct series_list *list, const struct requests *requests)
{
    if (requests->vtk.fields.count)
        series_list_add(list, g_strdup(VTK_PATTERN), requests->vtk.every);
    for (int i = 0; i < requests->array.fields.count; i++) {
        g_autofree char *name = field_name(requests->array.fields.items[i]);
        series_list_add(list, g_strdup_printf(ARRAY_PATTERN, name), requests->array.every);
    }
}

/* Compression gains little on flowing floats, so it is not counted on. */
double field_files_disk_bytes(const struct setup *setup)
{
    double bytes = 0;
    for (int arrays = 0; arrays < 2; arrays++) {
        const struct volume_request *request = arrays ? &setup->requests.array : &setup->requests.vtk;
        const int *count = request->region.count;
        struct volume_contents contents = {.format = format_of(&setup->requests, arrays), .units = setup->units};
        int64_t files = 1 + frames_after(setup->requests.run.steps, request->every);
        for (int i = 0; i < request->fields.count; i++) {
            struct storage storage = volume_storage(&contents, request->fields.items[i]);
            bytes += (double)files * count[0] * count[1] * count[2] * storage.components * storage.component_bytes;
        }
    }
    return bytes;
}
