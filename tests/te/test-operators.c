/* `te.create_prim_func` and `topi`. The golden file was compared with what TVM 0.27 prints for the
 * same script. */
#include "ir/text/print.h"
#include "tests/support/support.h"

#include <string.h>

static void test_every_operator(void) {
  g_autoptr(LsTimeline) timeline = ls_test_load_file("tests/te/every-operator.py");
  ls_test_assert_golden("tests/te/golden/every-operator.txt",
                        ls_print_module(timeline->arena, ls_test_result(timeline), LS_DIALECT_TIR));
}

static void test_old_spellings(void) {
  g_autoptr(LsTimeline) timeline = ls_test_load(
      "import topi\n"
      "x = tvm.placeholder((tvm.var('n'), tvm.const(4)), name='x')\n"
      "k = tvm.reduce_axis((0, 4), 'k')\n"
      "y = tvm.compute(x.shape[:1], lambda i: tvm.max(tvm.exp(x[i][k]), axis=k), 'y')\n"
      "s = tvm.create_schedule(topi.negative(y).op)\n"
      "s[y].bind(k, tvm.thread_axis('threadIdx.x'))");
  const char *text = ls_print_module(timeline->arena, ls_test_result(timeline), LS_DIALECT_TIR);
  g_assert_nonnull(strstr(text, "y[v_i] = T.max(y[v_i], T.exp(x[v_i, v_k]))"));
}

static void test_walking_the_graph(void) {
  g_autoptr(LsTimeline) timeline =
      ls_test_load("x = te.placeholder((8,))\n"
                   "y = te.compute((8 / 2,), lambda i: x[2 * i]) * 3 + 1\n"
                   "s = te.create_schedule(y.op)\n"
                   "def inline_inputs(op):\n"
                   "    for tensor in op.input_tensors:\n"
                   "        if isinstance(tensor.op, te.ComputeOp):\n"
                   "            s[tensor].compute_inline()\n"
                   "            inline_inputs(tensor.op)\n"
                   "inline_inputs(y.op)\n"
                   "te.schedule.AutoInlineInjective(s)");
  g_assert_cmpstr(ls_list_last(timeline->steps)->title, ==, "inline compute");
  g_assert_cmpint(timeline->steps.len, ==, 3);
  g_assert_cmpint(timeline->diagnostics.len, ==, 1);
  g_assert_true(ls_diag_is(timeline->diagnostics.items[0], "input/unseen-change"));
}

static void test_misuse(void) {
  static const struct {
    const char *line, *says;
  } cases[] = {
      {"te.compute((3,), lambda i: m[i] + 1)", "has 2 dimensions, but is given 1"},
      {"te.compute((3,), lambda i: m[i, 0.5])", "an integer is needed"},
      {"te.compute((3,), lambda i, j: m[i, j])", "takes 2 indices"},
      {"te.compute((-3,), lambda i: m[i, 0])", "0 or more"},
      {"te.compute((3,), lambda i: te.sum(m[i, 0], axis=[i]))", "an axis"},
      {"te.thread_axis('threadIdx.w')", "not a thread"},
      {"topi.add(m, te.placeholder((5,)))", "does not broadcast"},
      {"topi.sum(m, axis=2)", "no axis 2"},
      {"topi.matmul(m, m)", "do not multiply"},
      {"topi.transpose(m, (0, 0))", "each dimension"},
      {"te.create_prim_func([topi.exp(m)])", "not among the arguments"},
      {"te.create_schedule(topi.exp(m).op)[topi.log(m)]", "not in this schedule"},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *script =
        g_strconcat("from tvm import topi\nm = te.placeholder((3, 4))\n", cases[i].line, NULL);
    g_autoptr(LsTimeline) timeline = ls_test_load(script);
    const LsDiag *error = ls_test_first_error(timeline);
    if (!error || !strstr(error->message, cases[i].says))
      g_test_fail_printf("%s: %s", cases[i].line, error ? error->message : "no error");
  }
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/te/operators/every-operator", test_every_operator);
  g_test_add_func("/te/operators/old-spellings", test_old_spellings);
  g_test_add_func("/te/operators/walking-the-graph", test_walking_the_graph);
  g_test_add_func("/te/operators/misuse", test_misuse);
  return g_test_run();
}
