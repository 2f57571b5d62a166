#include "app/case/settings.h"

#include "app/case/keys.h"
#include "app/case/scalar_options.h"
#include "app/case/text.h"
#include "app/input/paths.h"

bool heading_fail(const struct heading *heading, struct error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return error_set(error, ERROR_INPUT, "%s [%s] %s", heading->where, heading->title, message);
}

static void free_scalar_key(void *pointer)
{
    value_clear(&((struct scalar_key *)pointer)->value);
    g_free(pointer);
}

static void free_section(void *pointer)
{
    struct heading *heading = pointer;
    for (const struct option *option = section_types[heading->id].options; option->key; option++)
        value_clear(heading_value(heading, option));
    g_clear_pointer(&heading->scalar_keys, g_ptr_array_unref);
    g_free(heading);
}

GHashTable *settings_parameters(const struct case_file *file, struct error *error)
{
    g_autoptr(GHashTable) parameters = parameters_new();
    const struct section *section = case_section(file, SECTION_PARAMETERS, NULL);
    guint count = section ? section->entries->len : 0;
    for (guint i = 0; i < count; i++) {
        const struct entry *entry = section->entries->pdata[i];
        g_autofree char *text = entry_formula(entry);
        parameters_add(parameters, entry->key, text);
    }
    for (guint i = 0; i < count; i++) {
        const struct entry *entry = section->entries->pdata[i];
        const char *culprit = NULL;
        if (!parameter_compile(parameters, entry->key, &culprit, error)) {
            error_context(error, "%s parameters.%s", section_entry(section, culprit)->where, culprit);
            return NULL;
        }
    }
    return g_steal_pointer(&parameters);
}

/* An override that adds a parameter which nothing uses is a typing error, and would silently change nothing. */
static bool check_new_parameters(const struct case_file *file, GHashTable *parameters, struct error *error)
{
    const struct section *section = case_section(file, SECTION_PARAMETERS, NULL);
    for (guint i = 0; section && i < section->entries->len; i++) {
        const struct entry *entry = section->entries->pdata[i];
        if (!entry->is_new || ((struct parameter *)g_hash_table_lookup(parameters, entry->key))->used)
            continue;
        g_autofree char *home = key_home(entry->key), *full_key = g_strconcat(home, ".", entry->key, NULL);
        struct suggestion suggestion = {.word = entry->key, .best = full_key, .distance = 1};
        for (guint other = 0; other < section->entries->len; other++)
            if (other != i)
                suggestion_consider(&suggestion, ((struct entry *)section->entries->pdata[other])->key);
        return error_set(error, ERROR_INPUT, "%s %s: the case has no such parameter%s", entry->where, entry->key,
                         suggestion_text(&suggestion).text);
    }
    return true;
}

static bool read_value(struct value *value, const struct entry *entry, GHashTable *parameters, struct error *error)
{
    g_autofree char *text = entry ? entry_formula(entry) : g_strdup(value->option->preset);
    if (text && !value_read(value, text, parameters, error))
        return value_blame(value, error);
    if (entry && entry_is_path(entry)) {
        g_autofree char *as_typed = value->text;
        value->text = entry_resolve(entry, as_typed);
        g_autoptr(GPtrArray) files = value->option->flags & FOLDER ? paths_matching(value->text) : NULL;
        bool found = files && (files->len || g_file_test(value->text, G_FILE_TEST_IS_DIR));
        if (!found && !text_check_file(value->text, error))
            return value_blame(value, error);
    }
    return true;
}

static bool refuse_variant(const struct value *value, const struct value *selector, struct error *error)
{
    const char *const *choices = selector->option->choices;
    g_autoptr(GString) fitting = g_string_new(NULL);
    for (int variant = 0; choices[variant]; variant++)
        if (option_applies(value->option, variant))
            g_string_append_printf(fitting, "%s%s", fitting->len ? " or " : "", choices[variant]);
    const char *actual = choices[selector->choice];
    return value_fail(value, error, "applies only where %s is %s, but it is %s", selector->option->key, fitting->str,
                      actual ? actual : "a duration");
}

static bool refuse_missing(const struct case_file *file, const struct heading *heading, const char *key,
                           struct error *error)
{
    /* A section that only an override made is most likely a misspelling of one in the file. */
    struct suggestion suggestion = {.word = heading->name};
    bool is_new = heading->name && case_section(file, heading->id, heading->name)->is_new;
    for (guint i = 0; is_new && i < file->sections->len; i++) {
        const struct section *section = file->sections->pdata[i];
        if (section->id == heading->id && !section->is_new)
            suggestion_consider(&suggestion, section->name);
    }
    return heading_fail(heading, error, "%sneeds \"%s\"%s", is_new ? "is not in the case, and as a new section " : "",
                        key, suggestion_text(&suggestion).text);
}

struct value *heading_add_scalar_key(const struct heading *heading, const char *name, const char *const *scalars)
{
    struct scalar_key *key = g_new(struct scalar_key, 1);
    *key = (struct scalar_key){*scalar_key_option(heading->id, name, scalars),
                               {&key->option, heading->title, heading->where}};
    key->option.key = name;
    g_ptr_array_add(heading->scalar_keys, key);
    return &key->value;
}

static bool read_scalar_keys(struct settings *settings, const struct section *section, struct heading *heading,
                             struct error *error)
{
    heading->scalar_keys = g_ptr_array_new_with_free_func(free_scalar_key);
    for (guint i = 0; section && i < section->entries->len; i++) {
        const struct entry *entry = section->entries->pdata[i];
        if (!scalar_key_option(section->id, entry->key, settings->scalars) || option_find(section->id, entry->key))
            continue;
        struct value *value = heading_add_scalar_key(heading, entry->key, settings->scalars);
        value->where = entry->where;
        value->given = true;
        if (!read_value(value, entry, settings->parameters, error))
            return false;
    }
    return true;
}

const struct value *heading_given(const struct heading *heading, const char *key)
{
    const struct option *option = heading ? option_find(heading->id, key) : NULL;
    for (guint i = 0; heading && !option && i < heading->scalar_keys->len; i++) {
        const struct scalar_key *own = heading->scalar_keys->pdata[i];
        if (g_ascii_strcasecmp(own->option.key, key) == 0)
            return &own->value;
    }
    return option && heading_value(heading, option)->given ? heading_value(heading, option) : NULL;
}

/* `section` is NULL for one that the case lacks. */
static bool read_section(struct settings *settings, const struct case_file *file, enum section_id id,
                         const struct section *section, struct error *error)
{
    const struct section_type *type = &section_types[id];
    struct heading *heading = g_malloc0(type->size);
    *heading = section ? (struct heading){id, section->name, section->title, section->where, true}
                       : (struct heading){id, NULL, type->name, settings->where, false};
    g_ptr_array_add(settings->sections[id], heading);
    const struct value *selector = option_selector(id) ? heading_value(heading, option_selector(id)) : NULL;
    for (const struct option *option = type->options; option->key; option++) {
        const struct entry *entry = section_entry(section, option->key);
        struct value *value = heading_value(heading, option);
        *value = (struct value){option, heading->title, entry ? entry->where : heading->where, .given = entry != NULL,
                                .scalars = settings->scalars};
        bool applies = !selector || option_applies(option, selector->choice);
        if (entry && !applies)
            return refuse_variant(value, selector, error);
        if (entry && option->flags & HEATED && !case_section(file, SECTION_HEAT, NULL))
            return value_fail(value, error,
                              "needs a [heat] section, with diffusivity or prandtl unless the fluid has a material");
        if (!entry && section && applies && option->flags & REQUIRED)
            return refuse_missing(file, heading, option->key, error);
        if (applies && !read_value(value, entry, settings->parameters, error))
            return false;
        if (entry && !settings->si && (value->units & UNITS_SI || g_str_equal(option->key, "material")))
            settings->si = value;
        settings->celsius |= (value->units & UNITS_CELSIUS) != 0;
    }
    return read_scalar_keys(settings, section, heading, error);
}

static bool section_to_celsius(const struct heading *heading, struct error *error)
{
    for (const struct option *option = section_types[heading->id].options; option->key; option++) {
        struct value *value = heading_value(heading, option);
        if (value->given && value->units & UNITS_BARE_TEMPERATURE)
            return value_fail(value, error,
                              "beside temperatures in degC, one without a unit is ambiguous; add degC or K");
        value_to_celsius(value);
    }
    return true;
}

bool settings_read(struct settings *settings, const struct case_file *file, struct error *error)
{
    *settings =
        (struct settings){.where = g_strconcat(file->path, ":", NULL), .scalars = (const char *const *)file->scalars};
    for (int id = 0; id < SECTION_COUNT; id++)
        settings->sections[id] = g_ptr_array_new_with_free_func(free_section);
    if (!(settings->parameters = settings_parameters(file, error)))
        return false;
    for (guint i = 0; i < file->sections->len; i++) {
        const struct section *section = file->sections->pdata[i];
        if (!read_section(settings, file, section->id, section, error))
            return false;
    }
    for (int id = 0; id < SECTION_COUNT; id++)
        if (!section_types[id].example_name && settings->sections[id]->len == 0 &&
            !read_section(settings, file, (enum section_id)id, NULL, error))
            return false;
    for (int id = 0; id < SECTION_COUNT && settings->celsius; id++)
        for (guint i = 0; i < settings->sections[id]->len; i++)
            if (!section_to_celsius(settings->sections[id]->pdata[i], error))
                return false;
    settings->domain = settings_get(settings, SECTION_DOMAIN, 0);
    settings->fluid = settings_get(settings, SECTION_FLUID, 0);
    settings->reference = settings_get(settings, SECTION_REFERENCE, 0);
    settings->lattice = settings_get(settings, SECTION_LATTICE, 0);
    settings->initial = settings_get(settings, SECTION_INITIAL, 0);
    settings->heat = settings_get(settings, SECTION_HEAT, 0);
    settings->run = settings_get(settings, SECTION_RUN, 0);
    return check_new_parameters(file, settings->parameters, error);
}

static bool check_section_dimensions(const struct heading *heading, int dimensions, struct error *error)
{
    for (const struct option *option = section_types[heading->id].options; option->key; option++) {
        const struct value *value = heading_value(heading, option);
        if (!value->given)
            continue;
        if (option->flags & ONLY_3D && dimensions == 2)
            return value_fail(value, error, "applies only in 3D");
        if (!value_check_count(value, dimensions, error) || !value_check_units(value, dimensions, error))
            return false;
    }
    return true;
}

bool settings_check_dimensions(const struct settings *settings, int dimensions, struct error *error)
{
    for (int id = 0; id < SECTION_COUNT; id++)
        for (guint i = 0; i < settings->sections[id]->len; i++)
            if (!check_section_dimensions(settings->sections[id]->pdata[i], dimensions, error))
                return false;
    return true;
}

void settings_clear(struct settings *settings)
{
    for (int id = 0; id < SECTION_COUNT; id++)
        g_clear_pointer(&settings->sections[id], g_ptr_array_unref);
    g_clear_pointer(&settings->parameters, g_hash_table_unref);
    g_clear_pointer(&settings->where, g_free);
}
