/* Error logs, and posts that quote them: TVM's message, with whatever code and IR stand around it.
 */
#pragma once

#include "ir/load/load.h"

gboolean ls_is_log(const LsSource *source);
void ls_load_log(LsTimeline *timeline, const LsSource *source, const LsLoadOptions *options);
