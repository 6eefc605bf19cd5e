/* Holds the views, and marks the attach points of the selected block on whichever is on show.
 * Pointing at a mark previews it. A click on its number commits it, as does dropping the block on
 * it. */
#pragma once

#include "app/gui/author/author.h"

#include <adwaita.h>

#define LS_TYPE_ATTACH_MARKS (ls_attach_marks_get_type())
G_DECLARE_FINAL_TYPE(LsAttachMarks, ls_attach_marks, LS, ATTACH_MARKS, AdwBin)

void ls_attach_marks_bind(LsAttachMarks *self, LsAuthor *author);

/* Where the view has @node, in this widget. FALSE if it is out of sight. */
gboolean ls_attach_marks_locate(LsAttachMarks *self, LsId node, graphene_rect_t *bounds);

/* The node that it has at a point of this widget, or 0. */
LsId ls_attach_marks_node_at(LsAttachMarks *self, double x, double y);

/* Selects what a click at the point would. FALSE if the point is on no such view. */
gboolean ls_attach_marks_pick(LsAttachMarks *self, double x, double y);

/* Gives the focus to the view's picture if it has one, or else to its first control. */
void ls_attach_marks_focus(LsAttachMarks *self);
