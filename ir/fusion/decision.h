/* What became of a pair of operators, and why. */
#pragma once

#include "ir/fusion/operator.h"

typedef enum {
  LS_PAIR_FUSED,
  LS_PAIR_REFUSED,
  LS_PAIR_LIFTED, /* fused, and then rolled back */
} LsPairOutcome;

typedef struct {
  const LsOperator *first, *second; /* in program order */
  const LsBuffer *shared; /* what both read, if the pair is horizontal; else @first feeds @second */
  LsPairOutcome outcome;
  const char *reason;
} LsDecision;
typedef LS_LIST(LsDecision) LsDecisions;

/* "fused", "refused" or "lifted". */
const char *ls_pair_outcome_name(LsPairOutcome outcome);
