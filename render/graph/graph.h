/* The graphs of a timeline's steps, and the one table of their kinds. */
#pragma once

#include "ir/timeline/timeline.h"
#include "render/graph/picture.h"

typedef struct {
  const char *name;  /* for the command line */
  const char *title; /* for the window */

  /* Whether @step has a graph of this kind. */
  gboolean (*applies)(const LsTimeline *timeline, int step);

  /* The picture of a step that it applies to, without marks. @function names a function of the
   * step's program; it is NULL if the step has no program. */
  LsPicture *(*build)(LsArena *arena, const LsTimeline *timeline, int step, const char *function);

  /* If the picture shows no nesting, the kind that tells which of its nodes have moved. */
  const char *moves_from;
} LsGraphKind;

/* In order of preference. */
const LsGraphKind *ls_graph_kinds(int *count);

/* NULL if there is none of that name. */
const LsGraphKind *ls_graph_kind_find(const char *name);

/* The step that a graph of @kind shows at @step: itself, or the nearest ancestor of a step that
 * failed. -1 if there is none. */
int ls_graph_shown_step(const LsTimeline *timeline, int step, const LsGraphKind *kind);

/* The first kind that has something to show at @step, or NULL. */
const LsGraphKind *ls_graph_default_kind(const LsTimeline *timeline, int step);

/* The picture of @step, marked with what the step did and with the nodes that its diagnostics
 * label. If @function is NULL or unknown, it shows the function that the step changed.
 * NULL if there is nothing to show. */
LsPicture *ls_graph_of_step(LsArena *arena, const LsTimeline *timeline, int step,
                            const LsGraphKind *kind, const char *function);

/* The same, marked with what differs from @base_step of @base, which may be any timeline. */
LsPicture *ls_graph_against(LsArena *arena, const LsTimeline *timeline, int step,
                            const LsTimeline *base, int base_step, const LsGraphKind *kind,
                            const char *function);

/* The function that the operator @node runs, if the program on view at @step has it; else NULL. */
const LsFunc *ls_graph_kernel_of(const LsTimeline *timeline, int step, LsId node);
