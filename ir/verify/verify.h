/* Verifying functions: the faults of one, and whether two give the same outputs.
 * ir/timeline/verifier.h applies this to steps. */
#pragma once

#include "ir/arith/presburger.h"
#include "ir/core/diag.h"
#include "ir/verify/fault.h"
#include "ir/verify/verdict.h"

/* All that can be worked out about one function alone. It must not outlive its solver. */
typedef struct LsAnalysis LsAnalysis;

LsAnalysis *ls_analysis_new(LsSolver *solver, const LsFunc *func, GCancellable *cancellable);
void ls_analysis_free(LsAnalysis *analysis);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LsAnalysis, ls_analysis_free)

const LsFunc *ls_analysis_func(const LsAnalysis *analysis);
LsFaults ls_analysis_faults(const LsAnalysis *analysis);

/* Whether faults of @kind were looked for, and none was found. */
gboolean ls_analysis_clears(const LsAnalysis *analysis, LsFaultKind kind);

typedef struct {
  LsVerdict verdict;
  const char *reason; /* what it rests on, or what stood in the way */
  LsDiag *diag;       /* for LS_VERDICT_DIFFERS */
} LsJudgement;

/* Compares the outputs, taking the iterations of every loop in order. Both analyses must come from
 * one solver. @relayout may be NULL. */
LsJudgement ls_analyses_judge(LsArena *arena, const LsAnalysis *before, const LsAnalysis *after,
                              const LsRelayout *relayout, LsSpan span, GCancellable *cancellable);
