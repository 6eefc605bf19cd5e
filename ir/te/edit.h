/* What the primitives of the stage schedule share. */
#pragma once

#include "ir/te/schedule.h"

/* Records the call's stage, axes and title, and returns a copy of the stage for it to change. */
LsStage *ls_te_begin(LsTeEdit *edit, const LsTeOp *stage, LsTeAxes given, const char *title, ...)
    G_GNUC_PRINTF(4, 5);

/* Puts a copy of the stage in the next state, and returns it. */
LsStage *ls_te_change(LsTeEdit *edit, const LsTeOp *stage);

/* The stage's mark for @axis, to be changed. */
LsAxisMark *ls_te_change_mark(LsTeEdit *edit, LsStage *stage, const LsTeAxis *axis);

LsStage *ls_stage_new(LsArena *arena, const LsTeOp *op);

/* Makes @op what @stage computes, with one loop for each of its axes. */
void ls_stage_restart(LsArena *arena, LsStage *stage, const LsTeOp *op);

/* Returns FALSE. @tvm_says may be NULL. */
gboolean ls_te_refuse(LsTeEdit *edit, const char *code, const char *tvm_says, const char *format,
                      ...) G_GNUC_PRINTF(4, 5);

/* Whether all of @axes are loops of @stage. If not, refuses and says what became of the axis. */
gboolean ls_te_require_loops(LsTeEdit *edit, const LsStage *stage, LsTeAxes axes);

/* "`a`, `b`" with @quote "`". */
const char *ls_te_axis_names(LsArena *arena, LsTeAxes axes, const char *quote);
