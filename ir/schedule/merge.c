/* Making loops shared, or adding one: merge and add_unit_loop. */
#include "ir/arith/simplify.h"
#include "ir/core/fold.h"
#include "ir/schedule/build.h"
#include "ir/schedule/checks.h"
#include "ir/text/print.h"

/* Sets @nest to the loops from just inside @common down to @site's. */
static gboolean find_nest(LsCall *call, LsSite site, const LsStmt *common, LsStmts *nest) {
  if (site.stmt == common)
    return ls_refuse(
        call, "schedule/merge-shape", site.stmt, "Merge loop's nesting depth must be same",
        "loop `%s` is, or holds, another of the loops to merge", ls_stmt_name(site.stmt));
  *nest = ls_site_loops(call->arena, site, common);
  ls_list_push(call->arena, nest, site.stmt);
  for (int i = nest->len - 1; i >= 0; i--)
    if (!ls_check_plain_loop(call, nest->items[i]) ||
        !ls_check_starts_at_zero(call, nest->items[i]))
      return FALSE;
  for (int i = 1; i < nest->len; i++)
    if (!ls_check_only_child(call, nest->items[i - 1], nest->items[i]))
      return FALSE;
  return TRUE;
}

static gboolean check_same_shape(LsCall *call, LsStmts first, LsStmts nest) {
  LsArena *arena = call->arena;
  if (nest.len != first.len)
    return ls_refuse(
        call, "schedule/merge-shape", ls_list_last(nest), "Merge loop's nesting depth must be same",
        "loop `%s` lies %d deep, but loop `%s` lies %d deep", ls_stmt_name(ls_list_last(nest)),
        nest.len, ls_stmt_name(ls_list_last(first)), first.len);
  for (int i = 0; i < nest.len; i++) {
    const LsExpr *extent = nest.items[i]->loop.range.extent;
    const LsExpr *wanted = first.items[i]->loop.range.extent;
    if (ls_prove_equal(ls_known_new(arena), extent, wanted))
      continue;
    ls_refuse(call, "schedule/merge-shape", nest.items[i], "Merge loop's `extent` must be same",
              "loop `%s` has %s iterations, but loop `%s` has %s", ls_stmt_name(nest.items[i]),
              ls_print_expr(arena, extent), ls_stmt_name(first.items[i]),
              ls_print_expr(arena, wanted));
    return ls_refusal_label(call, first.items[i]->id, "%s iterations",
                            ls_print_expr(arena, wanted));
  }
  return TRUE;
}

static gboolean check_mergeable(LsCall *call, LsStmts loops, LsStmts *nests) {
  LsSite first = ls_call_site(call, loops.items[0]->id);
  LsSite common = first;
  LS_EACH (loop, loops) {
    LsSite site = ls_call_site(call, loop->id);
    if (ls_site_scope(site).stmt != ls_site_scope(first).stmt) {
      ls_refuse(call, "schedule/other-scope", loop,
                "Expected the loops to be under the same block scope",
                "loop `%s` lies in `%s`, but loop `%s` lies in `%s`", ls_stmt_name(loop),
                ls_site_scope(site).stmt->block.name, ls_stmt_name(first.stmt),
                ls_site_scope(first).stmt->block.name);
      return ls_refusal_label(call, first.stmt->id, "the first loop");
    }
    common = ls_site_common(common, site);
  }
  for (int i = 0; i < loops.len; i++) {
    if (ls_list_find(loops, loops.items[i]) < i)
      return ls_refuse(call, "schedule/repeated-loop", loops.items[i], NULL,
                       "loop `%s` is given twice", ls_stmt_name(loops.items[i]));
    if (!find_nest(call, ls_call_site(call, loops.items[i]->id), common.stmt, &nests[i]) ||
        !check_same_shape(call, nests[0], nests[i]))
      return FALSE;
  }
  return TRUE;
}

static gboolean merge(LsCall *call) {
  LsArena *arena = call->arena;
  LsStmts loops = ls_arg_stmts(call, "loops");
  ls_call_title(call, "merge %s", ls_plain_names(arena, loops));
  if (loops.len < 2)
    return ls_refuse(call, "schedule/bad-argument", NULL, "'merge' requires at least 2 loop(s)",
                     "`merge` needs at least two loops");
  LsStmts *nests = ls_new_array(arena, LsStmts, loops.len);
  if (!check_mergeable(call, loops, nests))
    return FALSE;

  LsDomain domain = {0};
  LsSubst subst = {0};
  for (int depth = 0; depth < nests[0].len; depth++) {
    const LsLoop *model = &nests[0].items[depth]->loop;
    const LsVar *var = ls_var(arena, ls_format(arena, "%s_m", model->var->name), model->var->type);
    for (int i = 0; i < loops.len; i++)
      ls_subst_var(arena, &subst, nests[i].items[depth]->loop.var, var);
    ls_domain_add(arena, &domain, var, ls_substitute_range(arena, &subst, model->range));
  }
  LsStmts bodies = {0};
  LS_EACH (loop, loops)
    ls_list_push(arena, &bodies, ls_substitute_stmt(arena, &subst, loop->body));
  const LsStmt *merged = ls_nest(arena, domain, ls_seq(arena, bodies));

  /* The merged nest stands where the last of the loops stood. */
  for (int i = 0; i < loops.len; i++)
    ls_call_replace(call, ls_call_site(call, nests[i].items[0]->id),
                    i == loops.len - 1 ? merged : NULL);
  for (int depth = 0; depth < nests[0].len; depth++, merged = merged->body) {
    for (int i = 0; i < loops.len; i++)
      ls_call_link(call, nests[i].items[depth]->id, merged->id);
    call->outcome.result = ls_arg_of_stmt(merged);
  }
  return TRUE;
}

const LsPrimitive ls_primitive_merge = {
    .name = "merge",
    .trace_kind = "Merge",
    .summary = "Run the bodies of loops of equal extent in one loop",
    .apply = merge,
    .params = {{"loops", LS_PARAM_LOOPS, .variadic = TRUE}},
};

static gboolean add_unit_loop(LsCall *call) {
  LsArena *arena = call->arena;
  LsSite site = ls_arg_site(call, "block_or_loop");
  ls_call_title(call, "add a unit loop around %s", ls_stmt_name(site.stmt));
  if (!ls_check_has_scope(call, site))
    return FALSE;
  const LsStmt *loop = ls_serial_loop(arena, ls_var(arena, "u", LS_INT32),
                                      ls_range_to(arena, ls_int(arena, LS_INT32, 1)), site.stmt);
  ls_call_replace(call, site, loop);
  call->outcome.result = ls_arg_of_stmt(loop);
  return TRUE;
}

const LsPrimitive ls_primitive_add_unit_loop = {
    .name = "add_unit_loop",
    .trace_kind = "AddUnitLoop",
    .summary = "Wrap a block or loop in a loop of one iteration",
    .apply = add_unit_loop,
    .params = {{"block_or_loop", LS_PARAM_BLOCK_OR_LOOP}},
};
