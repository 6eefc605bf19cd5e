/* The rules that several primitives share. Each returns TRUE, or refuses the call and says which
 * part of the program breaks the rule. */
#pragma once

#include "ir/schedule/call.h"

/* Loops. */
gboolean ls_check_plain_loop(LsCall *call, const LsStmt *loop);
gboolean ls_check_starts_at_zero(LsCall *call, const LsStmt *loop);
gboolean ls_check_only_child(LsCall *call, const LsStmt *outer, const LsStmt *inner);

/* The range of @loop uses the variable of none of @others. */
gboolean ls_check_independent_range(LsCall *call, const LsStmt *loop, LsStmts others);

/* The one block under @loop, or NULL after a refusal. */
const LsStmt *ls_check_single_block(LsCall *call, const LsStmt *loop);

/* Blocks. The root block has no scope, and every rule on a block refuses it. */
gboolean ls_check_has_scope(LsCall *call, LsSite block);
gboolean ls_check_stage_pipeline(LsCall *call, LsSite block);
gboolean ls_check_complete(LsCall *call, LsSite block);
gboolean ls_check_reduction(LsCall *call, LsSite block);
gboolean ls_check_complete_or_reduction(LsCall *call, LsSite block);
gboolean ls_check_not_output(LsCall *call, LsSite block);
gboolean ls_check_leaf(LsCall *call, const LsStmt *block);

/* By the remembered fact, or else over the loops inside @outer, unless that is NULL. */
gboolean ls_check_affine(LsCall *call, LsSite block, const LsStmt *outer);

/* Taking @block away leaves something in its scope. */
gboolean ls_check_removable(LsCall *call, LsSite block);

/* Every block directly under @loop is complete, or a reduction, as seen from inside the loop. */
gboolean ls_check_compact_dataflow(LsCall *call, LsSite loop);

gboolean ls_is_complete(LsCall *call, LsSite block);

/* Buffers. */
gboolean ls_check_storage_scope(LsCall *call, const char *storage_scope);

/* Region @index of what @block reads or writes, or NULL after a refusal. */
const LsRegion *ls_check_region(LsCall *call, const LsStmt *block, gboolean is_write, gint64 index);

/* The same for an argument `("read", 0)`, a buffer's name or a buffer. The argument is left in the
 * first of these forms, and @is_write, unless NULL, is set. */
const LsRegion *ls_check_region_arg(LsCall *call, const LsStmt *block, const char *param,
                                    gboolean *is_write);

/* Sets @allocator to the block at or above @block that allocates @buffer. */
gboolean ls_check_allocated(LsCall *call, LsSite block, const LsBuffer *buffer, LsSite *allocator);

/* Sets @writer to the block of @scope that writes @buffer, or to NULL if none does. */
gboolean ls_check_one_writer(LsCall *call, const LsStmt *scope, const LsBuffer *buffer,
                             const LsStmt **writer);
