/* Verdicts, the faults that verification finds, and checked fixes. */
#include "app/gui/code-view.h"
#include "app/gui/graph/graph-canvas.h"
#include "app/gui/steps/step-row.h"
#include "tests/gui/driver.h"

/* TVM accepts the call, and then leaves the elements of `joined` beyond `head` unwritten. */
static const char miscompiled_script[] =
    "from tvm import tir\n"
    "from tvm.script import tir as T\n"
    "@T.prim_func\n"
    "def pad(A: T.Buffer((5,), 'int32'), joined: T.Buffer((9,), 'int32')):\n"
    "    head = T.alloc_buffer((5,), 'int32')\n"
    "    for i in range(5):\n"
    "        with T.block('head'):\n"
    "            v = T.axis.spatial(5, i)\n"
    "            head[v] = A[v] * 2\n"
    "    for i in range(9):\n"
    "        with T.block('joined'):\n"
    "            v = T.axis.spatial(9, i)\n"
    "            joined[v] = T.if_then_else(v < 5, head[v], 7)\n"
    "sch = tir.Schedule(pad)\n"
    "sch.reverse_compute_at(sch.get_block('joined'), sch.get_loops(sch.get_block('head'))[0])\n";

static const char *badge_of_step(Driver *driver, int step) {
  GtkWidget *item = gtk_widget_get_parent(driver_find(driver->window, LS_TYPE_STEP_ROW));
  for (; step > 0; step--)
    item = gtk_widget_get_next_sibling(item);
  return gtk_widget_get_tooltip_text(driver_find(item, GTK_TYPE_IMAGE));
}

static void test_verdicts(Driver *driver) {
  driver_open_fixture(driver, "schedules/attach-output.py");
  assert_contains(badge_of_step(driver, 1), "Proved");
  assert_contains(badge_of_step(driver, 4), "Failed");
  assert_contains(badge_of_step(driver, 5), "Not reached");
  driver_press(driver, "k");
  g_assert_true(driver_shows("Step 3 of 5 · proved"));
}

static void test_step_that_changes_the_values(Driver *driver) {
  driver_open(driver, driver_write(driver, "wrong.py", miscompiled_script, -1));
  assert_contains(badge_of_step(driver, 1), "Changes the values");
  g_assert_true(driver_shows("verify/"));
  g_assert_cmpstr(driver_tagged(driver, driver_editor(driver), "error"), !=, "");
}

static void test_preview_apply_and_undo(Driver *driver) {
  const char *path = driver_open_fixture(driver, "schedules/attach-output.py");
  const char *original = driver_read(driver, path);
  GtkTextView *editor = driver_editor(driver);
  driver_click(driver, "Preview");
  assert_contains(driver_tagged(driver, driver_editor(driver), "inserted"), "reverse_");
  g_assert_true(driver_shows("out moved under j_0"));
  g_assert_cmpstr(driver_text(driver, editor), ==, original);
  driver_press(driver, "Escape");
  g_assert_true(driver_shows("This step failed"));

  driver_click(driver, "Preview");
  driver_click(driver, "Apply");
  assert_contains(driver_text(driver, driver_editor(driver)), "sch.reverse_compute_at(");
  g_assert_true(driver_shows("No problems"));
  assert_step(driver, 4);

  driver_press(driver, "ctrl+z");
  g_assert_cmpstr(driver_text(driver, editor), ==, original);
  g_assert_true(driver_shows("attach/output-not-root"));
}

static const char *generated_code(Driver *driver) {
  driver_press(driver, "alt+End ctrl+4");
  return driver_text(
      driver, driver_find(driver_find(driver->window, LS_TYPE_CODE_VIEW), GTK_TYPE_TEXT_VIEW));
}

static int count_faulty_edges(Driver *driver) {
  const LsPicture *picture =
      ls_graph_canvas_get_picture(driver_find(driver->window, LS_TYPE_GRAPH_CANVAS));
  g_assert_cmpstr(picture->title, ==, "Stages");
  int count = 0;
  LS_EACH (edge, picture->edges)
    count += edge.fault != NULL;
  return count;
}

static void test_output_attached_in_a_tile(Driver *driver) {
  driver_open_fixture(driver, "stages/output-in-tile.py");
  driver_press(driver, "ctrl+2");
  g_assert_true(driver_shows("attach/output-not-root"));
  g_assert_cmpint(count_faulty_edges(driver), ==, 1);
  driver_click(driver, "Apply");
  g_assert_false(driver_shows("attach/output-not-root"));
  g_assert_cmpint(count_faulty_edges(driver), ==, 0);
  assert_contains(generated_code(driver), "res_local_accumulator[64]");
}

static void test_cast_round_a_sum(Driver *driver) {
  driver_open_fixture(driver, "stages/half-precision-sum.py");
  g_assert_true(driver_shows("compute/nested-reduction"));
  driver_click(driver, "Apply");
  g_assert_false(driver_shows("compute/nested-reduction"));
  assert_contains(generated_code(driver), "__global__");
  g_assert_true(driver_shows("1 kernel,"));
}

void add_checking_tests(void) {
  driver_add("/checking/verdicts", test_verdicts);
  driver_add("/checking/step-that-changes-the-values", test_step_that_changes_the_values);
  driver_add("/checking/preview-apply-and-undo", test_preview_apply_and_undo);
  driver_add("/checking/output-attached-in-a-tile", test_output_attached_in_a_tile);
  driver_add("/checking/cast-round-a-sum", test_cast_round_a_sum);
}
