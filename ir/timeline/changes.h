/* Whether snapshots differ, and where. Renaming a variable, a buffer or a node is no change. */
#pragma once

#include "ir/timeline/timeline.h"

/* @funcs gets the names of the functions that differ or that only one side has. */
gboolean ls_snapshots_differ(LsArena *arena, const LsSnapshot *a, const LsSnapshot *b,
                             LsStrings *funcs);
