/* Which steps did something to a loop, block, buffer or operator. It is followed from step to step
 * as the diff pairs it, so a dump without ids has a history too. */
#pragma once

#include "render/diff/diff.h"

#include <gio/gio.h>

/* For each step, what it did to @node of the program on view at @step, or to what the node came
 * from or became. @function holds the node; it is NULL for an operator. Only the steps that changed
 * that function are read. NULL if it was cancelled. */
const LsChange *ls_node_history(LsArena *arena, const LsTimeline *timeline, int step,
                                const char *function, LsId node, GCancellable *cancellable);
