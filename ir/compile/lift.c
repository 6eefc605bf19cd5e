/* Lifting: a fusion stays only if the model has it beat its operators as kernels of their own.
 *
 * One poor pair can spoil a fusion of many, say by making a tile hold a whole matrix. So a doubtful
 * fusion is built again, with the model judging each pair, and is rolled back to those parts. */
#include "ir/compile/stages.h"
#include "ir/fusion/fuse.h"
#include "ir/text/amounts.h"

/* The model's figures for groups of operators, each worked out once. */
typedef struct {
  LsDraftContext context; /* with an arena of its own */
  GHashTable *costs;
} Judge;

static const LsCost *cost_of(Judge *judge, LsOperators operators) {
  LsArena *arena = judge->context.arena;
  const char *key = "";
  LS_EACH (op, operators)
    key = ls_format(arena, "%s %d", key, op->index);
  if (!g_hash_table_contains(judge->costs, key)) {
    g_autoptr(LsArena) scratch = ls_arena_new();
    LsDraftContext context = judge->context;
    context.arena = scratch;
    LsDraft *draft = ls_draft_new(&context, "trial", operators);
    ls_draft_solve(&context, draft);
    LsCost cost = draft->kernel.solution ? draft->kernel.chosen.cost : (LsCost){LS_FIT_REFUSED};
    g_hash_table_insert(judge->costs, (void *)key, ls_arena_copy(arena, &cost, sizeof cost));
  }
  return g_hash_table_lookup(judge->costs, key);
}

static const char *compare_cycles(LsArena *arena, double fused, double apart) {
  return ls_format(arena, "%.0f modelled cycles fused, against %.0f apart", fused, apart);
}

/* Why a fusion that costs @fused gains nothing, or NULL. */
static const char *find_objection(LsArena *arena, const LsCost *fused, double apart) {
  if (fused->fit == LS_FIT_REFUSED)
    return "it cannot be scheduled";
  if (fused->fit == LS_FIT_OVERFLOWS)
    return ls_format(arena, "its smallest tile needs %s, more than the local buffer has",
                     ls_bytes_text(arena, fused->buffer_bytes));
  if (fused->cycles >= apart)
    return ls_format(arena, "it gains nothing, with %s",
                     compare_cycles(arena, fused->cycles, apart));
  return NULL;
}

static const char *judge_pair(LsOperators a, LsOperators b, LsOperators both, void *data) {
  Judge *judge = data;
  const char *objection = find_objection(judge->context.arena, cost_of(judge, both),
                                         cost_of(judge, a)->cycles + cost_of(judge, b)->cycles);
  return objection ? ls_format(judge->context.arena, "their fusion is rolled back: %s", objection)
                   : NULL;
}

static double cycles_apart(Judge *judge, LsOperators operators) {
  double cycles = 0;
  LS_EACH (op, operators)
    cycles += cost_of(judge, LS_LIST_OF(LsOperators, op))->cycles;
  return cycles;
}

/* Fusion gave its reasons before it was known that whole rows would not fit. */
static void explain_recomputation(LsCompiler *self, const LsPlan *plan) {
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

/* @draft is solved, and is one of the kernels from now on. */
static void keep(LsCompiler *self, Judge *judge, LsDraft *draft) {
  LsKernel *kernel = &draft->kernel;
  kernel->unfused_cycles = kernel->operators.len > 1 ? cycles_apart(judge, kernel->operators)
                                                     : kernel->chosen.cost.cycles;
  if (!kernel->reason)
    kernel->reason =
        compare_cycles(self->arena, kernel->chosen.cost.cycles, kernel->unfused_cycles);
  if (draft->recomputes)
    explain_recomputation(self, kernel->plan);
  ls_list_push(self->arena, &self->drafts, draft);
}

/* The decisions within @whole give way to those of @parts. */
static void replace_decisions(LsCompiler *self, LsOperators whole, LsDecisions parts) {
  LsDecisions before = self->result->decisions, *after = &self->result->decisions;
  *after = (LsDecisions){0};
  LS_EACH (decision, before) {
    if (!ls_list_has(whole, decision.first) || !ls_list_has(whole, decision.second)) {
      ls_list_push(self->arena, after, decision);
      continue;
    }
    LS_EACH (part, parts) {
      part.outcome = part.outcome == LS_PAIR_FUSED ? LS_PAIR_FUSED : LS_PAIR_LIFTED;
      ls_list_push(self->arena, after, part);
    }
    parts = (LsDecisions){0};
  }
}

static void roll_back(LsCompiler *self, Judge *judge, const LsKernel *fused, LsFusion parts,
                      const char *objection) {
  replace_decisions(self, fused->operators, parts.decisions);
  LS_EACH (group, parts.groups) {
    gboolean is_alone = group.operators.len == 1;
    LsDraft *draft = ls_draft_new(
        &self->context, is_alone ? group.operators.items[0]->name : ls_compiler_fresh_name(self),
        group.operators);
    draft->kernel.block = is_alone ? 0 : ls_id_new();
    draft->kernel.is_lifted = is_alone;
    if (is_alone)
      draft->kernel.reason =
          ls_format(self->arena, "`%s` is rolled back: %s", fused->name, objection);
    ls_draft_solve(&self->context, draft);
    keep(self, judge, draft);
  }
}

/* Only an axis that must be held whole makes tiles larger, or fewer, than its parts' are. */
static gboolean has_whole_axis(const LsPlan *plan) {
  return plan->axes.len > 0 && ls_list_last(plan->axes).kind == LS_PLAN_WHOLE;
}

/* Returns whether it was lifted. */
static gboolean weigh(LsCompiler *self, Judge *judge, LsDraft *draft) {
  LsArena *arena = self->arena;
  LsKernel *kernel = &draft->kernel;
  const LsCost *cost = kernel->solution ? &kernel->chosen.cost : &(LsCost){LS_FIT_REFUSED};
  const char *objection = kernel->operators.len == 1
                              ? "it has one operator, so there is nothing to save"
                              : find_objection(arena, cost, cycles_apart(judge, kernel->operators));
  if (ls_flags_get(&self->result->flags, LS_FLAG_DISABLE_LIFTING)) {
    kernel->reason =
        objection ? ls_format(arena, "lifting is disabled, although %s", objection) : NULL;
    return FALSE;
  }
  if (!objection && !has_whole_axis(kernel->plan))
    return FALSE;

  LsFuseOptions options = {{self->context.machine->hardware.buffer_bytes},
                           .cancellable = self->options.cancellable,
                           .judge = judge_pair,
                           .judge_data = judge};
  LsFusion parts = ls_fuse(arena, kernel->operators, options);
  double cycles = 0;
  LS_EACH (group, parts.groups)
    cycles += cost_of(judge, group.operators)->cycles;
  if (!objection && parts.groups.len > 1 && cycles < cost->cycles)
    objection = ls_format(arena, "it takes %.0f modelled cycles, and %d smaller kernels take %.0f",
                          cost->cycles, parts.groups.len, cycles);
  if (objection && !g_cancellable_is_cancelled(options.cancellable))
    roll_back(self, judge, kernel, parts, objection);
  return objection != NULL;
}

int ls_compiler_lift(LsCompiler *self) {
  g_autoptr(LsArena) scratch = ls_arena_new();
  g_autoptr(GHashTable) costs = g_hash_table_new(g_str_hash, g_str_equal);
  Judge judge = {self->context, costs};
  judge.context.arena = scratch;
  LsDrafts before = self->drafts;
  self->drafts = (LsDrafts){0};
  int n_lifted = 0;
  LS_EACH (draft, before) {
    if (g_cancellable_is_cancelled(self->options.cancellable))
      break;
    ls_draft_solve(&self->context, draft);
    if (draft->kernel.block && weigh(self, &judge, draft))
      n_lifted++;
    else
      keep(self, &judge, draft);
  }
  return n_lifted;
}
