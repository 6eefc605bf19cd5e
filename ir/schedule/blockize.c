/* blockize: each axis of a block is divided into an outer part, which a new block around the loops
 * takes, and an inner part, which the old block keeps. */
#include "ir/schedule/blockize.h"

#include "ir/arith/access.h"
#include "ir/arith/itermap.h"
#include "ir/arith/simplify.h"
#include "ir/core/fold.h"
#include "ir/core/rewrite.h"
#include "ir/core/walk.h"
#include "ir/schedule/arguments.h"
#include "ir/schedule/build.h"
#include "ir/schedule/checks.h"
#include "ir/schedule/dataflow.h"
#include "ir/schedule/facts.h"
#include "ir/schedule/stage.h"
#include "ir/text/print.h"

/* Without an iteration map, a binding can still go whole to the side whose loops it uses. TVM
 * makes one that uses neither side's 0, whatever it was. */
static gboolean divide_trivially(LsArena *arena, const LsBlock *block, LsExprs outer_vars,
                                 LsExprs inner_vars, LsSpaceDivision *division) {
  *division = (LsSpaceDivision){0};
  LS_EACH (axis, block->axes) {
    gboolean inner = ls_expr_uses_any(axis.binding, inner_vars);
    gboolean outer = ls_expr_uses_any(axis.binding, outer_vars);
    if (inner && outer)
      return FALSE;
    const LsExpr *zero = ls_number(arena, axis.var->type, 0);
    const LsExpr *one = ls_number(arena, axis.var->type, 1);
    LsIndexDivision part = {outer ? axis.binding : zero, outer ? axis.range.extent : one, zero,
                            one};
    ls_list_push(arena, &division->indices,
                 inner ? (LsIndexDivision){zero, one, axis.binding, axis.range.extent} : part);
  }
  return !block->predicate;
}

/* A guard inside the new block cannot name loops outside it, even those of one iteration. */
static const LsExpr *without_unit_loops(LsArena *arena, const LsExpr *guard, LsDomain outer) {
  if (!guard)
    return NULL;
  LsSubst starts = {0};
  for (int i = 0; i < outer.vars.len; i++)
    if (ls_expr_is_int(outer.ranges.items[i].extent, 1))
      ls_subst_var(arena, &starts, outer.vars.items[i], outer.ranges.items[i].min);
  return ls_substitute(arena, &starts, guard);
}

static gboolean divide_axes(LsCall *call, LsSite block, LsStmts inner_loops, gboolean keep_units,
                            LsSpaceDivision *division) {
  LsArena *arena = call->arena;
  const LsBlock *fields = &block.stmt->block;
  LsDomain domain = ls_site_domain(arena, block, NULL, NULL);
  LsExprs inner_vars = ls_domain_of_loops(arena, inner_loops).vars;
  LsDomain outer = domain;
  outer.vars.len = outer.ranges.len = domain.vars.len - inner_vars.len;
  LsKnown known = ls_known_new(arena);
  known.keep_unit_vars = keep_units;
  const LsIterMap *map = ls_iter_map_detect(known, ls_block_bindings(arena, block.stmt), domain,
                                            fields->predicate, LS_ITER_SURJECTIVE);
  if (map && ls_iter_map_divide(known, map, inner_vars, division)) {
    division->inner_predicate = without_unit_loops(arena, division->inner_predicate, outer);
    return TRUE;
  }
  if (divide_trivially(arena, fields, outer.vars, inner_vars, division))
    return TRUE;

  const LsStmt *loop = inner_loops.items[0];
  ls_refuse(call, "schedule/not-divisible", block.stmt,
            "The bindings of the inner block can not be blockized by the loops",
            "the loops from `%s` inward do not cover a whole tile of the axes of `%s`",
            ls_stmt_name(loop), fields->name);
  ls_refusal_label(call, loop->id, "the new block would start here");
  LS_EACH (axis, fields->axes)
    if (ls_expr_uses_any(axis.binding, inner_vars) && ls_expr_uses_any(axis.binding, outer.vars))
      ls_refusal_note(call, "`%s` is bound to %s, with loops of both sides", axis.var->name,
                      ls_print_expr(arena, axis.binding));
  if (fields->predicate)
    ls_refusal_note(call, "the block is guarded by %s", ls_print_expr(arena, fields->predicate));
  return FALSE;
}

static LsAxis axis_part(LsArena *arena, LsAxis axis, const char *suffix, const LsExpr *extent,
                        const LsExpr *binding) {
  const LsVar *var =
      ls_var(arena, ls_format(arena, "%s%s", axis.var->name, suffix), axis.var->type);
  return (LsAxis){var, axis.kind, ls_range_to(arena, ls_cast(arena, var->type, extent)), binding};
}

/* Gives @outer its axes, and returns @block over the axes that are left to it. */
static const LsStmt *share_axes(LsArena *arena, const LsStmt *block,
                                const LsSpaceDivision *division, gboolean keep_units,
                                LsBlock *outer) {
  LsStmt fields = *block;
  fields.block.axes = (LsAxes){0};
  fields.block.predicate = NULL;
  LsSubst subst = {0};
  for (int i = 0; i < block->block.axes.len; i++) {
    LsAxis axis = block->block.axes.items[i];
    LsIndexDivision part = division->indices.items[i];
    ls_list_push(arena, &outer->axes, axis_part(arena, axis, "_o", part.outer_extent, part.outer));
    const LsExpr *value = ls_list_last(outer->axes).var;
    gboolean has_inner = !ls_expr_is_int(part.inner_extent, 1);
    if (ls_expr_is_int(part.outer_extent, 1) && (has_inner || !keep_units))
      value = ls_number(arena, value->type, 0);
    if (has_inner) {
      LsAxis inner = axis_part(arena, axis, "_i", part.inner_extent, part.inner);
      ls_list_push(arena, &fields.block.axes, inner);
      value = ls_add(arena, ls_mul(arena, value, inner.range.extent), inner.var);
    }
    ls_subst_var(arena, &subst, axis.var, value);
  }
  LsKnown known = ls_known_new(arena);
  known.keep_unit_vars = TRUE;
  const LsStmt *inner = ls_substitute_stmt(arena, &subst, ls_stmt_new(arena, fields));
  LsStmt tidy = *ls_simplify_stmt(known, inner);
  tidy.block.axes = inner->block.axes;
  tidy.block.predicate = division->inner_predicate;
  return ls_stmt_new(arena, tidy);
}

static LsRegions relax_regions(LsArena *arena, LsRegions regions, LsDomain domain) {
  LsKnown known = ls_known_new(arena);
  LsRegions relaxed = {0};
  LS_EACH (region, regions)
    ls_list_push(arena, &relaxed,
                 ls_box_to_region(known, region.buffer, ls_relax_region(known, region, domain)));
  return relaxed;
}

/* The outer block's init: @inner's init for a whole tile, in copies of the loops that it needs. */
static const LsStmt *build_tile_init(LsArena *arena, const LsStmt *inner, LsStmts loops) {
  LsBlock init = {.name = ls_format(arena, "%s_init", inner->block.name),
                  .predicate = inner->block.predicate,
                  .writes = inner->block.writes};
  LS_EACH (axis, inner->block.axes)
    if (axis.kind == LS_AXIS_SPATIAL && ls_stmt_uses(inner->block.init, axis.var))
      ls_list_push(arena, &init.axes, axis);
  const LsStmt *block =
      ls_block_renew_axes(arena, ls_block(arena, init, inner->block.init), "_init");
  const LsStmt *nest = block;
  LsSubst renamed = {0};
  for (int i = loops.len - 1; i >= 0; i--)
    if (ls_block_binds(block, LS_AXIS_SPATIAL, loops.items[i]->loop.var))
      nest = ls_copy_loop(arena, loops.items[i], "", &renamed, nest);
  return ls_substitute_stmt(arena, &renamed, nest);
}

static const LsStmt *without_init(LsArena *arena, const LsStmt *inner, LsAxes outer_axes) {
  gboolean accumulates = FALSE;
  LS_EACH (axis, outer_axes)
    accumulates |= axis.kind == LS_AXIS_REDUCE;
  LsStmt fields = *inner;
  fields.block.init = NULL;
  if (accumulates) {
    fields.block.reads = inner->block.writes;
    ls_list_extend(arena, &fields.block.reads, inner->block.reads);
  }
  return ls_stmt_new(arena, fields);
}

const LsStmt *ls_blockize_loop(LsCall *call, LsSite loop, gboolean preserve_unit_iters) {
  LsArena *arena = call->arena;
  const LsStmt *block = ls_check_single_block(call, loop.stmt);
  if (!block)
    return NULL;
  LsSite site = ls_site_find(arena, loop.func, block->id);
  LsStmts loops = ls_site_loops(arena, site, ls_site_parent(loop).stmt);
  LsSpaceDivision division;
  if (!divide_axes(call, site, loops, preserve_unit_iters, &division))
    return NULL;

  LsBlock outer = {.name = ls_format(arena, "%s_o", block->block.name),
                   .predicate = division.outer_predicate};
  const LsStmt *inner = share_axes(arena, block, &division, preserve_unit_iters, &outer);
  LsDomain tile = ls_domain_of_axes(arena, inner->block.axes);
  outer.reads = relax_regions(arena, inner->block.reads, tile);
  outer.writes = relax_regions(arena, inner->block.writes, tile);
  if (inner->block.init) {
    outer.init = build_tile_init(arena, inner, loops);
    inner = without_init(arena, inner, outer.axes);
  }
  return ls_block(arena, outer, ls_stmt_replace(arena, loop.stmt, block->id, inner));
}

/* Sets [@first, @end) to the statements of @common's body that hold @blocks and nothing else. */
static gboolean find_group(LsCall *call, LsStmts blocks, const LsStmt *common, int *first,
                           int *end) {
  LsArena *arena = call->arena;
  *first = G_MAXINT;
  *end = 0;
  LS_EACH (block, blocks) {
    int position = ls_slot_of(arena, ls_call_site(call, block->id), common).position;
    *first = MIN(*first, position);
    *end = MAX(*end, position + 1);
  }
  LsStmts members = ls_stmt_members(arena, common->body);
  LsStmts held = ls_stmt_outer_blocks(arena, ls_seq(arena, ls_list_slice(members, *first, *end)));
  LS_EACH (block, held)
    if (!ls_list_has(blocks, block))
      return ls_refuse(call, "schedule/not-adjacent", block, "Target blocks must be consecutive!",
                       "`%s` lies among the blocks to wrap", block->block.name);
  return TRUE;
}

/* Wraps sibling blocks. The new block has an axis for each loop around them that they use. */
static const LsStmt *blockize_group(LsCall *call, LsStmts blocks) {
  LsArena *arena = call->arena;
  LsSite common = ls_site_parent(ls_call_site(call, blocks.items[0]->id));
  const char *name = "";
  LS_EACH (block, blocks) {
    LsSite site = ls_call_site(call, block->id);
    if (!ls_check_has_scope(call, site))
      return NULL;
    if (ls_site_scope(site).stmt != ls_site_scope(ls_call_site(call, blocks.items[0]->id)).stmt) {
      ls_refuse(call, "schedule/other-scope", block, NULL, "`%s` and `%s` lie in different blocks",
                blocks.items[0]->block.name, block->block.name);
      return NULL;
    }
    common = ls_site_common(common, site);
    name = ls_format(arena, "%s%s_", name, block->block.name);
  }
  int first, end;
  if (!find_group(call, blocks, common.stmt, &first, &end))
    return NULL;

  LsStmts members = ls_stmt_members(arena, common.stmt->body);
  const LsStmt *body = ls_seq(arena, ls_list_slice(members, first, end));
  LsStmts loops = ls_site_loops(arena, ls_call_site(call, members.items[first]->id), NULL);
  LsBlock outer = {.name = ls_format(arena, "outer_%s", name)};
  LsSubst subst = {0};
  LS_EACH (loop, loops) {
    const LsVar *var = loop->loop.var;
    if (!ls_stmt_uses(body, var))
      continue;
    LsAxis axis = {ls_var(arena, ls_format(arena, "v%s", var->name), var->type), LS_AXIS_SPATIAL,
                   loop->loop.range, var};
    ls_list_push(arena, &outer.axes, axis);
    ls_subst_var(arena, &subst, var, axis.var);
  }
  const LsStmt *group = ls_block(arena, outer, ls_substitute_stmt(arena, &subst, body));
  group = ls_block_with_regions(arena, *group, ls_site_buffers(arena, common));
  LsStmts rest = ls_list_slice(members, 0, first);
  ls_list_push(arena, &rest, group);
  ls_list_extend(arena, &rest, ls_list_slice(members, end, members.len));
  ls_call_replace(call, common, ls_stmt_with_body(arena, common.stmt, ls_seq(arena, rest)));
  return group;
}

static const LsStmt *blockize_target(LsCall *call) {
  LsArg *target = ls_arg(call, "target");
  if (target->kind == LS_ARG_LIST && target->list.len > 0) {
    target->list = ls_list_copy(call->arena, target->list);
    for (int i = 0; i < target->list.len; i++)
      if (!ls_check_handle(call, "target", LS_PARAM_BLOCK, &target->list.items[i]))
        return NULL;
    LsStmts blocks = ls_arg_stmts(call, "target");
    ls_call_title(call, "blockize %s", ls_plain_names(call->arena, blocks));
    return blockize_group(call, blocks);
  }
  if (!ls_check_handle(call, "target", LS_PARAM_LOOP, target))
    return NULL;
  LsSite loop = ls_arg_site(call, "target");
  ls_call_title(call, "blockize %s", ls_stmt_name(loop.stmt));
  const LsStmt *outer = ls_blockize_loop(call, loop, ls_arg_int(call, "preserve_unit_iters"));
  if (outer)
    ls_call_replace(call, loop, outer);
  return outer;
}

static gboolean blockize(LsCall *call) {
  const LsStmt *outer = blockize_target(call);
  if (!outer)
    return FALSE;
  ls_facts_refresh(call->arena, &call->program, ls_site_scope(ls_call_site(call, outer->id)));
  call->outcome.result = ls_arg_of_stmt(outer);
  return TRUE;
}

const LsPrimitive ls_primitive_blockize = {
    .name = "blockize",
    .trace_kind = "Blockize",
    .summary = "Wrap a loop nest, or neighbouring blocks, in a new block",
    .apply = blockize,
    .params = {{"target", LS_PARAM_ANY},
               {"preserve_unit_iters", LS_PARAM_BOOL, .optional = TRUE, .fallback = TRUE}},
};
