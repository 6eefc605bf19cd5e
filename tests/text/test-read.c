/* Reading TVMScript: what is written by hand, and what is printed. */
#include "ir/load/load.h"
#include "ir/text/print.h"
#include "tests/support/support.h"

#include <string.h>

/* @body is that of a function of the buffers A and B (16 floats) and N (16 bytes). */
static LsTimeline *load_body(LsDialect dialect, const char *body) {
  g_autoptr(GString) script = g_string_new(body);
  g_string_prepend(script,
                   "def f(A: T.Buffer(16), B: T.Buffer((16,)), N: T.Buffer[16, 'int8']):\n");
  g_string_replace(script, "\n", "\n  ", 0);
  g_string_prepend(script, dialect == LS_DIALECT_TIRX
                               ? "from tvm.script import tirx as T\n@T.prim_func\n"
                               : "size = 4\n@T.prim_func\n");
  return ls_test_load(script->str);
}

static void assert_prints(const LsTimeline *timeline, const char *part) {
  g_autoptr(LsArena) arena = ls_arena_new();
  const char *text = ls_print_module(arena, ls_test_result(timeline), timeline->dialect);
  if (!strstr(text, part))
    g_error("`%s` is not in\n%s", part, text);
}

static void test_spellings(void) {
  static const struct {
    LsDialect dialect;
    const char *body, *printed;
  } cases[] = {
      {LS_DIALECT_TIR, "A[0] = 1", "A[0] = T.float32(1.0)"},
      {LS_DIALECT_TIR, "A[size] += -B[1] * 2",
       "A[4] = A[4] + B[1] * T.float32(-1.0) * T.float32(2.0)"},
      {LS_DIALECT_TIR, "N[0] = N[1] + 1", "N[0] = T.Cast(\"int8\", T.Cast(\"int32\", N[1]) + 1)"},
      {LS_DIALECT_TIR, "A[0] = B[0] if 0 < N[0] < 9 else 0",
       "T.if_then_else(T.int8(0) < N[0] and N[0] < T.int8(9), B[0], T.float32(0.0))"},
      {LS_DIALECT_TIR, "N[0] = T.min_value('int8')", "N[0] = T.int8(-128)"},
      {LS_DIALECT_TIR, "A[0] = T.exp(N[0], dtype='float32')", "T.exp(T.Cast(\"float32\", N[0]))"},
      {LS_DIALECT_TIR, "A[0:4] = B[4:8] * 2", "A[0:4] = B[4:8] * T.Broadcast(T.float32(2.0), 4)"},
      {LS_DIALECT_TIR, "for i in range(2, 16, size):\n  A[i] = 0", "A[2 + i * 4]"},
      {LS_DIALECT_TIR, "for i in T.serial(T.int64(3)):\n  A[i + 1] = 0", "A[i + T.int64(1)]"},
      {LS_DIALECT_TIR, "if size > 8:\n  A[0] = 1\nelse:\n  A[0] = 2",
       "):\n        A[0] = T.float32(2.0)"},
      {LS_DIALECT_TIR, "k = size + 1\nA[k] = 0", "k: T.int32 = 5"},
      {LS_DIALECT_TIR, "k = T.meta_var(size + 1)\nA[k] = 0", "A[5] ="},
      {LS_DIALECT_TIR, "A[0] = sum([B[i] for i in range(2)])", "A[0] = B[0] + B[1]"},
      {LS_DIALECT_TIR,
       "for i in range(4):\n  with T.block('b'):\n    v = T.axis.S(4, i)\n    for j in range(4):\n "
       "     A[v] = B[v * 4 + j]",
       "T.reads(B[v * 4:v * 4 + 4])"},
      {LS_DIALECT_TIR,
       "with T.block('b'):\n  V = T.match_buffer(A[4:8], 4, strides=['s'], offset_factor=1)\n  "
       "T.call_extern('f', V.access_ptr('w'), dtype='int32')",
       "V.data, V.elem_offset, V.strides[0] * 4, 2)"},
      {LS_DIALECT_TIR, "t = T.env_thread('threadIdx.x')\nT.launch_thread(t, 8)\nA[t] = 0",
       "t = T.launch_thread(\"threadIdx.x\", 8)"},
      {LS_DIALECT_TIR,
       "p = T.allocate([2], 'int8', 'local')\nT.store(p, 1, T.load('int8', N.data, 0))",
       "p[1] = N[0]"},
      {LS_DIALECT_TIR, "A[0] = T.Let(x + x, where={x: B[0]})\nx = T.float32()",
       "T.Let(x + x, where={x: B[0]})"},
      {LS_DIALECT_TIR, "T.func_attr({'target': T.target('llvm')})\nT.evaluate(0)",
       "{\"target\": T.target('llvm')}"},
      {LS_DIALECT_TIRX, "C = T.alloc_buffer((2,))\nC[0] = 0", "C = T.alloc_buffer((2,))"},
      {LS_DIALECT_TIRX, "x = B[0]\nA[0] = x", "x: T.let[T.float32] = B[0]"},
      {LS_DIALECT_TIRX, "x = B[0]\nfor i in range(4):\n  x += B[i]\nA[0] = x",
       "x[0] = x[0] + B[i]"},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(LsTimeline) timeline = load_body(cases[i].dialect, cases[i].body);
    assert_prints(timeline, cases[i].printed);
  }
}

static void test_refusals(void) {
  static const struct {
    const char *body, *code, *words;
  } cases[] = {
      {"A[0, 0] = 1", "input/invalid-ir", "1 dimension, but is given 2 indices"},
      {"A[B[0]] = 1", "input/invalid-ir", "an integer is needed"},
      {"A[0] = N[0] / 2", "input/invalid-ir", "ambiguous"},
      {"N[0] = T.int8(300)", "input/invalid-ir", "does not fit in int8"},
      {"x: T.int32 = A[0]", "input/invalid-ir", "declared int32, but its value is float32"},
      {"A[0:2] = B[0:4]", "input/invalid-ir", "float32x2"},
      {"v = T.axis.S(4, 0)", "input/invalid-ir", "inside `with T.block"},
      {"with T.block('b'): v = T.axis.remap('S', [1])", "input/invalid-ir", "only loop variables"},
      {"for i in [1, 2]: A[i] = 0", "input/invalid-ir", "a loop runs over"},
      {"for i in range(2): A[i] = 0\nelse: A[0] = 1", "input/invalid-ir", "has no `else`"},
      {"while N[0] < 2: N[0] += 1\nelse: A[0] = 1", "input/invalid-ir", "has no `else`"},
      {"with T.blokc('b'): A[0] = 0", "input/invalid-ir", "`with` takes"},
      {"for i, j in T.grid(2, 2, 2): A[i] = 0", "input/exception", "too many values"},
      {"A[i] = 0", "input/unknown-name", "`i`"},
      {"A[0] = tvm.unknown()", "input/unsupported", "`tvm.unknown()`"},
      {"A[0] = sum([B[0]] * 3000)", "input/too-large", "2000 levels"},
      {"for i in T.grid(*[1] * 1000): k = 1", "input/too-large", "statements nest"},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(LsTimeline) timeline = load_body(LS_DIALECT_TIR, cases[i].body);
    const LsDiag *error = ls_test_first_error(timeline);
    g_assert_nonnull(error);
    g_test_message("%s", error->message);
    g_assert_cmpstr(error->code->name, ==, cases[i].code);
    g_assert_cmpint(ls_span_position(error->span).line, ==, 5);
    g_assert_nonnull(strstr(error->message, cases[i].words));
  }
}

static void test_factories_and_macros(void) {
  g_autoptr(LsTimeline) timeline = ls_test_load("@T.macro\n"
                                                "def clear(X, n):\n"
                                                "  for i in range(n):\n"
                                                "    X[i] = 0\n"
                                                "def make(n, dtype):\n"
                                                "  Row = T.Buffer((n,), dtype)\n"
                                                "  @T.prim_func\n"
                                                "  def f(A: Row, B: Row):\n"
                                                "    clear(B, n // 2)\n"
                                                "  return f\n"
                                                "make(6, 'float16')\n");
  assert_prints(timeline, "B: T.Buffer((6,), \"float16\")):\n        for i in range(3):\n          "
                          "  B[i] = T.float16(0.0)");
}

static void test_symbolic_shapes(void) {
  static const char *const headers[] = {
      "@T.prim_func\ndef f(a: T.handle):\n  n = T.int64()\n  A = T.match_buffer(a, (n, n + 1))\n",
      "@T.prim_func\ndef f(A: T.Buffer(('n', 'n + 1'))):\n",
      "n = TypeVar('n')\n@T.prim_func\ndef f(A: T.Buffer((n, 'n + 1'))):\n",
      "@T.prim_func\ndef f[n](A: T.Buffer((n, n + 1))):\n",
      "@T.prim_func\ndef f(A: T.Buffer((n, n + 1))):\n  n = T.int64()\n",
  };
  for (gsize i = 0; i < G_N_ELEMENTS(headers); i++) {
    g_autofree char *script = g_strconcat(headers[i], "  A[0, n] = 0\n", NULL);
    g_autoptr(LsTimeline) timeline = ls_test_load(script);
    assert_prints(timeline, "(n, n + T.int64(1)))\n        A[0, n] =");
  }
}

static void test_specialize(void) {
  g_autoptr(LsTimeline) timeline = ls_test_load("@T.prim_func\n"
                                                "def f(a: T.handle, n: T.int32):\n"
                                                "  A = T.match_buffer(a, (n,))\n"
                                                "  for i in range(n):\n"
                                                "    A[i] = 0\n"
                                                "f.specialize({f.params[1]: 12})\n");
  assert_prints(timeline, "def f(A: T.Buffer((12,), \"float32\")):\n        for i in range(12):");
}

static void assert_fixed_point(const LsModule *module, LsDialect dialect) {
  g_autoptr(LsArena) arena = ls_arena_new();
  const char *text = ls_print_module(arena, module, dialect);
  g_autoptr(LsTimeline) again = ls_load_text("printed.py", text, -1, NULL, NULL);
  g_assert_cmpint(again->dialect, ==, dialect);
  g_assert_cmpstr(ls_print_module(arena, ls_test_result(again), dialect), ==, text);
}

/* Returns the number of files in @folder that end in @suffix. */
static int check_folder(const char *folder, const char *suffix) {
  g_autoptr(GDir) dir = g_dir_open(ls_test_path(folder), 0, NULL);
  int count = 0;
  for (const char *name; dir && (name = g_dir_read_name(dir));) {
    if (!g_str_has_suffix(name, suffix))
      continue;
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autoptr(LsTimeline) timeline = ls_test_load_file(path);
    g_assert_cmpint(timeline->steps.len, >, 0);
    LS_EACH (step, timeline->steps)
      for (LsDialect dialect = 0; step->snapshot.module && dialect <= LS_DIALECT_TIRX; dialect++)
        assert_fixed_point(step->snapshot.module, dialect);
    count++;
  }
  return count;
}

static void test_fixed_point(void) {
  g_assert_cmpint(check_folder("fixtures/schedules", ".py"), >, 0);
  g_assert_cmpint(check_folder("fixtures/kernels", ".py"), >, 0);
}

static void test_corpus_fixed_point(void) {
  if (check_folder("../shared/corpus/schedule", ".tvm.txt") == 0)
    g_test_skip("there is no corpus beside the repository");
  check_folder("../shared/corpus/tuned", ".tvm.txt");
  check_folder("../shared/corpus/dumps/lower_gpu", ".py");
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/read/spellings", test_spellings);
  g_test_add_func("/read/refusals", test_refusals);
  g_test_add_func("/read/factories-and-macros", test_factories_and_macros);
  g_test_add_func("/read/symbolic-shapes", test_symbolic_shapes);
  g_test_add_func("/read/specialize", test_specialize);
  g_test_add_func("/read/fixed-point", test_fixed_point);
  g_test_add_func("/read/corpus-fixed-point", test_corpus_fixed_point);
  return g_test_run();
}
