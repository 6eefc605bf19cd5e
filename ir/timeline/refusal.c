#include "ir/timeline/refusal.h"

#include "ir/verify/report.h"
#include "ir/verify/verify.h"

static const char *judge(LsArena *arena, const LsFunc *old, const LsFunc *forced, LsSpan span,
                         GCancellable *cancellable) {
  g_autoptr(LsSolver) solver = ls_solver_new();
  g_autoptr(LsAnalysis) before = ls_analysis_new(solver, old, cancellable);
  g_autoptr(LsAnalysis) after = ls_analysis_new(solver, forced, cancellable);
  LsJudgement judgement = ls_analyses_judge(arena, before, after, NULL, span, cancellable);
  LsFaults faults =
      ls_faults_introduced(arena, ls_analysis_faults(before), ls_analysis_faults(after));

  const LsDiag *harm = judgement.diag;
  if (!harm && faults.len > 0)
    harm = ls_report_fault(arena, &faults.items[0], span);
  if (harm)
    return ls_format(arena, "the rule matters here. With it waived, %s", harm->message);
  if (judgement.verdict == LS_VERDICT_PROVED)
    return "the step would be safe although TVM refuses it: with the rule waived, the values are "
           "proved the same";
  if (judgement.verdict == LS_VERDICT_TESTED)
    return "the step may well be safe although TVM refuses it: with the rule waived, seeded inputs "
           "give the same values";
  return NULL;
}

void ls_judge_refusal(LsArena *arena, const LsModule *before, const LsOutcome *refused,
                      GCancellable *cancellable) {
  for (int i = 0; refused->forced && i < before->funcs.len; i++) {
    const LsFunc *old = before->funcs.items[i];
    const LsFunc *forced = refused->forced->funcs.items[i];
    const char *finding =
        old == forced ? NULL : judge(arena, old, forced, refused->diag->span, cancellable);
    if (finding)
      ls_list_push(arena, &refused->diag->notes, finding);
  }
}
