/* The scenarios of editing. The script's last `]` must close the factors of a split. */
#include "app/gui/screenshot.h"
#include "tests/bench/frames/bench.h"

#include <stdio.h>
#include <unistd.h>

enum {
  N_KEYSTROKES = 100,
  PAUSE_MS = 150,
  N_MINUTES = 60,
  EDITS_PER_MINUTE = 120,
};

/* Types another digit over the factor's last, so that each text gives a new program. */
static void retype_factor(Bench *bench, int round) {
  GtkTextBuffer *buffer = ls_script_get_buffer(ls_document_get_script(bench->document));
  GtkTextIter end, bracket;
  gtk_text_buffer_get_end_iter(buffer, &end);
  gtk_text_iter_backward_search(&end, "]", 0, &bracket, NULL, NULL);
  bench->before = bench_rows_on_view(bench);
  gtk_text_buffer_place_cursor(buffer, &bracket);
  gtk_text_buffer_begin_user_action(buffer);
  gtk_text_buffer_backspace(buffer, &bracket, TRUE, TRUE);
  gtk_text_buffer_insert_at_cursor(buffer, &"0123456789"[round % 10], 1);
  gtk_text_buffer_end_user_action(buffer);
}

static gboolean shows_the_edit(Bench *bench) {
  return ls_script_is_current(ls_document_get_script(bench->document)) &&
         bench_shows_other_rows(bench);
}

static void end_pause(void *is_over) {
  *(gboolean *)is_over = TRUE;
}

/* A typist does not wait for the verdicts. */
void bench_keystroke(Bench *bench) {
  bench_first_frame(bench);
  for (int round = 0; round < N_KEYSTROKES; round++) {
    gboolean is_over = FALSE;
    g_timeout_add_once(PAUSE_MS, end_pause, &is_over);
    while (!is_over)
      g_main_context_iteration(NULL, TRUE);
    bench_time(bench, round, retype_factor, shows_the_edit);
  }
}

static void print_resident_megabytes(void) {
  g_autofree char *pages = NULL;
  g_file_get_contents("/proc/self/statm", &pages, NULL, NULL);
  char *resident;
  g_ascii_strtoll(pages, &resident, 10);
  gint64 bytes = g_ascii_strtoll(resident, NULL, 10) * sysconf(_SC_PAGESIZE);
  printf("%" G_GINT64_FORMAT "e-6\n", bytes);
}

/* Each minute has its edits without the pauses, and then a look at every view. */
void bench_hour_of_edits(Bench *bench) {
  static const char *const views[] = {"graph", "tiles", "code", "diff"};
  ls_window_settle(GTK_WINDOW(bench->window));
  for (int minute = 0; minute < N_MINUTES; minute++) {
    for (int edit = 0; edit < EDITS_PER_MINUTE; edit++) {
      retype_factor(bench, edit);
      bench_await_frame(bench, shows_the_edit);
    }
    for (gsize i = 0; i < G_N_ELEMENTS(views); i++) {
      ls_window_show_view(bench->window, views[i]);
      ls_window_settle(GTK_WINDOW(bench->window));
    }
    print_resident_megabytes();
  }
}
