/* The state of a compilation, and how it becomes steps. */
#pragma once

#include "ir/compile/draft.h"
#include "ir/compile/input/input.h"

typedef LS_LIST(LsDraft *) LsDrafts;

typedef struct {
  LsArena *arena;
  LsTimeline *timeline;
  LsCompileOptions options;
  LsCompileInput input;
  LsDraftContext context;
  LsCompilation *result;
  LsDrafts drafts; /* in the order in which they run */
  int step;        /* the parent of the next */
  int n_names;
  gboolean has_failed_to_measure;
} LsCompiler;

/* Adds a step with the program that the drafts make now, as a child of @self->step, which it leaves
 * alone. */
LsStep *ls_compiler_add_step(LsCompiler *self, const char *title);

/* The next of "fused_0", "fused_1"... that no operator is called. */
const char *ls_compiler_fresh_name(LsCompiler *self);

void ls_compiler_warn(LsCompiler *self, LsDiag *diag, int step);

/* Replaces each fused draft that gains nothing by drafts of its parts, and solves all.
 * Returns how many it replaced. */
int ls_compiler_lift(LsCompiler *self);

/* Measures if the flags ask for it, schedules @draft, and with @has_steps adds steps for that. */
void ls_compiler_tile(LsCompiler *self, LsDraft *draft, gboolean has_steps);
