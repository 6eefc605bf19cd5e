/* An axis of the description can only be taken by an axis of the block that indexes the same
 * buffers. That leaves few choices, and each is simply tried: pad, cut a loop of the right length
 * off each axis, put those innermost, stage the operands, and tensorize. */
#include "ir/tensorize/fit.h"

#include "ir/arith/simplify.h"
#include "ir/core/walk.h"
#include "ir/tensorize/matcher.h"
#include "ir/tensorize/tensorize.h"

enum {
  MAX_ATTEMPTS = 48
};

/* A loop of the description, and the position of the block's axis that is to supply it. */
typedef struct {
  const LsAxis *axis;
  gint64 extent;
  int source;
} Need;
typedef LS_LIST(Need) Needs;

typedef struct {
  LsArena *arena;
  const LsProgram *program;
  const LsIntrin *intrin;
  const LsStmt *block, *described;
  Needs needs;
  LS_LIST(Needs) tried;
  LsFits fits;
} Search;

static const LsStmt *block_now(const Search *search, const LsCallPlan *plan) {
  return ls_program_find(plan->program, search->block->id, NULL);
}

static LsStmts loops_now(const Search *search, const LsCallPlan *plan) {
  return ls_site_loops(search->arena, ls_plan_site(plan, search->block->id), NULL);
}

static gboolean pad(const Search *search, LsCallPlan *plan) {
  LsIntegers padding = {0};
  for (int i = 0; i < search->block->block.axes.len; i++)
    ls_list_push(search->arena, &padding, 1);
  gboolean is_ragged = FALSE;
  LS_EACH (need, search->needs) {
    const LsExpr *extent = search->block->block.axes.items[need.source].range.extent;
    if (extent->kind != LS_EXPR_INT || extent->value % need.extent != 0) {
      padding.items[need.source] = need.extent;
      is_ragged = TRUE;
    }
  }
  return !is_ragged || ls_plan_call(plan, &ls_primitive_pad_einsum,
                                    LS_LIST_OF(LsArgs, ls_arg_of_stmt(search->block),
                                               ls_arg_of_integers(search->arena, padding)));
}

/* The loop whose every iteration moves @binding on by @step, or NULL. */
static const LsStmt *loop_with_step(LsArena *arena, LsStmts loops, const LsExpr *binding,
                                    gint64 step) {
  LS_EACH (loop, loops) {
    LsSubst one_step = {0};
    LS_EACH (other, loops)
      ls_subst_var(arena, &one_step, other->loop.var,
                   ls_int(arena, other->loop.var->type, other == loop));
    const LsExpr *moved =
        ls_simplify(ls_known_new(arena), ls_substitute(arena, &one_step, binding));
    if (ls_expr_is_int(moved, step) && !ls_expr_is_int(loop->loop.range.extent, 1))
      return loop;
  }
  return NULL;
}

/* Reorders the loops so that @inner are the last, and leaves those in front alone. */
static gboolean move_innermost(const Search *search, LsCallPlan *plan, LsIds inner) {
  LsStmts loops = loops_now(search, plan);
  LsArgs order = {0};
  LS_EACH (loop, loops)
    if (!ls_ids_contain(inner, loop->id))
      ls_list_push(search->arena, &order, ls_arg_of_stmt(loop));
  LS_EACH (id, inner)
    ls_list_push(search->arena, &order, ls_arg_of_loop(id));
  if (order.len != loops.len)
    return FALSE;
  int first = 0;
  while (first < loops.len && order.items[first].id == loops.items[first]->id)
    first++;
  return first == loops.len ||
         ls_plan_call(plan, &ls_primitive_reorder, ls_list_slice(order, first, order.len));
}

/* Makes a loop that runs over as many neighbouring values of the axis as @need asks for. */
static LsId cut_loop(const Search *search, LsCallPlan *plan, Need need) {
  LsArena *arena = search->arena;
  LsStmts loops = loops_now(search, plan);
  const LsExpr *binding = block_now(search, plan)->block.axes.items[need.source].binding;
  const LsStmt *loop = loop_with_step(arena, loops, binding, 1);
  if (!loop)
    return 0;
  const LsExpr *extent = loop->loop.range.extent;
  if (ls_expr_is_int(extent, need.extent))
    return loop->id;
  if (extent->kind != LS_EXPR_INT || extent->value % need.extent == 0) {
    LsArg factors = ls_arg_of_integers(arena, LS_LIST_OF(LsIntegers, 0, need.extent));
    factors.list.items[0] = (LsArg){0};
    return ls_plan_call(plan, &ls_primitive_split,
                        LS_LIST_OF(LsArgs, ls_arg_of_stmt(loop), factors))
               ? ls_list_last(ls_list_last(plan->calls).result.list).id
               : 0;
  }
  const LsStmt *outer = loop_with_step(arena, loops, binding, extent->value);
  if (!outer || !move_innermost(search, plan, LS_LIST_OF(LsIds, outer->id, loop->id)) ||
      !ls_plan_call(plan, &ls_primitive_fuse,
                    LS_LIST_OF(LsArgs, ls_arg_of_stmt(outer), ls_arg_of_stmt(loop))))
    return 0;
  return cut_loop(search, plan, need);
}

/* TVM pairs axes by position, so the block must declare its own in the description's order. */
static gboolean order_axes(const Search *search, LsCallPlan *plan) {
  LsIntegers order = {0};
  gboolean changes = FALSE;
  const LsAxis *previous = NULL;
  for (int i = 0; i < search->block->block.axes.len; i++) {
    gboolean is_in_tile = FALSE;
    const Need *next = NULL;
    for (const Need *need = search->needs.items; need <= &ls_list_last(search->needs); need++) {
      is_in_tile = is_in_tile || need->source == i;
      if ((!previous || need->axis > previous) && (!next || need->axis < next->axis))
        next = need;
    }
    previous = is_in_tile ? next->axis : previous;
    ls_list_push(search->arena, &order, is_in_tile ? next->source : i);
    changes = changes || ls_list_last(order) != i;
  }
  return !changes || ls_plan_call(plan, &ls_primitive_reorder_block_iter_var,
                                  LS_LIST_OF(LsArgs, ls_arg_of_stmt(search->block),
                                             ls_arg_of_integers(search->arena, order)));
}

/* The first loop of the tile, or 0. */
static LsId shape_tile(const Search *search, LsCallPlan *plan) {
  LsIds tile = {0};
  if (!pad(search, plan))
    return 0;
  LS_EACH (need, search->needs)
    ls_list_push(search->arena, &tile, cut_loop(search, plan, need));
  gboolean is_shaped =
      !ls_ids_contain(tile, 0) && move_innermost(search, plan, tile) && order_axes(search, plan);
  return is_shaped ? tile.items[0] : 0;
}

static void keep_if_closer(Search *search, const LsComparison *comparison) {
  if (comparison && (!search->fits.closest ||
                     ls_comparison_cost(comparison) < ls_comparison_cost(search->fits.closest)))
    search->fits.closest = comparison;
}

/* The first cause that no schedule can mend, or NULL. */
static const LsMismatch *lasting_cause(const LsComparison *comparison) {
  LS_EACH (mismatch, comparison->mismatches)
    if (!mismatch->follows && mismatch->kind != LS_MISMATCH_INIT &&
        mismatch->kind != LS_MISMATCH_SCOPE && mismatch->kind != LS_MISMATCH_INDEX &&
        mismatch->kind != LS_MISMATCH_STRIDE && mismatch->kind != LS_MISMATCH_REGION_LIST)
      return mismatch;
  return NULL;
}

static void attempt(Search *search) {
  LsArena *arena = search->arena;
  LsCallPlan plan = {.arena = arena, .program = search->program};
  LsId block = search->block->id;
  LsId tile = shape_tile(search, &plan);
  const LsComparison *comparison =
      tile ? ls_tensorize_compare(arena, plan.program, tile, search->intrin) : NULL;
  if (!comparison || lasting_cause(comparison) ||
      !ls_plan_staging(&plan, block, tile, comparison, search->intrin) ||
      (search->block->block.init && !ls_plan_decompose(&plan, block, tile))) {
    keep_if_closer(search, comparison);
    return;
  }
  if (!ls_plan_call(&plan, &ls_primitive_tensorize,
                    LS_LIST_OF(LsArgs, ls_arg_of_loop(tile),
                               (LsArg){.kind = LS_ARG_INTRIN, .intrin = search->intrin}))) {
    keep_if_closer(search, ls_tensorize_compare(arena, plan.program, tile, search->intrin));
    return;
  }
  int position = search->fits.plans.len;
  while (position > 0 && search->fits.plans.items[position - 1].calls.len > plan.calls.len)
    position--;
  ls_list_insert(arena, &search->fits.plans, position, plan);
}

static void attempt_if_new(Search *search) {
  LS_EACH (earlier, search->tried) {
    gboolean same = TRUE;
    for (int i = 0; i < earlier.len; i++)
      same = same && earlier.items[i].source == search->needs.items[i].source;
    if (same)
      return;
  }
  ls_list_push(search->arena, &search->tried, ls_list_copy(search->arena, search->needs));
  attempt(search);
}

static gboolean can_supply(const Search *search, LsBufferPairs buffers, int need, int source) {
  for (int i = 0; i < need; i++)
    if (search->needs.items[i].source == source)
      return FALSE;
  const LsVar *ours = search->block->block.axes.items[source].var;
  const LsVar *theirs = search->needs.items[need].axis->var;
  LS_EACH (pair, buffers)
    if (!ls_axis_usage(search->arena, search->block, pair.ours, ours) !=
        !ls_axis_usage(search->arena, search->described, pair.theirs, theirs))
      return FALSE;
  return TRUE;
}

/* Later axes come first, since they are as a rule the contiguous ones. */
static void choose_sources(Search *search, LsBufferPairs buffers, int need) {
  if (need == search->needs.len) {
    attempt_if_new(search);
    return;
  }
  for (int i = search->block->block.axes.len - 1; i >= 0 && search->tried.len < MAX_ATTEMPTS; i--)
    if (can_supply(search, buffers, need, i)) {
      search->needs.items[need].source = i;
      choose_sources(search, buffers, need + 1);
    }
}

/* FALSE unless the description is one block, in a loop of constant length for each axis. */
static gboolean read_description(Search *search) {
  const LsStmt *nest = ls_intrin_root(search->intrin->description)->body;
  search->described = nest;
  while (search->described->kind == LS_STMT_LOOP)
    search->described = search->described->body;
  if (search->described->kind != LS_STMT_BLOCK)
    return FALSE;
  LsAxes axes = search->described->block.axes;
  for (; nest->kind == LS_STMT_LOOP; nest = nest->body) {
    const LsExpr *extent = nest->loop.range.extent;
    for (int i = 0; i < axes.len && extent->kind == LS_EXPR_INT && extent->value > 0; i++)
      if (axes.items[i].binding == nest->loop.var)
        ls_list_push(search->arena, &search->needs, (Need){&axes.items[i], extent->value, -1});
  }
  return axes.len > 0 && search->needs.len == axes.len;
}

static const char *obstacle_of(const Search *search) {
  const char *block = search->block->block.name, *name = search->intrin->name;
  const LsComparison *closest = search->fits.closest;
  if (closest && closest->mismatches.len > 0)
    return (lasting_cause(closest) ? lasting_cause(closest) : closest->mismatches.items[0])
        ->message;
  if (search->tried.len == 0)
    return ls_format(search->arena, "no axes of `%s` index its buffers as those of `%s` do", block,
                     name);
  return ls_format(search->arena,
                   "the loops around `%s` can no longer be split and reordered into the tile of "
                   "`%s`; try an earlier step",
                   block, name);
}

LsFits ls_fit(LsArena *arena, const LsProgram *program, LsId block, const LsIntrin *intrin) {
  Search search = {.arena = arena,
                   .program = program,
                   .intrin = intrin,
                   .block = ls_program_find(program, block, NULL)};
  if (!read_description(&search))
    return (LsFits){
        .obstacle = ls_format(arena, "`%s` is not described by one block with a loop for each axis",
                              intrin->name)};
  LsPairings pairings = ls_buffer_pairings(arena, search.block, search.described, (LsRegions){0});
  LS_EACH (buffers, pairings)
    choose_sources(&search, buffers, 0);
  if (search.fits.plans.len > 0)
    return (LsFits){.plans = search.fits.plans};
  search.fits.obstacle = obstacle_of(&search);
  return search.fits;
}
