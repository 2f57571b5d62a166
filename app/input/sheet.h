/* CSV files as people and spreadsheets save them: with commas, semicolons, tabs or spaces between the cells. */
#pragma once

#include "solver/base/error.h"

enum { SHEET_MAX_BYTES = 1 << 24 };

struct sheet_row {
    int line, count; /* empty cells at its end do not count */
    char **cells;    /* trimmed */
};

struct sheet {
    GArray *rows; /* those that are not empty; a title and comments are among them */
};

/* Numbers with a decimal comma get a point. Messages start with the path. Clear the sheet after a failure too. */
bool sheet_read(const char *path, struct sheet *sheet, struct error *error);
void sheet_clear(struct sheet *sheet);

static inline const struct sheet_row *sheet_row(const struct sheet *sheet, guint row)
{
    return &g_array_index(sheet->rows, struct sheet_row, row);
}

/* Empty past the row's end. */
static inline const char *sheet_cell(const struct sheet_row *row, int column)
{
    return column < row->count ? row->cells[column] : "";
}

/* A spreadsheet's error, such as #REF!, is none. */
bool sheet_is_comment(const struct sheet_row *row);

/* Whether all of a cell is one finite number. */
bool sheet_number(const char *cell, double *number);

/* Splits a heading such as "flow (mL/s)" or "time [s]". The unit is empty if it has none; g_free both. */
char *sheet_heading(const char *typed, char **unit);
