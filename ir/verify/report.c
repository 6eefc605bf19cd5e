#include "ir/verify/report.h"

#include "ir/core/fold.h"
#include "ir/core/rewrite.h"
#include "ir/core/walk.h"

#include <math.h>

static const char *element_text(LsArena *arena, const char *buffer, LsIntegers indices) {
  return ls_format(arena, "`%s[%s]`", buffer,
                   indices.len ? ls_integers_text(arena, indices) : "()");
}

static const char *actor(LsArena *arena, LsMoment moment) {
  return moment.block ? ls_format(arena, "block `%s`", moment.block->block.name) : "the function";
}

static const char *verb(LsMoment moment) {
  return moment.is_write ? "writes" : "reads";
}

static const char *assignment(LsArena *arena, const char *name, gint64 value) {
  return ls_format(arena, "%s = %" G_GINT64_FORMAT, name, value);
}

/* " at i = 0, j = 3", or nothing. */
static const char *when(LsArena *arena, LsMoment moment) {
  LsStrings parts = {0};
  for (int i = 0; i < moment.loop_values.len; i++)
    ls_list_push(arena, &parts,
                 assignment(arena, moment.loop_vars.items[i]->name, moment.loop_values.items[i]));
  return parts.len ? ls_format(arena, " at %s", ls_strings_join(arena, parts, ", ")) : "";
}

static void label_moment(LsArena *arena, LsDiag *diag, LsMoment moment, const char *element) {
  if (moment.stmt)
    ls_diag_label(arena, diag, moment.stmt->id, "%s %s%s", verb(moment), element,
                  when(arena, moment));
}

static void note_sizes(LsArena *arena, LsDiag *diag, LsSizes sizes) {
  LsStrings parts = {0};
  LS_EACH (size, sizes)
    ls_list_push(arena, &parts, assignment(arena, size.name, size.value));
  if (parts.len > 0)
    ls_diag_note(arena, diag, "This happens with %s.", ls_strings_join(arena, parts, ", "));
}

static const char *loop_text(LsArena *arena, const LsStmt *loop) {
  if (loop->loop.kind == LS_LOOP_THREAD)
    return ls_format(arena, "loop `%s`, which is bound to %s,", loop->loop.var->name,
                     loop->loop.thread);
  return ls_format(arena, "%s loop `%s`", ls_loop_kind_name(loop->loop.kind), loop->loop.var->name);
}

static LsDiag *state_fault(LsArena *arena, const LsFault *fault, const char *element, LsSpan span) {
  const char *who = actor(arena, fault->first);
  LsDiag *diag = NULL;
  switch (fault->kind) {
  case LS_FAULT_UNDEFINED:
    diag = ls_diag_new(arena, "verify/out-of-scope", span, "%s", fault->message);
    if (fault->first.stmt)
      ls_diag_label(arena, diag, fault->first.stmt->id, "used here");
    break;
  case LS_FAULT_ESCAPE:
    diag = ls_diag_new(arena, "verify/out-of-scope", span,
                       "`%s` is in %s memory, but is used beyond one kernel", fault->buffer->name,
                       fault->buffer->scope);
    ls_diag_label(arena, diag, fault->buffer->id, "lasts only as long as a kernel runs");
    break;
  case LS_FAULT_OUT_OF_BOUNDS:
    diag = ls_diag_new(arena, "verify/out-of-bounds", span, "%s %s %s, which is out of bounds", who,
                       verb(fault->first), element);
    ls_diag_label(arena, diag, fault->buffer->id, "has no such element");
    break;
  case LS_FAULT_UNWRITTEN:
    diag = ls_diag_new(arena, "verify/uninitialised", span, "%s reads %s before it is written", who,
                       element);
    break;
  case LS_FAULT_UNFINISHED:
    diag = ls_diag_new(arena, "verify/uninitialised", span, "%s reads %s before %s has finished it",
                       who, element, actor(arena, fault->second));
    ls_diag_note(arena, diag,
                 "Even if a later iteration puts the result right, lowering may shrink `%s` "
                 "to what one iteration uses, and the partial results then overwrite each other.",
                 fault->buffer->name);
    break;
  case LS_FAULT_RACE:
    diag = ls_diag_new(arena, "verify/race", span, "two iterations of %s race for %s",
                       loop_text(arena, fault->loop), element);
    break;
  case LS_FAULT_COLLISION:
    diag = ls_diag_new(arena, "verify/race", span,
                       "all threads along %s update one element of `%s` at once",
                       fault->loop->loop.thread, fault->buffer->name);
    ls_diag_label(arena, diag, fault->first.stmt->id, "does not depend on %s",
                  fault->loop->loop.thread);
    break;
  }
  return diag;
}

LsDiag *ls_report_fault(LsArena *arena, const LsFault *fault, LsSpan span) {
  if (!span.source && fault->first.stmt)
    span = fault->first.stmt->span;
  const char *element =
      fault->buffer ? element_text(arena, fault->buffer->name, fault->indices) : NULL;
  LsDiag *diag = state_fault(arena, fault, element, span);
  if (fault->loop)
    ls_diag_label(arena, diag, fault->loop->id, "its iterations may run at once");
  if (element && fault->kind != LS_FAULT_COLLISION) {
    label_moment(arena, diag, fault->first, element);
    label_moment(arena, diag, fault->second, element);
  }
  note_sizes(arena, diag, fault->sizes);
  return diag;
}

LsDiag *ls_report_difference(LsArena *arena, const LsDifference *difference, const LsPlain *after,
                             LsSpan span) {
  const char *element = element_text(arena, difference->buffer, difference->indices);
  LsDiag *diag =
      difference->is_never_written
          ? ls_diag_new(arena, "verify/differs", span, "%s is no longer written", element)
          : ls_diag_new(arena, "verify/differs", span, "%s changes from %s to %s", element,
                        difference->before, difference->after);
  if (difference->is_never_written && difference->before)
    ls_diag_note(arena, diag, "It was %s, and now keeps the %s that the array held.",
                 difference->before, difference->after);
  if (difference->before)
    ls_diag_note(arena, diag,
                 "On seeded inputs, %" G_GINT64_FORMAT " of the %" G_GINT64_FORMAT
                 " elements of `%s` differ.",
                 difference->count, difference->total, difference->buffer);
  if (difference->is_rounding)
    ls_diag_note(arena, diag,
                 "The arithmetic is the same, but part of it now keeps less precision.");
  note_sizes(arena, diag, difference->sizes);

  LsStmts stores = ls_stmt_collect(arena, after->body, LS_STMT_STORE);
  LS_EACH (store, stores)
    if (store->store.buffer == after->params.items[difference->param])
      ls_diag_label(arena, diag, store->id, "%s %s",
                    difference->is_never_written ? "never reaches" : "writes", element);
  return diag;
}

/* ---- Reducers ---- */

typedef struct {
  LsRewriter base;
  const LsStmt *update;
  const LsExpr *running, *next;
} Combiner;

static const LsExpr *put_operands(LsRewriter *rewriter, const LsExpr *e) {
  const Combiner *self = (Combiner *)rewriter;
  if (e->kind != LS_EXPR_LOAD)
    return ls_rewrite_operands(rewriter, e);
  return ls_cast(rewriter->arena, e->type,
                 e->buffer == self->update->store.buffer ? self->running : self->next);
}

static const LsExpr *combine(LsArena *arena, const LsStmt *update, const LsExpr *running,
                             const LsExpr *next) {
  Combiner combiner = {{arena, .expr = put_operands}, update, running, next};
  return ls_rewrite_expr(&combiner.base, update->store.value);
}

/* NaN for what is not a number. */
static double number_of(const LsExpr *e) {
  return e->kind == LS_EXPR_INT ? (double)e->value : e->kind == LS_EXPR_FLOAT ? e->real : NAN;
}

static LsStmts find_updates(LsArena *arena, const LsPlain *plain) {
  LsStmts updates = {0};
  LsStmts stores = ls_stmt_collect(arena, plain->body, LS_STMT_STORE);
  LS_EACH (store, stores)
    if (ls_stmt_count_uses(store, store->store.buffer).reads > 0)
      ls_list_push(arena, &updates, store);
  return updates;
}

/* Whether all that @merge takes in is the result of another reduction, with no other operand. */
static gboolean merges_partials(LsStmts updates, const LsStmt *merge, LsArena *arena) {
  LsExprs loads = {0};
  ls_expr_collect(arena, merge->store.value, LS_EXPR_LOAD, &loads);
  int n_known = 0;
  LS_EACH (load, loads)
    LS_EACH (update, updates)
      n_known += load->buffer == update->store.buffer;
  return n_known == loads.len && n_known > ls_stmt_count_uses(merge, merge->store.buffer).reads;
}

LsDiag *ls_report_bad_reducer(LsArena *arena, const LsPlain *before, const LsPlain *after,
                              LsSpan span) {
  LsStmts updates = find_updates(arena, after);
  if (updates.len <= find_updates(arena, before).len)
    return NULL;
  LS_EACH (merge, updates) {
    LsType type = merge->store.buffer->type;
    const LsExpr *a = ls_number(arena, type, 2), *b = ls_number(arena, type, 3),
                 *c = ls_number(arena, type, 5);
    double left = number_of(combine(arena, merge, combine(arena, merge, a, b), c));
    double right = number_of(combine(arena, merge, a, combine(arena, merge, b, c)));
    if (!merges_partials(updates, merge, arena) || !(fabs(left - right) > 1e-3 * fabs(left)))
      continue;
    LsDiag *diag = ls_diag_new(arena, "verify/not-associative", span,
                               "the reducer of `%s` is not associative, so it cannot be factored",
                               merge->store.buffer->name);
    ls_diag_note(arena, diag,
                 "With f for the reducer, f(f(2, 3), 5) is %s, but f(2, f(3, 5)) is %s.",
                 ls_value_text(arena, LS_FLOAT32, (LsValue){.real = left}),
                 ls_value_text(arena, LS_FLOAT32, (LsValue){.real = right}));
    ls_diag_label(arena, diag, merge->id, "merges the partial results with the same reducer");
    return diag;
  }
  return NULL;
}
