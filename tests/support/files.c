#include "ir/core/remove-tree.h"
#include "tests/support/support.h"

const char *ls_test_path(const char *relative) {
  return g_test_get_filename(G_TEST_DIST, relative, NULL);
}

static void remove_folder(void *data) {
  char **folder = data;
  ls_remove_tree(*folder);
  g_clear_pointer(folder, g_free);
}

/* GLib's own G_TEST_OPTION_ISOLATE_DIRS leaks its paths. */
const char *ls_test_folder(void) {
  static char *folder;
  if (!folder) {
    folder = g_dir_make_tmp("loopscope-XXXXXX", NULL);
    g_assert_nonnull(folder);
    g_test_queue_destroy(remove_folder, &folder);
  }
  return folder;
}

void ls_test_assert_golden(const char *relative, const char *actual) {
  g_autoptr(GError) error = NULL;
  if (g_getenv("LOOPSCOPE_UPDATE_GOLDEN"))
    g_file_set_contents(ls_test_path(relative), actual, -1, &error);
  g_assert_no_error(error);

  g_autofree char *expected = NULL;
  g_file_get_contents(ls_test_path(relative), &expected, NULL, &error);
  g_assert_no_error(error);
  if (g_str_equal(expected, actual))
    return;
  int line = 1;
  for (gsize i = 0; expected[i] == actual[i]; i++)
    line += expected[i] == '\n';
  g_printerr("%s", actual);
  g_test_fail_printf("the text above differs from %s at line %d", relative, line);
}
