#include "ir/codegen/child.h"

#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#define MAX_OUTPUT 4096

static void prepare_child(void *data G_GNUC_UNUSED) {
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  setrlimit(RLIMIT_CORE, &(struct rlimit){0});
}

GSubprocess *ls_child_start(LsChildCommand command, GError **error) {
  g_autoptr(GSubprocessLauncher) launcher =
      g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_MERGE);
  g_subprocess_launcher_set_cwd(launcher, command.folder);
  g_subprocess_launcher_setenv(launcher, "TMPDIR", command.folder, TRUE);
  g_subprocess_launcher_set_child_setup(launcher, prepare_child, NULL, NULL);
  if (command.input >= 0)
    g_subprocess_launcher_take_stdin_fd(launcher, dup(command.input));
  return g_subprocess_launcher_spawnv(launcher, command.argv, error);
}

typedef struct {
  pid_t group;
  gboolean is_over, timed_out;
  GBytes *output;
} Wait;

static void on_end(GObject *child, GAsyncResult *result, void *data) {
  Wait *wait = data;
  g_subprocess_communicate_finish(G_SUBPROCESS(child), result, &wait->output, NULL, NULL);
  wait->is_over = TRUE;
}

static gboolean on_limit(void *data) {
  Wait *wait = data;
  wait->timed_out = TRUE;
  if (wait->group > 0)
    kill(-wait->group, SIGKILL);
  return G_SOURCE_REMOVE;
}

static gboolean on_cancel(GCancellable *cancellable G_GNUC_UNUSED, void *data) {
  return on_limit(data);
}

static GSource *attach(GSource *source, GSourceFunc callback, Wait *wait) {
  g_source_set_callback(source, callback, wait, NULL);
  g_source_attach(source, g_main_context_get_thread_default());
  return source;
}

static const char *excerpt(LsArena *arena, GBytes *output) {
  gsize length = 0;
  const char *bytes = output ? g_bytes_get_data(output, &length) : NULL;
  g_autofree char *text = g_utf8_make_valid(length ? bytes : "", MIN(length, MAX_OUTPUT));
  return ls_strdup(arena, g_strstrip(text));
}

LsChildOutcome ls_child_wait(LsArena *arena, GSubprocess *child, double seconds,
                             GCancellable *cancellable) {
  g_autoptr(GMainContext) context = g_main_context_new();
  g_main_context_push_thread_default(context);
  const char *pid = g_subprocess_get_identifier(child);
  Wait wait = {.group = pid ? (pid_t)g_ascii_strtoll(pid, NULL, 10) : 0};
  g_autoptr(GSource) limit =
      attach(g_timeout_source_new(MIN(seconds * 1000, G_MAXINT)), on_limit, &wait);
  g_autoptr(GSource) cancel =
      attach(g_cancellable_source_new(cancellable), G_SOURCE_FUNC(on_cancel), &wait);
  g_subprocess_communicate_async(child, NULL, NULL, on_end, &wait);
  while (!wait.is_over)
    g_main_context_iteration(context, TRUE);
  g_source_destroy(limit);
  g_source_destroy(cancel);
  g_main_context_pop_thread_default(context);

  g_subprocess_wait(child, NULL, NULL);
  g_autoptr(GBytes) output = wait.output;
  LsChildOutcome outcome = {.timed_out = wait.timed_out, .output = excerpt(arena, output)};
  if (g_subprocess_get_if_signaled(child))
    outcome.signal = g_subprocess_get_term_sig(child);
  else
    outcome.status = g_subprocess_get_exit_status(child);
  return outcome;
}
