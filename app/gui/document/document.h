/* What a window shows: the timeline on view, the step, the selection and the diagnostics. Panes
 * read it and change it, and never talk to each other.
 *
 * Signals:
 *   opening             another input is about to replace the timeline
 *   timeline-changed    step-changed follows it
 *   step-changed        selection-changed follows it
 *   step-coming         the user wants a step of a dump that has yet to be read
 *   selection-changed
 *   diagnostics-changed
 *   verdicts-changed */
#pragma once

#include "app/gui/document/checker.h"
#include "app/gui/document/script.h"
#include "app/gui/document/selection.h"

#define LS_TYPE_DOCUMENT (ls_document_get_type())
G_DECLARE_FINAL_TYPE(LsDocument, ls_document, LS, DOCUMENT, GObject)

LsScript *ls_document_get_script(LsDocument *self);

/* NULL if nothing is open. While the text is broken, the last timeline that was not. */
LsTimeline *ls_document_get_timeline(LsDocument *self);
gboolean ls_document_is_outdated(LsDocument *self);

/* The step on view. Its program is in memory, so panes may ask for it without waiting. -1 if the
 * timeline has no steps, or the first to be shown is still being read. */
int ls_document_get_step(LsDocument *self);

/* The step that is being read, to come on view; else the same. */
int ls_document_get_coming_step(LsDocument *self);

/* A step that the timeline lacks is taken to mean the nearest. */
void ls_document_set_step(LsDocument *self, int step);

/* The same, unless the user has chosen a step since the input was opened. */
void ls_document_suggest_step(LsDocument *self, int step);

/* The step at which the next input opens. At -1, that is its first error or its first change. */
void ls_document_set_opening_step(LsDocument *self, int step);

/* Selects the node @id of the program on view at @step; 0 selects nothing. */
void ls_document_select(LsDocument *self, int step, LsId id);

/* NULL if nothing is selected. */
const LsSelection *ls_document_get_selection(LsDocument *self);

/* What the selection is at the current step, and the ids of that. */
LsSelectables ls_document_get_selected(LsDocument *self);
LsIds ls_document_get_selected_ids(LsDocument *self);

/* Those of the text as it is now, errors first. They last until it is evaluated again. */
LsDiags ls_document_get_diagnostics(LsDocument *self);

/* Of a step of the timeline on view; NULL until it has been checked. */
const LsVerification *ls_document_get_verification(LsDocument *self, int step);

/* For each diagnostic of @step of the timeline on view, one in @arena with only its labels. */
LsDiags ls_document_copy_step_diagnostics(LsDocument *self, LsArena *arena, int step);

/* Puts the timeline that @fix would give on view, and leaves the script alone. NULL ends that, as
 * does any edit. @fix is one of the diagnostics'. */
void ls_document_preview_fix(LsDocument *self, const LsFix *fix);
const LsFix *ls_document_get_previewed_fix(LsDocument *self);

/* Edits the script. FALSE if it has changed since @fix was found. */
gboolean ls_document_apply_fix(LsDocument *self, const LsFix *fix);

/* The same for any edits. @step of the edited script is put on view. */
void ls_document_apply_edits(LsDocument *self, LsEdits edits, int step);
