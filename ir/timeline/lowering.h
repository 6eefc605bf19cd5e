/* The lowering passes as further steps of a timeline. */
#pragma once

#include "ir/timeline/timeline.h"

/* Appends a step for each pass, after the last step that has a loop program: for CUDA if that is
 * bound to threads, else for C. A pass that fails makes a failed step. */
void ls_timeline_add_lowering(LsTimeline *timeline);
