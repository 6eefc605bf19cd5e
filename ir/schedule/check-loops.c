#include "ir/arith/simplify.h"
#include "ir/core/walk.h"
#include "ir/schedule/checks.h"
#include "ir/schedule/dataflow.h"
#include "ir/text/print.h"

gboolean ls_check_plain_loop(LsCall *call, const LsStmt *loop) {
  const LsLoop *header = &loop->loop;
  if (call->forced || (header->kind != LS_LOOP_THREAD && header->annotations.len == 0))
    return TRUE;
  const char *mark =
      header->kind == LS_LOOP_THREAD
          ? ls_format(call->arena, "bound to `%s`", header->thread)
          : ls_format(call->arena, "annotated with `%s`", header->annotations.items[0].key);
  return ls_refuse(
      call, "schedule/annotated-loop", loop,
      "The primitive can't be applied because the loop has annotation or thread binding",
      "loop `%s` is %s, which `%s` would lose", header->var->name, mark, call->primitive->name);
}

gboolean ls_check_starts_at_zero(LsCall *call, const LsStmt *loop) {
  if (ls_expr_is_int(ls_simplify(ls_known_new(call->arena), loop->loop.range.min), 0))
    return TRUE;
  return ls_refuse(call, "schedule/loop-start", loop,
                   "The loop does not start with 0, which is not supported",
                   "loop `%s` starts at %s, not at 0", ls_stmt_name(loop),
                   ls_print_expr(call->arena, loop->loop.range.min));
}

gboolean ls_check_only_child(LsCall *call, const LsStmt *outer, const LsStmt *inner) {
  if (outer->body == inner)
    return TRUE;
  ls_refuse(call, "schedule/not-only-child", outer,
            "The inner loop is not the only child of outer loop",
            "loop `%s` holds more than loop `%s`", ls_stmt_name(outer), ls_stmt_name(inner));
  LsStmts inside = ls_child_blocks(call->arena, inner);
  LsStmts blocks = ls_child_blocks(call->arena, outer);
  LsStmts others = {0};
  LS_EACH (block, blocks) {
    if (ls_list_has(inside, block))
      continue;
    ls_list_push(call->arena, &others, block);
    ls_refusal_label(call, block->id, "inside `%s`, outside `%s`", ls_stmt_name(outer),
                     ls_stmt_name(inner));
  }
  if (others.len > 0)
    ls_refusal_note(call, "it also holds %s", ls_quoted_names(call->arena, others));
  return FALSE;
}

const LsStmt *ls_check_single_block(LsCall *call, const LsStmt *loop) {
  LsStmts blocks = ls_child_blocks(call->arena, loop);
  if (blocks.len == 1)
    return blocks.items[0];
  ls_refuse(call, "schedule/not-single-block", loop,
            "The loop is required to have only one child block",
            "`%s` needs one block under loop `%s`, which holds %s", call->primitive->name,
            ls_stmt_name(loop), blocks.len ? ls_quoted_names(call->arena, blocks) : "none");
  LS_EACH (block, blocks)
    ls_refusal_label(call, block->id, "under `%s`", ls_stmt_name(loop));
  return NULL;
}

gboolean ls_check_independent_range(LsCall *call, const LsStmt *loop, LsStmts others) {
  LsRange range = loop->loop.range;
  LS_EACH (other, others) {
    if (!ls_expr_uses(range.min, other->loop.var) && !ls_expr_uses(range.extent, other->loop.var))
      continue;
    ls_refuse(call, "schedule/dependent-loop", loop,
              "A loop's `min` or `extent` is dependent on another loop",
              "the range of loop `%s` depends on loop `%s`", ls_stmt_name(loop),
              ls_stmt_name(other));
    return ls_refusal_label(call, other->id, "sets the range of `%s`", ls_stmt_name(loop));
  }
  return TRUE;
}
