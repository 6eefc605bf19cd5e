/* Working out and remembering the facts about each block that TVM's checks rest on. */
#pragma once

#include "ir/schedule/program.h"
#include "ir/schedule/site.h"

/* A block that nothing was recorded for has no fact in its favour. */
LsBlockFacts ls_facts_of(const LsProgram *program, const LsStmt *block);
void ls_facts_set(LsArena *arena, LsProgram *program, LsBlockFacts facts);

/* Works out afresh the facts of every block inside @scope, and whether it is a stage pipeline. */
void ls_facts_refresh(LsArena *arena, LsProgram *program, LsSite scope);
void ls_facts_refresh_binding(LsArena *arena, LsProgram *program, LsSite block);

/* Over the loops around @block up to @outer, which may be NULL. */
gboolean ls_binding_is_affine(LsArena *arena, LsSite block, const LsStmt *outer);

/* What stops a scope from being a stage pipeline. */
typedef struct {
  const LsStmt *block; /* reads too early, or overwrites what @other has read */
  const LsStmt *other;
  /* For a read that is not covered: what it needs within one run of @common, and what has been
   * produced by then. @produced is empty if that is no box that can be worked out. */
  const LsBuffer *buffer;
  const LsStmt *common;
  LsIntervals needed, produced;
} LsPipelineFault;

/* The first fault among the child blocks of @scope; its block is NULL if there is none. */
LsPipelineFault ls_pipeline_fault(LsArena *arena, LsSite scope);
