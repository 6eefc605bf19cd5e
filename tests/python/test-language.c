/* The evaluator against CPython. Each programs/NAME.out is what `python3
 * programs/NAME.in` prints. */
#include "ir/python/python.h"
#include "tests/support/support.h"

#include <string.h>

typedef struct {
  const char *output;
  const LsDiag *error;
} Run;

static Run run_cancellable(LsArena *arena, const char *text, GCancellable *cancellable) {
  g_autoptr(LsPy) py = ls_py_new(arena, cancellable);
  const LsPyError *error = ls_py_run(py, ls_source_new(arena, "test.py", text, strlen(text)));
  return (Run){ls_strdup(arena, ls_py_output(py)), error ? error->diag : NULL};
}

static Run run(LsArena *arena, const char *text) {
  return run_cancellable(arena, text, NULL);
}

static const char *read_program(LsArena *arena, const char *name, const char *extension) {
  g_autofree char *text = NULL;
  const char *path = ls_test_path(ls_format(arena, "tests/python/programs/%s.%s", name, extension));
  g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
  return ls_strdup(arena, text);
}

static void test_program(const void *name) {
  g_autoptr(LsArena) arena = ls_arena_new();
  Run result = run(arena, read_program(arena, name, "in"));
  if (result.error)
    g_error("line %d: %s", ls_span_position(result.error->span).line, result.error->message);
  g_auto(GStrv) got = g_strsplit(result.output, "\n", -1);
  g_auto(GStrv) wanted = g_strsplit(read_program(arena, name, "out"), "\n", -1);
  for (int i = 0; got[i] || wanted[i]; i++)
    g_assert_cmpstr(got[i], ==, wanted[i]);
}

static void test_errors(void) {
  static const struct {
    const char *text, *code;
    int line, column;
    const char *words;
  } cases[] = {
      {"x = (1,\ny = 2\n", "input/syntax", 2, 3, "expected `,` or `)`"},
      {"x = f(1\ny = 2\n", "input/syntax", 1, 6, "never closed"},
      {"x = [1)\n", "input/syntax", 1, 7, "does not match"},
      {"x = 'abc\n", "input/syntax", 1, 5, "never closed"},
      {"if x\n  pass\n", "input/syntax", 1, 5, "expected `:`"},
      {"if 1:\npass\n", "input/syntax", 2, 1, "an indented line"},
      {"x = 1\n  y = 2\n", "input/syntax", 2, 3, "indented for no reason"},
      {"if 1:\n    x = 1\n  y = 2\n", "input/syntax", 3, 3, "matches no outer level"},
      {"é = “a”\n", "input/syntax", 1, 5, "U+201C"},
      {"f() = 1\n", "input/syntax", 1, 1, "cannot be assigned"},
      {"x = 12ab\n", "input/syntax", 1, 5, "not a valid number"},
      {"x = f'{1 +}'\n", "input/syntax", 1, 11, "an expression"},
      {"f(a=1, 2)\n", "input/syntax", 1, 8, "positional"},
      {"break\n", "input/syntax", 1, 1, "outside a loop"},
      {"async def f(): pass\n", "input/unsupported", 1, 1, "coroutines"},
      {"block = 1\nprint(blokc)\n", "input/unknown-name", 2, 7, "did you mean `block`"},
      {"a, b = 1, 2, 3\n", "input/exception", 1, 1,
       "too many values to unpack (expected 2, got 3)"},
      {"a, *b, c = [1]\n", "input/exception", 1, 1, "expected at least 2, got 1"},
      {"def f(a): pass\nf()\n", "input/exception", 2, 1, "lacks its argument `a`"},
      {"def f(a): pass\nf(1, b=2)\n", "input/exception", 2, 1, "no parameter `b`"},
      {"def f(x):\n  return x[3]\nf([1])\n", "input/exception", 2, 10, "IndexError"},
      {"x = 1 + 4 // 0\n", "input/exception", 1, 9, "ZeroDivisionError"},
      {"assert 1 > 2, 'tiles'\n", "input/exception", 1, 1, "AssertionError: tiles"},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(LsArena) arena = ls_arena_new();
    const LsDiag *error = run(arena, cases[i].text).error;
    g_assert_nonnull(error);
    g_test_message("%s", error->message);
    g_assert_cmpstr(error->code->name, ==, cases[i].code);
    g_assert_cmpint(ls_span_position(error->span).line, ==, cases[i].line);
    g_assert_cmpint(ls_span_position(error->span).column, ==, cases[i].column);
    g_assert_nonnull(strstr(error->message, cases[i].words));
  }
}

/* Each script leaves `x` as a value that cannot be known, without an error. */
static void test_opaque_values(void) {
  static const char *const scripts[] = {
      "x = np.zeros((4, 4)).shape[0] * 2 + 1",
      "a, x = np.unknown()",
      "x = len(list(range(np.size)))",
      "x = max([1, np.size])",
      "x = f'{np.size:.3f}'",
      "x = [i for i in np.arange(3)]",
      "x = 1\nif np.flag:\n  x = 2",
      "x = 1\nfor i in np.arange(3):\n  x += 1",
      "x = 0\nwhile True:\n  x += 1\n  if np.done():\n    break",
      "def f():\n  if np.flag:\n    return 1\n  return 2\nx = f()",
      "xs = []\nif np.flag:\n  xs.append(1)\nx = xs[0]",
      "assert np.allclose(1, 2)\nwith open('f') as file:\n  x = file.read()",
      "if not np.flag:\n  raise SystemExit\nx = np",
      "from helpers import *\nx = anything()",
  };
  for (gsize i = 0; i < G_N_ELEMENTS(scripts); i++) {
    g_autoptr(LsArena) arena = ls_arena_new();
    Run result = run(arena, ls_format(arena, "import numpy as np\n%s\nprint(x)\n", scripts[i]));
    g_test_message("%s", scripts[i]);
    g_assert_null(result.error);
    g_assert_cmpstr(result.output, ==, "<unknown value>\n");
  }
}

static const char *repeated(LsArena *arena, const char *before, const char *part, int count,
                            const char *after) {
  g_autoptr(GString) text = g_string_new(before);
  for (int i = 0; i < count; i++)
    g_string_append(text, part);
  return ls_strdup(arena, g_string_append(text, after)->str);
}

static void *check_limits(void *data G_GNUC_UNUSED) {
  g_autoptr(LsArena) texts = ls_arena_new();
  const char *const scripts[] = {
      "while True: pass",
      "try:\n  while True: pass\nexcept: pass",
      "x = [0] * 10**12",
      "x = 'ab' * 10**12",
      "x = list(range(10**12))",
      "x = 10 ** 10 ** 10",
      "x = 1 << 10**9",
      "x = f'{1:999999999}'",
      "def f(): f()\nf()",
      "x = []\nx.append(x)\nprint(x)",
      "x = y = ()\nfor i in range(99): x, y = (x, x), (y, y, )\nprint({x: 1})",
      repeated(texts, "x = ", "(", 100000, ""),
      repeated(texts, "x = ", "-", 1000000, "1"),
      repeated(texts, "x = 1", "+1", 500000, ""),
      repeated(texts, "x = ", "lambda:", 500000, "1"),
      repeated(texts, "if 0: pass\n", "elif 0: pass\n", 200000, ""),
      repeated(texts, "x = [", "1234, ", 1800000, "]"),
  };
  for (gsize i = 0; i < G_N_ELEMENTS(scripts); i++) {
    g_autoptr(LsArena) arena = ls_arena_new();
    const LsDiag *error = run(arena, scripts[i]).error;
    g_test_message("%.40s", scripts[i]);
    g_assert_nonnull(error);
    g_assert_cmpstr(error->code->name, ==, "input/too-large");
    g_assert_nonnull(strstr(error->message, "limit of"));
  }
  g_assert_cmpstr(run(texts, "def f(n): return n and 1 + f(n - 1)\nprint(f(500))").output, ==,
                  "500\n");
  return NULL;
}

static void test_limits_on_a_worker(void) {
  g_thread_join(g_thread_new("worker", check_limits, NULL));
}

static void test_cancellation(void) {
  g_autoptr(LsArena) arena = ls_arena_new();
  g_autoptr(GCancellable) cancellable = g_cancellable_new();
  g_cancellable_cancel(cancellable);
  g_assert_true(
      ls_diag_is(run_cancellable(arena, "while True: pass", cancellable).error, "input/cancelled"));
}

/* Any prefix of a program ends with a result or a diagnostic. */
static void test_truncated_programs(void) {
  g_autoptr(LsArena) texts = ls_arena_new();
  const char *text = read_program(texts, "strings", "in");
  int n_errors = 0;
  for (const char *end = text; *end; end = g_utf8_next_char(end)) {
    g_autoptr(LsArena) arena = ls_arena_new();
    const LsDiag *error = run(arena, ls_strndup(arena, text, end - text)).error;
    n_errors += error != NULL;
    g_assert_true(!error ||
                  (error->span.start <= error->span.end && error->span.end <= end - text));
  }
  g_assert_cmpint(n_errors, >, 0);
}

int main(int argc, char **argv) {
  static const char *const programs[] = {"numbers", "strings", "containers", "functions",
                                         "classes"};
  g_test_init(&argc, &argv, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS(programs); i++) {
    g_autofree char *path = g_strconcat("/python/programs/", programs[i], NULL);
    g_test_add_data_func(path, programs[i], test_program);
  }
  g_test_add_func("/python/errors", test_errors);
  g_test_add_func("/python/opaque-values", test_opaque_values);
  g_test_add_func("/python/limits", test_limits_on_a_worker);
  g_test_add_func("/python/cancellation", test_cancellation);
  g_test_add_func("/python/truncated", test_truncated_programs);
  return g_test_run();
}
