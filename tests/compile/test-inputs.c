/* Relax modules and AscGraphs, against values that are worked out here. */
#include "ir/compile/compile.h"
#include "ir/exec/run.h"
#include "ir/load/load.h"
#include "tests/support/support.h"

#include <math.h>

enum {
  ROWS = 5
};

static double sample(int param, gint64 position) {
  return (double)((position * 7 + param * 3) % 11) - 4.5;
}

/* The compiled function's arguments, after a run on samples. */
static const LsArguments *run_compiled(LsTimeline *timeline) {
  const LsCompilation *compilation = ls_timeline_compile(timeline, (LsCompileOptions){0});
  g_assert_cmpint(timeline->diagnostics.len, ==, 0);
  g_assert_cmpint(compilation->kernels.len, ==, 1);
  g_autoptr(GError) error = NULL;
  const LsArguments *arguments = ls_arguments_bind(
      timeline->arena, compilation->func, (LsInputs){0}, LS_LIST_OF(LsSizes, {"n", ROWS}), &error);
  g_assert_no_error(error);
  for (int param = 0; param < arguments->params.len; param++) {
    LsArray *array = arguments->params.items[param].array;
    for (gint64 i = 0; i < ls_shape_count(array->shape); i++)
      ls_array_set(array, i, (LsValue){.real = sample(param, i)});
  }
  g_assert_true(ls_run_func(timeline->arena, compilation->func, arguments, NULL));
  return arguments;
}

static double output(const LsArguments *arguments, int param, const char *name, gint64 position) {
  g_assert_cmpstr(arguments->params.items[param].name, ==, name);
  return ls_array_get(arguments->params.items[param].array, position).real;
}

static void test_relax(void) {
  g_autoptr(LsTimeline) timeline = ls_test_load_file("fixtures/compile/relax.py");
  const LsArguments *arguments = run_compiled(timeline);
  for (int row = 0; row < ROWS; row++) {
    double sum = 0;
    for (int at = row * 32; at < row * 32 + 32; at++) {
      double loud = sample(0, at) * 0.5 * sample(1, 0);
      g_assert_cmpfloat(output(arguments, 2, "loud", at), ==, loud);
      sum += loud;
    }
    g_assert_cmpfloat(output(arguments, 3, "sums", row), ==, sum);
  }
}

/* `w` is loaded through transposed strides. */
static void test_ascgraph(void) {
  g_autoptr(LsTimeline) timeline = ls_test_load_file("fixtures/compile/ascgraph.txt");
  const LsArguments *arguments = run_compiled(timeline);
  for (int row = 0; row < ROWS; row++) {
    double mean = 0;
    for (int column = 0; column < 48; column++)
      mean += sample(0, row * 48 + column) / 48;
    for (int column = 0; column < 48; column++)
      g_assert_cmpfloat_with_epsilon(
          output(arguments, 2, "y", row * 48 + column),
          fmax(sample(0, row * 48 + column) - mean + 2 * sample(1, column * ROWS + row), 0), 1e-5);
  }
  g_assert_cmpstr(timeline->compilation->operators.items[2]->type, ==, "Mean");
}

/* The fixture, with every @old replaced, compiled. */
static LsTimeline *compile_variant(const char *fixture, const char *old, const char *replacement) {
  g_autofree char *path = g_strconcat("fixtures/compile/", fixture, NULL), *text = NULL;
  g_assert_true(g_file_get_contents(ls_test_path(path), &text, NULL, NULL));
  g_autoptr(GString) changed = g_string_new(text);
  g_assert_cmpuint(g_string_replace(changed, old, replacement, 0), >, 0);
  LsTimeline *timeline = ls_load_text(fixture, changed->str, -1, NULL, NULL);
  ls_timeline_compile(timeline, (LsCompileOptions){0});
  return timeline;
}

static void test_unknown_operators_stay_alone(void) {
  static const char *const cases[][4] = {
      {"relax.py", "R.call_tir(cls.scale, (half, gain)",
       "R.call_dps_packed(\"boost\", (half, gain)", "boost"},
      {"ascgraph.txt", "both: Add", "both: Blend", "Blend"},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(LsTimeline) timeline = compile_variant(cases[i][0], cases[i][1], cases[i][2]);
    g_assert_null(ls_test_first_error(timeline));
    g_assert_null(timeline->compilation->source);
    g_assert_true(ls_diag_is(ls_list_last(timeline->diagnostics), "codegen/unsupported"));
    int n_opaque = 0;
    LS_EACH (kernel, timeline->compilation->kernels) {
      if (kernel->solution)
        continue;
      n_opaque++;
      g_assert_cmpstr(kernel->operators.items[0]->type, ==, cases[i][3]);
      g_assert_nonnull(strstr(kernel->reason, "whose code is not here"));
    }
    g_assert_cmpint(n_opaque, ==, 1);
  }
}

static void test_refusals(void) {
  static const char *const cases[][4] = {
      {"relax.py", "(\"n\", 32)", "(\"n\", 30)",
       "axis 1 of `x` has 30 elements, but `scale` takes 32"},
      {"relax.py", "(half, gain)", "(half,)", "`scale` takes 3 arguments, and is given 2"},
      {"relax.py", "(half, gain)", "(half, half)",
       "`half` has another type or rank than parameter `factor` of `scale`"},
      {"relax.py", "R.Tensor((n,), dtype", "R.Tensor(ndim=1, dtype",
       "`sums` is not a tensor whose shape and type are written out"},
      {"relax.py", "both = (loud, sums)", "both = cls.main(x, gain)", "`main` calls itself"},
      {"ascgraph.txt", "ORIGINAL, size:48", "TILE_IN, size:48", "`centre` is tiled already"},
      {"ascgraph.txt", ".x = both.y", ".x = st.y", "depends on itself"},
      {"ascgraph.txt", "(n, 1)", "(n, Log(2))", "neither a number, a name nor plain arithmetic"},
      {"ascgraph.txt", "s: \"2.0\"", "s: \"two\"", "`two` has no number for its value"},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(LsTimeline) timeline = compile_variant(cases[i][0], cases[i][1], cases[i][2]);
    g_assert_null(timeline->compilation);
    const LsDiag *error = ls_test_first_error(timeline);
    g_assert_true(ls_diag_is(error, "compile/unsupported"));
    if (!strstr(error->message, cases[i][3]))
      g_test_fail_printf("\"%s\" is not \"%s\"", error->message, cases[i][3]);
  }
}

/* The first of a Relax dump has no kernels yet, and a script's later steps are scheduled. */
static void test_first_step_with_operators(void) {
  static const struct {
    const char *path;
    int step;
  } cases[] = {{"fixtures/dumps/relax", 1}, {"fixtures/schedules/softmax.py", 0}};
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(LsTimeline) timeline = ls_test_load_file(cases[i].path);
    const LsCompilation *compilation = ls_timeline_compile(timeline, (LsCompileOptions){0});
    g_assert_cmpint(compilation->input_step, ==, cases[i].step);
    g_assert_cmpint(timeline->steps.items[compilation->first_step]->parent, ==, cases[i].step);
    g_assert_nonnull(compilation->kernels.items[0]->solution);
  }
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/compile/input/relax", test_relax);
  g_test_add_func("/compile/input/ascgraph", test_ascgraph);
  g_test_add_func("/compile/input/unknown-operators", test_unknown_operators_stay_alone);
  g_test_add_func("/compile/input/refusals", test_refusals);
  g_test_add_func("/compile/input/first-step", test_first_step_with_operators);
  return g_test_run();
}
