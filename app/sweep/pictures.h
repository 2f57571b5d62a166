/* The pictures of a whole sweep. */
#pragma once

#include "app/sweep/table.h"

/* Refuses a [plot.NAME] of a key that is not swept. `first` is the setup of the first point. */
bool pictures_check_keys(const struct points *points, const struct setup *first, struct error *error);
/* sweep.png, then sweep.2.png and so on: each result that varies, against one of the keys. Then the case's own plots.
 */
bool pictures_save_plots(const struct table *table, const struct setup *first, struct error *error);
/* sweep-IMAGE.png, then sweep-IMAGE.2.png and so on: every point's final image of that name. */
bool pictures_save_sheet(const struct table *table, const struct setup *first, const struct image_request *request,
                         struct error *error);

/* These add the names of the files that those may write. */
void pictures_add_plot_names(GPtrArray *names, int results);
void pictures_add_sheet_names(GPtrArray *names, const char *image, int points);
