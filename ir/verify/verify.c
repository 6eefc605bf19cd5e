/* A proof is tried first. Whatever it leaves open goes to the interpreter. */
#include "ir/verify/verify.h"

#include "ir/core/equal.h"
#include "ir/core/fence.h"
#include "ir/verify/monitor.h"
#include "ir/verify/prove.h"
#include "ir/verify/report.h"

/* For one model, and again for one proof. */
static const LsQuota quota = {.operations = 2000000, .seconds = 2};

struct LsAnalysis {
  LsArena *arena;
  LsSolver *solver;
  const LsPlain *plain;
  const LsModel *model; /* NULL if the function has no plain form */
  LsFaults faults;
  gboolean is_complete; /* the search for faults came to its end */
};

const char *ls_verdict_name(LsVerdict verdict) {
  static const char *const names[] = {
      [LS_VERDICT_NONE] = NULL,         [LS_VERDICT_PROVED] = "proved",
      [LS_VERDICT_TESTED] = "tested",   [LS_VERDICT_UNKNOWN] = "unknown",
      [LS_VERDICT_DIFFERS] = "differs",
  };
  return names[verdict];
}

static void read_model(void *analysis) {
  LsAnalysis *self = analysis;
  self->model = ls_model_new(self->arena, self->solver, self->plain);
}

static void find_faults(LsAnalysis *self, GCancellable *cancellable) {
  LsArena *arena = self->arena;
  const LsPlain *plain = self->plain;
  ls_solver_begin(self->solver, arena, quota, cancellable);
  const char *excess = ls_fence_run(arena, read_model, self);
  if (excess) {
    LsModel none = {plain, .obstacle = ls_format(arena, "its dataflow %s", excess)};
    self->model = ls_arena_copy(arena, &none, sizeof none);
  }
  ls_solver_end(self->solver);
  self->faults = ls_list_copy(arena, self->model->faults);
  self->is_complete =
      !self->model->obstacle || !ls_monitor_run(arena, plain, &self->faults, cancellable);
  LS_EACH (collision, plain->collisions) {
    LsFault fault = {LS_FAULT_COLLISION, collision.store->store.buffer,
                     .first.stmt = collision.store, .loop = collision.loop};
    ls_faults_add(arena, &self->faults, fault);
  }
  LS_EACH (buffer, plain->escaping)
    ls_faults_add(arena, &self->faults, (LsFault){LS_FAULT_ESCAPE, .buffer = buffer});
}

LsAnalysis *ls_analysis_new(LsSolver *solver, const LsFunc *func, GCancellable *cancellable) {
  LsArena *arena = ls_arena_new();
  LsAnalysis *self = ls_new(arena, LsAnalysis);
  *self = (LsAnalysis){arena, solver, .plain = ls_plain_new(arena, func)};
  const LsTrouble *trouble = self->plain->trouble;
  if (!trouble)
    find_faults(self, cancellable);
  else if (trouble->cause == LS_EXEC_ERROR_UNDEFINED)
    ls_faults_add(
        arena, &self->faults,
        (LsFault){LS_FAULT_UNDEFINED, .first.stmt = trouble->stmt, .message = trouble->message});
  return self;
}

void ls_analysis_free(LsAnalysis *analysis) {
  ls_arena_free(analysis->arena);
}

const LsFunc *ls_analysis_func(const LsAnalysis *analysis) {
  return analysis->plain->func;
}

LsFaults ls_analysis_faults(const LsAnalysis *analysis) {
  return analysis->faults;
}

gboolean ls_analysis_clears(const LsAnalysis *analysis, LsFaultKind kind) {
  gboolean shows_in_text =
      kind == LS_FAULT_UNDEFINED || kind == LS_FAULT_COLLISION || kind == LS_FAULT_ESCAPE;
  return (analysis->is_complete || (shows_in_text && analysis->model)) &&
         ls_faults_count(analysis->faults, kind) == 0;
}

static gboolean params_correspond(const LsPlain *before, const LsPlain *after,
                                  const LsRelayout *relayout) {
  for (int i = 0; before->params.len == after->params.len && i < before->params.len; i++) {
    const LsBuffer *a = before->params.items[i], *b = after->params.items[i];
    const LsVar *x = before->func->params.items[i].var, *y = after->func->params.items[i].var;
    if (!a || !b) {
      if (a || b || !ls_type_equal(x->type, y->type) || !g_str_equal(x->name, y->name))
        return FALSE;
    } else if (!ls_type_equal(a->type, b->type) ||
               (a->shape.len != b->shape.len && !(relayout && relayout->before->id == a->id))) {
      return FALSE;
    }
  }
  return before->params.len == after->params.len;
}

/* NULL if a proof may be tried. */
static const char *bar_to_proof(const LsAnalysis *analysis) {
  if (ls_faults_count(analysis->faults, LS_FAULT_OUT_OF_BOUNDS) > 0)
    return "an access is out of bounds";
  return analysis->model->obstacle;
}

static LsJudgement differs(LsArena *arena, const LsAnalysis *before, const LsAnalysis *after,
                           const LsDifference *difference, LsSpan span) {
  LsDiag *diag = ls_report_difference(arena, difference, after->plain, span);
  LsDiag *cause = ls_report_bad_reducer(arena, before->plain, after->plain, span);
  if (cause)
    ls_diag_note(arena, cause, "As a result, %s.", diag->message);
  return (LsJudgement){LS_VERDICT_DIFFERS, diag->message, cause ? cause : diag};
}

LsJudgement ls_analyses_judge(LsArena *arena, const LsAnalysis *before, const LsAnalysis *after,
                              const LsRelayout *relayout, LsSpan span, GCancellable *cancellable) {
  const LsTrouble *trouble = after->plain->trouble ? after->plain->trouble : before->plain->trouble;
  if (trouble)
    return (LsJudgement){LS_VERDICT_UNKNOWN, .reason = ls_strdup(arena, trouble->message)};
  if (!params_correspond(before->plain, after->plain, relayout))
    return (LsJudgement){LS_VERDICT_UNKNOWN, .reason = "the parameters are not the same"};

  if (!relayout && before->faults.len == 0 &&
      ls_func_equal(before->plain->func, after->plain->func) && !after->plain->has_meaning)
    return (LsJudgement){LS_VERDICT_PROVED, .reason = "the same program"};

  g_autoptr(LsArena) scratch = ls_arena_new();
  const char *proviso =
      after->plain->has_meaning ? ", if each intrinsic does what its description says" : "";
  const char *no_proof = bar_to_proof(after) ? bar_to_proof(after) : bar_to_proof(before);
  LsProof proof = {0};
  if (!no_proof) {
    ls_solver_begin(after->solver, scratch, quota, cancellable);
    proof = ls_prove_models(scratch, after->solver, before->model, after->model, relayout);
    no_proof = ls_solver_end(after->solver) ? "no proof was found" : "a proof would take too long";
  }
  if (proof.holds)
    return (LsJudgement){LS_VERDICT_PROVED,
                         .reason = ls_format(arena, "the same values for all inputs%s", proviso)};

  LsTrial trial =
      ls_trial_run(scratch, before->plain, after->plain, relayout, proof.sizes, cancellable);
  if (trial.difference)
    return differs(arena, before, after, trial.difference, span);
  if (proof.is_never_written && trial.obstacle) {
    LsDifference lost = {proof.buffer->name, ls_list_find(before->plain->params, proof.buffer),
                         proof.indices, .is_never_written = TRUE, .sizes = proof.sizes};
    return differs(arena, before, after, &lost, span);
  }
  if (trial.obstacle)
    return (LsJudgement){LS_VERDICT_UNKNOWN,
                         .reason = ls_format(arena, "%s, and %s", no_proof, trial.obstacle)};
  return (LsJudgement){LS_VERDICT_TESTED,
                       .reason =
                           ls_format(arena, "the same values%s on seeded inputs%s; %s",
                                     trial.is_exact ? "" : ", up to rounding,", proviso, no_proof)};
}
