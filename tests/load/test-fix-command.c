/* `loopscope fix`, and the fixes that `loopscope check` shows. */
#include "ir/core/remove-tree.h"
#include "tests/support/support.h"

#include <glib/gstdio.h>
#include <string.h>

#define FAULTY "fixtures/stages/output-in-tile.py"
#define FIXED "tests/load/golden/output-in-tile.fixed.txt"

static void test_to_standard_output(void) {
  LsTestRun run = ls_test_loopscope(NULL, "fix", FAULTY, NULL);
  g_assert_cmpint(run.status, ==, 0);
  ls_test_assert_golden(FIXED, run.out);
  g_assert_nonnull(strstr(run.err, "fixed attach/output-not-root at line 23"));

  LsTestRun again = ls_test_loopscope(run.out, "fix", "-", NULL);
  g_assert_cmpint(again.status, ==, 0);
  g_assert_cmpstr(again.out, ==, run.out);
  g_assert_cmpstr(again.err, ==, "Nothing to fix.\n");
}

static void test_to_a_file(void) {
  const char *folder = ls_test_folder();
  g_autofree char *path = g_build_filename(folder, "fixed.py", NULL);
  LsTestRun run = ls_test_loopscope(NULL, "fix", FAULTY, "-o", path, "--json", NULL);
  g_assert_cmpint(run.status, ==, 0);
  g_assert_nonnull(strstr(run.out, "\"same values\""));
  g_autofree char *text = NULL;
  g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
  ls_test_assert_golden(FIXED, text);
  ls_remove_tree(folder);
  g_assert_cmpint(ls_test_loopscope(NULL, "fix", FAULTY, "-o", path, NULL).status, ==, 2);
}

static void test_errors_remain(void) {
  const char *script = "from tvm import te\n"
                       "x = te.placeholder((4,)) * 2\n"
                       "te.create_schedule(x.op)[x].compute_inline()\n";
  LsTestRun run = ls_test_loopscope(script, "fix", "-", NULL);
  g_assert_cmpint(run.status, ==, 1);
  g_assert_cmpstr(run.out, ==, script);
  g_assert_nonnull(strstr(run.err, "error[attach/output-not-root]"));
}

static void test_check_shows_fixes(void) {
  LsTestRun run = ls_test_loopscope(NULL, "check", FAULTY, NULL);
  g_assert_cmpint(run.status, ==, 1);
  g_assert_nonnull(strstr(run.out, "fix (checked): tile `res`"));
  g_assert_nonnull(strstr(run.out, "+ s[acc].compute_at(s[res], yo)"));
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/fix-command/to-standard-output", test_to_standard_output);
  g_test_add_func("/fix-command/to-a-file", test_to_a_file);
  g_test_add_func("/fix-command/errors-remain", test_errors_remain);
  g_test_add_func("/fix-command/check-shows-fixes", test_check_shows_fixes);
  return g_test_run();
}
