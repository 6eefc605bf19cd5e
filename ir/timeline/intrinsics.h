/* What a timeline knows about its tensorize calls. */
#pragma once

#include "ir/tensorize/comparison.h"
#include "ir/timeline/timeline.h"

/* Puts the intrinsic in the place of its name among the arguments of a call to `tensorize`, if the
 * script has registered one. */
void ls_timeline_resolve_intrinsic(const LsTimeline *timeline, LsArgs *positional,
                                   LsKeywords *keywords);

/* Finds, for each cause of a failed match, the earlier step that brought it in, and says so in
 * @diag, which has a comparison and a step. */
void ls_timeline_blame(const LsTimeline *timeline, LsDiag *diag);

/* What the tensorize call at @step compared, whether or not it matched; NULL for other steps. */
const LsComparison *ls_timeline_comparison(LsArena *arena, const LsTimeline *timeline, int step);

/* The state of the schedule that is on view at @step, or NULL if there is no loop program or it
 * comes from a TE schedule. */
const LsProgram *ls_timeline_program(LsArena *arena, const LsTimeline *timeline, int step);

/* The intrinsics that the script registers, and then the built-in ones. */
LsStrings ls_timeline_intrinsic_names(LsArena *arena, const LsTimeline *timeline);
