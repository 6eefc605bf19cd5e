/* Faults and differences as diagnostics, each with its witness. */
#pragma once

#include "ir/core/diag.h"
#include "ir/verify/fault.h"
#include "ir/verify/trial.h"

/* They hold nothing of what they describe, so they may outlive it. A @span that is nowhere stands
 * for the statement at fault. */
LsDiag *ls_report_fault(LsArena *arena, const LsFault *fault, LsSpan span);
LsDiag *ls_report_difference(LsArena *arena, const LsDifference *difference, const LsPlain *after,
                             LsSpan span);

/* If @after splits a reduction of @before in two, and its reducer is not associative; else NULL. */
LsDiag *ls_report_bad_reducer(LsArena *arena, const LsPlain *before, const LsPlain *after,
                              LsSpan span);
