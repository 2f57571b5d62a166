/* Keeps the record of a run's series of frames up to date, and keeps them off the user's files. */
#pragma once

#include "app/output/writer.h"

#include <stdint.h>

struct series_list;

struct series_list *series_list_new(void);
void series_list_free(struct series_list *list);
/* Takes the pattern over; see frames.h. Nothing is added if `every` is 0. */
void series_list_add(struct series_list *list, char *pattern, int64_t every);
/* Adds the text, as from frames_text, of each series as it is once a step is done. */
void series_list_describe(const struct series_list *list, int64_t step, GPtrArray *texts);

/* Goes on after a step, or starts at -1, and removes the later frames that lbmsim wrote. The rest need this first. */
bool series_list_start(struct series_list *list, const char *results, struct writer *writer, int64_t step,
                       struct error *error);
/* Precedes the writing of the frames that are due at a step, and fails if a file is in their way. */
bool series_list_claim(struct series_list *list, int64_t step, struct error *error);
/* Makes every frame that is written survive a power cut. */
bool series_list_sync(const struct series_list *list, struct error *error);
/* Follows the last frame. The writer keeps any error. */
void series_list_end(struct series_list *list);
