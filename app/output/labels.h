/* What figures call the fields. */
#pragma once

#include "app/setup/requests.h"
#include "app/setup/units.h"

/* For an axis or a colour bar, as in "mean ux" or "Cp"; g_free it. */
char *label_of_field(struct field field);
/* In words that can start a title, as in "Mean velocity along x"; g_free it. */
char *label_title(struct field field, int dimensions);
/* NULL if the field has none, or the case has none. */
const char *label_unit(const struct units *units, struct field field);

/* The field that an image's colours stand for. */
struct field label_colored_field(const struct image_request *request);
/* The text along its colour bar, to g_free, and the unit or NULL. */
char *label_of_bar(const struct units *units, const struct image_request *request, const char **unit);
