/* Working in dumps: the list of steps, searching, comparing, following, pasting, large graphs. */
#include "app/gui/diff/diff-view.h"
#include "app/gui/graph/kernel-panel.h"
#include "app/gui/graph/overview.h"
#include "app/gui/steps/step-list.h"
#include "ir/timeline/deferred.h"
#include "tests/gui/canvases.h"
#include "tests/support/support.h"

#include <glib/gstdio.h>

/* A module of two functions. Each letter says what has been done to one: `.` nothing, `p` and `v` a
 * parallel or a vectorized loop. */
static const char *module_text(Driver *driver, const char *state) {
  const char *text = "@I.ir_module\nclass Module:\n";
  for (int i = 0; i < 2; i++)
    text = ls_format(driver->arena,
                     "%s    @T.prim_func\n"
                     "    def %s(A: T.Buffer((8, 8), \"float32\")):\n"
                     "        for row%d in %s(8):\n"
                     "            for column in %s(8):\n"
                     "                A[row%d, column] = T.float32(%d)\n\n",
                     text, i ? "second" : "first", i, state[i] == 'p' ? "T.parallel" : "range",
                     state[i] == 'v' ? "T.vectorized" : "range", i, i);
  return text;
}

static void write_pass(Driver *driver, const char *folder, int number, const char *text) {
  driver_write(driver, ls_format(driver->arena, "%s/%03d_Pass%c.py", folder, number, 'A' + number),
               text, -1);
}

static const char *make_folder(Driver *driver, const char *name) {
  const char *path = ls_format(driver->arena, "%s/%s", driver->folder, name);
  g_assert_cmpint(g_mkdir_with_parents(path, 0700), ==, 0);
  return path;
}

/* @states has one for each pass, with spaces between. */
static const char *write_dump(Driver *driver, const char *name, const char *states) {
  const char *path = make_folder(driver, name);
  for (gsize at = 0; at < strlen(states); at += 3)
    write_pass(driver, name, (int)at / 3, module_text(driver, states + at));
  return path;
}

#define PASSES ".. .. .. p. p. p. pv vv"

static void test_idle_passes_fold(Driver *driver) {
  driver_open(driver, write_dump(driver, "dump", PASSES));
  assert_step(driver, 3);
  g_assert_true(driver_shows("2 passes changed nothing"));
  g_assert_false(driver_shows("PassE"));
  driver_press(driver, "j");
  assert_step(driver, 6);
  driver_press(driver, "k k");
  assert_step(driver, 0);
  driver_click(driver, "2 passes changed nothing");
  assert_step(driver, 1);
  g_assert_true(driver_shows("PassC"));
  g_assert_true(driver_shows("This step changes nothing"));
}

static void test_function_filter_and_history(Driver *driver) {
  driver_open(driver, write_dump(driver, "dump", PASSES));
  click_in_diff(driver, 1, "column in");
  g_assert_true(driver_shows("column is first touched by step 7, PassH"));
  click_in_diff(driver, 1, "row0 in");
  driver_press(driver, "j");
  g_assert_true(driver_shows("row0 was last changed by step 3, PassD"));
  driver_press(driver, "bracketright");
  assert_step(driver, 7);
  driver_press(driver, "bracketleft");
  assert_step(driver, 3);

  driver_click(driver, "All functions");
  driver_send(driver, "type sec");
  driver_press(driver, "Return");
  g_assert_true(driver_shows("This step leaves second alone"));
  g_assert_true(driver_shows("PassG"));
  g_assert_false(driver_shows("PassH"));
}

static void test_next_step_follows_the_filter(Driver *driver) {
  driver_open(driver, write_dump(driver, "dump", ".. pp vv"));
  assert_step(driver, 1);
  g_assert_true(ls_timeline_has_snapshot(ls_document_get_timeline(driver->document), 2));
  ls_browser_set_function(ls_window_get_browser(driver->window), "second");
  driver_settle(driver);
  driver_press(driver, "j");
  assert_step(driver, 2);
  LS_EACH (row, scene_of(driver)->rows)
    g_assert_null(row.after.line ? strstr(row.after.line->text, "row0") : NULL);
}

static void test_caption_names_a_function_once(Driver *driver) {
  driver_open(driver, write_dump(driver, "dump", "pp vv"));
  GtkLabel *caption = driver_find(driver_find(driver->window, LS_TYPE_DIFF_VIEW), GTK_TYPE_LABEL);
  g_assert_cmpstr(gtk_label_get_text(caption), ==,
                  "In first: row0 made serial; column vectorized; in second: row1 made serial; "
                  "column vectorized");
}

static void test_history_in_a_script(Driver *driver) {
  driver_open_fixture(driver, "schedules/blur.py");
  click_in_diff(driver, 1, "x in T.grid(4");
  g_assert_true(driver_shows("x is first touched by step 2"));
  driver_press(driver, "bracketright");
  assert_step(driver, 2);
}

static void test_search(Driver *driver) {
  driver_open(driver, write_dump(driver, "dump", PASSES));
  driver_send(driver, "key slash type ROW1");
  g_assert_true(driver_shows("1 of 2")); /* in a function that this step left alone */
  driver_press(driver, "Return");
  const LsDiffScene *scene = scene_of(driver);
  assert_contains(scene->rows.items[scene->match].after.line->text, "A[row1");

  driver_send(driver, "key ctrl+a type vectorized");
  g_assert_true(driver_shows("None here"));
  g_assert_true(driver_shows("2 found"));
  driver_press(driver, "Return");
  assert_step(driver, 6);
  g_assert_true(driver_shows("1 of 1"));
  driver_press(driver, "Escape");
  g_assert_false(driver_shows("2 found"));
}

static void test_any_two_steps(Driver *driver) {
  driver_open(driver, write_dump(driver, "dump", PASSES));
  driver_press(driver, "alt+Home b alt+End");
  g_assert_true(driver_shows("Base  ·  0  PassA"));
  g_assert_true(driver_shows("in second"));
  driver_press(driver, "b b");
  g_assert_true(driver_shows("Before  ·  6  PassG"));
}

static void test_comparing_dumps(Driver *driver) {
  const char *other = write_dump(driver, "other", ".. .. .. p. p. p. pp vp");
  driver_open(driver, write_dump(driver, "dump", PASSES));
  ls_browser_compare_with(ls_window_get_browser(driver->window), other);
  driver_settle(driver);
  assert_step(driver, 6);
  g_assert_true(driver_shows("First parts from other at step 6"));
  g_assert_true(driver_shows("other  ·  6  PassG"));
  driver_press(driver, "k");
  g_assert_true(driver_shows("The two programs are the same"));

  ls_browser_compare_with(ls_window_get_browser(driver->window),
                          ls_format(driver->arena, "%s/absent", driver->folder));
  driver_settle(driver);
  g_assert_true(driver_shows("Not compared"));
}

static void test_comparing_scripts(Driver *driver) {
  g_autoptr(GString) text =
      g_string_new(driver_read(driver, driver_open_fixture(driver, "schedules/blur.py")));
  g_assert_cmpint(g_string_replace(text, "16]", "4]", 1), ==, 1);
  const char *other = driver_write(driver, "other.py", text->str, -1);
  gtk_widget_activate_action(GTK_WIDGET(driver->window), "win.compare-file", NULL);
  driver_settle(driver);
  driver_choose_file(driver, other);
  assert_step(driver, 2);
  g_assert_true(driver_shows("parts here"));
}

static void wait_for_steps(Driver *driver, int count) {
  for (const LsTimeline *timeline;
       !(timeline = ls_document_get_timeline(driver->document)) || timeline->steps.len != count;)
    g_main_context_iteration(NULL, TRUE);
  driver_settle(driver);
}

static void test_following_a_folder(Driver *driver) {
  driver_open(driver, make_folder(driver, "dump"));
  g_assert_true(driver_shows("holds no snapshots"));
  write_dump(driver, "dump", ".. p.");
  wait_for_steps(driver, 2);
  driver_press(driver, "alt+End");
  write_pass(driver, "dump", 2, "");
  wait_for_steps(driver, 3);
  assert_step(driver, 2);
  g_assert_true(driver_shows("This step could not be read"));
  g_assert_true(driver_shows("input/truncated"));

  write_dump(driver, "dump", ".. p. pp pv");
  wait_for_steps(driver, 4);
  assert_step(driver, 3);
  g_assert_true(driver_shows("No problems"));
}

static void on_listed(Driver *driver) {
  const LsTimeline *timeline = ls_document_get_timeline(driver->document);
  g_assert_cmpint(timeline->steps.len, ==, 8);
  g_assert_false(ls_timeline_has_snapshot(timeline, 7));
  g_assert_false(ls_timeline_has_summary(timeline, 7));
}

static void test_steps_come_before_snapshots(Driver *driver) {
  gulong watch =
      g_signal_connect_swapped(driver->document, "timeline-changed", G_CALLBACK(on_listed), driver);
  gtk_widget_activate_action(GTK_WIDGET(driver->window), "win.open-folder", NULL);
  driver_settle(driver);
  driver_choose_file(driver, write_dump(driver, "dump", PASSES));
  g_signal_handler_disconnect(driver->document, watch);
  g_assert_true(driver_shows("PassH"));
}

static void stop_survey(LsSurvey *survey) {
  ls_survey_set_stopped(survey, TRUE);
}

static void test_stopping_the_survey(Driver *driver) {
  gulong watch =
      g_signal_connect_swapped(driver->document, "timeline-changed", G_CALLBACK(stop_survey),
                               ls_browser_get_survey(ls_window_get_browser(driver->window)));
  driver_open(driver, write_dump(driver, "dump", PASSES));
  g_signal_handler_disconnect(driver->document, watch);
  g_assert_true(driver_shows("Stopped after 0 of 8 steps"));
  driver_click(driver, "PassG");
  g_assert_true(driver_shows("After  ·  6"));
  driver_click(driver, "Go On");
  g_assert_true(driver_shows("2 passes changed nothing"));
  g_assert_false(driver_shows("Go On"));
}

static void test_records_are_siblings(Driver *driver) {
  const char *folder = make_folder(driver, "tuning");
  const char *workloads = ls_test_path("fixtures/dumps/database/database_workload.json");
  const char *records =
      driver_read(driver, ls_test_path("fixtures/dumps/database/database_tuning_record.json"));
  driver_write(driver, "tuning/database_workload.json", driver_read(driver, workloads), -1);
  driver_write(driver, "tuning/database_tuning_record.json",
               ls_format(driver->arena, "%s%s", records, records), -1);
  driver_open(driver, folder);
  g_assert_true(driver_shows("↳ record 3, 2 µs"));
  g_assert_false(driver_shows("split i by 3"));
  driver_click(driver, "record 2, 3 µs");
  driver_press(driver, "j");
  g_assert_true(driver_shows("i split by 3"));
  g_assert_false(driver_shows("split i by 4"));
}

static void paste(Driver *driver, const char *text) {
  gdk_clipboard_set_text(gtk_widget_get_clipboard(GTK_WIDGET(driver->window)), text);
  driver_press(driver, "ctrl+v");
}

static void test_pasting(Driver *driver) {
  paste(driver, " \n");
  g_assert_true(driver_shows("The clipboard holds no text"));
  paste(driver, driver_read(driver, ls_test_path("fixtures/logs/consumer-outside.log")));
  g_assert_true(driver_shows("attach/not-a-consumer"));
  assert_contains(find_strip(driver, LS_STRIP_LABEL)->text, "the loop to attach at");

  driver_open_fixture(driver, "schedules/blur.py");
  driver_click_in_text(driver, driver_editor(driver), "sch.split");
  paste(driver, "pass; ");
  assert_contains(driver_text(driver, driver_editor(driver)), "pass; sch.split");
  ls_step_list_focus(driver_find(driver->window, LS_TYPE_STEP_LIST));
  paste(driver, "x = 1");
  driver_click(driver, "Cancel");
  assert_contains(driver_text(driver, driver_editor(driver)), "pass; sch.split");
}

static const LsPicture *picture_of(Driver *driver) {
  return ls_graph_canvas_get_picture(graph_canvas(driver));
}

static void test_large_graph(Driver *driver) {
  g_autoptr(GString) text = g_string_new("@I.ir_module\nclass Module:\n    @R.function\n"
                                         "    def main(lv0: R.Tensor((4,), dtype=\"float32\")):\n");
  for (int i = 1; i < 299; i++)
    g_string_append_printf(text, "        lv%d = R.%s(lv%d)\n", i, i == 200 ? "tanh" : "exp",
                           i - 1);
  g_string_append(text, "        return lv298\n");
  driver_open(driver, driver_write(driver, "model.py", text->str, -1));
  driver_press(driver, "ctrl+2");
  g_assert_cmpint(picture_of(driver)->nodes.len, ==, 11);
  click_node(driver, LS_SHAPE_GROUP, "▸ lv0 … lv26");
  g_assert_cmpint(picture_of(driver)->nodes.len, ==, 10 + 27);
  driver_press(driver, "BackSpace");
  g_assert_cmpint(picture_of(driver)->nodes.len, ==, 11);

  driver_send(driver, "key slash type tanh");
  g_assert_cmpstr(driver_selected(driver), ==, "lv200");
  LsGraphBox box = locate_node(driver, LS_SHAPE_OPERATION, "lv200");
  g_assert_cmpfloat(box.y, >, 0);
  g_assert_cmpfloat(box.y, <, gtk_widget_get_height(GTK_WIDGET(graph_canvas(driver))));
  driver_press(driver, "Escape n");
  g_assert_cmpint(picture_of(driver)->nodes.len, ==, 5);
  driver_press(driver, "n asterisk");
  g_assert_cmpint(picture_of(driver)->nodes.len, ==, 300);

  GtkWidget *map = driver_find(driver->window, LS_TYPE_OVERVIEW);
  driver_click_at(driver, map, gtk_widget_get_width(map) / 2.0, 2);
  g_assert_cmpfloat(locate_node(driver, LS_SHAPE_PORT, "lv0").y, >, 0);
}

static gboolean panel_shows(Driver *driver, const char *text) {
  LsDiffCanvas *canvas =
      driver_find(driver_find(driver->window, LS_TYPE_KERNEL_PANEL), LS_TYPE_DIFF_CANVAS);
  LS_EACH (row, ls_diff_canvas_get_scene(canvas)->rows)
    if (row.after.line && strstr(row.after.line->text, text))
      return TRUE;
  return FALSE;
}

static void test_kernels(Driver *driver) {
  driver_open(driver, ls_test_path("fixtures/dumps/relax"));
  driver_press(driver, "ctrl+2");
  click_node(driver, LS_SHAPE_OPERATION, "y");
  g_assert_true(driver_shows("y was last changed by step 1"));
  g_assert_true(panel_shows(driver, "b[v] = "));
  driver_press(driver, "Return");
  find_node(driver, LS_SHAPE_LOOP, "i");

  const char *folder = make_folder(driver, "fused");
  const char *graph =
      ls_test_path("fixtures/dumps/autofuse/ascgraph_00001_norm_B0Y0_AfterDoTiling_0.txt");
  make_folder(driver, "fused/kernel_meta_1/device");
  driver_write(driver, "fused/ascgraph_00001_norm_B0Y0_S0G0C0_AutoFuseAfterOptimize_0.txt",
               driver_read(driver, graph), -1);
  driver_write(driver, "fused/kernel_meta_1/device/norm_op_kernel.cpp", "void norm() {}\n", -1);
  driver_write(driver, "fused/kernel_meta_1/device/autofuse_tiling_data.h",
               "const uint32_t tiling_key = 0;\nconst uint32_t z0t_size = 16;\n", -1);
  driver_open(driver, folder);
  g_assert_true(panel_shows(driver, "void norm()"));
  g_assert_true(panel_shows(driver, "z0t_size = 16"));
}

void add_browsing_tests(void) {
  driver_add("/browsing/idle-passes-fold", test_idle_passes_fold);
  driver_add("/browsing/function-filter-and-history", test_function_filter_and_history);
  driver_add("/browsing/next-step-follows-the-filter", test_next_step_follows_the_filter);
  driver_add("/browsing/caption-names-a-function-once", test_caption_names_a_function_once);
  driver_add("/browsing/history-in-a-script", test_history_in_a_script);
  driver_add("/browsing/search", test_search);
  driver_add("/browsing/any-two-steps", test_any_two_steps);
  driver_add("/browsing/comparing-dumps", test_comparing_dumps);
  driver_add_with_file_dialog("/browsing/comparing-scripts", test_comparing_scripts);
  driver_add("/browsing/following-a-folder", test_following_a_folder);
  driver_add_with_file_dialog("/browsing/steps-come-before-snapshots",
                              test_steps_come_before_snapshots);
  driver_add("/browsing/stopping-the-survey", test_stopping_the_survey);
  driver_add("/browsing/records-are-siblings", test_records_are_siblings);
  driver_add("/browsing/pasting", test_pasting);
  driver_add("/browsing/large-graph", test_large_graph);
  driver_add("/browsing/kernels", test_kernels);
}
