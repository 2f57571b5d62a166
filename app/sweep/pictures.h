/* The pictures of a whole sweep. */
#pragma once

#include "app/sweep/table.h"

/* sweep.png, then sweep.2.png and so on: each quantity that varies, against one of the keys. */
bool pictures_save_plots(const struct table *table, struct error *error);
/* sweep-IMAGE.png, then sweep-IMAGE.2.png and so on: every point's final image of that name. */
bool pictures_save_sheet(const struct table *table, const char *image, struct error *error);

/* These add the names of the files that those may write. */
void pictures_add_plot_names(GPtrArray *names, int quantities);
void pictures_add_sheet_names(GPtrArray *names, const char *image, int points);
