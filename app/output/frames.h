/* Series of numbered files. A series is named by a pattern, in which the last # stands for a frame's number:
 * fields/#.vti has fields/000012.vti. Its folder may hold the user's files too, even under such names, so the record of
 * the results says how far each series has got. */
#pragma once

#include "solver/base/error.h"

#include <stdint.h>

/* How many frames a series has once a step is done; none at step -1, or if `every` is 0. */
static inline int64_t frames_after(int64_t step, int64_t every)
{
    return step >= 0 && every > 0 ? step / every + 1 : 0;
}

/* g_free it. */
char *frames_path(const char *pattern, int64_t frame);
/* The numbers, as int64_t and in order, of the files that fit a pattern, whoever wrote them. */
GArray *frames_find(const char *pattern);
/* Removes the frames before `end`, and the folder if nothing is left. */
void frames_remove(const char *pattern, int64_t end);
/* Makes every frame survive a power cut. */
bool frames_sync(const char *pattern, struct error *error);

/* The first `count` frames of a series. */
struct frames {
    char pattern[128]; /* within the results folder */
    int64_t count;
    bool unfinished; /* more may have been written, by a run that was then killed */
};

/* As in "fields/#.vti 12", with a + if it is unfinished; g_free it. */
char *frames_text(const struct frames *frames);
/* False for any other text, such as the name of a file. */
bool frames_parse(struct frames *frames, const char *text);

/* These arrays are of struct frames. Of what is recorded of a series, the latest counts. */
bool frames_record(const char *results, const GArray *series, struct error *error);
GArray *frames_recorded(const char *results);
/* NULL if the array has no such series. */
struct frames *frames_lookup(const GArray *series, const char *pattern);

/* The numbers, as from frames_find, of the files of a recorded series that lbmsim wrote. */
GArray *frames_find_own(const char *results, const struct frames *frames);
/* Removes those from `first` on, and any temporary files beside them. */
bool frames_remove_own(const char *results, const struct frames *frames, int64_t first, struct error *error);
