/* The flags that a script gives itself, by `os.environ["AUTOFUSE_DFX_FLAGS"] = "..."`. */
#pragma once

#include "ir/compile/flags.h"
#include "ir/timeline/timeline.h"

gboolean ls_script_sets_flags(const LsTimeline *timeline);

/* The defaults if it sets none. Adds their diagnostics to @timeline. */
LsFlags ls_script_flags(LsTimeline *timeline);
