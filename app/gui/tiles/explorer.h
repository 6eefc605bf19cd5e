/* The state behind the Tiles view: the settings, the study of the current step, the tiles that are
 * being tried, and the survey of all the others. The view's panes read it and change it.
 *
 * Signals:
 *   settings-changed
 *   study-changed      trial-changed and survey-changed follow it
 *   trial-changed
 *   survey-changed     also when measuring starts or ends */
#pragma once

#include "app/gui/document/document.h"
#include "render/tiles/study.h"

#define LS_TYPE_EXPLORER (ls_explorer_get_type())
G_DECLARE_FINAL_TYPE(LsExplorer, ls_explorer, LS, EXPLORER, GObject)

LsExplorer *ls_explorer_new(LsDocument *document);
LsDocument *ls_explorer_get_document(LsExplorer *self);

/* It follows the document only while it is awake. */
void ls_explorer_set_awake(LsExplorer *self, gboolean is_awake);

/* Settings */

/* Whether the timeline gets the stages of the compile pipeline. That never runs a C compiler or
 * writes a file, whatever the flags say. Opening another input turns it off. */
void ls_explorer_set_compiling(LsExplorer *self, gboolean is_compiling);
gboolean ls_explorer_is_compiling(LsExplorer *self);

/* Has the next input compiled once it is open. With @keeps_step, the last stage is not gone to. */
void ls_explorer_compile_next_input(LsExplorer *self, gboolean keeps_step);

/* @name is as for ls_machine_open(). */
gboolean ls_explorer_set_machine(LsExplorer *self, const char *name, GError **error);
const LsMachine *ls_explorer_get_machine(LsExplorer *self);

/* Until they are set, they are those of the environment, or else of the script. */
void ls_explorer_set_flags(LsExplorer *self, const LsFlags *flags);
LsFlags ls_explorer_get_flags(LsExplorer *self);

void ls_explorer_set_size(LsExplorer *self, const char *name, gint64 value);
void ls_explorer_set_subject(LsExplorer *self, const char *name);

/* What it has found. Each result lasts until its signal is emitted again. */

/* NULL if the step has no loop program; then there is no trial or survey either. */
const LsTileStudy *ls_explorer_get_study(LsExplorer *self);
const LsTileTrial *ls_explorer_get_trial(LsExplorer *self);

/* That of the tiles in the input, to compare with. */
const LsTileTrial *ls_explorer_get_baseline(LsExplorer *self);

/* NULL if there is nothing to vary, or until it is ready. */
const LsTileSurvey *ls_explorer_get_survey(LsExplorer *self);

/* Trying tiles */

/* The last choice that was asked for. The trial may lag behind it. */
const LsChoice *ls_explorer_get_choice(LsExplorer *self);
void ls_explorer_try(LsExplorer *self, const LsChoice *choice);

/* Makes the choice the input's: edits the script, or pins the tiles of a compiled kernel. Says what
 * came of that in a toast over @witness. */
void ls_explorer_keep_choice(LsExplorer *self, GtkWidget *witness);

/* Compiles and times candidates. A failure is told in a toast over @witness. */
void ls_explorer_measure(LsExplorer *self, GtkWidget *witness);
void ls_explorer_cancel_measuring(LsExplorer *self);

/* FALSE unless it is measuring. */
gboolean ls_explorer_get_progress(LsExplorer *self, int *done, int *total);

/* The shared selection, in the ids of the trial's function */

LsIds ls_explorer_get_selected(LsExplorer *self, LsArena *arena);
void ls_explorer_select(LsExplorer *self, LsId id);
