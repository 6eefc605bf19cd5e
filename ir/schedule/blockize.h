/* Wrapping a loop nest in a block, which `tensorize` does as well as `blockize`. */
#pragma once

#include "ir/schedule/call.h"

/* The block that would stand in the place of @loop, or NULL after a refusal. Nothing
 * is committed. */
const LsStmt *ls_blockize_loop(LsCall *call, LsSite loop, gboolean preserve_unit_iters);
