/* Writing calls on a TensorIR schedule in the words of the user's script. */
#pragma once

#include "ir/schedule/site.h"
#include "ir/timeline/proposal.h"

/* The call that a proposal is about. */
typedef struct {
  LsProposal *proposal;
  const LsStep *step;
  const LsPyNode *call;
  const LsProgram *program; /* before it */
  const char *schedule;     /* the script's name for the schedule */
  LsDialect dialect;
} LsScheduleCall;

/* FALSE if the proposal's step is no call on a TensorIR schedule in the script. */
gboolean ls_schedule_call_of(LsProposal *proposal, LsScheduleCall *call);

/* Its statement is NULL if the loop or block is gone. */
LsSite ls_schedule_call_site(const LsScheduleCall *call, LsId id);

/* The script's name for a loop or block, or else the queries that fetch it; or NULL. */
const char *ls_spell_handle(const LsScheduleCall *call, const LsStmt *stmt);
