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

/* Fuses all that can be fused; whether that gains anything is not asked here. If it is cancelled,
 * the result is valid, but fuses less and lacks reasons. */
LsFusion ls_fuse(LsArena *arena, LsOperators operators, LsFuseOptions options);
