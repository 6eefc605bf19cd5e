/* Applying the calls of a TensorIR schedule again, with other arguments. */
#pragma once

#include "ir/timeline/timeline.h"

typedef struct {
  LsArena *arena;
  const LsProgram *program;
  LsLinks links; /* from the handles that the recorded calls returned to those returned now */
  const LsDiag *refusal;
} LsTraceReplay;

/* Applies @instruction with @args, whose handles are the recorded ones. FALSE if it is refused. */
gboolean ls_trace_replay(LsTraceReplay *replay, const LsInstruction *instruction, LsArgs args,
                         LsSpan span);

/* What @id has become; @id itself if there is no link from it. */
LsId ls_links_follow(LsLinks links, LsId id);
