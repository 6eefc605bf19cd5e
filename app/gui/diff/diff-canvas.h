/* A scrolling view of a diff's rows. It paints only what is in view, so that changing step takes
 * no longer for a large program than for a small one.
 *
 * Signal: picked (LsId node, gboolean on_old_side); the node is 0 for a click on nothing. */
#pragma once

#include "app/gui/diff/diff-paint.h"

#define LS_TYPE_DIFF_CANVAS (ls_diff_canvas_get_type())
G_DECLARE_FINAL_TYPE(LsDiffCanvas, ls_diff_canvas, LS, DIFF_CANVAS, GtkWidget)

typedef struct {
  LsDiffRows rows;
  int n_panes;
  gboolean folds;
  LsDiags diagnostics;
  const char *wanted; /* text to light up, or NULL */
} LsDiffContent;

/* Borrows @content. Unless it is to @stay, it scrolls to the first label or change. */
void ls_diff_canvas_show(LsDiffCanvas *self, LsDiffContent content, gboolean stay);

/* With @reveal, it also unfolds the line that defines one of @ids and scrolls to it. */
void ls_diff_canvas_set_selected(LsDiffCanvas *self, LsIds ids, gboolean reveal);

/* Shows the next row that holds the wanted text, or the previous for a @direction of -1, and starts
 * again after the last. FALSE if there is none. */
gboolean ls_diff_canvas_go_to_match(LsDiffCanvas *self, int direction);

/* Which of the @count such rows it has gone to, or -1. */
int ls_diff_canvas_count_matches(LsDiffCanvas *self, int *count);

const LsDiffScene *ls_diff_canvas_get_scene(LsDiffCanvas *self);
