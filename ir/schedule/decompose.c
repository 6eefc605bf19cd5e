/* decompose_reduction: a reduction's init becomes a block of its own, before a chosen loop. */
#include "ir/core/fold.h"
#include "ir/core/walk.h"
#include "ir/schedule/build.h"
#include "ir/schedule/checks.h"
#include "ir/schedule/dataflow.h"
#include "ir/schedule/facts.h"

static gboolean check_above_reduction(LsCall *call, const LsStmt *block, LsStmts loops,
                                      const LsStmt *target) {
  if (!ls_list_has(loops, target)) {
    ls_refuse(call, "schedule/not-an-ancestor", target,
              "decompose_reduction expect the loop to be an ancestor of block",
              "loop `%s` is not one of the loops around `%s`", ls_stmt_name(target),
              block->block.name);
    return ls_refusal_label(call, block->id, "the reduction");
  }
  LsStmts outer = ls_list_slice(loops, 0, ls_list_find(loops, target));
  LS_EACH (loop, outer) {
    if (call->forced || !ls_block_binds(block, LS_AXIS_REDUCE, loop->loop.var))
      continue;
    ls_refuse(call, "schedule/init-inside-reduction", target,
              "decompose_reduction expect the loop to be higher than all the loops related to "
              "reduce block var",
              "loop `%s` lies inside the reduce loop `%s`, so the init of `%s` would run again and "
              "again",
              ls_stmt_name(target), ls_stmt_name(loop), block->block.name);
    ls_refusal_label(call, target->id, "the init would stand before this loop");
    return ls_refusal_label(call, loop->id, "a reduce loop; decompose here or further out");
  }
  return TRUE;
}

/* The init as a block over the spatial axes, in copies of those @loops that drive them. */
static const LsStmt *build_init(LsCall *call, const LsStmt *block, LsStmts loops, LsId *init_id) {
  LsArena *arena = call->arena;
  LsBlock init = {.name = ls_format(arena, "%s_init", block->block.name),
                  .annotations = block->block.annotations,
                  .writes = block->block.writes,
                  .matches = block->block.matches};
  LS_EACH (axis, block->block.axes)
    if (axis.kind == LS_AXIS_SPATIAL)
      ls_list_push(arena, &init.axes, axis);
  LsStmts kept = {0};
  LsExprs dropped = {0};
  LS_EACH (loop, loops) {
    if (ls_block_binds(block, LS_AXIS_SPATIAL, loop->loop.var))
      ls_list_insert(arena, &kept, 0, loop);
    else
      ls_list_push(arena, &dropped, loop->loop.var);
  }
  LsExprs guards = ls_conjuncts(arena, block->block.predicate);
  LS_EACH (guard, guards)
    if (!ls_expr_uses_any(guard, dropped))
      init.predicate = ls_and(arena, init.predicate, guard);

  /* The init's own statements move over as they are, so handles to blocks among them hold. */
  const LsStmt *nest = ls_block_renew_axes(arena, ls_block(arena, init, block->block.init), "");
  *init_id = nest->id;
  LsSubst renamed = {0};
  LS_EACH (loop, kept) {
    LsStmt plain = *loop;
    plain.loop.annotations = (LsAnnotations){0};
    nest = ls_copy_loop(arena, &plain, "_init", &renamed, nest);
  }
  return ls_substitute_stmt(arena, &renamed, nest);
}

/* Without its init the block reads what it accumulates in, and has to declare that. */
static const LsStmt *build_update(LsArena *arena, const LsStmt *block) {
  LsStmt fields = *block;
  fields.block.name = ls_format(arena, "%s_update", block->block.name);
  fields.block.init = NULL;
  fields.block.reads = (LsRegions){0};
  LS_EACH (write, block->block.writes)
    if (!ls_block_reads(block, write.buffer))
      ls_list_push(arena, &fields.block.reads, write);
  ls_list_extend(arena, &fields.block.reads, block->block.reads);
  return ls_stmt_new(arena, fields);
}

static gboolean decompose_reduction(LsCall *call) {
  LsArena *arena = call->arena;
  LsSite site = ls_arg_site(call, "block");
  const LsStmt *target = ls_arg_site(call, "loop").stmt;
  ls_call_title(call, "decompose %s at %s", site.stmt->block.name, ls_stmt_name(target));
  LsStmts loops = ls_site_loops(arena, site, NULL);
  if (!ls_check_reduction(call, site) || !check_above_reduction(call, site.stmt, loops, target))
    return FALSE;

  LsId init_id;
  loops = ls_list_slice(loops, ls_list_find(loops, target), loops.len);
  const LsStmt *init = build_init(call, site.stmt, loops, &init_id);
  ls_call_replace(call, site, build_update(arena, site.stmt));
  LsSite loop = ls_call_site(call, target->id);
  ls_call_replace(call, loop, ls_seq(arena, LS_LIST_OF(LsStmts, init, loop.stmt)));
  ls_facts_refresh(arena, &call->program, ls_site_scope(ls_call_site(call, init_id)));
  call->outcome.result = ls_arg_of_block(init_id);
  return TRUE;
}

const LsPrimitive ls_primitive_decompose_reduction = {
    .name = "decompose_reduction",
    .trace_kind = "DecomposeReduction",
    .summary = "Move a reduction's init into its own block, before a loop",
    .apply = decompose_reduction,
    .params = {{"block", LS_PARAM_BLOCK}, {"loop", LS_PARAM_LOOP}},
};
