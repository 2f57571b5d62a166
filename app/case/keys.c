#include "app/case/keys.h"

#include "app/case/formula.h"
#include "app/case/limits.h"
#include "app/case/scalar_options.h"
#include "app/case/text.h"

#include <string.h>

/* Names become file names and columns, so they hold nothing that a path or a table would act on. */
static bool check_name(const char *name, struct error *error)
{
    bool plain = *name != '-' && strlen(name) <= LIMIT_NAME_BYTES;
    for (const char *at = name; plain && *at; at = g_utf8_next_char(at)) {
        gunichar letter = g_utf8_get_char(at);
        plain = g_unichar_isalnum(letter) || g_unichar_ismark(letter) || letter == '_' || letter == '-';
    }
    return plain || error_set(error, ERROR_INPUT, "\"%s\" cannot name a section: use up to %d letters, digits, _ and -",
                              text_excerpt(name).text, LIMIT_NAME_BYTES);
}

static bool find_section(const char *word, enum section_id *section, struct error *error)
{
    struct suggestion suggestion = {.word = word};
    for (int id = 0; id < SECTION_COUNT; id++) {
        *section = (enum section_id)id;
        if (g_ascii_strcasecmp(word, section_types[id].name) == 0)
            return true;
        suggestion_consider(&suggestion, section_types[id].name);
    }
    if (text_find(face_names, word) >= 0)
        return error_set(error, ERROR_INPUT, "unknown section \"%s\"; did you mean \"boundary.%s\"?", word, word);
    return error_set(error, ERROR_INPUT, "unknown section \"%s\"%s", text_excerpt(word).text,
                     suggestion_text(&suggestion).text);
}

bool address_of_heading(struct address *address, const char *heading, struct error *error)
{
    g_autofree char *word = g_strstrip(g_strdup(heading));
    char *rest = word + strcspn(word, ". \t");
    rest += strspn(rest, " \t");
    g_autofree char *name = text_unquoted(rest + (*rest == '.'));
    word[strcspn(word, ". \t")] = 0;
    if (!find_section(word, &address->section, error))
        return false;
    const struct section_type *type = &section_types[address->section];
    if (!type->example_name)
        return !*name ||
               error_set(error, ERROR_INPUT, "[%s] takes no name, but has \"%s\"", type->name, text_excerpt(name).text);
    if (!*name)
        return error_set(error, ERROR_INPUT, "[%s] needs a name, as in [%s.%s]", type->name, type->name,
                         type->example_name);
    int face = address->section == SECTION_BOUNDARY ? text_find(face_names, name) : -1;
    address->name = g_utf8_normalize(face >= 0 ? face_names[face] : name, -1, G_NORMALIZE_NFC);
    return check_name(address->name, error);
}

char *key_home(const char *key)
{
    for (int id = 0; id < SECTION_COUNT; id++)
        if (option_find((enum section_id)id, key))
            return g_strconcat(section_types[id].name, section_types[id].example_name ? ".NAME" : "", NULL);
    return NULL;
}

static bool refuse_key(const struct address *address, const char *key, struct error *error)
{
    struct suggestion suggestion = {.word = key};
    g_autoptr(GString) keys = g_string_new(NULL);
    for (const struct option *option = section_types[address->section].options; option->key; option++) {
        suggestion_consider(&suggestion, option->key);
        g_string_append_printf(keys, "%s%s", keys->len ? ", " : "", option->key);
    }
    for (const char *const *name = address->scalars; name && scalar_key_option(address->section, *name, name); name++) {
        suggestion_consider(&suggestion, *name);
        g_string_append_printf(keys, ", %s", *name);
    }
    g_autofree char *title = address_title(address), *home = key_home(key);
    g_autofree char *advice = suggestion.best ? g_strdup(suggestion_text(&suggestion).text)
                              : home
                                  ? g_strdup_printf("; [%s] has such a key, and this section has %s", home, keys->str)
                                  : g_strdup_printf("; its keys are %s", keys->str);
    return error_set(error, ERROR_INPUT, "unknown key \"%s\" in [%s]%s", text_excerpt(key).text, title, advice);
}

static bool address_of_swept_key(struct address *address, const char *key, struct error *error)
{
    struct address swept = {.scalars = address->scalars};
    bool ok = g_ascii_strncasecmp(key, "sweep", 5) != 0 || g_ascii_isalnum(key[5]) || key[5] == '_'
                  ? address_of_full_key(&swept, key, error)
                  : error_set(error, ERROR_INPUT, "a sweep cannot vary its own keys");
    if (ok) {
        g_autofree char *title = address_title(&swept);
        address->key = g_strconcat(title, ".", swept.key, NULL);
        address->option = swept.option;
        address->is_bare = !strchr(key, '.');
    }
    address_clear(&swept);
    return ok;
}

bool address_of_key(struct address *address, const char *key, struct error *error)
{
    if (!section_types[address->section].options->key) {
        address->key = g_strdup(key);
        return parameter_check_name(key, error);
    }
    address->option = option_find(address->section, key);
    if (address->option) {
        address->key = g_strdup(address->option->key);
        return true;
    }
    if ((address->option = scalar_key_option(address->section, key, address->scalars))) {
        address->key = g_ascii_strdown(key, -1);
        return true;
    }
    return address->section == SECTION_SWEEP ? address_of_swept_key(address, key, error)
                                             : refuse_key(address, key, error);
}

bool address_of_full_key(struct address *address, const char *full_key, struct error *error)
{
    g_autofree char *heading = g_strdup(full_key);
    char *dot = g_ascii_strncasecmp(heading, "sweep.", 6) == 0 ? heading + 5 : strrchr(heading, '.');
    if (!dot) {
        address->section = SECTION_PARAMETERS;
        return address_of_key(address, g_strstrip(heading), error);
    }
    *dot = 0;
    return address_of_heading(address, heading, error) && address_of_key(address, g_strstrip(dot + 1), error);
}

char *address_title(const struct address *address)
{
    return g_strjoin(".", section_types[address->section].name, address->name, NULL);
}

void address_clear(struct address *address)
{
    g_clear_pointer(&address->name, g_free);
    g_clear_pointer(&address->key, g_free);
}
