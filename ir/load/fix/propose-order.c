/* Two calls in the other order. Many a call is refused only because of one that came before it. */
#include "ir/load/fix/proposers.h"

/* How many steps back the cause is looked for. */
enum {
  REACH = 5
};

static void propose_move(LsProposal *proposal, const LsStep *moved, const LsStep *anchor,
                         gboolean after) {
  LsEdits edits = ls_script_move(proposal, ls_script_call(proposal, moved->span),
                                 ls_script_call(proposal, anchor->span), after);
  ls_propose(proposal, edits, "%s %s line %d (%s)", moved->title, after ? "after" : "before",
             ls_span_position(anchor->span).line, anchor->title);
}

void ls_propose_other_order(LsProposal *proposal) {
  const LsStep *step = proposal->step;
  if (!step || step->parent < 0)
    return;
  const LsStep *earlier = proposal->timeline->steps.items[step->parent];
  for (int distance = 0; distance < REACH && earlier->parent >= 0; distance++) {
    propose_move(proposal, step, earlier, FALSE);
    propose_move(proposal, earlier, step, TRUE);
    earlier = proposal->timeline->steps.items[earlier->parent];
  }
}
