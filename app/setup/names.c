/* Refuses names that would collide in the results. Letter case does not set two apart, as some disks ignore it. */
#include "app/setup/stages.h"

/* `owners` leads from each name taken to what has it. */
static void reserve(GHashTable *owners, const char *const *names, const char *owner)
{
    for (; *names; names++)
        g_hash_table_insert(owners, g_strdup(*names), g_strdup(owner));
}

static bool claim(GHashTable *owners, const struct heading *heading, const char *prefix, const char *suffix,
                  struct error *error)
{
    g_autofree char *name = g_strconcat(prefix, heading->name, suffix, NULL);
    g_autofree char *folded = g_utf8_casefold(name, -1);
    const char *owner = g_hash_table_lookup(owners, folded);
    if (owner)
        return heading_fail(heading, error, "needs another name: in the results, \"%s\" would collide with %s", name,
                            owner);
    g_hash_table_insert(owners, g_steal_pointer(&folded), g_strdup_printf("[%s]", heading->title));
    return true;
}

static bool check_quantities(const struct settings *settings, struct error *error)
{
    static const enum section_id sections[] = {SECTION_BOUNDARY, SECTION_BODY, SECTION_PROBE};
    g_autoptr(GHashTable) owners = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    reserve(owners, face_names, "a face");
    reserve(owners, (const char *const[]){"bulk", NULL}, "the means over the box");
    for (size_t s = 0; s < G_N_ELEMENTS(sections); s++)
        for (int i = 0; i < settings_count(settings, sections[s]); i++) {
            const struct heading *heading = settings_get(settings, sections[s], i);
            bool is_face = heading->id == SECTION_BOUNDARY && g_strv_contains(face_names, heading->name);
            if (!is_face && !claim(owners, heading, "", "", error))
                return false;
        }
    return true;
}

static bool check_files(const struct settings *settings, struct error *error)
{
    g_autoptr(GHashTable) owners = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    reserve(owners, (const char *const[]){"history", "geometry", "fields", "arrays", "checkpoint", NULL},
            "a file that lbmsim writes");
    static const enum section_id prefixed[] = {SECTION_LINE, SECTION_SURFACE, SECTION_PLOT};
    for (size_t s = 0; s < G_N_ELEMENTS(prefixed); s++) {
        g_autofree char *prefix = g_strconcat(section_types[prefixed[s]].name, "-", NULL);
        for (int i = 0; i < settings_count(settings, prefixed[s]); i++)
            if (!claim(owners, settings_get(settings, prefixed[s], i), prefix, "", error))
                return false;
    }
    for (int i = 0; i < settings_count(settings, SECTION_IMAGE); i++) {
        const struct image_settings *image = settings_get(settings, SECTION_IMAGE, i);
        if (!claim(owners, &image->heading, "", "", error) ||
            (image->animate.choice && !claim(owners, &image->heading, "", "-animated", error)))
            return false;
    }
    return true;
}

bool names_check(const struct settings *settings, struct error *error)
{
    return check_quantities(settings, error) && check_files(settings, error);
}
