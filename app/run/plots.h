/* The files of [plot.NAME]. A run draws those of its history, and a sweep those that compare its points. */
#pragma once

#include "app/case/output_options.h"
#include "app/picture/plot.h"
#include "app/run/history.h"

/* Each name must be among the results, which end in NULL, or be a key that a sweep could vary. */
bool plots_check(const struct requests *requests, const struct history *history, const char *const *results,
                 struct error *error);
/* Whether it is a parameter, or the full name of a key. */
bool plots_is_key(const struct requests *requests, const char *name);
/* Adds a note for each plot that a single run cannot draw. */
void plots_note_undrawn(const struct setup *setup);

/* The names on the y axis; g_strfreev the list. */
char **plots_y_names(const struct plot_settings *keys);
bool plots_is_against_time(const struct plot_settings *keys);
/* The quantity, if they differ only in its owner; else their list. g_free it. */
char *plots_y_label(char **names);
/* The unit that some results share, or NULL. */
const char *plots_unit(const struct units *units, char *const *names);
/* The name of its file; g_free it. */
char *plots_file(const struct plot_settings *keys);

/* Draws a plot with the title, labels and scales that the case gives in place of its own. */
bool plots_save(const struct plot_settings *keys, struct plot plot, const char *case_name, const char *folder,
                struct error *error);
bool plots_save_history(const struct setup *setup, const struct history *history, bool in_sweep, const char *folder,
                        struct error *error);
