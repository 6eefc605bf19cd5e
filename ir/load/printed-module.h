/* TVMScript as TVM prints it. Unlike a script, it is read a function at a time and on all cores,
 * and what is not understood stays as text. */
#pragma once

#include "ir/load/load.h"

/* FALSE, with @timeline untouched, if @source is more than printed IR. */
gboolean ls_load_printed_module(LsTimeline *timeline, const LsSource *source,
                                const LsLoadOptions *options);
