/* Finding text in programs, as they are printed. */
#pragma once

#include "ir/timeline/timeline.h"

#include <gio/gio.h>

/* The first @wanted in @text, whatever the case of its Latin letters; or NULL. */
const char *ls_text_find(const char *text, const char *wanted);

/* The number of lines of @func that hold @wanted. */
int ls_count_in_func(const LsFunc *func, LsDialect dialect, const char *wanted);

/* For each step, the number of lines of its program that hold @wanted; of only @function, unless
 * that is NULL. NULL if it was cancelled. */
const int *ls_count_in_steps(LsArena *arena, const LsTimeline *timeline, const char *function,
                             const char *wanted, GCancellable *cancellable);
