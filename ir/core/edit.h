/* Applying a fix's edits to the text of a source. */
#pragma once

#include "ir/core/diag.h"

/* The edits may come in any order; insertions at one place keep theirs. Where two overlap, the
 * text that both cover is dropped once. */
const char *ls_edits_apply(LsArena *arena, const LsSource *source, LsEdits edits);
