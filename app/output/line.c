#include "app/output/line.h"

#include "app/output/labels.h"
#include "app/output/scene.h"
#include "app/picture/plot.h"

#include <math.h>

#define STEM "line-%s"

/* A row of the table: the distance from the start, x, y and z, then the fields, which are NaN in solids. */
enum { DISTANCE, POSITION, FIELDS = POSITION + 3 };

struct line {
    char *stem, *title;
    enum file_durability durability;
    struct units units;
    int dimensions, points;
    int along; /* the column to plot against */
    struct field_list fields;
    double *table;
};

static struct field_list fields_of(const struct problem *problem)
{
    static const enum field_base bases[] = {FIELD_UX, FIELD_UY, FIELD_UZ, FIELD_PRESSURE};
    struct field_list list = {0};
    for (enum field_form form = 0; form < (problem->means ? FORM_COUNT : 1); form++) {
        for (size_t i = 0; i < G_N_ELEMENTS(bases); i++)
            if (bases[i] != FIELD_UZ || problem->grid.dimensions == 3)
                list.items[list.count++] = (struct field){bases[i], form};
        for (int n = 0; n < problem->scalar_count; n++)
            list.items[list.count++] = problem_scalar_field(problem, n, form);
    }
    return list;
}

static double *row_of(const struct line *line, int point)
{
    return line->table + (size_t)point * (FIELDS + line->fields.count);
}

static bool write_table(const struct line *line, struct error *error)
{
    g_autoptr(GString) text = g_string_new(line->dimensions == 3 ? "x,y,z" : "x,y");
    for (int f = 0; f < line->fields.count; f++) {
        g_autofree char *name = field_name(line->fields.items[f]);
        g_string_append_printf(text, ",%s", name);
    }
    for (int i = 0; i < line->points; i++) {
        const double *row = row_of(line, i);
        for (int a = 0; a < line->dimensions; a++)
            g_string_append_printf(text, "%c%.12g", a ? ',' : '\n', row[POSITION + a]);
        for (int f = 0; f < line->fields.count; f++)
            g_string_append_printf(text, ",%.10g", isnan(row[FIELDS + f]) ? 0 : row[FIELDS + f]);
    }
    g_string_append_c(text, '\n');
    g_autofree char *path = g_strconcat(line->stem, ".csv", NULL);
    return file_save(path, text->str, text->len, line->durability, error);
}

/* A panel for each kind of quantity, and more for the fluctuations, which are on another scale. */
static bool write_plot(const struct line *line, struct error *error)
{
    struct plot plots[FIELD_LIST_MAX];
    struct curve curves[FIELD_LIST_MAX];
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    static const enum field_base kinds[] = {FIELD_VELOCITY, FIELD_PRESSURE, FIELD_TEMPERATURE, FIELD_SCALAR};
    static const char *const labels[] = {"velocity",     "pressure",     "temperature",     "scalars",
                                         "rms velocity", "rms pressure", "rms temperature", "rms scalars"};
    int count = 0;
    for (int panel = 0; panel < 8; panel++) {
        struct plot plot = {
            .x_label = line->along == DISTANCE ? "distance along the line" : scene_axis_name(line->along - POSITION),
            .y_label = labels[panel],
            .curves = curves + names->len,
            .x_unit = line->units.si ? "m" : NULL,
            .y_unit = label_unit(&line->units, (struct field){kinds[panel % 4], panel < 4 ? FORM_INSTANT : FORM_RMS})};
        for (int f = 0; f < line->fields.count; f++) {
            struct field field = line->fields.items[f];
            if (field_info(field.base)->dimension != field_info(kinds[panel % 4])->dimension ||
                (field.form == FORM_RMS) != (panel >= 4))
                continue;
            char *name = field_name(field);
            curves[names->len] = (struct curve){.label = name,
                                                .x = line->table + line->along,
                                                .y = line->table + FIELDS + f,
                                                .count = line->points,
                                                .stride = FIELDS + line->fields.count};
            g_ptr_array_add(names, name);
            plot.curve_count++;
        }
        if (plot.curve_count == 1 && kinds[panel % 4] == FIELD_SCALAR)
            plot.y_label = curves[names->len - 1].label;
        if (plot.curve_count == 1)
            curves[names->len - 1].label = NULL;
        if (plot.curve_count)
            plots[count++] = plot;
    }
    g_autofree char *path = g_strconcat(line->stem, ".png", NULL);
    return plot_save(path, line->title, plots, count, error);
}

static bool write_line(void *line, struct error *error)
{
    return write_table(line, error) && write_plot(line, error);
}

static void release_line(void *data)
{
    struct line *line = data;
    g_free(line->stem);
    g_free(line->title);
    g_free(line->table);
    g_free(line);
}

static int column_along(const struct line_request *request)
{
    int along = DISTANCE, moving = 0;
    for (int a = 0; a < 3; a++)
        if (request->from[a] != request->to[a]) {
            along = POSITION + a;
            moving++;
        }
    return moving == 1 ? along : DISTANCE;
}

static void place_points(struct line *line, const struct line_request *request, const struct units *units,
                         double (*points)[3])
{
    for (int i = 0; i < line->points; i++) {
        double share = (double)i / (line->points - 1), *row = row_of(line, i);
        for (int a = 0; a < 3; a++) {
            double offset = share * (request->to[a] - request->from[a]);
            points[i][a] = i + 1 < line->points ? request->from[a] + offset : request->to[a];
            row[DISTANCE] = hypot(row[DISTANCE], offset * units->dx);
        }
        units_to_user(units, points[i], row + POSITION);
    }
}

static bool read_line(struct line *line, const struct output_context *context, const struct line_request *request,
                      struct error *error)
{
    const struct setup *setup = context->setup;
    g_autofree double *coordinates = g_new(double, 3 * (size_t)line->points);
    g_autofree double *values = g_new(double, line->points);
    place_points(line, request, &setup->units, (double(*)[3])coordinates);
    const double(*points)[3] = (const double(*)[3])coordinates;
    for (int f = 0; f < line->fields.count; f++) {
        struct field field = line->fields.items[f];
        if (!simulation_read_points(context->simulation, context->slot, field, points, line->points, values, error))
            return false;
        for (int i = 0; i < line->points; i++)
            row_of(line, i)[FIELDS + f] = units_convert(units_of_field(&setup->units, field), values[i]);
    }
    return true;
}

bool line_save(const struct output_context *context, const struct line_request *request,
               enum file_durability durability, struct error *error)
{
    const struct setup *setup = context->setup;
    struct line *line = g_new(struct line, 1);
    *line = (struct line){.stem = g_strdup_printf("%s/" STEM, context->folder, request->name),
                          .title = g_strdup_printf("%s: line %s", setup->name, request->name),
                          .durability = durability,
                          .units = setup->units,
                          .dimensions = setup->units.dimensions,
                          .points = request->points,
                          .along = column_along(request),
                          .fields = fields_of(&setup->problem)};
    size_t bytes = sizeof(double) * line->points * (FIELDS + line->fields.count);
    line->table = g_malloc0(bytes);
    bool ok = read_line(line, context, request, error);
    if (ok && ranks_lead(setup->problem.ranks))
        return writer_submit(context->writer, (struct job){write_line, release_line, line, bytes, false}, error);
    release_line(line);
    return ok;
}

void line_add_names(GPtrArray *names, const struct line_request *request)
{
    g_ptr_array_add(names, g_strdup_printf(STEM ".csv", request->name));
    g_ptr_array_add(names, g_strdup_printf(STEM ".png", request->name));
}

double line_disk_bytes(const struct setup *setup, const struct line_request *request)
{
    return 50e3 + 15.0 * request->points * (3 + fields_of(&setup->problem).count);
}
