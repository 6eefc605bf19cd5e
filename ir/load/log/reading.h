/* What the parts of the log reader share. */
#pragma once

#include "ir/load/load.h"

typedef struct {
  LsTimeline *timeline;
  LsArena *arena;
  const LsSource *source; /* as ls_undo_pasting() leaves it */
  const LsLoadOptions *options;
} LsLog;

/* The loops and blocks that a message refers to, as `tir.Block#0` and the like. */
typedef struct {
  const LsModule *module;
  LsIds marked;
} LsLoggedProgram;

/* text.c */

/* The first match of @pattern in @within, or its group 1 if it has one; `{0}` if there is none. */
LsSpan ls_log_find(LsSpan within, const char *pattern);

/* TVMScript with its lines and their indentation back, if it has lost them. */
const char *ls_log_mend_lines(LsArena *arena, const char *text);

/* Loads @text as a script that lives as long as the log's timeline. */
const LsTimeline *ls_log_load(const LsLog *log, const char *text);

/* post.c */

/* The code among the log's prose, as a script. What had to be guessed adds to @warnings. */
const LsTimeline *ls_log_script(const LsLog *log, LsDiags *warnings);
void ls_log_take_script(const LsLog *log, const LsTimeline *script, LsDiags warnings);

/* program.c */

/* The module that a ScheduleError prints; it is NULL if that cannot be read. */
LsLoggedProgram ls_log_program(const LsLog *log, LsSpan text);

/* A loop or block that is printed on its own, or NULL. */
const LsStmt *ls_log_fragment(const LsLog *log, LsSpan text);

/* reenact.c: the refusal of @primitive that TVM words as @message does, or NULL. */
LsDiag *ls_log_reenact(const LsLog *log, LsLoggedProgram logged, const LsPrimitive *primitive,
                       LsSpan message);

/* stages.c: what TVM's checks of a TE schedule mean; NULL if @log quotes none of them. */
LsDiag *ls_log_stage_error(const LsLog *log, const LsModule *module);
