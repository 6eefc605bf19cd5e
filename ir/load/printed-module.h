/* TVMScript as TVM prints it. Unlike a script, it is read a function at a time and on all cores,
 * and what is not understood stays as text. */
#pragma once

#include "ir/load/load.h"

/* FALSE, with @timeline untouched, if @source is more than printed IR. */
gboolean ls_load_printed_module(LsTimeline *timeline, const LsSource *source,
                                const LsLoadOptions *options);

/* Two large printed modules, only to be compared: a kernel whose text is the same in both is in
 * neither timeline, and counts in @n_unread. FALSE for any other inputs. */
gboolean ls_load_printed_pair(const char *const paths[2], LsTimeline *timelines[2], int *n_unread);
