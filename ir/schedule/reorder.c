/* Changing the order of loops, or of a block's axes. */
#include "ir/schedule/checks.h"
#include "ir/schedule/dataflow.h"

/* Sets @chain to all loops from the outermost of @loops down to the innermost. */
static gboolean find_chain(LsCall *call, LsStmts loops, LsStmts *chain) {
  LsSite bottom = {0};
  for (int i = 0; i < loops.len; i++) {
    const LsStmt *loop = loops.items[i];
    if (ls_list_find(loops, loop) < i)
      return ls_refuse(call, "schedule/repeated-loop", loop,
                       "Some loop appears in the input array for multiple times",
                       "loop `%s` is given twice", ls_stmt_name(loop));
    LsSite site = ls_call_site(call, loop->id);
    if (site.path.len > bottom.path.len)
      bottom = site;
  }
  *chain = ls_site_loops(call->arena, bottom, NULL);
  ls_list_push(call->arena, chain, bottom.stmt);
  int top = chain->len;
  LS_EACH (loop, loops) {
    if (!ls_list_has(*chain, loop)) {
      ls_refuse(call, "schedule/not-nested", loop, "The loops are not in a chain",
                "loops `%s` and `%s` are not in one nest", ls_stmt_name(loop),
                ls_stmt_name(bottom.stmt));
      return ls_refusal_label(call, bottom.stmt->id, "the innermost loop given");
    }
    top = MIN(top, ls_list_find(*chain, loop));
  }
  *chain = ls_list_slice(*chain, top, chain->len);
  for (int i = 1; i < chain->len; i++)
    if (!ls_check_only_child(call, chain->items[i - 1], chain->items[i]))
      return FALSE;
  return TRUE;
}

static gboolean check_blocks_commute(LsCall *call, LsSite top) {
  LsStmts blocks = ls_child_blocks(call->arena, top.stmt);
  LS_EACH (block, blocks) {
    LS_EACH (axis, block->block.axes)
      if (axis.kind > LS_AXIS_REDUCE && !call->forced)
        return ls_refuse(call, "schedule/ordered-axis", block,
                         "The block under the loops to be reordered have block iter type other "
                         "than data-parallel or reduction",
                         "`%s` has the %s axis `%s`, whose order matters", block->block.name,
                         ls_axis_kind_name(axis.kind), axis.var->name);
    if (!ls_check_affine(call, ls_call_site(call, block->id), ls_site_parent(top).stmt))
      return FALSE;
  }
  return TRUE;
}

static gboolean reorder(LsCall *call) {
  LsStmts loops = ls_arg_stmts(call, "ordered_loops");
  ls_call_title(call, "reorder %s", ls_plain_names(call->arena, loops));
  if (loops.len <= 1)
    return TRUE;
  LsStmts chain;
  if (!find_chain(call, loops, &chain))
    return FALSE;
  LsSite top = ls_call_site(call, chain.items[0]->id);
  if (!check_blocks_commute(call, top))
    return FALSE;

  LsStmts order = ls_list_copy(call->arena, chain);
  for (int i = 0, next = 0; i < order.len; i++)
    if (ls_list_has(loops, chain.items[i]))
      order.items[i] = loops.items[next++];
  const LsStmt *nest = ls_list_last(chain)->body;
  for (int i = order.len - 1; i >= 0; i--) {
    if (!ls_check_independent_range(call, order.items[i], ls_list_slice(order, i + 1, order.len)))
      return FALSE;
    nest = ls_stmt_with_body(call->arena, order.items[i], nest);
  }
  ls_call_replace(call, top, nest);
  return TRUE;
}

const LsPrimitive ls_primitive_reorder = {
    .name = "reorder",
    .trace_kind = "Reorder",
    .summary = "Put loops of one nest in a new order",
    .apply = reorder,
    .params = {{"ordered_loops", LS_PARAM_LOOPS, .variadic = TRUE}},
};

static gboolean reorder_block_iter_var(LsCall *call) {
  LsSite site = ls_arg_site(call, "block");
  LsArgs order = ls_arg(call, "new_order")->list;
  LsAxes axes = site.stmt->block.axes;
  ls_call_title(call, "reorder the axes of %s", site.stmt->block.name);

  LsStmt fields = *site.stmt;
  fields.block.axes = (LsAxes){0};
  gboolean *taken = ls_new_array(call->arena, gboolean, axes.len);
  LS_EACH (position, order) {
    if (position.integer < 0 || position.integer >= axes.len || taken[position.integer])
      break;
    taken[position.integer] = TRUE;
    ls_list_push(call->arena, &fields.block.axes, axes.items[position.integer]);
  }
  if (order.len != axes.len || fields.block.axes.len != axes.len)
    return ls_refuse(call, "schedule/not-a-permutation", site.stmt,
                     "The user provided block itervar index order is not a valid permutation",
                     "`new_order` must hold each of the %d axis positions of `%s` once", axes.len,
                     site.stmt->block.name);
  ls_call_replace(call, site, ls_stmt_new(call->arena, fields));
  return TRUE;
}

const LsPrimitive ls_primitive_reorder_block_iter_var = {
    .name = "reorder_block_iter_var",
    .trace_kind = "ReorderBlockIterVar",
    .summary = "Put a block's axes in a new order, leaving its loops alone",
    .apply = reorder_block_iter_var,
    .params = {{"block", LS_PARAM_BLOCK}, {"new_order", LS_PARAM_INTS}},
};
