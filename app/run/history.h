/* The quantities of a run over time. A history refers to nothing else, so it can be handed to another thread. */
#pragma once

#include "app/run/quantity.h"
#include "app/run/statistics.h"

struct history {
    GArray *columns; /* of struct column */
    GArray *values;  /* of double, row by row: the step, the time, then one a column */
};

struct history history_new(const struct setup *setup);
void history_clear(struct history *history);

void history_add(struct history *history, int64_t step, const struct reading *reading);
/* The numbers in a row. */
size_t history_width(const struct history *history);
/* The step of the last row, or -1. */
int64_t history_last_step(const struct history *history);
/* One column, from a step on. */
struct series history_series(const struct history *history, int column, int64_t from);

/* Write history.csv and history.png. */
bool history_save_table(const struct history *history, const char *folder, struct error *error);
bool history_save_plot(const struct history *history, const char *folder, const char *title, struct error *error);
