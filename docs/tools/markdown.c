#include "docs/tools/manual.h"

#include "app/case/formula.h"
#include "app/case/limits.h"
#include "app/input/airfoil.h"
#include "app/input/mask.h"
#include "app/input/mesh.h"
#include "app/input/sheet.h"
#include "solver/model/field.h"

#include <stdio.h>

static void print_section(enum section_id id)
{
    const struct section_type *type = &section_types[id];
    printf("\n### `[%s%s]`\n\n%s\n", type->name, type->example_name ? ".NAME" : "", type->help);
    if (type->options->key)
        puts("\n| Key | Takes | Default | Meaning |\n|---|---|---|---|");
    for (const struct option *option = type->options; option->key; option++) {
        g_autofree char *takes = option_takes(option), *preset = option_default(option),
                        *meaning = option_meaning(id, option);
        printf("| `%s` | %s | %s | %s |\n", option->key, takes, preset, meaning);
    }
}

static void print_fields(void)
{
    puts("\n## Fields\n\n| Field | Meaning | With `[average]` |\n|---|---|---|");
    for (int base = 0; base < FIELD_BASE_COUNT; base++) {
        const struct field_info *info = field_info((enum field_base)base);
        printf("| `%s` | %s | ", info->name, info->description);
        if (info->has_statistics)
            printf("`mean_%s`, `rms_%s`", info->name, info->name);
        puts(" |");
    }
}

static void print_limits(void)
{
    static const struct {
        const char *what;
        int64_t most;
    } limits[] = {
        {"Bytes in a case file", LIMIT_FILE_BYTES},
        {"Sections", LIMIT_SECTIONS},
        {"Keys in a section", LIMIT_SECTION_KEYS},
        {"Bytes in the name of a section or a parameter", LIMIT_NAME_BYTES},
        {"Bytes in a formula, with its parameters of position written out", LIMIT_FORMULA_BYTES},
        {"Cells along an axis", LIMIT_AXIS_CELLS},
        {"Cells", LIMIT_CELLS},
        {"Steps", LIMIT_STEPS},
        {"Triangles in a mesh", MESH_MAX_TRIANGLES},
        {"Pixels in a mask", MASK_MAX_PIXELS},
        {"Voxels in a file", SCAN_MAX_VOXELS},
        {"Points of an airfoil", AIRFOIL_MAX_POINTS},
        {"Bytes in a CSV file", SHEET_MAX_BYTES},
        {"Pixels across an image", LIMIT_IMAGE_WIDTH},
        {"Points on a line", LIMIT_LINE_POINTS},
        {"Frames in a series", LIMIT_FRAMES},
        {"Keys in a sweep", LIMIT_SWEEP_KEYS},
        {"Points in a sweep", LIMIT_SWEEP_POINTS},
    };
    puts("\n## Limits\n\nA case past one of these is refused before it runs.\n\n| What | At most |\n|---|--:|");
    for (size_t i = 0; i < G_N_ELEMENTS(limits); i++) {
        g_autoptr(GString) digits = g_string_new(NULL);
        g_string_printf(digits, "%" G_GINT64_FORMAT, limits[i].most);
        for (gssize at = (gssize)digits->len - 3; at > 0; at -= 3)
            g_string_insert_c(digits, at, ',');
        printf("| %s | %s |\n", limits[i].what, digits->str);
    }
}

void print_markdown(void)
{
    puts("\n## Sections and keys");
    for (int id = 0; id < SECTION_COUNT; id++)
        print_section((enum section_id)id);
    print_fields();
    g_autofree char *functions = g_strjoinv("`, `", (char **)formula_functions);
    printf("\n## Functions\n\n`%s`\n", functions);
    print_limits();
}
