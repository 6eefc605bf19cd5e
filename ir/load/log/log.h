/* Error logs, and posts that quote them: TVM's message, with whatever code and IR stand
 * around it. */
#pragma once

#include "ir/load/load.h"

gboolean ls_is_log(const LsSource *source);
void ls_load_log(LsTimeline *timeline, const LsSource *source, const LsLoadOptions *options);

/* The first error in @within as it stands, or NULL. */
LsDiag *ls_log_quote_error(LsArena *arena, LsSpan within);

/* A post without an error. FALSE, with no step added, if @source is none or holds no program. */
gboolean ls_load_post(LsTimeline *timeline, const LsSource *source, const LsLoadOptions *options);
