/* The text that a window has open, its file, and the timeline that follows the text.
 *
 * Signals:
 *   opened      another input has been read, or has failed to be
 *   evaluated   the same input has been read again, after an edit or a change on disk
 *   saved       with the reason as its argument if saving failed, else NULL */
#pragma once

#include "ir/compile/compile.h"

#include <gtksourceview/gtksource.h>

#define LS_TYPE_SCRIPT (ls_script_get_type())
G_DECLARE_FINAL_TYPE(LsScript, ls_script, LS, SCRIPT, GObject)

/* @trace is the path of a trace to apply to the input, or NULL. */
void ls_script_open(LsScript *self, const char *path, const char *trace);
void ls_script_open_text(LsScript *self, const char *name, const char *text);

/* Opens @text as unsaved edits of version @etag of the file at @path. Those two may be NULL. */
void ls_script_open_edits(LsScript *self, const char *path, const char *name, const char *etag,
                          const char *text);

/* For a dump: the new timeline has the diagnostics that reading its steps has found so far, and
 * lets go of its snapshots if they have grown heavy. */
void ls_script_read_again(LsScript *self);

/* Whether timelines get the lowering passes as further steps. */
void ls_script_set_lowering(LsScript *self, gboolean lower);

/* Whether they get the stages of compiling too; NULL for not. @owner holds @options and all that
 * they point to. Opening another input turns it off. */
void ls_script_set_compiling(LsScript *self, const LsCompileOptions *options, LsArena *owner);

/* To @path, or to its own file if that is NULL. */
void ls_script_save(LsScript *self, const char *path);

/* NULL for text that is in no file. */
const char *ls_script_get_path(LsScript *self);
const char *ls_script_get_etag(LsScript *self);
const char *ls_script_get_trace(LsScript *self);

/* For titles; NULL until something is opened. */
const char *ls_script_get_name(LsScript *self);

/* That of the text as it was last read. If it is NULL, the failure says why. */
LsTimeline *ls_script_get_timeline(LsScript *self);
const char *ls_script_get_failure(LsScript *self);

GtkTextBuffer *ls_script_get_buffer(LsScript *self);

/* Whether the buffer holds the input. A dump does not go into it, nor a text too large to edit. */
gboolean ls_script_is_editable(LsScript *self);

/* Whether the timeline was read from exactly the text in the buffer. */
gboolean ls_script_is_current(LsScript *self);

/* FALSE if @span is not a place in the buffer as it is now. */
gboolean ls_script_locate(LsScript *self, LsSpan span, GtkTextIter *start, GtkTextIter *end);

/* Makes @edits as one step of the undo history, and puts the cursor after the last. FALSE, with
 * nothing done, if the text has changed since they were worked out. */
gboolean ls_script_edit(LsScript *self, LsEdits edits);
