/* `loopscope run`, and `--verify` on the command line. */
#include "ir/exec/npy.h"
#include "tests/support/support.h"

#include <cJSON.h>
#include <glib/gstdio.h>
#include <string.h>

static const char *const differences = "from tvm.script import tir as T\n"
                                       "@T.prim_func\n"
                                       "def steps(a: T.handle, b: T.handle, lag: T.int32):\n"
                                       "    n = T.int32()\n"
                                       "    A = T.match_buffer(a, (n,), 'int32')\n"
                                       "    B = T.match_buffer(b, (n - 1,), 'int32')\n"
                                       "    for i in range(n - 1):\n"
                                       "        B[i] = A[i + lag] - A[i]\n";

typedef struct {
  LsArena *arena;
  const char *folder, *input, *output;
} Files;

static void set_up(Files *files, G_GNUC_UNUSED const void *data) {
  LsArena *arena = files->arena = ls_arena_new();
  files->folder = ls_arena_adopt(arena, g_dir_make_tmp("loopscope-run-XXXXXX", NULL), g_free);
  files->input = ls_format(arena, "%s/A.npy", files->folder);
  files->output = ls_format(arena, "%s/B.npy", files->folder);
  LsArray *squares = ls_array_new(arena, LS_INT32, LS_LIST_OF(LsIntegers, 4), (LsIntegers){0}, 0);
  for (int i = 0; i < 4; i++)
    ls_array_set(squares, i, (LsValue){i * i});
  g_assert_true(ls_npy_write(squares, files->input, NULL));
}

static void tear_down(Files *files, G_GNUC_UNUSED const void *data) {
  g_remove(files->input);
  g_remove(files->output);
  g_assert_cmpint(g_rmdir(files->folder), ==, 0);
  ls_arena_free(files->arena);
}

static LsTestRun run(const Files *files, const char *size) {
  const char *input = ls_format(files->arena, "A=%s", files->input);
  return ls_test_loopscope(differences, "run", "-", "--input", input, "--size", size, "--output",
                           files->folder, NULL);
}

static void test_run(Files *files, G_GNUC_UNUSED const void *data) {
  g_assert_cmpint(run(files, "lag=1").status, ==, 0);
  const LsArray *result = ls_npy_read(files->arena, files->output, NULL);
  g_assert_cmpint(ls_shape_count(result->shape), ==, 3);
  for (int i = 0; i < 3; i++)
    g_assert_cmpint(ls_array_get(result, i).integer, ==, 2 * i + 1);
}

static void test_failures(Files *files, G_GNUC_UNUSED const void *data) {
  static const struct {
    const char *size;
    int status;
    const char *message;
  } cases[] = {
      {"lag=2", 1, ":8: cannot run `steps`: `A[4]` is read, outside the shape (4)"},
      {"n=4", 2, "`steps` reads `lag`, which no input gives"},
      {"n=5", 2, "`A` has the shape (5), but its array has (4)"},
      {"lag=1.5", 2, "must be a whole number"},
      {"lag", 2, "does not fit --size NAME=NUMBER"},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    LsTestRun result = run(files, cases[i].size);
    g_assert_cmpint(result.status, ==, cases[i].status);
    if (!strstr(result.err, cases[i].message))
      g_assert_cmpstr(result.err, ==, cases[i].message);
    g_assert_false(g_file_test(files->output, G_FILE_TEST_EXISTS));
  }
}

static const char *verdict_of(const cJSON *document, int step) {
  const cJSON *steps = cJSON_GetObjectItemCaseSensitive(document, "steps");
  return cJSON_GetStringValue(
      cJSON_GetObjectItemCaseSensitive(cJSON_GetArrayItem(steps, step), "verdict"));
}

static void test_verify(void) {
  const char *path = "fixtures/verification/lost-border.py";
  g_assert_cmpint(ls_test_loopscope(NULL, "check", path, NULL).status, ==, 0);
  LsTestRun text = ls_test_loopscope(NULL, "check", "--verify", path, NULL);
  g_assert_cmpint(text.status, ==, 1);
  g_assert_true(g_str_has_suffix(text.out, "1 error in 2 steps: 1 proved, 1 differs\n"));

  cJSON *document =
      cJSON_Parse(ls_test_loopscope(NULL, "steps", "--verify", "--json", path, NULL).out);
  g_assert_null(verdict_of(document, 0));
  g_assert_cmpstr(verdict_of(document, 1), ==, "differs");
  g_assert_cmpstr(verdict_of(document, 2), ==, "proved");
  cJSON_Delete(document);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add("/command/run", Files, NULL, set_up, test_run, tear_down);
  g_test_add("/command/run-failures", Files, NULL, set_up, test_failures, tear_down);
  g_test_add_func("/command/verify", test_verify);
  return g_test_run();
}
