#include "tests/support/support.h"

#include <gio/gio.h>

static GSubprocess *start(const char *const *argv) {
  g_autoptr(GSubprocessLauncher) launcher =
      g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDIN_PIPE | G_SUBPROCESS_FLAGS_STDOUT_PIPE |
                                G_SUBPROCESS_FLAGS_STDERR_PIPE);
  g_subprocess_launcher_set_cwd(launcher, g_test_get_dir(G_TEST_DIST));
  g_subprocess_launcher_unsetenv(launcher, "DISPLAY");
  g_subprocess_launcher_unsetenv(launcher, "WAYLAND_DISPLAY");
  g_autoptr(GError) error = NULL;
  GSubprocess *process = g_subprocess_launcher_spawnv(launcher, argv, &error);
  g_assert_no_error(error);
  return process;
}

LsTestRun ls_test_loopscope(const char *input, ...) {
  g_autoptr(GPtrArray) argv = g_ptr_array_new_null_terminated(0, NULL, TRUE);
  g_autofree char *program =
      g_canonicalize_filename(g_test_get_filename(G_TEST_BUILT, "app", "loopscope", NULL), NULL);
  g_ptr_array_add(argv, program);
  va_list args;
  va_start(args, input);
  for (char *arg = va_arg(args, char *); arg; arg = va_arg(args, char *))
    g_ptr_array_add(argv, arg);
  va_end(args);

  g_autoptr(GSubprocess) process = start((const char *const *)argv->pdata);
  g_autoptr(GError) error = NULL;
  char *out = NULL, *err = NULL;
  g_subprocess_communicate_utf8(process, input ? input : "", NULL, &out, &err, &error);
  g_assert_no_error(error);
  g_test_queue_free(out);
  g_test_queue_free(err);
  if (!g_subprocess_get_if_exited(process))
    g_error("loopscope was killed by signal %d:\n%s", g_subprocess_get_term_sig(process), err);
  return (LsTestRun){g_subprocess_get_exit_status(process), out, err};
}
