/* Edits of a source: applying them, and putting them together. */
#pragma once

#include "ir/core/diag.h"

/* The edits may come in any order; insertions at one place keep theirs. Where two overlap, the
 * text that both cover is dropped once. */
const char *ls_edits_apply(LsArena *arena, const LsSource *source, LsEdits edits);

/* Whether every edit has its text, and no two overlap. */
gboolean ls_edits_are_sound(LsArena *arena, LsEdits edits);

/* Edits of @source that do what @first and then @second do. @second is about the text that @first
 * gives, and both are sound. Insertions at one place keep their order, and come before a
 * replacement that starts there. The result owns its text, and no two of its edits touch. */
LsEdits ls_edits_compose(LsArena *arena, const LsSource *source, LsEdits first, LsEdits second);
