/* Writing 8-bit RGB PNG files, reading their notes back, and joining them into an animation. */
#pragma once

#include "app/files/file.h"

enum { PICTURE_NOTES = 2 };

/* A text chunk, as in "Range" and "0 1". */
struct picture_note {
    const char *key; /* NULL: unused */
    char text[64];
};

struct picture_file {
    const char *path;
    enum file_durability durability;
    struct picture_note notes[PICTURE_NOTES];
};

/* Gives row y, counted from the top, as 0xRRGGBB: in memory of its own or in `scratch`. */
typedef const uint32_t *picture_row(const void *context, int y, uint32_t *scratch);

bool picture_save(const struct picture_file *file, int width, int height, picture_row *row, const void *context,
                  struct error *error);
/* NULL if there is no such file or note; g_free the text. */
char *picture_read_note(const char *path, const char *key);
/* Joins files from picture_save, all of one size, into an endless APNG without compressing them again. */
bool picture_animate(const char *path, char *const *frames, enum file_durability durability, struct error *error);
