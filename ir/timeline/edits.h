/* Putting edits of a script together. */
#pragma once

#include "ir/core/edit.h"

/* Whether every edit has its text, and no two overlap. */
gboolean ls_edits_are_sound(LsArena *arena, LsEdits edits);

/* Edits of @source that do what @first and then @second do. @second is about the text that @first
 * gives, and both are sound. Insertions at one place keep their order, and come before a
 * replacement that starts there. The result owns its text, and no two of its edits touch. */
LsEdits ls_edits_compose(LsArena *arena, const LsSource *source, LsEdits first, LsEdits second);
