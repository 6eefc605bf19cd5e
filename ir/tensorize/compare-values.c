/* Comparing what is stored. As in TVM, values must agree operator for operator, while indices need
 * only be equal. After a difference the walk goes on wherever the operands can still be paired. */
#include "ir/core/walk.h"
#include "ir/tensorize/matcher.h"
#include "ir/text/print.h"

static LsMismatch mismatch_at(const LsMatcher *matcher, LsMismatchKind kind, const LsExpr *ours,
                              const LsExpr *theirs) {
  return (LsMismatch){.kind = kind,
                      .ours = {matcher->our_stmt, ls_print_expr(matcher->arena, ours)},
                      .theirs = {matcher->their_stmt, ls_print_expr(matcher->arena, theirs)}};
}

static LsExprs nodes_in(LsArena *arena, const LsExpr *e, LsExprKind kind) {
  LsExprs found = {0};
  ls_expr_collect(arena, e, kind, &found);
  return found;
}

/* "with `vq` = `vj`, `vr` = `vk`": what the variables of their expression stand for. */
static const char *spell_pairing(const LsMatcher *matcher, const LsExpr *theirs) {
  LsArena *arena = matcher->arena;
  LsStrings equations = {0};
  LsExprs vars = nodes_in(arena, theirs, LS_EXPR_VAR);
  LS_EACH (var, vars) {
    const LsExpr *value = ls_subst_lookup(&matcher->to_ours, var);
    if (value)
      ls_list_push(arena, &equations,
                   ls_format(arena, "`%s` = `%s`", var->name, ls_print_expr(arena, value)));
  }
  return equations.len ? ls_format(arena, ", with %s", ls_strings_join(arena, equations, ", "))
                       : "";
}

static gboolean is_transposed(const LsMatcher *matcher, LsExprs ours, LsExprs theirs) {
  LS_EACH (wanted, theirs) {
    gboolean found = FALSE;
    LS_EACH (index, ours)
      found = found || ls_matcher_equal(matcher, index, wanted);
    if (!found)
      return FALSE;
  }
  return theirs.len > 1;
}

/* Their dimensions are our last ones. Along the others, the tile must be one element thick. */
static gboolean moves_along_leading(const LsMatcher *matcher, const LsExpr *ours,
                                    const LsExpr *theirs) {
  for (int i = 0; i < ours->args.len - theirs->args.len; i++)
    if (ls_expr_uses_any(ours->args.items[i], matcher->to_ours.values) ||
        ls_expr_uses_any(ours->args.items[i], matcher->unpaired))
      return TRUE;
  return FALSE;
}

static void report_index(LsMatcher *matcher, const LsExpr *ours, const LsExpr *theirs) {
  LsMismatch fields = mismatch_at(matcher, LS_MISMATCH_INDEX, ours, theirs);
  fields.buffer = ours->buffer;
  guint causes = LS_KIND(INDEX);
  if (ls_expr_uses_any(ours, matcher->unpaired))
    causes |= LS_KIND(LOOP_COUNT);
  fields.follows = ls_matcher_cause(matcher, causes, ours->buffer);
  fields.underneath =
      ls_format(matcher->arena, "the tile has %s and `%s` has %s%s", fields.ours.text,
                matcher->result.name, fields.theirs.text, spell_pairing(matcher, theirs));
  const char *name = ours->buffer->name;
  if (ours->args.len < theirs->args.len)
    ls_matcher_report(matcher, fields, "`%s` has fewer dimensions than `%s` of `%s`", name,
                      theirs->buffer->name, matcher->result.name);
  else if (moves_along_leading(matcher, ours, theirs))
    ls_matcher_report(
        matcher, fields,
        "the tile moves along a leading dimension of `%s`, but `%s` walks only the last%s", name,
        matcher->result.name,
        theirs->args.len == 1 ? "" : ls_format(matcher->arena, " %d", theirs->args.len));
  else if (is_transposed(matcher, ours->args, theirs->args))
    ls_matcher_report(matcher, fields, "`%s` is indexed transposed", name);
  else
    ls_matcher_report(matcher, fields, "`%s` is indexed differently from `%s` of `%s`", name,
                      theirs->buffer->name, matcher->result.name);
}

static void report_indirect(LsMatcher *matcher, const LsExpr *ours, const LsExpr *our_index,
                            const LsExpr *their_index) {
  LsArena *arena = matcher->arena;
  LsMismatch fields = mismatch_at(matcher, LS_MISMATCH_INDIRECT, our_index, their_index);
  fields.buffer = ours->buffer;
  fields.follows = ls_matcher_cause(matcher, LS_KIND(INDIRECT), ours->buffer);
  fields.underneath = ls_format(
      arena,
      "the program's `%s` and the description's `%s` are two buffer objects. TVM pairs them for "
      "values, but not when it proves indices equal, so to it %s and %s are unrelated numbers",
      nodes_in(arena, our_index, LS_EXPR_LOAD).items[0]->buffer->name,
      nodes_in(arena, their_index, LS_EXPR_LOAD).items[0]->buffer->name, fields.ours.text,
      fields.theirs.text);
  ls_matcher_report(matcher, fields, "`%s` is indexed by a load, %s, which TVM cannot compare",
                    ours->buffer->name, fields.ours.text);
}

static gboolean same_index(LsMatcher *matcher, const LsExpr *access, const LsExpr *ours,
                           const LsExpr *theirs) {
  if (!ls_expr_has_load(theirs) || !ls_expr_has_load(ours))
    return ls_matcher_equal(matcher, ours, theirs);
  LsMatcher trial = *matcher;
  ls_compare_values(&trial, ours, theirs);
  LS_EACH (mismatch, trial.result.mismatches)
    if (!mismatch->follows && !ls_list_has(matcher->result.mismatches, mismatch))
      return FALSE;
  report_indirect(matcher, access, ours, theirs);
  return TRUE;
}

static void report_buffer(LsMatcher *matcher, const LsExpr *ours, const LsExpr *theirs) {
  const LsBufferPair *pair = ls_comparison_buffer(&matcher->result, ours->buffer);
  LsMismatch fields = mismatch_at(matcher, LS_MISMATCH_BUFFER, ours, theirs);
  fields.follows = ls_matcher_cause(matcher, LS_KIND(BUFFER) | LS_KIND(OPERATOR), NULL);
  if (pair && pair->theirs)
    fields.underneath = ls_format(
        matcher->arena, "`%s` already stands for `%s`, and TVM gives each buffer only one part",
        ours->buffer->name, pair->theirs->name);
  ls_matcher_report(matcher, fields, "the tile uses `%s` where `%s` has another buffer, `%s`",
                    ours->buffer->name, matcher->result.name, theirs->buffer->name);
}

static void compare_accesses(LsMatcher *matcher, const LsExpr *ours, const LsExpr *theirs) {
  const LsBufferPair *pair = ls_comparison_buffer(&matcher->result, ours->buffer);
  if (!pair || pair->theirs != theirs->buffer) {
    report_buffer(matcher, ours, theirs);
    return;
  }
  int leading = ours->args.len - theirs->args.len;
  gboolean same = leading >= 0 && !moves_along_leading(matcher, ours, theirs);
  for (int i = 0; same && i < theirs->args.len; i++)
    same = same_index(matcher, ours, ours->args.items[leading + i], theirs->args.items[i]);
  if (!same)
    report_index(matcher, ours, theirs);
}

static const char *describe(LsArena *arena, const LsExpr *e) {
  static const char *const operations[] = {
      [LS_EXPR_ADD] = "adds",
      [LS_EXPR_SUB] = "subtracts",
      [LS_EXPR_MUL] = "multiplies",
      [LS_EXPR_DIV] = "divides",
      [LS_EXPR_MIN] = "takes the minimum",
      [LS_EXPR_MAX] = "takes the maximum",
      [LS_EXPR_SELECT] = "chooses by a condition",
      [LS_EXPR_IF_THEN_ELSE] = "chooses by a condition",
  };
  if (e->kind < G_N_ELEMENTS(operations) && operations[e->kind])
    return operations[e->kind];
  if (e->kind == LS_EXPR_CAST)
    return ls_format(arena, "casts %s to %s", ls_print_expr(arena, e->a),
                     ls_type_name(arena, e->type));
  if (e->kind == LS_EXPR_CALL)
    return ls_format(arena, "calls `%s`", e->name);
  return ls_format(arena, "%s %s", e->kind == LS_EXPR_LOAD ? "reads" : "has",
                   ls_print_expr(arena, e));
}

static void report_operator(LsMatcher *matcher, const LsExpr *ours, const LsExpr *theirs) {
  LsArena *arena = matcher->arena;
  LsMismatch fields = mismatch_at(matcher, LS_MISMATCH_OPERATOR, ours, theirs);
  gboolean is_retyped = ours->kind == theirs->kind && !ls_type_equal(ours->type, theirs->type);
  if (ours->kind == LS_EXPR_CAST || theirs->kind == LS_EXPR_CAST || is_retyped)
    fields.follows = ls_matcher_cause(matcher, LS_KIND(TYPE) | LS_KIND(OPERATOR), NULL);
  if (g_str_equal(fields.ours.text, fields.theirs.text))
    fields.underneath =
        ls_format(arena, "they print alike, but one is %s and the other %s%s",
                  ls_type_name(arena, ours->type), ls_type_name(arena, theirs->type),
                  spell_pairing(matcher, theirs));
  ls_matcher_report(matcher, fields, "the tile %s where `%s` %s", describe(arena, ours),
                    matcher->result.name, describe(arena, theirs));
}

static void compare_operands(LsMatcher *matcher, const LsExpr *ours, const LsExpr *theirs) {
  LsMatcher swapped = *matcher;
  for (int i = 0; i < ours->args.len; i++)
    ls_compare_values(matcher, ours->args.items[i], theirs->args.items[i]);
  if (!ls_operation_commutes(ours->kind) || !ls_operation_commutes(theirs->kind) ||
      ls_comparison_cost(&matcher->result) == ls_comparison_cost(&swapped.result))
    return;
  ls_matcher_report(&swapped, mismatch_at(matcher, LS_MISMATCH_COMMUTED, ours, theirs),
                    "the tile %s the same operands as `%s`, but the other way round",
                    ours->kind <= LS_EXPR_MUL ? describe(matcher->arena, ours) : "compares",
                    matcher->result.name);
  ls_compare_values(&swapped, ours->a, theirs->b);
  ls_compare_values(&swapped, ours->b, theirs->a);
  if (ls_comparison_cost(&swapped.result) < ls_comparison_cost(&matcher->result))
    *matcher = swapped;
}

/* TVM tells integers from floats here, but not one width from another. */
static gboolean same_operator(const LsMatcher *matcher, const LsExpr *ours, const LsExpr *theirs) {
  if (ours->kind != theirs->kind || ours->args.len != theirs->args.len)
    return FALSE;
  if (ls_expr_is_binary(ours))
    return TRUE;
  if (ours->type.kind != theirs->type.kind)
    return FALSE;
  if (ours->kind == LS_EXPR_FLOAT)
    return ours->real == theirs->real;
  if (ours->kind == LS_EXPR_CALL || ours->kind == LS_EXPR_STRING)
    return g_str_equal(ours->name, theirs->name);
  return ours->args.len > 0 || ls_matcher_equal(matcher, ours, theirs);
}

static gboolean is_index_arithmetic(const LsExpr *e) {
  return ls_type_is_index(e->type) && !ls_expr_has_load(e);
}

void ls_compare_values(LsMatcher *matcher, const LsExpr *ours, const LsExpr *theirs) {
  if (ours->kind == LS_EXPR_LOAD && theirs->kind == LS_EXPR_LOAD) {
    compare_accesses(matcher, ours, theirs);
    return;
  }
  if (is_index_arithmetic(ours) && is_index_arithmetic(theirs) &&
      ls_matcher_equal(matcher, ours, theirs))
    return;
  gboolean same = same_operator(matcher, ours, theirs);
  if (!same)
    report_operator(matcher, ours, theirs);
  if (same || (ls_expr_is_binary(ours) && ls_expr_is_binary(theirs)))
    compare_operands(matcher, ours, theirs);
  else if (ours->kind == LS_EXPR_CAST || theirs->kind == LS_EXPR_CAST)
    ls_compare_values(matcher, ours->kind == LS_EXPR_CAST ? ours->a : ours,
                      theirs->kind == LS_EXPR_CAST ? theirs->a : theirs);
}

void ls_compare_stores(LsMatcher *matcher, const LsStmt *ours, const LsStmt *theirs) {
  compare_accesses(matcher, ls_load(matcher->arena, ours->store.buffer, ours->store.indices),
                   ls_load(matcher->arena, theirs->store.buffer, theirs->store.indices));
  ls_compare_values(matcher, ours->store.value, theirs->store.value);
}
