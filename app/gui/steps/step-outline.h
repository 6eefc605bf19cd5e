/* The rows of the list of steps: those that pass the filters, with branches indented, and with runs
 * of passes that changed nothing folded away. */
#pragma once

#include "app/gui/browse/browser.h"

typedef enum {
  LS_BRANCH_NONE,   /* the step goes on from its parent, as its only child */
  LS_BRANCH_OPEN,   /* it is one of several children */
  LS_BRANCH_CLOSED, /* of many, and the steps that follow from it are hidden */
} LsBranch;

typedef struct {
  int step;
  int n_folded; /* if the row stands for a run of steps from @step on, how many; else 0 */
  int depth;
  LsBranch branch;
  int n_hidden; /* under a closed branch */
} LsOutlineRow;
typedef LS_LIST(LsOutlineRow) LsOutlineRows;

typedef struct {
  int current;          /* is never folded away, and its branch is open */
  const char *filter;   /* for a step's number, title or status */
  gboolean folds;       /* passes that changed nothing */
  GHashTable *unfolded; /* steps that the user has asked to see all the same */
} LsOutlineOptions;

LsOutlineRows ls_outline_steps(LsArena *arena, LsBrowser *browser, LsOutlineOptions options);

/* A dump's steps get their true status from the survey. */
LsStepStatus ls_outline_status(LsBrowser *browser, const LsStep *step);

/* Whether it is one of those that are folded for having changed nothing. */
gboolean ls_outline_is_idle_pass(LsBrowser *browser, const LsStep *step);
