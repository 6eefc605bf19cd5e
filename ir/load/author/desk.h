/* A place in a script at which schedule calls can be written: the statement that they follow, the
 * state of the schedule there, and the names that are alive.
 *
 * Those names are found by loading the script again, and that gives every node a new id. All ids
 * here are of that second timeline, unless they are said to be the focus's. */
#pragma once

#include "ir/load/author/moves.h"
#include "ir/load/script/stops.h"
#include "ir/te/plan.h"
#include "ir/timeline/proposal.h"

typedef struct {
  const LsFocus *focus;
  LsLoadOptions options; /* for replays */
  const char *refusal;   /* why there is no such place; then the rest may be unset */

  const LsPyNode *script;
  const LsPyNode *statement;
  const LsStop *stop;
  GHashTable *taken; /* the names that a new variable must not have */
  LsDialect dialect;

  const char *schedule; /* its name */
  const char *import;   /* a line that the script lacks, or NULL */
  const char *creation; /* the line that makes the schedule, if the script has none */

  const LsTimeline *timeline;
  const LsProgram *program; /* for TensorIR */
  const LsTePlan *plan;     /* for a TE schedule */

  LsIds focus_ids, own_ids; /* the same nodes in the focus's timeline and in this one */
} LsDesk;

/* Just after the focus's step. */
const LsDesk *ls_desk_after_step(LsArena *arena, const LsFocus *focus);

/* After the statement that starts at @offset of the focus's script. Its step and node
 * are unused. */
const LsDesk *ls_desk_after_statement(LsArena *arena, const LsFocus *focus, guint32 offset);

/* Between the ids of the focus and those here. 0 if there is no such node. */
LsId ls_desk_own_id(const LsDesk *desk, LsId focus_id);
LsId ls_desk_focus_id(const LsDesk *desk, LsId own_id);

/* What the script can call a package such as "tvm.te", or NULL. */
const char *ls_desk_package(LsArena *arena, const LsDesk *desk, const char *package);

/* @wish as an identifier that is neither taken nor among @others. */
const char *ls_desk_new_name(LsArena *arena, const LsDesk *desk, const char *wish,
                             LsStrings others);
