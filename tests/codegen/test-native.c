/* Native runs that go wrong: each says why, and none leaves a file behind. */
#include "tests/codegen/compare.h"
#include "tests/support/support.h"

#include <glib/gstdio.h>
#include <string.h>

typedef struct {
  const char *name, *body;
  LsNativeOptions options;
  LsNativeError code;
  const char *message;
} Failure;

static const Failure failures[] = {
    {"no-compiler",
     "Y[0] = 1",
     {.compiler = "no-such-cc -O1"},
     LS_NATIVE_ERROR_COMPILER,
     "there is no C compiler `no-such-cc -O1`"},
    {"broken-compiler",
     "Y[0] = 1",
     {.compiler = "false"},
     LS_NATIVE_ERROR_COMPILER,
     "the C compiler `false` failed"},
    {"external-call",
     "Y[0] = T.call_extern(\"int32\", \"getpid\")",
     {.seconds = 60},
     LS_NATIVE_ERROR_GENERATE,
     "the call of `getpid`"},
    {"past-the-end",
     "Y[16 + Y[0]] = 1",
     {.seconds = 60},
     LS_NATIVE_ERROR_CRASH,
     "Segmentation fault"},
    {"assertion",
     "assert Y[0] > 9, \"too \\\"small\\\"\"",
     {.seconds = 60},
     LS_NATIVE_ERROR_CRASH,
     "too \"small\""},
    {"endless",
     "while Y[0] < 9:\n  Y[0] = Y[0] % 2",
     {.seconds = 0.2},
     LS_NATIVE_ERROR_TIMEOUT,
     "stopped after 0.2 s"},
};

static void assert_nothing_is_left(void) {
  g_autoptr(GDir) dir = g_dir_open(g_get_tmp_dir(), 0, NULL);
  g_assert_cmpstr(g_dir_read_name(dir), ==, NULL);
}

/* NULL if the run succeeds. */
static GError *run(const char *body, LsNativeOptions options, gint64 *first_output) {
  g_autofree char *script =
      g_strconcat("@T.prim_func\ndef main(Y: T.Buffer((16,), \"int32\")):\n ", body, NULL);
  g_autoptr(LsTimeline) timeline = ls_test_load(script);
  const LsFunc *func = ls_module_entry(ls_test_result(timeline));
  LsArguments *arguments = ls_test_inputs(timeline->arena, func);
  GError *error = NULL;
  gboolean succeeded = ls_native_run(timeline->arena, func, arguments, options, &error);
  g_assert_true(succeeded == (error == NULL));
  assert_nothing_is_left();
  *first_output = ls_array_get(arguments->params.items[0].array, 0).integer;
  return error;
}

static void test_failure(const void *data) {
  const Failure *failure = data;
  gint64 output;
  g_autoptr(GError) error = run(failure->body, failure->options, &output);
  g_assert_error(error, LS_NATIVE_ERROR, (int)failure->code);
  g_assert_nonnull(strstr(error->message, failure->message));
}

static void test_success(void) {
  gint64 output;
  g_assert_null(run("Y[0] = 42", (LsNativeOptions){0}, &output));
  g_assert_cmpint(output, ==, 42);
}

static void test_cancelled(void) {
  g_autoptr(GCancellable) cancellable = g_cancellable_new();
  g_cancellable_cancel(cancellable);
  gint64 output;
  g_autoptr(GError) error =
      run("Y[0] = 42", (LsNativeOptions){.cancellable = cancellable}, &output);
  g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  g_assert_cmpint(output, !=, 42);
}

int main(int argc, char **argv) {
  /* GLib remembers the folder for temporary files, so it is set before anything asks for it. */
  char folder[] = "/tmp/loopscope-test-XXXXXX";
  g_setenv("TMPDIR", g_mkdtemp(folder), TRUE);
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/codegen/native/success", test_success);
  g_test_add_func("/codegen/native/cancelled", test_cancelled);
  for (gsize i = 0; i < G_N_ELEMENTS(failures); i++) {
    g_autofree char *name = g_strconcat("/codegen/native/", failures[i].name, NULL);
    g_test_add_data_func(name, &failures[i], test_failure);
  }
  int status = g_test_run();
  g_rmdir(folder);
  return status;
}
