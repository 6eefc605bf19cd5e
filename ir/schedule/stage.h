/* Copy stages: the blocks that caches add, and where they go. */
#pragma once

#include "ir/schedule/call.h"

/* The loops `ax0`, `ax1`... and the axes `v0`, `v1`... of a stage being built. `{0}` has none. */
typedef struct {
  LsDomain loops;
  LsAxes axes;
} LsStageNest;

/* Adds an axis over @range whose loop runs over @swept, and returns its variable. */
const LsVar *ls_stage_add_axis(LsArena *arena, LsStageNest *nest, LsRange range, LsRange swept);

/* The block `target[indices] = value` on @nest's axes. ls_nest() puts the loops around it. */
const LsStmt *ls_stage_block(LsArena *arena, const LsStageNest *nest, const char *name,
                             const LsBuffer *target, LsExprs indices, const LsExpr *value);

/* A new buffer like @buffer, in @storage_scope and named after it. */
LsBuffer ls_buffer_in_scope(LsArena *arena, const LsBuffer *buffer, const char *storage_scope);

/* Before statement @position of the body of @parent, a loop or a block. */
typedef struct {
  const LsStmt *parent;
  int position;
} LsSlot;

/* The statement of @parent's body that holds @site. */
LsSlot ls_slot_of(LsArena *arena, LsSite site, const LsStmt *parent);

/* After @writer and just before the first of @readers; at the end of the scope without any. */
LsSlot ls_slot_before_readers(LsArena *arena, LsSite writer, LsStmts readers);

/* What @block touches of @region during one run of @outer, a loop around it or its scope. */
LsRegion ls_region_within(LsArena *arena, LsSite block, LsRegion region, const LsStmt *outer);

/* Commits: the block with @scope's id allocates @buffer. */
void ls_call_allocate(LsCall *call, const LsStmt *scope, const LsBuffer *buffer);

/* Commits: puts @stage at @slot and has @scope allocate @buffer. Both are found by their ids, so
 * the accesses can be rewritten first. */
void ls_call_add_stage(LsCall *call, LsSlot slot, const LsStmt *stage, const LsStmt *scope,
                       const LsBuffer *buffer);
