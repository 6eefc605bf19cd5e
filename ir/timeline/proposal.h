/* What a proposer of fixes works with: the script's syntax tree, ways to edit it that keep its
 * layout and comments, and a list of candidates to add to. A proposer may guess. Each candidate is
 * replayed and verified before anyone sees it (ir/load/fix/fix.h).
 *
 * Functions that take nodes accept NULL for a node that was not found. They then return NULL, or an
 * edit that spoils its candidate, so a proposer need not test every lookup. */
#pragma once

#include "ir/python/ast.h"
#include "ir/timeline/timeline.h"

typedef struct LsProposal LsProposal;
typedef void (*LsProposer)(LsProposal *proposal);

typedef struct {
  const char *title; /* "attach `acc` at `yo` of `out`" */
  LsEdits edits;
  /* It edits the operators, the TVMScript or an intrinsic, and not only the schedule. Any other
   * candidate must leave the unscheduled program as it is. */
  gboolean changes_input;
  /* Runs on the edited script once that has no errors; its candidates complete this one.
   * Or NULL. */
  LsProposer then;
} LsCandidate;

struct LsProposal {
  LsArena *arena;
  const LsTimeline *timeline;
  const LsDiag *diag;              /* NULL in a candidate's `then` */
  const LsStep *step;              /* the diagnostic's, or NULL */
  const LsPyNode *script;          /* the SUITE of timeline->source */
  LS_LIST(LsCandidate) candidates; /* the likeliest first */
  LsStrings new_names;             /* in a `then`, it starts with those of the proposal before */
};

/* Its script is NULL if the timeline has none that can be read. @diag may be NULL. */
LsProposal ls_proposal_new(LsArena *arena, const LsTimeline *timeline, const LsDiag *diag);

/* Adds a candidate with @edits. Returns it, for the other fields; the pointer lasts until the next
 * is added. */
LsCandidate *ls_propose(LsProposal *proposal, LsEdits edits, const char *title, ...)
    G_GNUC_PRINTF(3, 4);

/* Reading the script. */

/* The nodes of @kind in and below @node, outermost first and in order. */
LsPyNodes ls_script_collect(const LsProposal *proposal, const LsPyNode *node, LsPyNodeKind kind);

/* The CALL at @span, as steps and diagnostics have it. */
const LsPyNode *ls_script_call(const LsProposal *proposal, LsSpan span);

/* The innermost statement that holds @node. */
const LsPyNode *ls_script_statement(const LsProposal *proposal, const LsPyNode *node);

/* The statement that last assigned to, or defined, @name before @node. */
const LsPyNode *ls_script_definition(const LsProposal *proposal, const char *name,
                                     const LsPyNode *node);

/* The value given at @position (-1 for none) or with @keyword (or NULL). */
const LsPyNode *ls_script_argument(const LsPyNode *call, int position, const char *keyword);

/* `sch` and "split" for `sch.split(...)`; NULL and "f" for `f(...)`. The name is "" if it
 * has none. */
const LsPyNode *ls_script_receiver(const LsPyNode *call);
const char *ls_script_callee_name(const LsPyNode *call);

const char *ls_script_text(const LsProposal *proposal, const LsPyNode *node);

/* What the script calls the loop, block, stage, tensor or axis with @id at @step; or NULL. */
const char *ls_script_variable(const LsStep *step, LsId id);

/* @wish, with whatever an identifier cannot hold replaced. */
const char *ls_script_identifier(LsArena *arena, const char *wish);

/* @wish as an identifier that neither the script nor this proposal has used. */
const char *ls_script_new_name(LsProposal *proposal, const char *wish);

/* Editing it. New lines are indented like the statement that holds @node. */

LsEdit ls_script_replace(const LsProposal *proposal, const LsPyNode *node, const char *text);
LsEdit ls_script_rename_callee(const LsProposal *proposal, const LsPyNode *call, const char *name);

/* Replaces all that stands between the brackets. */
LsEdit ls_script_replace_arguments(const LsProposal *proposal, const LsPyNode *call,
                                   const char *text);
LsEdit ls_script_insert_before(const LsProposal *proposal, const LsPyNode *node, const char *line);
LsEdit ls_script_insert_after(const LsProposal *proposal, const LsPyNode *node, const char *line);

/* Takes out the lines of the statement that holds @node, but not the comments above it. */
LsEdit ls_script_remove(const LsProposal *proposal, const LsPyNode *node);

/* Moves the statement that holds @node, with its comments, next to the one that holds @anchor. */
LsEdits ls_script_move(const LsProposal *proposal, const LsPyNode *node, const LsPyNode *anchor,
                       gboolean after);

/* Puts `_, name = split` before the statement of @argument, and @name in its place. */
LsEdits ls_script_pass_inner_part(const LsProposal *proposal, const LsPyNode *argument,
                                  const char *split, const char *name);

/* @text as a Python literal. */
const char *ls_script_string(const LsProposal *proposal, const char *text);

/* `receiver.method(arguments)`, or NULL if any part is NULL. */
const char *ls_script_method_call(const LsProposal *proposal, const char *receiver,
                                  const char *method, LsStrings arguments);
