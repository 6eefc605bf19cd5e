/* The structural diff: two programs as aligned rows, and what happened to each loop, block and
 * buffer. It is a model, drawn by the terminal and by the window.
 *
 * Nodes are paired by their ids and a step's links where the programs share a history, and
 * otherwise by their shape. Renaming a variable or buffer is not a change. */
#pragma once

#include "ir/text/listing.h"
#include "ir/timeline/timeline.h"

typedef enum {
  LS_CHANGE_NONE,
  LS_CHANGE_INSERTED,
  LS_CHANGE_REMOVED,
  LS_CHANGE_CHANGED,
  LS_CHANGE_MOVED,
} LsChange;

typedef struct {
  const LsLine *line;   /* NULL where only the other side has a line */
  int number;           /* from 1, within its function */
  const guint8 *marked; /* for each token, whether it is a change; NULL if the lines are alike */
  int shift; /* in one column: levels to add to an old line's indent, to line it up with the new */
} LsDiffSide;

/* A line that moved in the text has two rows, each with one side: where it was and where it is.
 * One that was only nested elsewhere keeps one row with both. */
typedef struct {
  LsChange change;
  LsDiffSide before, after;
  int partner;       /* the other row of a line that moved, or -1 */
  gboolean foldable; /* unchanged, and neither near a change nor a header around one */
} LsDiffRow;
typedef LS_LIST(LsDiffRow) LsDiffRows;

/* What happened to a loop, block, other statement or buffer. */
typedef struct {
  LsChange change;
  LsId before, after; /* 0 on the side that lacks it */
} LsNodeChange;

/* Of loops, blocks and buffers, and of statements outside blocks. For plain text, of lines. */
typedef struct {
  int inserted, removed, changed, moved;
} LsDiffCounts;

typedef struct {
  LsDiffRows rows;             /* side by side, function after function */
  LS_LIST(LsNodeChange) nodes; /* of the functions that differ */
  LsDiffCounts counts;
  LsStrings captions; /* "`j` split by 8"; names stand between backticks */
  gboolean differs;
  /* Equal functions have no rows. If all are equal, the main one is listed all the same. */
  int n_omitted_funcs;
} LsDiff;

typedef struct {
  LsDialect dialect;
  LsLinks links;          /* from @before to @after; none if they share no history */
  gboolean all_funcs;     /* list equal functions too */
  const char *function;   /* the only one to compare; NULL for all */
  const char *mentioning; /* list the equal functions that hold this text too; or NULL */
  int n_unread_funcs;     /* known to be equal, and in neither snapshot */
} LsDiffOptions;

/* The result is owned by @arena and points into the snapshots. Safe on any thread.
 * With no @before, @after is listed as unchanged. */
const LsDiff *ls_diff_snapshots(LsArena *arena, const LsSnapshot *before, const LsSnapshot *after,
                                LsDiffOptions options);

/* From the program on view at step @base to the one on view at @step, in the timeline's dialect.
 * @base is any step, as a rule @step's parent, or -1 for none. */
const LsDiff *ls_diff_steps(LsArena *arena, const LsTimeline *timeline, int base, int step);

/* The links of every step after @base up to @step, composed; none unless @base is an ancestor. */
LsLinks ls_links_between(LsArena *arena, const LsTimeline *timeline, int base, int step);

/* The rows for one column: in each run of changes, the old lines and then the new. Only unchanged
 * rows, and moved ones that read alike, keep both sides. */
LsDiffRows ls_diff_unified(LsArena *arena, const LsDiff *diff);

/* @node is of either side. NULL if it is not in a function that differs. */
const LsNodeChange *ls_diff_find_node(const LsDiff *diff, LsId node);

const char *ls_change_name(LsChange change);
