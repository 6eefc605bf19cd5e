/* cache_index: a block's index arithmetic is computed beforehand, into tables that it
 * then loads. */
#include "ir/arith/simplify.h"
#include "ir/core/fold.h"
#include "ir/core/rewrite.h"
#include "ir/core/walk.h"
#include "ir/schedule/build.h"
#include "ir/schedule/checks.h"
#include "ir/schedule/stage.h"
#include "ir/text/print.h"

/* Whether @e is made of @axes and constants alone. */
static gboolean is_tabular(const LsExpr *e, LsExprs axes) {
  if (e->kind == LS_EXPR_VAR)
    return ls_list_has(axes, e);
  if (e->kind == LS_EXPR_LOAD || e->kind == LS_EXPR_LET || e->type.lanes != 1)
    return FALSE;
  LS_EACH (operand, e->args)
    if (!is_tabular(operand, axes))
      return FALSE;
  return TRUE;
}

/* Adds the largest computations in @e to @found, once for each occurrence. */
static void find_computations(LsArena *arena, const LsExpr *e, LsExprs axes, LsExprs *found) {
  if (e->args.len > 0 && is_tabular(e, axes) && ls_expr_uses_any(e, axes)) {
    ls_list_push(arena, found, e);
    return;
  }
  LS_EACH (operand, e->args)
    find_computations(arena, operand, axes, found);
}

static int count_equal(LsExprs exprs, const LsExpr *wanted) {
  int count = 0;
  LS_EACH (e, exprs)
    count += ls_expr_equal(e, wanted);
  return count;
}

/* The computations that occur at least @threshold times; a rarer one counts towards its parts. */
static LsExprs frequent_computations(LsArena *arena, LsExprs found, LsExprs axes,
                                     gint64 threshold) {
  while (TRUE) {
    const LsExpr *largest_rare = NULL;
    LS_EACH (e, found)
      if (count_equal(found, e) < threshold &&
          (!largest_rare || e->n_terms > largest_rare->n_terms))
        largest_rare = e;
    if (!largest_rare)
      return found;
    int position = ls_list_find(found, largest_rare);
    LsExprs rest = ls_list_slice(found, 0, position);
    LS_EACH (operand, largest_rare->args)
      find_computations(arena, operand, axes, &rest);
    ls_list_extend(arena, &rest, ls_list_slice(found, position + 1, found.len));
    found = rest;
  }
}

/* What to tabulate for @block, largest first. Only what its stored values use is chosen. */
static LsExprs choose_computations(LsArena *arena, const LsStmt *block, gint64 threshold) {
  LsExprs axes = ls_block_vars(arena, block);
  LsExprs chosen = {0};
  LsStmts stores = ls_stmt_collect(arena, block, LS_STMT_STORE);
  LS_EACH (store, stores) {
    LsExprs found = {0};
    find_computations(arena, store->store.value, axes, &found);
    found = frequent_computations(arena, found, axes, threshold);
    LS_EACH (e, found) {
      int position = chosen.len;
      while (position > 0 && chosen.items[position - 1]->n_terms < e->n_terms)
        position--;
      if (!ls_exprs_have(chosen, e))
        ls_list_insert(arena, &chosen, position, e);
    }
  }
  return chosen;
}

typedef struct {
  LsRewriter base;
  LsExprs computations, loads;
} Tables;

static const LsExpr *look_up(LsRewriter *rewriter, const LsExpr *e) {
  const Tables *self = (Tables *)rewriter;
  int position = ls_exprs_find(self->computations, e);
  return position >= 0 ? self->loads.items[position] : ls_rewrite_operands(rewriter, e);
}

/* The nest that tabulates @e over the axes that it uses, on copies of their loops. @load is set to
 * what stands in for @e. */
static const LsStmt *tabulate(LsCall *call, LsSite block, const LsExpr *e, int number,
                              const LsExpr **load) {
  LsArena *arena = call->arena;
  LsKnown known = ls_known_new(arena);
  LsSubst bindings = ls_subst_bindings(arena, &block.stmt->block);
  LsDomain loops = ls_site_domain(arena, block, NULL, NULL);
  LsExprs used = {0}, loop_vars = {0}, indices = {0};
  ls_expr_collect(arena, e, LS_EXPR_VAR, &used);
  LS_EACH (var, used)
    ls_expr_collect(arena, ls_subst_lookup(&bindings, var), LS_EXPR_VAR, &loop_vars);

  LsStageNest nest = {0};
  LsSubst renamed = {0};
  LS_EACH (var, loop_vars) {
    int position = ls_list_find(loops.vars, var);
    if (position < 0)
      continue;
    const LsVar *copy = ls_var(arena, ls_format(arena, "ax%d", nest.loops.vars.len), var->type);
    ls_domain_add(arena, &nest.loops, copy, loops.ranges.items[position]);
    ls_subst_var(arena, &renamed, var, copy);
  }
  LsBuffer table = {.name = ls_format(arena, "index_var_%d", number),
                    .type = e->type,
                    .scope = ls_arg_string(call, "storage_scope")};
  LS_EACH (var, used) {
    const LsExpr *binding = ls_subst_lookup(&bindings, var);
    const LsExpr *last = ls_relax(known, binding, loops).max;
    const LsExpr *extent =
        last ? ls_simplify(known, ls_offset(arena, last, 1))
             : block.stmt->block.axes.items[ls_list_find(bindings.vars, var)].range.extent;
    /* TVM gives each axis the range of the loop at its position, even under a split. */
    LsRange range = indices.len < nest.loops.ranges.len ? nest.loops.ranges.items[indices.len]
                                                        : ls_range_to(arena, extent);
    LsAxis axis = {ls_var(arena, ls_format(arena, "v%d", indices.len), var->type), LS_AXIS_SPATIAL,
                   range, ls_substitute(arena, &renamed, binding)};
    ls_list_push(arena, &nest.axes, axis);
    ls_list_push(arena, &table.shape, extent);
    ls_list_push(arena, &indices, axis.var);
  }
  const LsBuffer *buffer = ls_buffer_new(arena, table);
  *load = ls_load(arena, buffer, used);
  const LsExpr *value = ls_substitute(arena, &(LsSubst){.vars = used, .values = indices}, e);
  return ls_nest(
      arena, nest.loops,
      ls_stage_block(arena, &nest, ls_format(arena, "index_%d", number), buffer, indices, value));
}

/* TVM puts the tables into one sequence of statements, which must have at least two. */
static gboolean check_enough(LsCall *call, const LsStmt *block, LsExprs computations) {
  if (computations.len == 0)
    return ls_refuse(call, "schedule/no-index-arithmetic", block, "An empty SeqStmt is prohibited",
                     "`%s` has no arithmetic on its axes that occurs often enough to be cached",
                     block->block.name);
  return computations.len > 1 || call->forced ||
         ls_refuse(call, "schedule/no-index-arithmetic", block,
                   "A SeqStmt of length 1 is prohibited",
                   "`%s` has only `%s` to cache, and TVM needs two expressions", block->block.name,
                   ls_print_expr(call->arena, computations.items[0]));
}

static gboolean cache_index(LsCall *call) {
  LsArena *arena = call->arena;
  LsSite site = ls_arg_site(call, "block");
  ls_call_title(call, "cache_index for %s", site.stmt->block.name);
  if (!ls_check_storage_scope(call, ls_arg_string(call, "storage_scope")) ||
      !ls_check_has_scope(call, site))
    return FALSE;

  Tables tables = {{.arena = arena, .expr = look_up},
                   .computations =
                       choose_computations(arena, site.stmt, ls_arg_int(call, "cse_thresh"))};
  if (!check_enough(call, site.stmt, tables.computations))
    return FALSE;
  const LsStmt *scope = ls_site_scope(site).stmt;
  LsSlot slot = ls_slot_of(arena, site, scope);
  LsStmts stages = {0};
  LS_EACH (e, tables.computations) {
    const LsExpr *load;
    const LsStmt *nest = tabulate(call, site, e, stages.len, &load);
    ls_call_add_stage(call, slot, nest, scope, load->buffer);
    slot.position++;
    ls_list_push(arena, &tables.loads, load);
    ls_list_extend(arena, &stages, ls_stmt_outer_blocks(arena, nest));
  }
  LsStmt fields = *site.stmt;
  fields.block.init = ls_rewrite_stmt(&tables.base, fields.block.init);
  fields.body = ls_rewrite_stmt(&tables.base, fields.body);
  ls_call_replace(call, site, ls_stmt_new(arena, fields));
  call->outcome.result = ls_arg_of_stmts(arena, stages);
  return TRUE;
}

const LsPrimitive ls_primitive_cache_index = {
    .name = "cache_index",
    .trace_kind = "CacheIndex",
    .summary = "Compute a block's index arithmetic beforehand, into tables",
    .apply = cache_index,
    .params = {{"block", LS_PARAM_BLOCK},
               {"storage_scope", LS_PARAM_STRING},
               {"cse_thresh", LS_PARAM_INT, .optional = TRUE}},
};
