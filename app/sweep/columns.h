/* The file of a sweep's points: a key a column, and a point a row. */
#pragma once

#include "app/case/document.h"
#include "app/input/sheet.h"

struct columns {
    struct sheet sheet;
    char *path, *folder;
    GArray *rows; /* const struct sheet_row *: the points */
    struct swept_column {
        struct entry entry;
        char *unit; /* of its heading; may be empty */
        int index;
    } * list;
    int count;
};

/* `entry` is sweep.points. Clear the columns after a failure too; zeros need not be. */
bool columns_read(struct columns *columns, const struct case_file *file, const struct entry *entry,
                  struct error *error);
void columns_clear(struct columns *columns);
