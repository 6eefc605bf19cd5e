/* TVM's classes of block: complete, reduction, output; and of scope: the stage pipeline. */
#include "ir/core/walk.h"
#include "ir/schedule/checks.h"
#include "ir/schedule/dataflow.h"
#include "ir/schedule/facts.h"
#include "ir/text/print.h"

/* Why a block is not of some class. `{0}` if it is. */
typedef struct {
  const char *reason;
  const LsStmt *other; /* a second block that has a part in it */
} Flaw;

static Flaw second_writer(LsArena *arena, const LsStmt *block, const LsStmt *scope) {
  LS_EACH (write, block->block.writes) {
    LsStmts writers = ls_writers(arena, scope, write.buffer);
    if (writers.len <= 1)
      continue;
    const LsStmt *other = writers.items[writers.items[0] == block];
    return (Flaw){ls_format(arena, "`%s` writes `%s` too", other->block.name, write.buffer->name),
                  other};
  }
  return (Flaw){0};
}

/* Seen from a loop, TVM counts only the writers nested inside that loop's blocks. */
static Flaw not_dominant(LsArena *arena, const LsStmt *block, const LsStmt *root) {
  if (root->kind == LS_STMT_BLOCK)
    return second_writer(arena, block, root);
  LsStmts children = ls_child_blocks(arena, root);
  LS_EACH (child, children) {
    Flaw flaw = second_writer(arena, block, child);
    if (flaw.reason)
      return flaw;
  }
  return (Flaw){0};
}

static Flaw foreign_axis(LsArena *arena, const LsStmt *block, LsAxisKind last_allowed) {
  LS_EACH (axis, block->block.axes)
    if (axis.kind > last_allowed)
      return (Flaw){.reason = ls_format(arena, "it has the %s axis `%s`",
                                        ls_axis_kind_name(axis.kind), axis.var->name)};
  return (Flaw){0};
}

static Flaw not_complete(LsArena *arena, const LsStmt *block, const LsStmt *root) {
  Flaw flaw = foreign_axis(arena, block, LS_AXIS_SPATIAL);
  if (!flaw.reason)
    flaw = not_dominant(arena, block, root);
  LS_EACH (write, block->block.writes)
    if (!flaw.reason && ls_block_reads(block, write.buffer))
      flaw.reason = ls_format(arena, "it both reads and writes `%s`", write.buffer->name);
  return flaw;
}

static Flaw reduce_axis_in_output(LsArena *arena, const LsStmt *block) {
  LsStmts stores = ls_stmt_collect(arena, block->body, LS_STMT_STORE);
  LS_EACH (store, stores)
    LS_EACH (index, store->store.indices)
      LS_EACH (axis, block->block.axes)
        if (axis.kind == LS_AXIS_REDUCE && ls_expr_uses(index, axis.var) &&
            ls_block_writes(block, store->store.buffer))
          return (Flaw){.reason = ls_format(arena, "its reduce axis `%s` indexes its output `%s`",
                                            axis.var->name, store->store.buffer->name)};
  return (Flaw){0};
}

static Flaw not_reduction(LsCall *call, const LsStmt *block, const LsStmt *root) {
  if (!block->block.init)
    return (Flaw){.reason = "it has no `T.init`"};
  if (!ls_facts_of(&call->program, block).affine_binding)
    return (Flaw){.reason = "its axes are not bound to plain splits and fusions of its loops"};
  Flaw flaw = foreign_axis(call->arena, block, LS_AXIS_REDUCE);
  if (!flaw.reason)
    flaw = not_dominant(call->arena, block, root);
  return flaw.reason ? flaw : reduce_axis_in_output(call->arena, block);
}

/* The flaw is that of the class which the block comes closer to. */
static Flaw neither_class(LsCall *call, const LsStmt *block, const LsStmt *root) {
  Flaw as_complete = not_complete(call->arena, block, root);
  Flaw as_reduction = not_reduction(call, block, root);
  if (!as_complete.reason || !as_reduction.reason)
    return (Flaw){0};
  if (block->block.init)
    return as_reduction;
  if (foreign_axis(call->arena, block, LS_AXIS_SPATIAL).reason)
    as_complete.reason = ls_format(call->arena, "%s but no `T.init`", as_complete.reason);
  return as_complete;
}

static gboolean refuse_flaw(LsCall *call, const char *code, const char *tvm_says,
                            const LsStmt *block, const char *class, Flaw flaw) {
  if (!flaw.reason || call->forced)
    return TRUE;
  ls_refuse(call, code, block, tvm_says, "`%s` is %s: %s", block->block.name, class, flaw.reason);
  ls_refusal_label(call, block->id, "%s", flaw.reason);
  if (flaw.other)
    ls_refusal_label(call, flaw.other->id, "the other writer");
  if (g_str_has_suffix(block->block.name, "_update") && !block->block.init)
    ls_refusal_note(call, "`decompose_reduction` leaves a block like this; call `%s` before it",
                    call->primitive->name);
  return FALSE;
}

gboolean ls_check_has_scope(LsCall *call, LsSite block) {
  return ls_site_scope(block).stmt ||
         ls_refuse(call, "schedule/root-block", block.stmt,
                   "The primitive does not operate on the root block",
                   "`%s` does not apply to the root block", call->primitive->name);
}

gboolean ls_is_complete(LsCall *call, LsSite block) {
  const LsStmt *scope = ls_site_scope(block).stmt;
  return scope && !not_complete(call->arena, block.stmt, scope).reason;
}

gboolean ls_check_complete(LsCall *call, LsSite block) {
  return ls_check_has_scope(call, block) &&
         refuse_flaw(call, "schedule/not-complete", "The block is not a complete block", block.stmt,
                     "not a complete block",
                     not_complete(call->arena, block.stmt, ls_site_scope(block).stmt));
}

gboolean ls_check_reduction(LsCall *call, LsSite block) {
  /* Whatever asks for a reduction goes on to use its init, so that part is never waived. */
  return ls_check_has_scope(call, block) && (block.stmt->block.init || !call->forced) &&
         refuse_flaw(call, "schedule/not-reduction", "The block is not a reduction block",
                     block.stmt, "not a reduction block",
                     not_reduction(call, block.stmt, ls_site_scope(block).stmt));
}

gboolean ls_check_complete_or_reduction(LsCall *call, LsSite block) {
  return ls_check_has_scope(call, block) &&
         refuse_flaw(call, "schedule/not-complete-or-reduction",
                     "The block is not a complete block. The block is not a reduction block",
                     block.stmt, "neither a complete block nor a reduction",
                     neither_class(call, block.stmt, ls_site_scope(block).stmt));
}

gboolean ls_check_compact_dataflow(LsCall *call, LsSite loop) {
  LsStmts blocks = ls_child_blocks(call->arena, loop.stmt);
  LS_EACH (block, blocks)
    if (!refuse_flaw(call, "schedule/not-compact-dataflow",
                     "The queried subtree root in SRef tree does not have compact dataflow", block,
                     "neither a complete block nor a reduction",
                     neither_class(call, block, loop.stmt)))
      return ls_refusal_label(call, loop.stmt->id, "holds `%s`", block->block.name);
  return TRUE;
}

static const char *box_text(LsArena *arena, const LsBuffer *buffer, LsIntervals box) {
  return ls_print_region(arena, ls_box_to_region(ls_known_new(arena), buffer, box));
}

static gboolean explain_uncovered(LsCall *call, LsPipelineFault fault) {
  LsArena *arena = call->arena;
  const char *when =
      fault.common->kind == LS_STMT_LOOP
          ? ls_format(arena, "in each iteration of `%s`, ", ls_stmt_name(fault.common))
          : "";
  const char *needed = box_text(arena, fault.buffer, fault.needed);
  const char *produced = fault.produced.len ? box_text(arena, fault.buffer, fault.produced)
                                            : "a set that is not shown to be a whole box";
  ls_refusal_label(call, fault.block->id, "reads %s", needed);
  ls_refusal_label(call, fault.other->id, "writes %s", produced);
  return ls_refusal_note(call, "%s`%s` reads %s, and `%s` has written %s", when,
                         fault.block->block.name, needed, fault.other->block.name, produced);
}

gboolean ls_check_stage_pipeline(LsCall *call, LsSite block) {
  static const char code[] = "schedule/not-stage-pipeline";
  static const char tvm_says[] = "The scope is not a stage pipeline";
  if (!ls_check_has_scope(call, block))
    return FALSE;
  LsSite scope = ls_site_scope(block);
  if (call->forced || ls_facts_of(&call->program, scope.stmt).stage_pipeline)
    return TRUE;

  LsPipelineFault fault = ls_pipeline_fault(call->arena, scope);
  if (!fault.block) {
    ls_refuse(call, code, scope.stmt, tvm_says, "TVM does not count `%s` as a stage pipeline",
              scope.stmt->block.name);
    return ls_refusal_note(call, "it is one now, but TVM keeps the answer from an earlier step");
  }
  if (fault.buffer) {
    ls_refuse(call, code, NULL, tvm_says, "`%s` may read elements of `%s` that are not yet written",
              fault.block->block.name, fault.buffer->name);
    return explain_uncovered(call, fault);
  }
  ls_refuse(call, code, fault.block, tvm_says, "`%s` overwrites what `%s` has read",
            fault.block->block.name, fault.other->block.name);
  return ls_refusal_label(call, fault.other->id, "reads it first");
}

gboolean ls_check_not_output(LsCall *call, LsSite block) {
  if (!ls_check_has_scope(call, block))
    return FALSE;
  const LsBuffer *output = ls_block_output(block);
  if (!output || call->forced)
    return TRUE;
  const char *whose = ls_func_has_param(block.func, output)
                          ? "the function"
                          : ls_format(call->arena, "`%s`", ls_site_scope(block).stmt->block.name);
  ls_refuse(call, "attach/output-not-root", block.stmt, "The block is an output block",
            "`%s` writes `%s`, an output of %s, so all of it must be computed and stored",
            block.stmt->block.name, output->name, whose);
  return ls_refusal_label(call, block.stmt->id, "writes the output `%s`", output->name);
}

gboolean ls_check_leaf(LsCall *call, const LsStmt *block) {
  LsStmts children = ls_child_blocks(call->arena, block);
  return children.len == 0 ||
         ls_refuse(call, "schedule/not-leaf", block, "The target block is not a leaf block",
                   "`%s` holds other blocks: %s", block->block.name,
                   ls_quoted_names(call->arena, children));
}

gboolean ls_check_affine(LsCall *call, LsSite block, const LsStmt *outer) {
  if (call->forced || block.stmt->block.axes.len == 0 ||
      ls_facts_of(&call->program, block.stmt).affine_binding ||
      (outer && ls_binding_is_affine(call->arena, block, outer)))
    return TRUE;
  ls_refuse(call, "schedule/not-affine", block.stmt,
            "The block is required to have an affine binding",
            "the axes of `%s` are not bound to plain splits and fusions of its loops",
            block.stmt->block.name);
  LS_EACH (axis, block.stmt->block.axes)
    if (axis.binding->kind != LS_EXPR_VAR)
      ls_refusal_note(call, "`%s` is bound to %s", axis.var->name,
                      ls_print_expr(call->arena, axis.binding));
  return FALSE;
}

gboolean ls_check_removable(LsCall *call, LsSite block) {
  LsSite scope = ls_site_scope(block);
  for (int depth = scope.path.len; depth < block.path.len; depth++)
    if (block.path.items[depth]->kind == LS_STMT_SEQ)
      return TRUE;
  return ls_refuse(call, "schedule/only-block", block.stmt,
                   "The block is the only leaf in the scope, which cannot be removed",
                   "`%s` is all that `%s` holds, so it cannot be taken away",
                   block.stmt->block.name, scope.stmt->block.name);
}
