#include "ir/timeline/verifier.h"

#include "ir/timeline/changes.h"
#include "ir/verify/report.h"
#include "ir/verify/verify.h"

/* A check uses three at most: the step's, its parent's and that of the schedule's end. */
enum {
  REMEMBERED_ANALYSES = 6
};

struct LsVerifier {
  LsTimeline *timeline;
  LsSolver *solver;
  GQueue analyses; /* the latest first */
};

typedef struct {
  LsVerifier *verifier;
  LsArena *arena;
  GCancellable *cancellable;
  const LsStep *step;
  LsVerification result;
} Check;

LsVerifier *ls_verifier_new(const LsTimeline *timeline) {
  LsVerifier *verifier = g_new0(LsVerifier, 1);
  verifier->timeline = ls_timeline_ref((LsTimeline *)timeline);
  verifier->solver = ls_solver_new();
  return verifier;
}

static void forget_all_but(LsVerifier *verifier, guint count) {
  while (verifier->analyses.length > count)
    ls_analysis_free(g_queue_pop_tail(&verifier->analyses));
}

void ls_verifier_free(LsVerifier *verifier) {
  forget_all_but(verifier, 0);
  ls_solver_free(verifier->solver);
  ls_timeline_unref(verifier->timeline);
  g_free(verifier);
}

/* Valid until the end of the check. */
static const LsAnalysis *analyse(Check *check, const LsFunc *func) {
  GQueue *analyses = &check->verifier->analyses;
  LsAnalysis *analysis = NULL;
  for (GList *link = analyses->head; link && !analysis; link = link->next)
    analysis = ls_analysis_func(link->data) == func ? link->data : NULL;
  if (!g_queue_remove(analyses, analysis))
    analysis = ls_analysis_new(check->verifier->solver, func, check->cancellable);
  g_queue_push_head(analyses, analysis);
  return analysis;
}

/* NULL unless @step has a loop program. */
static const LsModule *module_at(const Check *check, int step) {
  return step < 0 ? NULL : ls_timeline_snapshot(check->verifier->timeline, step)->module;
}

/* The function of @module that stands for @func, of @own; or NULL. */
static const LsFunc *counterpart(const LsModule *module, const LsModule *own, const LsFunc *func) {
  if (module->funcs.len == 1 && own->funcs.len == 1)
    return module->funcs.items[0];
  return ls_module_find(module, func->name);
}

static gboolean is_schedule_call(const LsStep *step) {
  return step->primitive || step->stages;
}

/* A schedule ends where its lowering begins. */
static gboolean continues(const LsStep *parent, const LsStep *step) {
  return is_schedule_call(step) || !is_schedule_call(parent);
}

/* Whether @step, or a step after it, ends a schedule with a fault of @kind in @func. */
static gboolean lasts(Check *check, int step, const LsFunc *func, LsFaultKind kind) {
  const LsTimeline *timeline = check->verifier->timeline;
  g_autofree gboolean *follows = g_new0(gboolean, timeline->steps.len);
  g_autofree gboolean *goes_on = g_new0(gboolean, timeline->steps.len);
  follows[step] = TRUE;
  for (int i = step + 1; i < timeline->steps.len; i++) {
    int parent = timeline->steps.items[i]->parent;
    follows[i] = parent >= 0 && follows[parent] &&
                 continues(timeline->steps.items[parent], timeline->steps.items[i]);
    if (follows[i] && module_at(check, i))
      goes_on[ls_timeline_shown_step(timeline, parent)] = TRUE;
  }
  for (int i = step; i < timeline->steps.len; i++) {
    if (!follows[i] || goes_on[i] || !module_at(check, i))
      continue;
    const LsFunc *last = counterpart(module_at(check, i), module_at(check, step), func);
    if (!last || !ls_analysis_clears(analyse(check, last), kind))
      return TRUE;
  }
  return FALSE;
}

static void add_diag(Check *check, LsDiag *diag) {
  const LsStep *step = check->step;
  diag->step = step->index;
  if (step->parent >= 0 && is_schedule_call(step) && diag->severity == LS_SEVERITY_ERROR)
    ls_diag_note(check->arena, diag, "TVM accepts this step and says nothing.");
  ls_list_push(check->arena, &check->result.diagnostics, diag);
}

static gboolean is_race(LsFaultKind kind) {
  return kind == LS_FAULT_RACE || kind == LS_FAULT_COLLISION;
}

/* Returns the first that lasts, or NULL; a race before any other. */
static const LsDiag *report_faults(Check *check, const LsFunc *func, LsFaults faults, LsSpan span) {
  const LsDiag *worst = NULL;
  LS_EACH (fault, faults) {
    LsDiag *diag = ls_report_fault(check->arena, &fault, span);
    if (lasts(check, check->step->index, func, fault.kind)) {
      worst = !worst || is_race(fault.kind) ? diag : worst;
    } else if (fault.kind == LS_FAULT_ESCAPE) {
      continue; /* every GPU cache starts out so */
    } else {
      diag->severity = LS_SEVERITY_NOTE;
      ls_diag_note(check->arena, diag, "A later step mends this.");
    }
    add_diag(check, diag);
  }
  return worst;
}

/* A program as it was written may well mean to read a running total. */
static void check_start(Check *check, const LsFunc *func) {
  LsFaults all = ls_analysis_faults(analyse(check, func)), faults = {0};
  LS_EACH (fault, all)
    if (fault.kind != LS_FAULT_UNFINISHED)
      ls_list_push(check->arena, &faults, fault);
  report_faults(check, func, faults, (LsSpan){0});
}

static gboolean has_thread_race(const LsAnalysis *analysis) {
  LsFaults faults = ls_analysis_faults(analysis);
  LS_EACH (fault, faults)
    if (is_race(fault.kind) && ls_loop_is_on_device(fault.loop))
      return TRUE;
  return FALSE;
}

static void add_verdict(Check *check, LsVerdict verdict, const char *reason) {
  if (verdict > check->result.verdict) {
    check->result.verdict = verdict;
    check->result.reason = reason;
  }
}

static void check_change(Check *check, const LsFunc *old, const LsFunc *func) {
  LsArena *arena = check->arena;
  const LsStep *step = check->step;
  const LsAnalysis *before = analyse(check, old), *after = analyse(check, func);
  LsJudgement judgement =
      ls_analyses_judge(arena, before, after, step->relayout, step->span, check->cancellable);
  if (judgement.diag && (has_thread_race(before) || has_thread_race(after)))
    judgement =
        (LsJudgement){LS_VERDICT_UNKNOWN, .reason = "the values depend on how threads race"};
  if (judgement.diag)
    add_diag(check, judgement.diag);

  LsFaults faults =
      ls_faults_introduced(arena, ls_analysis_faults(before), ls_analysis_faults(after));
  const LsDiag *fault = report_faults(check, func, faults, step->span);
  add_verdict(check, judgement.verdict, judgement.reason);
  if (fault && ls_diag_is(fault, "verify/race"))
    add_verdict(check, LS_VERDICT_UNKNOWN,
                "the values depend on the order of iterations that may run at once");
  else if (fault)
    add_verdict(check, LS_VERDICT_TESTED,
                ls_format(arena, "the same values in the end, but %s", fault->message));
}

static void check_modules(Check *check, const LsModule *before, const LsModule *after) {
  gboolean is_same = TRUE;
  LS_EACH (func, after->funcs)
    is_same &= counterpart(before, after, func) == func;
  LS_EACH (func, after->funcs) {
    const LsFunc *old = counterpart(before, after, func);
    if (!old)
      add_verdict(check, LS_VERDICT_UNKNOWN,
                  ls_format(check->arena, "`%s` is a new function", func->name));
    else if (old != func || is_same)
      check_change(check, old, func);
  }
  if (after->funcs.len == 0 || before->funcs.len > after->funcs.len)
    add_verdict(check, LS_VERDICT_UNKNOWN, "a function is gone");
}

static gboolean changes_relax(const Check *check, int parent) {
  const LsSnapshot *before = ls_timeline_snapshot(check->verifier->timeline, parent);
  const LsSnapshot *after = ls_timeline_snapshot(check->verifier->timeline, check->step->index);
  LsStrings funcs = {0};
  return (before->relax || after->relax) &&
         ls_snapshots_differ(check->arena, &(LsSnapshot){.graph = before->graph},
                             &(LsSnapshot){.graph = after->graph}, &funcs);
}

static void check_step(Check *check) {
  const LsStep *step = check->step;
  const LsModule *after = module_at(check, step->index);
  int parent = ls_timeline_shown_step(check->verifier->timeline, step->parent);
  /* A graph's kernels are no program to hold a whole function against. */
  if (parent >= 0 &&
      ls_timeline_step_kind(check->verifier->timeline, parent) == LS_SNAPSHOT_GRAPH &&
      ls_timeline_step_kind(check->verifier->timeline, step->index) == LS_SNAPSHOT_LOOPS)
    parent = -1;
  if (after && module_at(check, parent)) {
    check_modules(check, module_at(check, parent), after);
    if (changes_relax(check, parent))
      add_verdict(check, LS_VERDICT_UNKNOWN,
                  "a Relax function changed, and only kernels are compared");
    return;
  }
  if (after)
    LS_EACH (func, after->funcs)
      check_start(check, func);
  if (step->parent >= 0)
    add_verdict(check, LS_VERDICT_UNKNOWN,
                after ? "there is no earlier loop program to compare it with"
                      : "it has no loop program");
}

LsVerification ls_verifier_check(LsVerifier *verifier, LsArena *arena, int step,
                                 GCancellable *cancellable) {
  Check check = {verifier, arena, cancellable, .step = verifier->timeline->steps.items[step]};
  if (check.step->status == LS_STEP_OK)
    check_step(&check);
  /* An analysis that was cut short must not be used again. */
  gboolean cancelled = g_cancellable_is_cancelled(cancellable);
  forget_all_but(verifier, cancelled ? 0 : REMEMBERED_ANALYSES);
  return cancelled ? (LsVerification){0} : check.result;
}

void ls_verifier_record(LsVerifier *verifier, int step, GCancellable *cancellable) {
  LsTimeline *timeline = verifier->timeline;
  LsVerification result = ls_verifier_check(verifier, timeline->arena, step, cancellable);
  timeline->steps.items[step]->verdict = result.verdict;
  timeline->steps.items[step]->verdict_reason = result.reason;
  LS_EACH (diag, result.diagnostics)
    ls_timeline_add_diag(timeline, diag, step);
}

void ls_timeline_verify(LsTimeline *timeline, GCancellable *cancellable) {
  g_autoptr(LsVerifier) verifier = ls_verifier_new(timeline);
  LS_EACH (step, timeline->steps)
    ls_verifier_record(verifier, step->index, cancellable);
}
