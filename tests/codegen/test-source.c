/* What the generated text says: its look, its map to the IR, its kernels, and its refusals. */
#include "ir/codegen/codegen.h"
#include "ir/codegen/write/names.h"
#include "ir/core/walk.h"
#include "ir/timeline/lowering.h"
#include "tests/support/support.h"

#include <string.h>

static LsGenerated generate(const LsTimeline *timeline, int step, LsTarget target) {
  const LsModule *module =
      step < 0 ? ls_test_result(timeline) : ls_timeline_snapshot(timeline, step)->module;
  return ls_generate(timeline->arena, module,
                     (LsCodegenOptions){.target = target, .vector_bytes = 32});
}

static void test_golden_c(void) {
  g_autoptr(LsTimeline) timeline = ls_test_load_file("fixtures/codegen/cpu_matmul.py");
  ls_test_assert_golden("tests/codegen/golden/cpu_matmul.txt",
                        generate(timeline, -1, LS_TARGET_C).text);
}

static void test_golden_cuda(void) {
  g_autoptr(LsTimeline) timeline = ls_test_load_file("fixtures/codegen/gpu_matmul.py");
  ls_test_assert_golden("tests/codegen/golden/gpu_matmul.txt",
                        generate(timeline, -1, LS_TARGET_CUDA).text);
}

static void test_sum_and_cast_are_one_kernel(void) {
  g_autoptr(LsTimeline) timeline = ls_test_load_file("fixtures/codegen/sum_then_cast.py");
  LsGenerated attached = generate(timeline, -1, LS_TARGET_CUDA);
  g_assert_cmpint(attached.n_kernels, ==, 1);
  ls_test_assert_golden("tests/codegen/golden/sum_then_cast.txt", attached.text);
  g_assert_cmpint(generate(timeline, timeline->steps.len - 2, LS_TARGET_CUDA).n_kernels, ==, 2);
}

static void test_whole_vectors_have_no_test(void) {
  g_autoptr(LsTimeline) timeline = ls_test_load_file("fixtures/kernels/edges.py");
  ls_test_assert_golden("tests/codegen/golden/edges.txt", generate(timeline, -1, LS_TARGET_C).text);
}

static void test_lines_lead_to_their_blocks(void) {
  g_autoptr(LsTimeline) timeline = ls_test_load_file("fixtures/codegen/cpu_matmul.py");
  const LsStmt *root = ls_module_entry(ls_test_result(timeline))->root;
  LsGenerated generated = generate(timeline, -1, LS_TARGET_C);
  g_auto(GStrv) lines = g_strsplit(generated.text, "\n", -1);
  g_assert_cmpint(generated.lines.len + 1, ==, g_strv_length(lines));

  int updates = 0;
  for (int i = 0; i < generated.lines.len; i++) {
    LsIds ids = generated.lines.items[i];
    if (strstr(lines[i], "#pragma omp"))
      g_assert_cmpint(ls_stmt_find(root, ids.items[0])->loop.kind, ==, LS_LOOP_PARALLEL);
    if (!strstr(lines[i], "A["))
      continue;
    updates++;
    g_assert_cmpint(ids.len, ==, 2);
    g_assert_cmpint(ls_stmt_find(root, ids.items[0])->kind, ==, LS_STMT_STORE);
    g_assert_cmpstr(ls_stmt_find(root, ids.items[1])->block.name, ==, "product_update");
  }
  /* Two unrolled rows, each as a vector and as the loop for its edge. */
  g_assert_cmpint(updates, ==, 4);
}

static void test_lowering_adds_steps(void) {
  g_autoptr(LsTimeline) timeline = ls_test_load_file("fixtures/codegen/cpu_matmul.py");
  int first = timeline->steps.len;
  ls_timeline_add_lowering(timeline);
  LsStrings titles = {0};
  for (int i = first; i < timeline->steps.len; i++) {
    g_assert_cmpint(timeline->steps.items[i]->parent, ==, i - 1);
    ls_list_push(timeline->arena, &titles, timeline->steps.items[i]->title);
  }
  g_assert_cmpstr(ls_strings_join(timeline->arena, titles, "; "), ==,
                  "lower init; remove blocks; place buffers; shrink buffers; flatten buffers; "
                  "unroll loops; vectorise loops");
}

static void test_names_stay_text(void) {
  static const char *const cases[][2] = {
      {"A", "A"},
      {"i1", "i1"},
      {"C.local", "C_local"},
      {"x*/ system(\"x\");", "x___system__x___"},
      {"int", "int_"},
      {"expf", "expf_"},
      {"NULL", "NULL_"},
      {"size_t", "size_t_"},
      {"f32x8", "f32x8_"},
      {"max_f32", "max_f32_"},
      {"2nd", "v2nd"},
      {"__asm__", "v__asm__"},
      {"", "v"},
      {"run_main", "vrun_main"},
      {"é", "v__"},
  };
  g_autoptr(LsArena) arena = ls_arena_new();
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++)
    g_assert_cmpstr(ls_c_identifier(arena, cases[i][0]), ==, cases[i][1]);
  g_assert_cmpstr(ls_c_string(arena, "a\"\n?\\"), ==, "\"a\\042\\012\\077\\134\"");
}

static void test_long_names_stay_apart(void) {
  g_autofree char *stem = g_strnfill(300, 'x');
  g_autofree char *script =
      g_strdup_printf("@T.prim_func\n"
                      "def main(%sa: T.Buffer((1,), \"int32\"), %sb: T.Buffer((1,), \"int32\")):\n"
                      "    %sb[0] = %sa[0]\n",
                      stem, stem, stem, stem);
  g_autoptr(LsTimeline) timeline = ls_test_load(script);
  g_assert_nonnull(strstr(generate(timeline, -1, LS_TARGET_C).text, "xx_1[0] = xx"));
}

typedef struct {
  const char *code, *body, *message;
} Refusal;

#define THREADS(var, extent, axis)                                                                 \
  "for " var " in T.thread_binding(" extent ", thread=\"" axis "\"):\n"

static const Refusal refusals[] = {
    {"codegen/no-threads", "Y[0] = X[0]", "no loop of `main`"},
    {"codegen/unsupported",
     THREADS("i", "8", "threadIdx.x") " Y[i] = T.call_extern(\"float32\", \"system\", X[i])",
     "the call of `system`"},
    {"codegen/unbound", "Y[0] = X[0]\n" THREADS("i", "8", "threadIdx.x") " X[i] = Y[0]", "`Y`"},
    {"codegen/thread-extent",
     THREADS("i", "4", "threadIdx.x") " " THREADS("j", "8", "threadIdx.x") "  Y[j] = X[j]",
     "`j` needs 8 threads"},
    {"codegen/scope",
     "S = T.alloc_buffer((8,), scope=\"shared\")\n" THREADS(
         "i", "8", "threadIdx.x") " S[i] = X[i]\n" THREADS("i", "8", "threadIdx.x") " Y[i] = S[i]",
     "`S` is in shared memory"},
    {"codegen/reduction",
     THREADS("k", "8", "threadIdx.x") " with T.block(\"b\"):\n"
                                      "  vk = T.axis.reduce(8, k)\n"
                                      "  Y[0] = Y[0] - X[vk]",
     "commutative"},
    {"codegen/barrier", THREADS("i", "8", "threadIdx.x") " for k in range(i):\n  Y[i] = Y[7 - i]",
     "loop `k` needs a barrier"},
    {"codegen/resources", THREADS("i", "2048", "threadIdx.x") " Y[i % 8] = X[0]",
     "2048 iterations"},
};

static void test_refusal(const void *data) {
  const Refusal *refusal = data;
  g_autoptr(GString) script = g_string_new(refusal->body);
  g_string_replace(script, "\n", "\n ", 0);
  g_string_prepend(script,
                   "@T.prim_func\n"
                   "def main(X: T.Buffer((8,), \"float32\"), Y: T.Buffer((8,), \"float32\")):\n ");
  g_autoptr(LsTimeline) timeline = ls_test_load(script->str);
  LsGenerated generated = generate(timeline, -1, LS_TARGET_CUDA);
  g_assert_cmpint(generated.diagnostics.len, ==, 1);
  const LsDiag *diag = generated.diagnostics.items[0];
  g_assert_cmpstr(diag->code->name, ==, refusal->code);
  g_assert_nonnull(strstr(diag->message, refusal->message));
  g_assert_true((generated.text == NULL) == (diag->severity == LS_SEVERITY_ERROR));
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/codegen/source/golden-c", test_golden_c);
  g_test_add_func("/codegen/source/golden-cuda", test_golden_cuda);
  g_test_add_func("/codegen/source/whole-vectors", test_whole_vectors_have_no_test);
  g_test_add_func("/codegen/source/one-kernel", test_sum_and_cast_are_one_kernel);
  g_test_add_func("/codegen/source/long-names", test_long_names_stay_apart);
  g_test_add_func("/codegen/source/lines", test_lines_lead_to_their_blocks);
  g_test_add_func("/codegen/source/lowering-steps", test_lowering_adds_steps);
  g_test_add_func("/codegen/source/names", test_names_stay_text);
  for (gsize i = 0; i < G_N_ELEMENTS(refusals); i++) {
    g_autofree char *name = g_strconcat("/", refusals[i].code, NULL);
    g_test_add_data_func(name, &refusals[i], test_refusal);
  }
  return g_test_run();
}
