/* The scenarios of the Tiles view. */
#include "app/gui/screenshot.h"
#include "app/gui/tiles/factor-row.h"
#include "app/gui/tiles/grid-pane.h"
#include "tests/bench/frames/bench.h"

enum {
  N_MOVES = 120
};

static GtkRange *find_range(GtkWidget *widget) {
  GtkRange *found = GTK_IS_SCALE(widget) ? GTK_RANGE(widget) : NULL;
  for (GtkWidget *child = gtk_widget_get_first_child(widget); child && !found;
       child = gtk_widget_get_next_sibling(child))
    found = find_range(child);
  return found;
}

/* From end to end and back, a stop at a time. */
static void move(GtkRange *range, int round) {
  int last = (int)MIN(gtk_adjustment_get_upper(gtk_range_get_adjustment(range)), N_MOVES);
  int place = (round + 1) % (2 * last), next = place <= last ? place : 2 * last - place;
  gtk_range_set_value(range, next == gtk_range_get_value(range) ? 0 : next);
}

static void slide(Bench *bench, int round) {
  move(find_range(bench_find(bench, LS_TYPE_FACTOR_ROW)), round);
}

static gboolean shows_the_choice(Bench *bench) {
  LsExplorer *explorer = ls_window_get_explorer(bench->window);
  return ls_explorer_get_trial(explorer)->choice.tiles[0] ==
         ls_explorer_get_choice(explorer)->tiles[0];
}

void bench_slider(Bench *bench) {
  ls_window_settle(GTK_WINDOW(bench->window));
  bench_sample(bench, N_MOVES, slide, shows_the_choice);
}

static void scrub(Bench *bench, int round) {
  move(find_range(bench_find(bench, LS_TYPE_GRID_PANE)), round);
}

void bench_scrubber(Bench *bench) {
  ls_window_settle(GTK_WINDOW(bench->window));
  bench_sample(bench, N_MOVES, scrub, NULL);
}
