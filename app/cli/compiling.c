#include "app/cli/compiling.h"

#include "ir/compile/script-flags.h"

#include <glib-unix.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

/* CANN reads autofuse_enable_pgo from this one. */
#define SWITCHES_VARIABLE "AUTOFUSE_FLAGS"

/* A signal handler may not cancel anything, so a thread waits for the signal. */
typedef struct {
  GCancellable *cancellable;
  GMainContext *context;
  GSource *signal;
  GThread *thread;
  int is_over;
} Interrupter;

static gboolean on_interrupt(void *cancellable) {
  g_cancellable_cancel(cancellable);
  return G_SOURCE_CONTINUE;
}

static void *wait_for_interrupt(void *data) {
  Interrupter *self = data;
  while (!g_atomic_int_get(&self->is_over))
    g_main_context_iteration(self->context, TRUE);
  return NULL;
}

static void start_interrupter(Interrupter *self) {
  self->context = g_main_context_new();
  self->signal = g_unix_signal_source_new(SIGINT);
  g_source_set_callback(self->signal, on_interrupt, self->cancellable, NULL);
  g_source_attach(self->signal, self->context);
  self->thread = g_thread_new("interrupt", wait_for_interrupt, self);
}

static void stop_interrupter(Interrupter *self) {
  g_atomic_int_set(&self->is_over, TRUE);
  g_main_context_wakeup(self->context);
  g_thread_join(self->thread);
  g_source_destroy(self->signal);
  g_source_unref(self->signal);
  g_main_context_unref(self->context);
}

/* On a terminal one line is redrawn. A log gets a line at the start, and one every so often. */
static void show_progress(const char *kernel, int done, int total, void *data) {
  enum {
    LOG_PERIOD = 20
  };
  LsCli *cli = data;
  gboolean redraws = cli->err.width > 0;
  if (redraws)
    g_string_append(cli->err.text, "\r\033[K");
  if (done < total && (redraws || done % LOG_PERIOD == 0)) {
    ls_terminal_print(&cli->err, LS_STYLE_DIM, "timing the candidates of %s: %d%%", kernel,
                      100 * done / total);
    if (!redraws)
      ls_terminal_newline(&cli->err);
  }
  ls_cli_flush(cli);
}

static gboolean is_pgo_switched_on(void) {
  const char *text = g_getenv(SWITCHES_VARIABLE);
  g_autoptr(LsArena) scratch = ls_arena_new();
  LsFlags switches = ls_flags_parse(scratch, SWITCHES_VARIABLE, text ? text : "", &(LsDiags){0});
  return ls_flags_get(&switches, LS_FLAG_ENABLE_PGO);
}

LsFlags ls_cli_read_flags(const LsCli *cli, LsTimeline *timeline) {
  if (!cli->flags && ls_script_sets_flags(timeline))
    return ls_script_flags(timeline);
  const char *text = cli->flags ? cli->flags : g_getenv(LS_FLAGS_VARIABLE);
  LsFlags flags = ls_flags_default();
  flags.values[LS_FLAG_ENABLE_PGO].number = is_pgo_switched_on();
  LsDiags diags = {0};
  flags = ls_flags_parse_over(timeline->arena, flags, cli->flags ? "--flags" : LS_FLAGS_VARIABLE,
                              text ? text : "", &diags);
  LS_EACH (diag, diags)
    ls_timeline_add_diag(timeline, diag, -1);
  return flags;
}

gboolean ls_cli_compile(LsCli *cli, LsTimeline *timeline, LsCompileOptions options,
                        LsFlags *flags) {
  LsFlags in_force = ls_cli_read_flags(cli, timeline);
  if (flags)
    *flags = in_force;
  g_autoptr(GError) error = NULL;
  options.machine = ls_machine_open(cli->arena, cli->machine ? cli->machine : "host", &error);
  if (!options.machine) {
    ls_timeline_add_diag(
        timeline,
        ls_diag_new(timeline->arena, "compile/machine", (LsSpan){0}, "%s", error->message), -1);
    ls_cli_fail(cli, "%s", error->message);
    return FALSE;
  }
  g_autoptr(GCancellable) cancellable = g_cancellable_new();
  options.flags = &in_force;
  options.progress = show_progress;
  options.progress_data = cli;
  options.cancellable = cancellable;

  /* Only timing leaves anything to clear away. */
  Interrupter interrupter = {cancellable};
  if (ls_flags_get(&in_force, LS_FLAG_ENABLE_PGO))
    start_interrupter(&interrupter);
  ls_timeline_compile(timeline, options);
  if (interrupter.thread)
    stop_interrupter(&interrupter);
  if (!g_cancellable_is_cancelled(cancellable))
    return TRUE;
  ls_terminal_newline(&cli->err);
  ls_cli_fail(cli, "interrupted");
  ls_cli_flush(cli);
  signal(SIGINT, SIG_DFL);
  raise(SIGINT);
  return FALSE;
}
