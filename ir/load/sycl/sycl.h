/* Migrated SYCL source, read for the workspaces of its pooling and LRN calls (DPCT1097). */
#pragma once

#include "ir/load/load.h"

gboolean ls_is_sycl(const LsSource *source);

/* Step 0 is the file's graph. Each checked fix is a proposed step after it. */
void ls_load_sycl(LsTimeline *timeline, const LsSource *source, const LsLoadOptions *options);
