/* Directories, and the printed forms that they hold. */
#include "ir/load/load.h"
#include "ir/text/print.h"
#include "tests/support/support.h"

#include <glib/gstdio.h>
#include <unistd.h>

static void assert_shows(const LsTimeline *timeline, int step, const char *wanted) {
  const LsSnapshot *snapshot = ls_timeline_snapshot(timeline, step);
  const char *text = snapshot->kind == LS_SNAPSHOT_LOOPS
                         ? ls_print_module(timeline->arena, snapshot->module, LS_DIALECT_TIR)
                         : snapshot->text;
  if (!strstr(text, wanted))
    g_error("step %d lacks `%s`:\n%s", step, wanted, text);
}

static void test_old_printers(void) {
  g_autoptr(LsTimeline) timeline = ls_test_load_file("fixtures/dumps/printers");
  g_assert_null(ls_test_first_error(timeline));
  g_assert_cmpint(timeline->steps.len, ==, 3);
  g_assert_cmpstr(timeline->steps.items[2]->title, ==, "blocks");
  /* The same `1, 3` is reached from an extent of 2 and from an end of 3. */
  assert_shows(timeline, 0, "for r in range(1, 3)");
  assert_shows(timeline, 1, "for r in T.parallel(1, 3)");
  assert_shows(timeline, 0, "src: T.Buffer((12,), \"float32\"), dst: T.Buffer((8,), \"float32\")");
  assert_shows(timeline, 0, "T.launch_thread(\"threadIdx.x\", 2)");
  assert_shows(timeline, 1, "T.Cast(\"int8\", T.max(T.exp(src_2[r * 4]), T.float32(-1.5)))");
  assert_shows(timeline, 2, "vr, vc = T.axis.remap(\"SR\", [r, c])");
}

static void test_tvmscript_of_every_age(void) {
  g_autoptr(LsTimeline) timeline = ls_test_load_file("fixtures/dumps/tvmscript");
  assert_shows(timeline, 0, "for i0, i1 in T.grid(4, 8):\n            with T.block(\"twice\")");
  assert_shows(timeline, 0, "vx_1 = T.axis.reduce(8, 7 - x)");
  assert_shows(timeline, 0, "for x in T.unroll(8):");
  assert_shows(timeline, 0, "tmp[x] = src_1[x + 8]");
  assert_shows(timeline, 1, "row: T.int32 = tx * 8");
  assert_shows(timeline, 1, "acc[0] = acc[0] + T.exp(src[row + x])");
  assert_shows(timeline, 2, "T.reduce(T.region(acc[0, 0], 1, 16, 16), T.region(top[0], 2, 16)");
  assert_shows(timeline, 3, "rows = T.decl_buffer((2, 16), data=src_data)");
  assert_shows(timeline, 3, "halves = T.decl_buffer((4, 16), \"float16\", data=src_data)");
  /* What is not modelled stays as text, and its body is still read. */
  assert_shows(timeline, 3, "registers\"):\n                total[0] = T.cuda.__shfl_sync(");
  g_assert_cmpint(timeline->diagnostics.len, ==, 2);
  LS_EACH (diag, timeline->diagnostics)
    g_assert_true(ls_diag_is(diag, "input/kept-as-text"));
}

static void test_autofuse(void) {
  g_autoptr(LsTimeline) timeline = ls_test_load_file("fixtures/dumps/autofuse");
  g_assert_cmpint(timeline->diagnostics.len, ==, 0);
  assert_shows(timeline, 0, "root = Sqrt(net:in, mode=fasté) -> float16[8, -1]\n    after gate");
  assert_shows(timeline, 2, "root = Sqrt(net/in.0, axis=[rowt]) -> float16[rowt_size]");
  g_assert_cmpint(timeline->steps.items[2]->parent, ==, 1);
  g_assert_cmpint(timeline->steps.items[3]->parent, ==, 1);
  /* The first and the third generation spell one graph differently. */
  g_assert_false(ls_timeline_step_changed(timeline, 3));
}

static void test_recording_of_format_1(void) {
  g_autoptr(LsTimeline) timeline = ls_test_load_file("fixtures/dumps/recording-1");
  g_assert_cmpint(timeline->steps.len, ==, 4);
  g_assert_cmpint(timeline->steps.items[2]->parent, ==, 0);
  assert_shows(timeline, 2, "T.parallel(8)");
  g_assert_cmpint(timeline->steps.items[3]->status, ==, LS_STEP_FAILED);
  g_assert_cmpstr(ls_test_first_error(timeline)->message, ==,
                  "The loop no longer exists in the IRModule");
}

static void test_database(void) {
  static const char *const titles[] = {"workload 1",     "record 3, 2 µs", "split i by 4",
                                       "record 2, 3 µs", "split i by 3",   "record 1, not measured",
                                       "split i by 2"};
  g_autoptr(LsTimeline) timeline = ls_test_load_file("fixtures/dumps/database");
  g_assert_cmpint(timeline->diagnostics.len, ==, 0);
  g_assert_cmpint(timeline->steps.len, ==, G_N_ELEMENTS(titles));
  LS_EACH (step, timeline->steps)
    g_assert_cmpstr(step->title, ==, titles[step->index]);
  assert_shows(timeline, 4, "T.grid(4, 3)");
  assert_shows(timeline, 4, "ones[v] = T.float32(1.0)");
}

static void test_relax(void) {
  g_autoptr(LsTimeline) timeline = ls_test_load_file("fixtures/dumps/relax");
  g_assert_cmpint(timeline->diagnostics.len, ==, 0);
  assert_shows(timeline, 0, "y = negative(x) -> float32[4]");
  g_assert_nonnull(ls_module_find(ls_timeline_snapshot(timeline, 1)->module, "flip"));
  const LsOpGraph *graph = ls_timeline_snapshot(timeline, 1)->graph;
  g_assert_cmpint(graph->edges.len, ==, 2);
  g_assert_cmpstr(graph->nodes.items[1].kernel, ==, "flip");
}

static void test_bad_files_fail_alone(void) {
  static const char *const files[][2] = {
      {"0_good.txt", "for (i, 0, 4) {\n  a[i] = 1\n}\n"},
      {"1_empty.txt", ""},
      {"2_cut.txt", "for (i, 0, 4) {\n  a[i] = 1\n"},
      {"3_odd.txt", "for (i, 0, 4) {\n  prefetch a now\n  a[i] = 2\n}\n"},
  };
  static const LsStepStatus statuses[] = {LS_STEP_OK, LS_STEP_FAILED, LS_STEP_FAILED, LS_STEP_OK};
  const char *folder = ls_test_folder();
  g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
  for (gsize i = 0; i < G_N_ELEMENTS(files); i++) {
    g_ptr_array_add(paths, g_build_filename(folder, files[i][0], NULL));
    g_assert_true(g_file_set_contents(paths->pdata[i], files[i][1], -1, NULL));
  }
  g_ptr_array_add(paths, g_build_filename(folder, "loop", NULL));
  g_assert_no_errno(symlink(folder, paths->pdata[paths->len - 1]));

  g_autoptr(LsTimeline) timeline = ls_load_path(folder, NULL, NULL);
  g_assert_cmpint(timeline->steps.len, ==, G_N_ELEMENTS(files));
  LS_EACH (step, timeline->steps)
    g_assert_cmpint(step->status, ==, statuses[step->index]);
  assert_shows(timeline, 3, "prefetch a now");
}

/* Whatever is cut off or dropped, a reader must answer. */
static void test_damaged_text(void) {
  static const char *const folders[] = {"fixtures/dumps/printers", "fixtures/dumps/autofuse"};
  for (gsize i = 0; i < G_N_ELEMENTS(folders); i++) {
    g_autoptr(GDir) folder = g_dir_open(ls_test_path(folders[i]), 0, NULL);
    for (const char *name; (name = g_dir_read_name(folder));) {
      g_autofree char *path = g_build_filename(ls_test_path(folders[i]), name, NULL);
      g_autofree char *text = NULL;
      gsize length;
      g_assert_true(g_file_get_contents(path, &text, &length, NULL));
      for (gsize cut = 3; cut < length; cut += 5) {
        g_autoptr(GString) gapped = g_string_erase(g_string_new(text), cut, 1);
        g_autoptr(LsTimeline) shorter = ls_load_text(name, text, cut, NULL, NULL);
        g_autoptr(LsTimeline) holed = ls_load_text(name, gapped->str, -1, NULL, NULL);
        g_assert_cmpint(shorter->steps.len + shorter->diagnostics.len, >, 0);
        g_assert_cmpint(holed->steps.len + holed->diagnostics.len, >, 0);
      }
    }
  }
}

static void test_deep_nesting(void) {
  g_autofree char *brackets = g_strnfill(100000, '(');
  g_autofree char *text = g_strconcat("for (i, 0, 4) {\n a[i] = ", brackets, NULL);
  g_autoptr(LsTimeline) timeline = ls_load_text("deep", text, -1, NULL, NULL);
  g_assert_true(ls_diag_is(ls_test_first_error(timeline), "input/too-large"));
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/dumps/old-printers", test_old_printers);
  g_test_add_func("/dumps/tvmscript-of-every-age", test_tvmscript_of_every_age);
  g_test_add_func("/dumps/autofuse", test_autofuse);
  g_test_add_func("/dumps/recording-of-format-1", test_recording_of_format_1);
  g_test_add_func("/dumps/database", test_database);
  g_test_add_func("/dumps/relax", test_relax);
  g_test_add_func("/dumps/bad-files-fail-alone", test_bad_files_fail_alone);
  g_test_add_func("/dumps/damaged-text", test_damaged_text);
  g_test_add_func("/dumps/deep-nesting", test_deep_nesting);
  return g_test_run();
}
