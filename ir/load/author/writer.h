/* Lines on their way into a script, at a desk. */
#pragma once

#include "ir/load/author/desk.h"
#include "ir/schedule/site.h"

typedef struct {
  LsArena *arena;
  const LsDesk *desk;
  LsProposal proposal;
  LsStep names; /* only its variables and stages are set: those of the desk, and the new ones */
  LsStrings lines;
  LsStrings new_names;
} LsScriptWriter;

/* It starts with the line that makes the schedule, if that is needed. */
LsScriptWriter ls_writer_new(LsArena *arena, const LsDesk *desk);

const char *ls_writer_new_name(LsScriptWriter *writer, const char *wish);

/* An expression for a loop, block, stage, axis or tensor; NULL if there can be none. */
const char *ls_writer_spell(const LsScriptWriter *writer, LsId node);

/* The same, but a TensorIR loop without a name gets one first, on a line of its own. */
const char *ls_writer_fetch(LsScriptWriter *writer, LsId node);

/* Replays the script with the lines in it. */
LsMoveTrial ls_writer_try(const LsScriptWriter *writer);

/* A copy without its timeline. */
LsMoveTrial ls_trial_keep(LsArena *arena, const LsDesk *desk, LsMoveTrial trial);
