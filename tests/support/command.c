#include "tests/support/support.h"

GSubprocess *ls_test_start_loopscope(const char *folder, LsStrings arguments) {
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  g_autofree char *program =
      g_canonicalize_filename(g_test_get_filename(G_TEST_BUILT, "app", "loopscope", NULL), NULL);
  g_strv_builder_add(builder, program);
  LS_EACH (argument, arguments)
    g_strv_builder_add(builder, argument);
  g_auto(GStrv) argv = g_strv_builder_end(builder);
  g_autoptr(GSubprocessLauncher) launcher =
      g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDIN_PIPE | G_SUBPROCESS_FLAGS_STDOUT_PIPE |
                                G_SUBPROCESS_FLAGS_STDERR_PIPE);
  g_subprocess_launcher_set_cwd(launcher, folder);
  g_subprocess_launcher_unsetenv(launcher, "DISPLAY");
  g_subprocess_launcher_unsetenv(launcher, "WAYLAND_DISPLAY");
  g_autoptr(GError) error = NULL;
  GSubprocess *process = g_subprocess_launcher_spawnv(launcher, (const char *const *)argv, &error);
  g_assert_no_error(error);
  return process;
}

LsTestRun ls_test_loopscope_in(const char *folder, const char *input, LsStrings arguments) {
  g_autoptr(GSubprocess) process = ls_test_start_loopscope(folder, arguments);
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

LsTestRun ls_test_loopscope(const char *input, ...) {
  g_autoptr(LsArena) arena = ls_arena_new();
  LsStrings arguments = {0};
  va_list args;
  va_start(args, input);
  for (const char *arg = va_arg(args, char *); arg; arg = va_arg(args, char *))
    ls_list_push(arena, &arguments, arg);
  va_end(args);
  return ls_test_loopscope_in(g_test_get_dir(G_TEST_DIST), input, arguments);
}
