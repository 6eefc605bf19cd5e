/* Dumps whose snapshots are read on demand, and the folders and logs that hold them. */
#include "ir/load/load.h"
#include "ir/timeline/deferred.h"
#include "tests/support/support.h"

#include <glib/gstdio.h>

typedef struct {
  LsArena *arena;
  const char *path;
} Folder;

static void set_up(Folder *folder, const void *data G_GNUC_UNUSED) {
  folder->arena = ls_arena_new();
  folder->path = ls_test_folder();
}

static void tear_down(Folder *folder, const void *data G_GNUC_UNUSED) {
  ls_arena_free(folder->arena);
}

static const char *put(const Folder *folder, const char *name, const char *text) {
  const char *path = ls_format(folder->arena, "%s/%s", folder->path, name);
  g_autofree char *parent = g_path_get_dirname(path);
  g_assert_no_errno(g_mkdir_with_parents(parent, 0700));
  g_assert_true(g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
  return path;
}

static const char *kernel(const Folder *folder, const char *name, const char *var, int value) {
  return ls_format(folder->arena,
                   "    @T.prim_func\n    def %s(a: T.Buffer((8,), \"int32\")):\n"
                   "        for %s in range(8):\n            a[%s] = %d\n\n",
                   name, var, var, value);
}

/* Two kernels, of which the second has @var for its loop and stores @value. */
static const char *module(const Folder *folder, const char *var, int value) {
  return ls_format(folder->arena,
                   "# from tvm.script import ir as I\n@I.ir_module\nclass Module:\n%s%s",
                   kernel(folder, "fixed", "i", 0), kernel(folder, "varied", var, value));
}

static LsTimeline *load(const Folder *folder, const char *path, LsLoadOptions options) {
  LsTimeline *timeline = ls_load_path(path, &options, NULL);
  g_assert_nonnull(timeline);
  return ls_arena_adopt(folder->arena, timeline, (GDestroyNotify)ls_timeline_unref);
}

/* Each title, with its parent after `<` unless that is the step before it. */
static const char *outline(const Folder *folder, const LsTimeline *timeline) {
  LsStrings titles = {0};
  LS_EACH (step, timeline->steps)
    ls_list_push(folder->arena, &titles,
                 step->parent == step->index - 1
                     ? step->title
                     : ls_format(folder->arena, "%s<%d", step->title, step->parent));
  return ls_strings_join(folder->arena, titles, "|");
}

static const LsFunc *func_at(const LsTimeline *timeline, int step, const char *name) {
  return ls_module_find(ls_timeline_snapshot(timeline, step)->module, name);
}

static void test_on_demand(Folder *folder, const void *data G_GNUC_UNUSED) {
  put(folder, "0_first.py", module(folder, "i", 1));
  put(folder, "1_renamed.py", module(folder, "i_1", 1));
  put(folder, "2_cut.py", ls_strndup(folder->arena, module(folder, "i", 2), 120));
  put(folder, "3_changed.py", module(folder, "i", 2));
  const LsTimeline *timeline = load(folder, folder->path, (LsLoadOptions){.on_demand = TRUE});
  LS_EACH (step, timeline->steps)
    g_assert_false(ls_timeline_has_snapshot(timeline, step->index));

  g_assert_true(func_at(timeline, 3, "fixed") == func_at(timeline, 0, "fixed"));
  g_assert_cmpint(ls_span_position(func_at(timeline, 0, "varied")->span).line, ==, 10);
  g_assert_true(ls_timeline_has_snapshot(timeline, 3) && !ls_timeline_has_snapshot(timeline, 1));
  g_assert_false(ls_timeline_step_changed(timeline, 1));
  LsStepSummary cut = ls_timeline_summary(folder->arena, timeline, 2);
  g_assert_cmpint(cut.status, ==, LS_STEP_FAILED);
  g_assert_true(ls_diag_is(cut.diagnostics.items[0], "input/truncated"));
  LsStrings changed = ls_timeline_summary(folder->arena, timeline, 3).changed_funcs;
  g_assert_cmpstr(ls_strings_join(folder->arena, changed, " "), ==, "varied");
}

/* Wherever a cut falls within the last kernel, short of its last operand, it is found. */
static void test_every_cut(Folder *folder, const void *data G_GNUC_UNUSED) {
  const char *text = module(folder, "i", 1);
  gsize first = strstr(text, "varied") - text, last = strrchr(text, '1') - text;
  for (gsize length = first; length <= last; length++) {
    g_autoptr(LsTimeline) timeline = ls_load_text("cut", text, (gssize)length, NULL, NULL);
    const LsDiag *error = ls_test_first_error(timeline);
    if (!error || !ls_diag_is(error, "input/truncated"))
      g_error("not found in:\n%.*s", (int)length, text);
  }
}

static void cancel_after_one(int done G_GNUC_UNUSED, int total, void *cancellable) {
  g_assert_cmpint(total, ==, 3);
  g_cancellable_cancel(cancellable);
}

static void test_growing_folder(Folder *folder, const void *data G_GNUC_UNUSED) {
  put(folder, "0_a.py", module(folder, "i", 1));
  put(folder, "2_c.py", module(folder, "i", 2));
  put(folder, "3_d.py", "");
  g_autoptr(GCancellable) cancellable = g_cancellable_new();
  LsTimeline *before = ls_load_path(folder->path, &(LsLoadOptions){.on_demand = TRUE}, NULL);
  g_assert_false(ls_timeline_survey(before, cancel_after_one, cancellable, cancellable));
  g_assert_true(ls_timeline_has_summary(before, 0) && !ls_timeline_has_summary(before, 1));
  g_assert_true(ls_timeline_survey(before, NULL, NULL, NULL));
  g_assert_true(ls_timeline_step_changed(before, 1));
  const LsFunc *read = func_at(before, 1, "varied");

  put(folder, "1_b.py", module(folder, "i", 2));
  put(folder, "3_d.py", module(folder, "i", 3));
  LsLoadOptions again = {.on_demand = TRUE, .earlier = before};
  const LsTimeline *after = load(folder, folder->path, again);
  ls_timeline_unref(before);
  g_assert_true(ls_timeline_has_summary(after, 0) && ls_timeline_has_snapshot(after, 2));
  g_assert_true(func_at(after, 2, "varied") == read);
  g_assert_false(ls_timeline_step_changed(after, 2));
  g_assert_true(ls_timeline_step_changed(after, 3));
  g_assert_cmpint(after->diagnostics.len, ==, 0);
}

static void *read_backwards(void *data) {
  const LsTimeline *timeline = data;
  for (int step = timeline->steps.len - 1; step >= 0; step--)
    g_assert_cmpint(func_at(timeline, step, "varied")->root->body->body->store.value->value, ==,
                    step / 2);
  return NULL;
}

static void test_threads(Folder *folder, const void *data G_GNUC_UNUSED) {
  for (int step = 0; step < 24; step++)
    put(folder, ls_format(folder->arena, "%d_pass.py", step), module(folder, "i", step / 2));
  LsTimeline *timeline = load(folder, folder->path, (LsLoadOptions){.on_demand = TRUE});
  GThread *threads[] = {g_thread_new("a", read_backwards, timeline),
                        g_thread_new("b", read_backwards, timeline)};
  g_assert_true(ls_timeline_survey(timeline, NULL, NULL, NULL));
  for (gsize i = 0; i < G_N_ELEMENTS(threads); i++)
    g_thread_join(threads[i]);
  for (int step = 1; step < timeline->steps.len; step++)
    g_assert_cmpint(ls_timeline_step_changed(timeline, step), ==, step % 2 == 0);
}

static void test_pass_log(Folder *folder, const void *data G_GNUC_UNUSED) {
  const char *odd = ls_format(folder->arena, "%s            with T.hint(\"x\"):\n%*sa[0] = 1\n",
                              module(folder, "i", 2), 16, "");
  const char *log = ls_format(
      folder->arena,
      "building...\nBefore Running Pass: The meta data of the pass - pass name: tir.Simplify, "
      "opt_level: 0, required passes: []\n%s"
      "After Running Pass: transform.PassInfo(opt_level=0, name=\"tir.Simplify\")\n%s"
      "a warning\nPrint IR after: tir.Unroll\n%s[10:00:00] transform.cc:671: PrintIR(mine):\n%s"
      "===== my own pass =====\n%sTraceback (most recent call last):\nTVMError: no luck\n",
      module(folder, "i", 1), module(folder, "j", 1), module(folder, "i", 2), odd, odd);
  const LsTimeline *timeline = load(folder, put(folder, "build.log", log), (LsLoadOptions){0});
  g_assert_cmpstr(outline(folder, timeline), ==,
                  "before tir.Simplify|tir.Simplify|tir.Unroll|mine|my own pass|the failed pass");
  LS_EACH (step, timeline->steps)
    g_assert_cmpint(ls_timeline_step_changed(timeline, step->index), ==, step->index / 2 == 1);
  g_assert_cmpstr(ls_test_first_error(timeline)->message, ==, "TVMError: no luck");
  const LsDiag *warning = timeline->diagnostics.items[1];
  g_assert_cmpint(warning->step, ==, 4);
  g_assert_cmpstr(ls_span_text(folder->arena, warning->span), ==, "T.hint(\"x\")");
  g_assert_cmpint(ls_span_position(warning->span).line, ==, 75);
}

static void test_tilelang_and_mlc(Folder *folder, const void *data G_GNUC_UNUSED) {
  static const char *const traced[] = {
      "optimize/02_Unroll_after.tir", "optimize/02_Unroll_before.tir", "lower/01_Layout_before.tir",
      "lower/01_Layout_after.tir", "run2_lower/01_Layout_after.tir"};
  for (gsize i = 0; i < G_N_ELEMENTS(traced); i++)
    put(folder, ls_format(folder->arena, "tl/gemm/.run_records/run_1_2_3/%s", traced[i]),
        module(folder, "i", 1));
  put(folder, "tl/gemm/.run_records/run_1_2_3/codegen/03_codegen_after.cpp", "void f() {}\n");
  put(folder, "tl/gemm/.run_records/run_1_2_3/report.html", "<html>");
  const LsTimeline *trace =
      load(folder, ls_format(folder->arena, "%s/tl", folder->path), (LsLoadOptions){0});
  g_assert_cmpstr(outline(folder, trace), ==,
                  "before lower/Layout|lower/Layout|before optimize/Unroll|optimize/Unroll|"
                  "codegen/codegen|run2_lower/Layout<-1");
  g_assert_cmpint(trace->diagnostics.len, ==, 0);

  static const char *const phases[] = {"debug-final.py", "debug-phase0.py", "debug-phase4.py"};
  for (gsize i = 0; i < G_N_ELEMENTS(phases); i++)
    put(folder, ls_format(folder->arena, "mlc/%s", phases[i]), module(folder, "i", 1));
  put(folder, "mlc/notes.txt", "compiled on Monday");
  const LsTimeline *mlc =
      load(folder, ls_format(folder->arena, "%s/mlc", folder->path), (LsLoadOptions){0});
  g_assert_cmpstr(outline(folder, mlc), ==, "phase 0: input|phase 4: scheduled|final");
}

static void test_kernel_meta(Folder *folder, const void *data G_GNUC_UNUSED) {
  static const char *const names[] = {"0_RowNorm_BeforeAutoSchedule",
                                      "1_RowNorm_B0Y0_S0G0C0_AutoFuseAfterOptimize",
                                      "2_RowNorm_B1Y0_S0G0C1_AutoFuseAfterOptimize"};
  for (gsize i = 0; i < G_N_ELEMENTS(names); i++)
    put(folder, ls_format(folder->arena, "dump/ascgraph_0000%s_0.txt", names[i]),
        "Graph: RowNorm\nSizes:\nAxis:\nNodes:\n  x: Data (0)\n");
  put(folder, "kernel_meta_7/k1/device/row_norm_op_kernel.cpp", "// the kernel\n");
  put(folder, "kernel_meta_7/k1/device/autofuse_tiling_data.h",
      "struct D {\n  const uint32_t tiling_key = 1;\n  const uint32_t z0t_size = 64;\n};\n");
  put(folder, "kernel_meta_7/k1/host/row_norm_infershape.cpp", "// shapes\n");
  const LsTimeline *timeline = load(folder, folder->path, (LsLoadOptions){0});
  g_assert_cmpstr(outline(folder, timeline), ==,
                  "RowNorm_BeforeAutoSchedule|RowNorm_B0Y0_S0G0C0_AutoFuseAfterOptimize|"
                  "RowNorm_B1Y0_S0G0C1_AutoFuseAfterOptimize, chosen<0");
  g_assert_null(ls_timeline_snapshot(timeline, 0)->kernel_source);
  g_assert_cmpstr(ls_timeline_snapshot(timeline, 1)->kernel_source->text, ==, "// the kernel\n");
  g_assert_null(strstr(ls_timeline_snapshot(timeline, 1)->text, "z0t_size"));
  g_assert_nonnull(strstr(ls_timeline_snapshot(timeline, 2)->text, "# tiling z0t_size: 64"));
}

static void test_commands(Folder *folder, const void *data G_GNUC_UNUSED) {
  put(folder, "a/0_tir.Bind.py", module(folder, "i", 1));
  put(folder, "a/1_tir.Idle.py", module(folder, "i", 1));
  put(folder, "a/2_tir.Fold.py", module(folder, "i", 2));
  put(folder, "a/3_tir.Unroll.py", module(folder, "i", 3));
  put(folder, "b/0_tirx.Bind.py", module(folder, "j", 1));
  put(folder, "b/1_tirx.Fold.py", module(folder, "j", 2));
  put(folder, "b/2_tirx.Unroll.py", module(folder, "j", 4));
  put(folder, "b/3_tirx.Later.py", module(folder, "j", 5));
  const char *a = ls_format(folder->arena, "%s/a", folder->path);
  const char *b = ls_format(folder->arena, "%s/b", folder->path);
  const char *parted = ls_test_loopscope(NULL, "diff", a, b, NULL).out;
  g_assert_true(g_str_has_prefix(parted, "The inputs first part at step 3:"));
  g_assert_nonnull(strstr(parted, "tirx.Unroll, its step 2"));
  g_assert_nonnull(strstr(parted, "a[j] = 4"));

  g_assert_cmpstr(ls_test_loopscope(NULL, "steps", a, "--changed", "--pass=D", NULL).out, ==,
                  "0  ok       tir.Bind\n2  ok       tir.Fold  changes varied\n");
  g_assert_cmpstr(ls_test_loopscope(NULL, "steps", a, "--function=fix*", NULL).out, ==, "");
  g_assert_nonnull(
      strstr(ls_test_loopscope(NULL, "steps", a, "--function=v*", NULL).out, "Unroll"));
}

static void test_relax_is_not_proved(Folder *folder, const void *data G_GNUC_UNUSED) {
  static const char *const operators[] = {"exp", "exp", "log"};
  for (gsize i = 0; i < G_N_ELEMENTS(operators); i++)
    put(folder, ls_format(folder->arena, "%zu_pass.py", i),
        ls_format(
            folder->arena,
            "%s    @R.function\n    def main(x):\n        v%zu = R.%s(x)\n        return v%zu\n",
            module(folder, "i", 1), i, operators[i], i));
  const char *listed = ls_test_loopscope(NULL, "steps", folder->path, "--verify", NULL).out;
  g_assert_nonnull(strstr(listed, "1  proved   pass  no change"));
  g_assert_nonnull(strstr(listed, "2  unknown  pass  changes main"));
}

/* These are read on several threads, and compared without the functions that they share. */
static void test_large_modules(Folder *folder, const void *data G_GNUC_UNUSED) {
  const char *paths[2];
  for (int side = 0; side < 2; side++) {
    LsStrings parts = ls_list_copy(folder->arena, LS_LIST_OF(LsStrings, module(folder, "i", side)));
    for (int i = 0; i < 2500; i++)
      ls_list_push(folder->arena, &parts,
                   kernel(folder, ls_format(folder->arena, "k%d", i), "i", i));
    paths[side] = put(folder, side ? "b.py" : "a.py", ls_strings_join(folder->arena, parts, ""));
  }
  const LsModule *read = ls_test_result(load(folder, paths[0], (LsLoadOptions){0}));
  g_assert_cmpint(read->funcs.len, ==, 2502);
  for (int i = 2; i < read->funcs.len; i++)
    g_assert_cmpint(read->funcs.items[i]->root->body->body->store.value->value, ==, i - 2);
  const char *diff = ls_test_loopscope(NULL, "diff", paths[0], paths[1], NULL).out;
  g_assert_nonnull(strstr(diff, "(1 changed, 2501 functions unchanged)"));
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add("/deferred/on-demand", Folder, NULL, set_up, test_on_demand, tear_down);
  g_test_add("/deferred/every-cut", Folder, NULL, set_up, test_every_cut, tear_down);
  g_test_add("/deferred/growing-folder", Folder, NULL, set_up, test_growing_folder, tear_down);
  g_test_add("/deferred/threads", Folder, NULL, set_up, test_threads, tear_down);
  g_test_add("/deferred/pass-log", Folder, NULL, set_up, test_pass_log, tear_down);
  g_test_add("/deferred/tilelang-and-mlc", Folder, NULL, set_up, test_tilelang_and_mlc, tear_down);
  g_test_add("/deferred/kernel-meta", Folder, NULL, set_up, test_kernel_meta, tear_down);
  g_test_add("/deferred/commands", Folder, NULL, set_up, test_commands, tear_down);
  g_test_add("/deferred/relax-is-not-proved", Folder, NULL, set_up, test_relax_is_not_proved,
             tear_down);
  g_test_add("/deferred/large-modules", Folder, NULL, set_up, test_large_modules, tear_down);
  return g_test_run();
}
