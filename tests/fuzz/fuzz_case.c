/* Feeds the case reader, and what follows it up to a built problem. A case that is accepted has to mean the same once
 * it has been written out and read again. The examples make good seeds, with their grids cut down. */
#include "app/case/document.h"
#include "app/case/entry.h"
#include "app/setup/setup.h"
#include "app/sweep/points.h"

#include <string.h>

enum { MOST_CELLS_BUILT = 4096, MOST_BODIES_BUILT = 8 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Files have their own fuzzers, and a made-up path could name anything on the machine. */
static bool names_a_file(const struct case_file *file)
{
    for (guint s = 0; s < file->sections->len; s++) {
        const struct section *section = file->sections->pdata[s];
        for (guint i = 0; i < section->entries->len; i++)
            if (entry_is_path(section->entries->pdata[i]) ||
                strcasestr(((struct entry *)section->entries->pdata[i])->value, "table"))
                return true;
    }
    return false;
}

static void check_refusal(const struct error *error)
{
    if (error->kind != ERROR_INPUT || !g_str_has_prefix(error->message, "fuzz.ini:"))
        g_error("a refusal without a place: %s", error->message);
}

static void check_round_trip(const struct setup *setup)
{
    g_autofree char *text = setup_text(setup, "."), *fingerprint = setup_fingerprint(setup);
    struct case_file *file = NULL;
    struct setup *again = NULL;
    struct error error;
    if (!case_parse(&file, "again.ini", text, strlen(text), &error) || !setup_open(&again, file, &error) ||
        !setup_build(again, true, &error) || !setup_matches(again, fingerprint, &error))
        g_error("%s\n%s", error.message, text);
    setup_close(again);
    case_free(file);
}

static void try_case(const struct case_file *file)
{
    struct setup *setup = NULL;
    struct error error;
    if (!setup_open(&setup, file, &error)) {
        check_refusal(&error);
    } else if (grid_count(&setup->problem.grid) <= MOST_CELLS_BUILT &&
               setup->problem.surface_count <= FACE_COUNT + MOST_BODIES_BUILT) {
        if (setup_build(setup, true, &error)) {
            check_round_trip(setup);
            g_free(setup_remedy(setup, TROUBLE_BLOWN_UP, 0.3));
        } else {
            check_refusal(&error);
        }
    }
    setup_close(setup);
}

static void try_sweep(const struct case_file *file)
{
    struct points points;
    struct case_file *last = NULL;
    struct error error;
    if (points_expand(&points, file, &error) && points_case(&points, points.count - 1, &last, &error))
        try_case(last);
    case_free(last);
    points_clear(&points);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct case_file *file = NULL;
    struct error error;
    if (!case_parse(&file, "fuzz.ini", (const char *)data, size, &error))
        check_refusal(&error);
    else if (!names_a_file(file))
        (case_is_sweep(file) ? try_sweep : try_case)(file);
    case_free(file);
    return 0;
}
