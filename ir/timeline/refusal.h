/* Whether a call that TVM refuses would in fact have been safe. */
#pragma once

#include "ir/schedule/primitive.h"

#include <gio/gio.h>

/* If the refused call could be carried out with its rule waived, verifies what that gave against
 * @before and adds the finding to the refusal as a note. */
void ls_judge_refusal(LsArena *arena, const LsModule *before, const LsOutcome *refused,
                      GCancellable *cancellable);
