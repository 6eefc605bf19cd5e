/* split and fuse: one loop becomes several, or several one. */
#include "ir/arith/simplify.h"
#include "ir/core/fold.h"
#include "ir/schedule/build.h"
#include "ir/schedule/checks.h"
#include "ir/text/print.h"

static const char *factor_text(LsArena *arena, LsArg factor) {
  if (factor.kind == LS_ARG_INT)
    return ls_format(arena, "%" G_GINT64_FORMAT, factor.integer);
  return factor.kind == LS_ARG_EXPR ? ls_print_expr(arena, factor.expr) : "?";
}

static void name_split(LsCall *call, const LsStmt *loop, LsArgs factors) {
  LsStrings texts = {0};
  LS_EACH (factor, factors)
    ls_list_push(call->arena, &texts, factor_text(call->arena, factor));
  if (factors.len == 2 && factors.items[0].kind == LS_ARG_NONE)
    ls_call_title(call, "split %s by %s", ls_stmt_name(loop), texts.items[1]);
  else
    ls_call_title(call, "split %s into %s", ls_stmt_name(loop),
                  ls_strings_join(call->arena, texts, " × "));
}

/* Sets @extent to the factor in @type, or to NULL for None. */
static gboolean read_factor(LsCall *call, const LsStmt *loop, LsArg factor, const LsExpr **extent) {
  LsType type = loop->loop.var->type;
  *extent = NULL;
  if (factor.kind == LS_ARG_INT)
    *extent = ls_int(call->arena, LS_INT64, factor.integer);
  else if (factor.kind == LS_ARG_EXPR && ls_type_is_integer(factor.expr->type))
    *extent = factor.expr;
  else
    return factor.kind == LS_ARG_NONE ||
           ls_refuse(call, "schedule/bad-argument", NULL, NULL,
                     "each factor of `split` must be an integer or None");

  gint64 value = (*extent)->kind == LS_EXPR_INT ? (*extent)->value : 1;
  if (value < 1 || ls_type_wrap(type, value) != value)
    return ls_refuse(
        call, "schedule/bad-factor", loop, "All the constant factors are required to be positive",
        "loop `%s` cannot be split by %" G_GINT64_FORMAT ", which %s", ls_stmt_name(loop), value,
        value < 1 ? "is not positive" : "its index type cannot hold");
  *extent = ls_cast(call->arena, type, *extent);
  return TRUE;
}

static gboolean check_product_fits(LsCall *call, const LsStmt *loop, LsExprs extents) {
  gint64 product = 1;
  LS_EACH (extent, extents)
    if (extent && extent->kind == LS_EXPR_INT &&
        (__builtin_mul_overflow(product, extent->value, &product) ||
         ls_type_wrap(extent->type, product) != product))
      return ls_refuse(call, "schedule/bad-factor", loop, NULL,
                       "the factors of `%s` multiply to more than its index type can hold",
                       ls_stmt_name(loop));
  return TRUE;
}

/* The extents of the new loops, with the one that was left as None worked out. */
static gboolean settle_factors(LsCall *call, LsKnown known, const LsStmt *loop, LsArgs factors,
                               LsExprs *extents) {
  LsArena *arena = call->arena;
  const LsExpr *total = loop->loop.range.extent;
  const LsExpr *product = ls_number(arena, loop->loop.var->type, 1);
  int open = -1;
  LS_EACH (factor, factors) {
    const LsExpr *extent;
    if (!read_factor(call, loop, factor, &extent))
      return FALSE;
    if (!extent && open >= 0)
      return ls_refuse(call, "schedule/bad-factor", loop,
                       "Only one factor can be specified as -1 or none",
                       "only one factor can be None");
    if (extent)
      product = ls_mul(arena, product, extent);
    else
      open = extents->len;
    ls_list_push(arena, extents, extent);
  }
  if (!check_product_fits(call, loop, *extents))
    return FALSE;
  if (open >= 0)
    extents->items[open] = ls_simplify(known, ls_ceildiv(arena, total, product));
  else if (!call->forced && !ls_prove_le(known, total, product))
    return ls_refuse(call, "schedule/factors-too-small", loop,
                     "The product of factors is not larger than or equal to the extent of loop",
                     "the factors multiply to %s, but loop `%s` has %s iterations",
                     ls_print_expr(arena, product), ls_stmt_name(loop),
                     ls_print_expr(arena, total));
  return check_product_fits(call, loop, *extents);
}

/* Commits @nest in the place of @site, and returns its first @depth loops. */
static LsStmts commit_nest(LsCall *call, LsSite site, const LsStmt *nest, int depth) {
  nest = ls_tidy_bindings(call->arena, nest, ls_site_loops(call->arena, site, NULL),
                          ls_arg_int(call, "preserve_unit_iters"));
  ls_call_replace(call, site, nest);
  LsStmts loops = {0};
  for (; loops.len < depth; nest = nest->body)
    ls_list_push(call->arena, &loops, nest);
  return loops;
}

static gboolean split(LsCall *call) {
  LsArena *arena = call->arena;
  LsSite site = ls_arg_site(call, "loop");
  const LsLoop *loop = &site.stmt->loop;
  const LsArg *factors = ls_arg(call, "factors");
  if (factors->kind != LS_ARG_LIST || factors->list.len == 0)
    return ls_refuse(call, "schedule/bad-argument", NULL, NULL,
                     "`factors` of `split` must be a list, such as [None, 8]");
  name_split(call, site.stmt, factors->list);

  LsKnown known = ls_site_known(arena, ls_site_parent(site));
  LsExprs extents = {0};
  if (!settle_factors(call, known, site.stmt, factors->list, &extents) ||
      !ls_check_plain_loop(call, site.stmt) || !ls_check_starts_at_zero(call, site.stmt))
    return FALSE;

  LsDomain domain = {0};
  const LsExpr *index = ls_number(arena, loop->var->type, 0);
  LS_EACH (extent, extents) {
    const char *name = ls_format(arena, "%s_%d", loop->var->name, domain.vars.len);
    const LsVar *var = ls_var(arena, name, loop->var->type);
    ls_domain_add(arena, &domain, var, ls_range_to(arena, extent));
    index = ls_add(arena, ls_mul(arena, index, extent), var);
  }
  LsSubst subst = {0};
  ls_subst_var(arena, &subst, loop->var, index);
  const LsStmt *body = ls_substitute_stmt(arena, &subst, site.stmt->body);
  const LsExpr *in_range = ls_lt(arena, index, loop->range.extent);
  if (!ls_arg_int(call, "disable_predication") &&
      !ls_prove(ls_known_domain(known, domain), in_range))
    body = ls_guard_blocks(arena, body, in_range);

  LsStmts parts = commit_nest(call, site, ls_nest(arena, domain, body), extents.len);
  LS_EACH (part, parts)
    ls_call_link(call, site.stmt->id, part->id);
  call->outcome.result = ls_arg_of_stmts(arena, parts);
  return TRUE;
}

const LsPrimitive ls_primitive_split = {
    .name = "split",
    .trace_kind = "Split",
    .summary = "Cut a loop into nested loops",
    .apply = split,
    .params = {{"loop", LS_PARAM_LOOP},
               {"factors", LS_PARAM_ANY},
               {"preserve_unit_iters", LS_PARAM_BOOL, .optional = TRUE, .fallback = TRUE},
               {"disable_predication", LS_PARAM_BOOL, .optional = TRUE}},
};

static gboolean check_fusable(LsCall *call, LsStmts loops) {
  for (int i = 0; i < loops.len; i++) {
    const LsStmt *loop = loops.items[i];
    const LsStmt *outer = i > 0 ? loops.items[i - 1] : NULL;
    if (!ls_check_plain_loop(call, loop))
      return FALSE;
    if (outer && ls_site_parent(ls_call_site(call, loop->id)).stmt != outer) {
      ls_refuse(
          call, "schedule/not-nested", loop,
          "The loops can't be fused because the outer loop is not the parent of the inner loop",
          "loop `%s` is not directly inside loop `%s`", ls_stmt_name(loop), ls_stmt_name(outer));
      return ls_refusal_label(call, outer->id, "given as the outer loop");
    }
    if ((outer && !ls_check_only_child(call, outer, loop)) ||
        !ls_check_starts_at_zero(call, loop) ||
        !ls_check_independent_range(call, loop, ls_list_slice(loops, 0, i)))
      return FALSE;
  }
  return loops.len > 0 ||
         ls_refuse(call, "schedule/bad-argument", NULL, NULL, "`fuse` needs at least one loop");
}

static gboolean fuse(LsCall *call) {
  LsArena *arena = call->arena;
  LsStmts loops = ls_arg_stmts(call, "loops");
  ls_call_title(call, "fuse %s", ls_plain_names(arena, loops));
  if (!check_fusable(call, loops))
    return FALSE;

  LsType type = loops.items[0]->loop.var->type;
  const char *name = "";
  LS_EACH (loop, loops) {
    type = ls_type_common(type, loop->loop.var->type);
    name = ls_format(arena, "%s%s_", name, ls_stmt_name(loop));
  }
  const LsVar *fused = ls_var(arena, ls_format(arena, "%sfused", name), type);

  LsSubst subst = {0};
  const LsExpr *stride = ls_number(arena, type, 1);
  for (int i = loops.len - 1; i >= 0; i--) {
    const LsLoop *loop = &loops.items[i]->loop;
    const LsExpr *period = ls_mul(arena, loop->range.extent, stride);
    const LsExpr *digit =
        ls_floordiv(arena, i > 0 ? ls_floormod(arena, fused, period) : fused, stride);
    if (ls_expr_is_int(loop->range.extent, 1))
      digit = loop->range.min;
    ls_subst_var(arena, &subst, loop->var, ls_cast(arena, loop->var->type, digit));
    stride = ls_simplify(ls_known_new(arena), period);
  }
  const LsStmt *body = ls_substitute_stmt(arena, &subst, ls_list_last(loops)->body);
  const LsStmt *nest = ls_serial_loop(arena, fused, ls_range_to(arena, stride), body);
  commit_nest(call, ls_call_site(call, loops.items[0]->id), nest, 1);
  LS_EACH (loop, loops)
    ls_call_link(call, loop->id, nest->id);
  call->outcome.result = ls_arg_of_stmt(nest);
  return TRUE;
}

const LsPrimitive ls_primitive_fuse = {
    .name = "fuse",
    .trace_kind = "Fuse",
    .summary = "Join nested loops into one",
    .apply = fuse,
    .params = {{"loops", LS_PARAM_LOOPS, .variadic = TRUE},
               {"preserve_unit_iters", LS_PARAM_BOOL, .optional = TRUE, .fallback = TRUE}},
};
