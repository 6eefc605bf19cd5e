/* Where the strips of a diff stand in their widget, and how they are painted. */
#pragma once

#include "app/gui/diff/strips.h"

#include <gtk/gtk.h>

typedef struct {
  LsDiffRows rows;
  LsStrips strips;
  int n_panes;

  int width, height; /* of the widget */
  int scroll;        /* the distance from the first strip to the widget's top */
  double char_width;
  int strip_height;
  int digits; /* of the longest line number */

  LsIds selected; /* on either side */
  const char *wanted;
  int match; /* the row with the wanted text that the user has gone to, or -1 */
  /* The rows from @anchor to @cursor of one pane are picked, for copying. -1 for none. */
  int anchor, cursor, cursor_pane;
  gboolean shows_cursor;
} LsDiffScene;

/* The left edge of a pane, the left edge of its text, and how much text it has room for. */
double ls_diff_scene_pane_x(const LsDiffScene *scene, int pane);
double ls_diff_scene_text_x(const LsDiffScene *scene, int pane);
int ls_diff_scene_columns(const LsDiffScene *scene);

/* Shaped text is kept in @layouts, from strings to PangoLayouts, since the two panes and the next
 * step have mostly the same lines. */
void ls_diff_scene_paint(const LsDiffScene *scene, GtkSnapshot *snapshot, PangoContext *fonts,
                         GHashTable *layouts);
