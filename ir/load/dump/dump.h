/* Directories and logs of snapshots. They are only read, never written to. */
#pragma once

#include "ir/load/load.h"

/* Adds a step for each snapshot in and below @path. FALSE if there is none to add. */
gboolean ls_load_directory(LsTimeline *timeline, const char *path, const LsLoadOptions *options,
                           GError **error);

/* Reads as much of the deferred steps as @options ask for. */
void ls_dump_finish(LsTimeline *timeline, const LsLoadOptions *options);

/* One text that holds a printed module for each pass. */
gboolean ls_is_pass_log(const LsSource *source);
void ls_load_pass_log(LsTimeline *timeline, const LsSource *source, const LsLoadOptions *options);
