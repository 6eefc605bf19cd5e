/* Checked fixes. A fix is an edit of the user's script. It is offered only if the edited script has
 * been replayed, has lost the error and gained none, still has the user's step, and verifies.
 *
 * These functions replay the script many times, so a window calls them from a worker. They only
 * read the timeline. @options is what it was loaded with, and its cancellable ends a search. */
#pragma once

#include "ir/core/edit.h"
#include "ir/load/load.h"

/* The checked fixes for @diag, best first and at most @limit. @diag belongs to @timeline or to its
 * verification. The fixes are owned by @arena, and their edits point into the timeline's source. */
LsFixes ls_fixes_find(LsArena *arena, const LsTimeline *timeline, const LsDiag *diag, int limit,
                      const LsLoadOptions *options);

/* A new timeline, of the script as @fix would leave it. Its source has the text to apply. */
LsTimeline *ls_fix_preview(const LsTimeline *timeline, const LsFix *fix,
                           const LsLoadOptions *options, GError **error);

typedef struct {
  const LsDiag *diag;
  LsFix fix; /* its edits are about the text that the repairs before it left */
} LsRepair;

typedef struct {
  const LsTimeline *timeline; /* of the repaired script */
  LS_LIST(LsRepair) repairs;
  LsDiags remaining; /* the errors that have no fix */
} LsRepaired;

/* Applies the first fix of each error that verification finds, until none has one. @arena owns the
 * result, and keeps its timelines alive. */
LsRepaired ls_fix_all(LsArena *arena, LsTimeline *timeline, const LsLoadOptions *options);
