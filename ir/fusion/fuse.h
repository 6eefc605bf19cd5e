/* Deciding which operators share a kernel. */
#pragma once

#include "ir/fusion/decision.h"
#include "ir/fusion/plan.h"

#include <gio/gio.h>

enum {
  LS_MAX_FUSED_OPERATORS = 64
};

typedef struct {
  LsPlanOptions plan;
  /* For each operator: why it must stay unfused, or NULL. May be NULL. */
  const char *const *exclusions;
  GCancellable *cancellable;
  /* Asked last: why kernels of @a and of @b should not become one of @both, or NULL. May
   * be NULL. */
  const char *(*judge)(LsOperators a, LsOperators b, LsOperators both, void *data);
  void *judge_data;
} LsFuseOptions;

typedef struct {
  LsOperators operators; /* in program order */
  const char *obstacle;  /* why its one operator can fuse with no other; else NULL */
} LsFusedGroup;
typedef LS_LIST(LsFusedGroup) LsFusedGroups;

typedef struct {
  LsFusedGroups groups;  /* in an order in which they can run */
  LsDecisions decisions; /* one for each producer and consumer, then those for shared inputs */
} LsFusion;

/* Fuses all that can be fused and that the judge allows. @operators are a function's, or those of
 * one fused group. If it is cancelled, the result is valid, but fuses less and lacks reasons. */
LsFusion ls_fuse(LsArena *arena, LsOperators operators, LsFuseOptions options);
