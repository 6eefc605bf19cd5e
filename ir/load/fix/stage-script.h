/* Writing calls on a stage schedule in the words of the user's script. Whatever cannot be spelled
 * is NULL, which spoils the candidate that uses it. */
#pragma once

#include "ir/te/plan.h"
#include "ir/timeline/proposal.h"

/* A place in the script, just before or just after a call on the schedule. */
typedef struct {
  LsProposal *proposal;
  const LsStep *step;
  const LsPyNode *call;
  const LsTeSchedule *state; /* at that place */
} LsSpot;

/* @made is the state that the call made, or was making. */
LsSpot ls_spot_before(LsProposal *proposal, const LsTeSchedule *made);
LsSpot ls_spot_after(LsProposal *proposal, const LsTeSchedule *made);

const char *ls_spell_tensor(LsSpot spot, const LsTeOp *stage);
const char *ls_spell_stage(LsSpot spot, const LsTeOp *stage);

/* By the script's name for it if it has one, or else by its position in the stage. */
const char *ls_spell_axis(LsSpot spot, const LsTeOp *stage, const LsTeAxis *axis);
const char *ls_spell_axis_position(LsSpot spot, const LsTeOp *stage, const LsTeAxis *axis);

/* `s[stage].compute_at(s[parent], axis)` */
const char *ls_spell_attach(LsSpot spot, const LsTeOp *stage, const LsTeOp *parent,
                            const LsTeAxis *axis);

/* The text of the call's axis number @index; NULL if it came out of `*axes`. */
const LsPyNode *ls_spot_axis_argument(LsSpot spot, int index);

/* Adds edits that make the call work on the loops of @stage. For `compute_at` that is
 * its parent. */
void ls_spot_retarget(LsSpot spot, const LsTeOp *stage, LsEdits *edits);

/* Adds edits that give the call these axes. Only `reorder` and `fuse` can change their number. */
void ls_spot_set_axes(LsSpot spot, LsStrings axes, LsEdits *edits);

/* The edit that makes the split or tile @made give its result @part the extent @extent. */
LsEdit ls_resize_part(LsProposal *proposal, const LsTeSchedule *made, int part, const char *extent);

/* The stage whose loops @call was given. */
const LsTeOp *ls_te_call_loop_owner(const LsTeCall *call);

/* The latest call before and including @state's that set where @stage is computed, or NULL. */
const LsTeSchedule *ls_te_last_attach(const LsTeSchedule *state, const LsTeOp *stage);

/* The fault or warning that the proposal's diagnostic reports, and the plan that has it. */
const LsStageFault *ls_proposal_stage_fault(const LsProposal *proposal, const LsTePlan **plan);

/* Whether @reader reads @producer, directly or through other stages. */
gboolean ls_te_depends_on(LsArena *arena, const LsTeSchedule *state, const LsTeOp *reader,
                          const LsTeOp *producer);
