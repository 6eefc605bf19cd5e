/* The stage graph of a Tensor Expression schedule. */
#pragma once

#include "ir/te/schedule.h"
#include "render/graph/picture.h"

/* A node for each stage, with its attach type, scope, size and loops, and the reads that set that
 * size. Edges show what reads what, and what is attached where. With @show_faults, those that keep
 * the state from being lowered say why. */
LsPicture *ls_picture_of_stages(LsArena *arena, const LsTeSchedule *schedule, gboolean show_faults);
