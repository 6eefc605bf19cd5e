/* What `loopscope fit` prints is appended to the script, which must then verify. */
#include "ir/tensorize/comparison.h"
#include "tests/tensorize/variant.h"

typedef struct {
  const char *name, *intrin;
  Change changes[MAX_CHANGES];
  int status;
  const char *says;
} Case;

#define SCHEDULE "sch = tir.Schedule(dense)\n"
#define LOOPS SCHEDULE "m, n, k = sch.get_loops(\"Y\")\n"

static const Case cases[] = {
    {"vnni", "dot_16x4_vnni", {{0}}, 0, "(d1 // 16, d0 // 4, d1 % 16, d0 % 4)"},
    {"dp4a", "dp4a_u8s8s32", {{0}}, 0, "cache_write(Y_block, 0, \"local\")"},
    {"sdot", "dot_4x4_i8i8s32_sdot", {{"uint8", "int8"}}, 0, "split(n, [None, 4])"},
    {"padded-wmma",
     "wmma_sync_16x16x16_s8s8s32",
     {{"uint8", "int8"}},
     0,
     "pad_einsum(Y_block, [16, 1, 16])"},
    {"fuses-short-loops",
     "dot_16x4_vnni",
     {{SCHEDULE, LOOPS "sch.split(n, [None, 2])\n"}},
     0,
     "sch.fuse(n_0, n_1)"},
    {"other-axis-order",
     "dot_16x4_vnni",
     {{"vm, vn, vk = T.axis.remap(\"SSR\", [m, n, k])",
       "vk, vm, vn = T.axis.remap(\"RSS\", [k, m, n])"}},
     0,
     "reorder_block_iter_var(Y_block, [2, 1, 0])"},
    {"own-schedule-name", "dot_16x4_vnni", {{"sch = ", "plan = "}}, 0, "plan.tensorize("},
    {"wrong-type", "dp4a_s8s8s32", {{0}}, 1, "`X` holds uint8"},
    {"wrong-shape", "wmma_fill_16x16x16_s32", {{0}}, 1, "does not fit `Y`"},
    {"misspelt", "dot_16x4_vni", {{0}}, 2, "did you mean `dot_16x4_vnni`?"},
    {"other-block", "dp4a", {{"block(\"Y\")", "block(\"product\")"}}, 2, "there are: product"},
};

static void test_fit(const void *data) {
  const Case *test = data;
  g_autofree char *script = variant_text("quantized-dense.py", test->changes);
  LsTestRun run =
      ls_test_loopscope(script, "fit", "-", "--block", "Y", "--intrin", test->intrin, NULL);
  assert_contains(run.status == 0 ? run.out : run.err, test->says);
  g_assert_cmpint(run.status, ==, test->status);
  if (run.status != 0)
    return;
  g_autofree char *fitted = g_strconcat(script, run.out, NULL);
  assert_verifies(fitted);
}

static void test_unpacked_operand(void) {
  g_autofree char *script = variant_text(
      "quantized-dense.py",
      (Change[MAX_CHANGES]){{"W[vk, vn]", "W[vn, vk]"},
                            {"(24, 32)", "(32, 24)"},
                            {SCHEDULE,
                             LOOPS "from tvm.tir.tensor_intrin.x86 import VNNI_DOT_16x4_INTRIN\n"
                                   "n_0, n_1 = sch.split(n, [None, 16])\n"
                                   "k_0, k_1 = sch.split(k, [None, 4])\n"
                                   "sch.reorder(k_0, n_1)\n"
                                   "sch.decompose_reduction(\"Y\", k_0)\n"
                                   "sch.tensorize(n_1, VNNI_DOT_16x4_INTRIN)\n"}});
  g_autoptr(LsTimeline) timeline = load_text(script);
  g_assert_null(ls_test_first_error(timeline));
  g_assert_cmpint(timeline->diagnostics.len, ==, 1);
  assert_contains(timeline->diagnostics.items[0]->message, "in `W` they lie apart");
}

static void test_builtins_are_sound(void) {
  g_autoptr(LsArena) arena = ls_arena_new();
  LsStrings names = ls_intrin_builtin_names(arena);
  g_assert_cmpint(names.len, >, 40);
  LS_EACH (name, names) {
    const LsIntrin *intrin = ls_intrin_builtin(arena, name);
    const LsIntrin *twin = ls_intrin_builtin(arena, name);
    g_assert_null(ls_intrin_check(arena, intrin));
    const LsComparison *comparison =
        ls_compare_tile(arena, name, twin->description->root, intrin->description->root);
    g_assert_cmpint(comparison->mismatches.len, ==, 0);
  }
}

static void test_names_in_scripts(void) {
  g_autoptr(LsTimeline) timeline = ls_test_load(
      "from tvm.tir.tensor_intrin import cuda\n"
      "group = cuda.get_wmma_intrin_group('shared.dyn', 'global', 'float16', 'float32', True)\n"
      "names = [group['load_b'], group['compute'], cuda.WMMA_LOAD_16x16x16_S8_A_DYN_INTRIN,\n"
      "         cuda.WMMA_SYNC_16x16x16_f16f16f16_TRANS_INTRIN, group['init'], group['store']]\n"
      "assert tir.TensorIntrin.get('absent', allow_missing=True) is None\n"
      "for name in names:\n"
      "    tir.Schedule(tir.TensorIntrin.get(name).desc)\n");
  g_assert_null(ls_test_first_error(timeline));
  g_assert_cmpint(timeline->steps.len, ==, 6);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *path = g_strconcat("/fit/", cases[i].name, NULL);
    g_test_add_data_func(path, &cases[i], test_fit);
  }
  g_test_add_func("/builtin/unpacked-operand", test_unpacked_operand);
  g_test_add_func("/builtin/sound", test_builtins_are_sound);
  g_test_add_func("/builtin/names-in-scripts", test_names_in_scripts);
  return g_test_run();
}
