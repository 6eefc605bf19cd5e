/* The scenarios of opening, stepping and panning. */
#include "app/gui/diff/diff-canvas.h"
#include "app/gui/graph/graph-canvas.h"
#include "app/gui/screenshot.h"
#include "tests/bench/frames/bench.h"

enum {
  N_STEPS = 160,
  N_PANS = 200,
  PIXELS_PER_PAN = 40, /* a brisk drag: 2,400 a second */
  ZOOM_NOTCHES = -4,   /* to where the most nodes are in view that still have their text */
};

const void *bench_rows_on_view(Bench *bench) {
  LsDiffCanvas *canvas = bench_find(bench, LS_TYPE_DIFF_CANVAS);
  return canvas ? ls_diff_canvas_get_scene(canvas)->rows.items : NULL;
}

gboolean bench_shows_other_rows(Bench *bench) {
  return bench_rows_on_view(bench) != bench->before;
}

void bench_first_frame(Bench *bench) {
  bench_await_frame(bench, bench_shows_other_rows);
}

/* Down the list and up again, as the keys go. */
static void change_step(Bench *bench, int round G_GNUC_UNUSED) {
  static int direction = 1;
  int step = ls_document_get_step(bench->document);
  bench->before = bench_rows_on_view(bench);
  gtk_widget_activate_action(GTK_WIDGET(bench->window), "win.advance", "i", direction);
  if (ls_document_get_coming_step(bench->document) == step) {
    direction = -direction;
    gtk_widget_activate_action(GTK_WIDGET(bench->window), "win.advance", "i", direction);
  }
}

void bench_step(Bench *bench) {
  ls_window_settle(GTK_WINDOW(bench->window));
  ls_document_set_step(bench->document, 0);
  bench_sample(bench, N_STEPS, change_step, bench_shows_other_rows);
}

static gboolean shows_picture(Bench *bench) {
  LsGraphCanvas *canvas = bench_find(bench, LS_TYPE_GRAPH_CANVAS);
  return canvas && ls_graph_canvas_get_layout(canvas);
}

static gboolean shows_every_node(Bench *bench) {
  LS_EACH (node, ls_graph_canvas_get_picture(bench_find(bench, LS_TYPE_GRAPH_CANVAS))->nodes)
    if (node.shape == LS_SHAPE_GROUP)
      return FALSE;
  return TRUE;
}

/* A large graph opens folded. Unfolding it all makes the work comparable with Graphviz's. */
void bench_first_picture(Bench *bench) {
  bench_await_frame(bench, shows_picture);
  gtk_widget_activate_action(bench_find(bench, LS_TYPE_GRAPH_CANVAS), "graph.unfold-all", "b",
                             TRUE);
  bench_await_frame(bench, shows_every_node);
}

static void pan(Bench *bench, int round G_GNUC_UNUSED) {
  LsGraphCanvas *canvas = bench_find(bench, LS_TYPE_GRAPH_CANVAS);
  LsGraphBox view = ls_graph_canvas_get_view(canvas);
  view.y += PIXELS_PER_PAN * view.height / gtk_widget_get_height(GTK_WIDGET(canvas));
  ls_graph_canvas_centre_on(canvas, ls_graph_box_centre(view));
}

void bench_pan(Bench *bench) {
  bench_first_picture(bench);
  bench_sample(bench, N_PANS / 2, pan, NULL);
  ls_graph_canvas_zoom(bench_find(bench, LS_TYPE_GRAPH_CANVAS), ZOOM_NOTCHES);
  bench_sample(bench, N_PANS / 2, pan, NULL);
}
