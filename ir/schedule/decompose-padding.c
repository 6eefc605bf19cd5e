/* decompose_padding: `B[i] = if_then_else(inside, value, pad)` becomes one block that writes the
 * pad everywhere, and one that then writes the values inside, without a branch. */
#include "ir/arith/itermap.h"
#include "ir/arith/simplify.h"
#include "ir/core/fold.h"
#include "ir/core/rewrite.h"
#include "ir/schedule/build.h"
#include "ir/schedule/checks.h"
#include "ir/schedule/dataflow.h"
#include "ir/schedule/facts.h"
#include "ir/text/print.h"

typedef struct {
  LsSite block;
  LsStmts loops;        /* all that are around the block */
  int first;            /* the loop that the call names */
  const LsExpr *inside; /* in terms of the loops */
  LsRanges interior;    /* of each axis */
} Padding;

static gboolean refuse_pattern(LsCall *call, const LsStmt *block, const char *reason) {
  return ls_refuse(call, "schedule/not-padding", block,
                   "decompose_padding expect the block to match padding pattern",
                   "`%s` does not pad a buffer: %s", block->block.name, reason);
}

static const LsExpr *without_hints(LsArena *arena, const LsExpr *condition) {
  const LsExpr *plain = NULL;
  LsExprs terms = ls_conjuncts(arena, condition);
  LS_EACH (term, terms)
    plain = ls_and(arena, plain, ls_expr_without_hint(term));
  return plain;
}

static gboolean find_interior(LsCall *call, Padding *padding) {
  LsArena *arena = call->arena;
  const LsStmt *block = padding->block.stmt;
  if (block->body->kind != LS_STMT_STORE || block->body->store.value->kind != LS_EXPR_IF_THEN_ELSE)
    return refuse_pattern(call, block, "its body is not one store of a `T.if_then_else`");

  LsSubst bindings = ls_subst_bindings(arena, &block->block);
  const LsExpr *written = without_hints(arena, block->body->store.value->args.items[0]);
  LsDomain domain = ls_domain_of_loops(arena, padding->loops);
  LsKnown known = ls_known_domain(ls_known_new(arena), domain);
  padding->inside = ls_and(arena, ls_substitute(arena, &bindings, written), block->block.predicate);
  if (ls_prove(known, padding->inside))
    return refuse_pattern(call, block, "its condition always holds");

  const LsIterMap *map = ls_iter_map_detect(ls_known_new(arena), bindings.values, domain,
                                            padding->inside, LS_ITER_SURJECTIVE);
  if (!map)
    return refuse_pattern(
        call, block,
        ls_format(arena, "`%s` is not shown to cut a box out of its axes as they are bound",
                  ls_print_expr(arena, written)));
  LS_EACH (index, map->indices) {
    if (index.splits.len > 0 && !ls_expr_is_int(index.splits.items[0].scale, 1))
      return refuse_pattern(call, block, "an axis is bound with a stride");
    ls_list_push(arena, &padding->interior,
                 (LsRange){index.base, ls_iter_sum_extent(arena, index)});
  }
  return TRUE;
}

static gboolean match_padding(LsCall *call, Padding *padding) {
  LsSite block = ls_arg_site(call, "block");
  const LsStmt *loop = ls_arg_site(call, "loop").stmt;
  *padding = (Padding){.block = block, .loops = ls_site_loops(call->arena, block, NULL)};
  padding->first = ls_list_find(padding->loops, loop);
  if (!ls_check_complete(call, block))
    return FALSE;
  if (padding->first < 0)
    return ls_refuse(call, "schedule/not-an-ancestor", loop,
                     "decompose_padding expect the loop to be an ancestor of the block",
                     "loop `%s` is not around `%s`", ls_stmt_name(loop), block.stmt->block.name);
  return find_interior(call, padding);
}

/* @block with only operand @side of its choice as the stored value. */
static LsStmt with_side(LsArena *arena, const LsStmt *block, int side) {
  LsStmt store = *block->body;
  store.store.value = store.store.value->args.items[side];
  LsStmt fields = *block;
  fields.body = ls_stmt_new(arena, store);
  return fields;
}

static const LsStmt *fill_nest(LsArena *arena, const Padding *padding) {
  const LsBlock *block = &padding->block.stmt->block;
  LsStmt fields = with_side(arena, padding->block.stmt, 2);
  fields.block = (LsBlock){.name = ls_format(arena, "%s_pad_const", block->name),
                           .axes = block->axes,
                           .predicate = block->predicate,
                           .writes = block->writes};
  LsStmts loops = ls_list_slice(padding->loops, padding->first, padding->loops.len);
  return ls_stmt_clone(
      arena, ls_nest(arena, ls_domain_of_loops(arena, loops), ls_stmt_new(arena, fields)));
}

/* The loops that the block has to itself, which can shrink to the interior. */
static LsStmts own_loops(const Padding *padding) {
  LsStmts loops = padding->loops;
  int outermost = loops.len - 1;
  while (outermost > padding->first &&
         (outermost - 1 == padding->first || loops.items[outermost - 1]->body->kind != LS_STMT_SEQ))
    outermost--;
  return ls_list_slice(loops, outermost, loops.len);
}

/* The block over its interior only. An axis that is one of @own shrinks that loop, in @ranges; the
 * others keep their loops and are guarded. */
static const LsStmt *interior_block(LsArena *arena, const Padding *padding, LsDomain own) {
  LsStmt fields = with_side(arena, padding->block.stmt, 1);
  LsAxes axes = ls_list_copy(arena, fields.block.axes);
  LsSubst shift = {0};
  for (int i = 0; i < axes.len; i++) {
    LsAxis *axis = &axes.items[i];
    const LsExpr *start = padding->interior.items[i].min;
    ls_subst_var(arena, &shift, axis->var, ls_add(arena, axis->var, start));
    axis->range = ls_range_to(arena, padding->interior.items[i].extent);
    int loop = ls_list_find(own.vars, axis->binding);
    if (loop >= 0) {
      own.ranges.items[loop] = axis->range;
      ls_subst_var(arena, &shift, axis->binding, ls_add(arena, axis->binding, start));
    } else {
      axis->binding = ls_sub(arena, axis->binding, start);
    }
  }
  fields.block.predicate = padding->inside;
  fields.block.annotations = (LsAnnotations){0};
  fields = *ls_substitute_stmt(arena, &shift, ls_stmt_new(arena, fields));
  fields.block.axes = axes;
  LsKnown known = ls_known_domain(ls_known_new(arena), own);
  LS_EACH (loop, padding->loops)
    if (!ls_list_has(own.vars, loop->loop.var))
      known = ls_known_inside(known, loop);
  known.keep_unit_vars = TRUE;
  return ls_simplify_stmt(known, ls_stmt_new(arena, fields));
}

static void shrink_to_interior(LsCall *call, const Padding *padding) {
  LsStmts loops = own_loops(padding);
  LsDomain own = ls_domain_of_loops(call->arena, loops);
  const LsStmt *block = interior_block(call->arena, padding, own);
  ls_call_replace(call, padding->block, block);
  for (int i = 0; i < loops.len; i++) {
    LsSite site = ls_call_site(call, loops.items[i]->id);
    LsStmt fields = *site.stmt;
    fields.loop.range = own.ranges.items[i];
    ls_call_replace(call, site, ls_stmt_new(call->arena, fields));
  }
}

/* A consumer that shares a loop with the block, but not with the fill, no longer finds all that it
 * reads written within that loop. */
static void uncover_consumers(LsCall *call, LsSite block, LsSite fill) {
  LsStmts consumers = ls_successors(call->arena, block, LS_FEEDS);
  LS_EACH (consumer, consumers) {
    if (ls_site_is_within(fill, ls_site_common(block, ls_call_site(call, consumer->id)).stmt))
      continue;
    LsBlockFacts facts = ls_facts_of(&call->program, consumer);
    facts.region_cover = FALSE;
    ls_facts_set(call->arena, &call->program, facts);
    facts = ls_facts_of(&call->program, ls_site_scope(block).stmt);
    facts.stage_pipeline = FALSE;
    ls_facts_set(call->arena, &call->program, facts);
  }
}

static gboolean decompose_padding(LsCall *call) {
  LsArena *arena = call->arena;
  ls_call_title(call, "decompose_padding %s at %s", ls_stmt_name(ls_arg_site(call, "block").stmt),
                ls_stmt_name(ls_arg_site(call, "loop").stmt));
  Padding padding;
  if (!match_padding(call, &padding))
    return FALSE;
  const LsStmt *nest = fill_nest(arena, &padding);
  const LsStmt *fill = ls_child_blocks(arena, nest).items[0];
  shrink_to_interior(call, &padding);
  LsSite loop = ls_arg_site(call, "loop");
  ls_call_replace(call, loop, ls_seq(arena, LS_LIST_OF(LsStmts, nest, loop.stmt)));

  ls_facts_set(arena, &call->program, (LsBlockFacts){fill->id, TRUE, TRUE, TRUE});
  uncover_consumers(call, ls_arg_site(call, "block"), ls_call_site(call, fill->id));
  ls_call_link(call, padding.block.stmt->id, fill->id);
  call->outcome.result = ls_arg_of_stmt(fill);
  return TRUE;
}

const LsPrimitive ls_primitive_decompose_padding = {
    .name = "decompose_padding",
    .trace_kind = "DecomposePadding",
    .summary = "Split a padding block into a fill and a copy of the interior",
    .apply = decompose_padding,
    .params = {{"block", LS_PARAM_BLOCK}, {"loop", LS_PARAM_LOOP}},
};

static gboolean can_decompose_padding(LsCall *call) {
  LsCall trial = *call;
  Padding padding;
  call->outcome.result = (LsArg){.kind = LS_ARG_BOOL, .integer = match_padding(&trial, &padding)};
  return TRUE;
}

const LsPrimitive ls_primitive_can_decompose_padding = {
    .name = "can_decompose_padding",
    .summary = "Whether `decompose_padding` would be accepted",
    .role = LS_ROLE_QUERY,
    .apply = can_decompose_padding,
    .params = {{"block", LS_PARAM_BLOCK}, {"loop", LS_PARAM_LOOP}},
};
