/* The one selection: a loop, block, store, buffer or operator, followed from step to step. */
#pragma once

#include "ir/timeline/timeline.h"

typedef enum {
  LS_SELECTABLE_LOOP,
  LS_SELECTABLE_BLOCK,
  LS_SELECTABLE_STORE,
  LS_SELECTABLE_BUFFER,
  LS_SELECTABLE_OPERATOR,
} LsSelectableKind;

/* Something that can be selected. All but the id and the span together tell it from the others
 * in a program that has different ids. */
typedef struct {
  LsId id;
  LsSpan span;
  LsSelectableKind kind;
  const char *name;     /* for a store, its buffer's */
  const char *function; /* or the operator graph's name */
  const char *leads_to; /* for a loop, the last block or store in it, since loops share names */
} LsSelectable;
typedef LS_LIST(LsSelectable) LsSelectables;

/* Those of the program on view at @step, outermost first. */
LsSelectables ls_selectables_of_step(LsArena *arena, const LsTimeline *timeline, int step);

/* "loop `i`" */
const char *ls_selectable_name(LsArena *arena, const LsSelectable *node);

typedef struct LsSelection LsSelection;

/* NULL if the program on view at @step has no node with @id. */
LsSelection *ls_selection_new(const LsTimeline *timeline, int step, LsId id);
void ls_selection_free(LsSelection *selection);

/* What it has become at @step, or came from: two loops after a split, none after an inline. */
LsSelectables ls_selection_at(LsArena *arena, const LsSelection *selection,
                              const LsTimeline *timeline, int step);

/* Finds it again in @timeline, which was made from an edit of the same script. */
void ls_selection_carry_over(LsSelection *selection, const LsTimeline *timeline);

/* The node as it was first selected, and the step at which that was. */
const LsSelectable *ls_selection_origin(const LsSelection *selection);
int ls_selection_get_step(const LsSelection *selection);
