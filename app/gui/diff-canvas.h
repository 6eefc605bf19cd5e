/* A scrolling view of a diff's rows. It paints only what is in view, so that changing step takes
 * no longer for a large program than for a small one.
 *
 * Signal: picked (LsId node, gboolean on_old_side); the node is 0 for a click on nothing. */
#pragma once

#include "app/gui/diff-paint.h"

#define LS_TYPE_DIFF_CANVAS (ls_diff_canvas_get_type())
G_DECLARE_FINAL_TYPE(LsDiffCanvas, ls_diff_canvas, LS, DIFF_CANVAS, GtkWidget)

typedef struct {
  LsDiffRows rows;
  int n_panes;
  gboolean folds;
  LsDiags diagnostics;
} LsDiffContent;

/* Borrows @content. Unless it is to @stay, it scrolls to the first label or change. */
void ls_diff_canvas_show(LsDiffCanvas *self, LsDiffContent content, gboolean stay);

/* With @reveal, it also unfolds the line that defines one of @ids and scrolls to it. */
void ls_diff_canvas_set_selected(LsDiffCanvas *self, LsIds ids, gboolean reveal);

const LsDiffScene *ls_diff_canvas_get_scene(LsDiffCanvas *self);
