/* Lifting: a fusion stays only if the model has it beat its operators as kernels of their own. */
#include "ir/compile/stages.h"

static LsDrafts solve_apart(LsCompiler *self, const LsKernel *fused, double *cycles) {
  LsDrafts apart = {0};
  *cycles = 0;
  LS_EACH (op, fused->operators) {
    LsDraft *draft = ls_draft_new(&self->context, op->name, LS_LIST_OF(LsOperators, op));
    ls_draft_solve(&self->context, draft);
    draft->kernel.unfused_cycles = draft->kernel.chosen.cost.cycles;
    *cycles += draft->kernel.chosen.cost.cycles;
    ls_list_push(self->arena, &apart, draft);
  }
  return apart;
}

static const char *compare_cycles(LsArena *arena, const LsKernel *kernel) {
  return ls_format(arena, "%.0f modelled cycles fused, against %.0f apart",
                   kernel->chosen.cost.cycles, kernel->unfused_cycles);
}

/* Why the fusion gains nothing, or NULL. */
static const char *find_objection(LsArena *arena, const LsDraft *draft) {
  const LsKernel *kernel = &draft->kernel;
  if (kernel->operators.len == 1)
    return "it has one operator, so there is nothing to save";
  if (!kernel->solution)
    return ls_format(arena, "it cannot be scheduled: %s",
                     draft->inlined.refusal ? draft->inlined.refusal->message : "it has no tiles");
  if (kernel->chosen.cost.fit != LS_FIT_YES)
    return ls_format(
        arena, "its smallest tile needs %" G_GINT64_FORMAT " bytes, more than the local buffer has",
        kernel->chosen.cost.buffer_bytes);
  if (kernel->chosen.cost.cycles >= kernel->unfused_cycles)
    return ls_format(arena, "it gains nothing, with %s", compare_cycles(arena, kernel));
  return NULL;
}

static void mark_lifted(LsCompiler *self, LsOperators operators, const char *reason) {
  LsDecisions decisions = self->result->decisions;
  for (int i = 0; i < decisions.len; i++) {
    LsDecision *decision = &decisions.items[i];
    if (decision->outcome == LS_PAIR_FUSED && ls_list_has(operators, decision->first)) {
      decision->outcome = LS_PAIR_LIFTED;
      decision->reason = reason;
    }
  }
}

/* Fusion gave its reasons before it was known that whole rows would not fit. */
static void mark_recomputed(LsCompiler *self, const LsPlan *plan) {
  LsDecisions decisions = self->result->decisions;
  for (int i = 0; i < decisions.len; i++) {
    LsDecision *decision = &decisions.items[i];
    if (!decision->shared && ls_list_has(plan->inlined, decision->first) &&
        decision->first->consumers.len > 1)
      decision->reason =
          ls_format(self->arena,
                    "`%s` is computed again wherever it is read, since a tile of it would not fit",
                    decision->first->name);
  }
}

int ls_compiler_lift(LsCompiler *self) {
  LsArena *arena = self->arena;
  gboolean may_lift = !ls_flags_get(&self->result->flags, LS_FLAG_DISABLE_LIFTING);
  LsDrafts before = self->drafts;
  self->drafts = (LsDrafts){0};
  int n_lifted = 0;
  LS_EACH (draft, before) {
    LsKernel *kernel = &draft->kernel;
    LsDrafts apart = solve_apart(self, kernel, &kernel->unfused_cycles);
    if (kernel->operators.len > 1 || (kernel->block && !may_lift))
      ls_draft_solve(&self->context, draft);
    const char *objection = kernel->block ? find_objection(arena, draft) : NULL;
    if (kernel->block && !(objection && may_lift)) {
      kernel->reason = objection ? ls_format(arena, "lifting is disabled, although %s", objection)
                                 : compare_cycles(arena, kernel);
      if (draft->recomputes)
        mark_recomputed(self, kernel->plan);
      ls_list_push(arena, &self->drafts, draft);
      continue;
    }
    const char *reason = objection
                             ? ls_format(arena, "`%s` is rolled back: %s", kernel->name, objection)
                             : kernel->reason;
    n_lifted += objection != NULL;
    mark_lifted(self, kernel->operators, reason);
    LS_EACH (single, apart) {
      single->kernel.is_lifted = objection != NULL;
      single->kernel.reason = reason;
      ls_list_push(arena, &self->drafts, single);
    }
  }
  return n_lifted;
}
