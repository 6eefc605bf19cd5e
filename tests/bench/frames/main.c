/* bench-window SCENARIO [ARGUMENT...]
 *
 * Starts as `loopscope-gui ARGUMENT...` does, plays the scenario, and exits. */
#include "app/gui/application.h"
#include "app/gui/screenshot.h"
#include "ir/core/process.h"
#include "tests/bench/frames/bench.h"

#include <stdio.h>
#include <stdlib.h>

/* Longer than a frame, so that the frame clock does not hold the next one back. */
#define REST_US 25000

static const struct {
  const char *name;
  void (*play)(Bench *bench);
} scenarios[] = {
    {"first-frame", bench_first_frame},
    {"step", bench_step},
    {"first-picture", bench_first_picture},
    {"pan", bench_pan},
    {"slider", bench_slider},
    {"scrubber", bench_scrubber},
    {"keystroke", bench_keystroke},
    {"hour-of-edits", bench_hour_of_edits},
};

typedef struct {
  Bench *bench;
  BenchCondition is_ready;
  gboolean is_over;
} Wait;

static void on_painted(Wait *wait) {
  wait->is_over |= !wait->is_ready || wait->is_ready(wait->bench);
}

void bench_await_frame(Bench *bench, BenchCondition is_ready) {
  GdkSurface *surface = gtk_native_get_surface(GTK_NATIVE(bench->window));
  Wait wait = {bench, is_ready};
  gulong watch = g_signal_connect_swapped(gdk_surface_get_frame_clock(surface), "after-paint",
                                          G_CALLBACK(on_painted), &wait);
  while (!wait.is_over)
    g_main_context_iteration(NULL, TRUE);
  g_signal_handler_disconnect(gdk_surface_get_frame_clock(surface), watch);
  gdk_display_sync(gdk_surface_get_display(surface));
}

void bench_time(Bench *bench, int round, BenchAction act, BenchCondition is_ready) {
  gint64 start = g_get_monotonic_time();
  act(bench, round);
  bench_await_frame(bench, is_ready);
  printf("%" G_GINT64_FORMAT "e-6\n", g_get_monotonic_time() - start);
}

void bench_sample(Bench *bench, int rounds, BenchAction act, BenchCondition is_ready) {
  for (int round = 0; round < rounds; round++) {
    ls_window_settle(GTK_WINDOW(bench->window));
    g_usleep(REST_US);
    bench_time(bench, round, act, is_ready);
  }
}

static GtkWidget *search(GtkWidget *widget, GType type) {
  if (!gtk_widget_get_mapped(widget) || G_TYPE_CHECK_INSTANCE_TYPE(widget, type))
    return gtk_widget_get_mapped(widget) ? widget : NULL;
  GtkWidget *found = NULL;
  for (GtkWidget *child = gtk_widget_get_first_child(widget); child && !found;
       child = gtk_widget_get_next_sibling(child))
    found = search(child, type);
  return found;
}

void *bench_find(Bench *bench, GType type) {
  return search(GTK_WIDGET(bench->window), type);
}

static gboolean play(void *scenario) {
  GtkApplication *application = GTK_APPLICATION(g_application_get_default());
  LsWindow *window = LS_WINDOW(gtk_application_get_windows(application)->data);
  scenarios[GPOINTER_TO_INT(scenario)].play(&(Bench){window, ls_window_get_document(window)});
  fflush(stdout);
  _Exit(EXIT_SUCCESS);
}

static void on_window_added(GtkApplication *application G_GNUC_UNUSED,
                            GtkWindow *window G_GNUC_UNUSED, void *scenario) {
  g_idle_add_full(G_PRIORITY_HIGH, play, scenario, NULL);
}

int main(int argc, char **argv) {
  ls_process_prepare();
  for (gsize i = 0; argc > 1 && i < G_N_ELEMENTS(scenarios); i++) {
    if (!g_str_equal(argv[1], scenarios[i].name))
      continue;
    g_autoptr(LsApplication) application = ls_application_new();
    g_signal_connect(application, "window-added", G_CALLBACK(on_window_added), GINT_TO_POINTER(i));
    return g_application_run(G_APPLICATION(application), argc - 1, argv + 1);
  }
  g_printerr("Name a scenario first; %s lists them.\n", __FILE__);
  return EXIT_FAILURE;
}
