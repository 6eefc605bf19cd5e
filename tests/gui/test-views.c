/* Opening, stepping, the views and the selection that they share. */
#include "app/gui/code-view.h"
#include "app/gui/graph/graph-view.h"
#include "app/gui/window/examples.h"
#include "tests/gui/canvases.h"
#include "tests/support/support.h"

static void test_main_menu(Driver *driver) {
  driver_press(driver, "F10");
  driver_click(driver, "Learn Scheduling");
  g_assert_true(driver_shows("0 of 16 finished"));
}

static void test_examples(Driver *driver) {
  driver_click(driver, "Tile a matrix product");
  g_assert_cmpstr(gtk_window_get_title(GTK_WINDOW(driver->window)), ==, "matmul.py – Loopscope");
  g_assert_true(driver_shows("Step 1 of 8"));

  int count;
  const LsExample *examples = ls_examples(&count);
  for (int i = 0; i < count; i++) {
    gtk_widget_activate_action(GTK_WIDGET(driver->window), "win.open-example", "s",
                               examples[i].file);
    driver_settle(driver);
    g_assert_true(driver_shows(examples[i].file));
    g_assert_true(driver_shows("No problems") != g_str_has_prefix(examples[i].title, "Mend"));
  }
}

static void test_inputs_that_cannot_be_opened(Driver *driver) {
  driver_open(driver, ls_format(driver->arena, "%s/<b>absent&.py", driver->folder));
  g_assert_true(driver_shows("<b>absent&.py"));
  driver_open(driver, driver_write(driver, "nothing.py", "", 0));
  g_assert_true(driver_shows("empty"));
  driver_open(driver, driver_write(driver, "image.py", "\x89PNG\0\0\0\1\2\3\0\0\0\4", 14));
  g_assert_true(driver_shows("binary"));
  driver_press(driver, "alt+Right ctrl+2 F8 ctrl+s Escape ctrl+1");

  driver_open(driver, driver_write(driver, "broken.py", "import tvm\nx = (1 +* 2)\n", -1));
  g_assert_true(driver_shows("input/syntax"));
  g_assert_true(driver_shows("line 2"));
  driver_press(driver, "ctrl+2");
  g_assert_true(driver_shows("No Graph"));
  driver_press(driver, "ctrl+4");
  g_assert_true(driver_shows("No Code"));
}

static void test_drop(Driver *driver) {
  g_autoptr(GListModel) controllers = gtk_widget_observe_controllers(GTK_WIDGET(driver->window));
  g_auto(GValue) file = G_VALUE_INIT;
  g_value_init(&file, G_TYPE_FILE);
  g_value_take_object(&file, g_file_new_for_path(ls_test_path("fixtures/schedules/blur.py")));
  gboolean accepted = FALSE;
  for (guint i = 0; i < g_list_model_get_n_items(controllers); i++) {
    g_autoptr(GObject) controller = g_list_model_get_item(controllers, i);
    if (GTK_IS_DROP_TARGET(controller))
      g_signal_emit_by_name(controller, "drop", &file, 0.0, 0.0, &accepted);
  }
  driver_settle(driver);
  g_assert_true(accepted);
  g_assert_true(driver_shows("blur.py"));
}

static void test_stepping(Driver *driver) {
  driver_open_fixture(driver, "schedules/matmul.py");
  assert_step(driver, 1);
  driver_press(driver, "j j alt+Right k");
  assert_step(driver, 3);
  assert_contains(driver_tagged(driver, driver_editor(driver), "step"), "sch.reorder(");
  driver_press(driver, "alt+End alt+Right");
  assert_step(driver, 8);
  driver_press(driver, "alt+Home alt+Left");
  assert_step(driver, 0);
  driver_click(driver, "cache_write");
  assert_step(driver, 4);
  driver_press(driver, "Down");
  assert_step(driver, 5);

  driver_send(driver, "key ctrl+f type split");
  g_assert_false(driver_shows("vectorize"));
  driver_press(driver, "alt+Left");
  assert_step(driver, 2);
  driver_press(driver, "Escape");
  g_assert_true(driver_shows("vectorize"));
}

static void test_arrows_go_on_from_the_step(Driver *driver) {
  driver_open_fixture(driver, "schedules/blur.py");
  driver_press(driver, "Down");
  assert_step(driver, 2);
  driver_press(driver, "j j Down");
  assert_step(driver, 5);
}

static void test_diff(Driver *driver) {
  driver_open_fixture(driver, "schedules/blur.py");
  g_assert_true(driver_shows("y split by 8"));
  g_assert_cmpint(scene_of(driver)->n_panes, ==, 2);
  const LsStrip *fold = find_strip(driver, LS_STRIP_FOLD);
  int before = scene_of(driver)->strips.strips.len, hidden = fold->n_rows;
  click_strip(driver, fold, 0, 3);
  g_assert_cmpint(scene_of(driver)->strips.strips.len, >=, before - 1 + hidden);

  GtkWidget *view = gtk_widget_get_ancestor(GTK_WIDGET(diff_canvas(driver)), ADW_TYPE_BIN);
  GtkWidget *unified = gtk_widget_get_next_sibling(driver_find(view, GTK_TYPE_TOGGLE_BUTTON));
  driver_click_at(driver, unified, 5, 5);
  g_assert_cmpint(scene_of(driver)->n_panes, ==, 1);
}

static void test_copying_the_program(Driver *driver) {
  driver_open_fixture(driver, "schedules/blur.py");
  click_in_diff(driver, 1, "for y_0");
  driver_press(driver, "shift+Down ctrl+c");
  g_auto(GValue) text = G_VALUE_INIT;
  g_value_init(&text, G_TYPE_STRING);
  GdkClipboard *clipboard = gtk_widget_get_clipboard(GTK_WIDGET(driver->window));
  g_assert_true(gdk_content_provider_get_value(gdk_clipboard_get_content(clipboard), &text, NULL));
  g_assert_cmpstr(g_value_get_string(&text), ==,
                  "    for y_0, y_1, x in T.grid(4, 8, 48):\n        with T.block(\"smooth\"):\n");
}

static void test_failed_step(Driver *driver) {
  driver_open_fixture(driver, "schedules/attach-output.py");
  assert_step(driver, 4);
  g_assert_true(driver_shows("This step failed"));
  g_assert_true(driver_shows("1 error"));
  g_assert_nonnull(find_strip(driver, LS_STRIP_LABEL));
  assert_contains(driver_tagged(driver, driver_editor(driver), "error"), "compute_at");

  driver_press(driver, "alt+Home F8 ctrl+2");
  assert_step(driver, 4);
  const LsPicture *picture = ls_graph_canvas_get_picture(graph_canvas(driver));
  g_assert_nonnull(picture->nodes.items[find_node(driver, LS_SHAPE_OPERATION, "out")].fault);
}

static void test_selection_follows_its_loop(Driver *driver) {
  driver_open_fixture(driver, "schedules/blur.py");
  click_in_diff(driver, 1, "x in T.grid(4");
  g_assert_cmpstr(driver_selected(driver), ==, "x");
  g_assert_cmpstr(driver_tagged(driver, driver_editor(driver), "selected"), !=, "");
  driver_press(driver, "j");
  g_assert_cmpstr(driver_selected(driver), ==, "x_0 x_1");
  driver_press(driver, "alt+End");
  g_assert_cmpstr(driver_selected(driver), ==, "y_0_x_0_fused x_1");
  driver_press(driver, "alt+Home");
  g_assert_cmpstr(driver_selected(driver), ==, "x");
  driver_press(driver, "Escape");
  g_assert_cmpstr(driver_selected(driver), ==, "");

  driver_click_in_text(driver, driver_editor(driver), "T.block(\"rows\")");
  g_assert_cmpstr(driver_selected(driver), ==, "rows");
  g_assert_cmpint(scene_of(driver)->selected.len, ==, 1);
}

static void test_graph(Driver *driver) {
  driver_open_fixture(driver, "schedules/blur.py");
  driver_press(driver, "ctrl+2");
  click_node(driver, LS_SHAPE_OPERATION, "smooth");
  g_assert_true(driver_shows("Selected: block smooth"));
  driver_press(driver, "Up");
  g_assert_true(driver_shows("Selected: buffer rows"));

  LsGraphBox fitted = locate_node(driver, LS_SHAPE_DATA, "rows");
  driver_point_at(driver, driver_find(driver->window, LS_TYPE_GRAPH_CANVAS), 20, 20);
  driver_send(driver, "mousedown 1 mousemove_relative 30 20 mousemove_relative 10 5 mouseup 1");
  LsGraphBox panned = locate_node(driver, LS_SHAPE_DATA, "rows");
  g_assert_cmpfloat_with_epsilon(panned.x, fitted.x + 40, 0.01);
  g_assert_cmpfloat_with_epsilon(panned.y, fitted.y + 25, 0.01);
  driver_press(driver, "j j j");
  g_assert_cmpfloat_with_epsilon(locate_node(driver, LS_SHAPE_DATA, "rows").y, panned.y, 1);
  driver_press(driver, "k k k");
  driver_press(driver, "plus");
  g_assert_cmpfloat(locate_node(driver, LS_SHAPE_DATA, "rows").width, >, fitted.width);
  driver_press(driver, "0");
  g_assert_cmpfloat(locate_node(driver, LS_SHAPE_DATA, "rows").x, ==, fitted.x);

  driver_click(driver, "Loop Tree");
  click_node(driver, LS_SHAPE_LOOP, "y_1");
  driver_press(driver, "k");
  g_assert_true(driver_shows("Selected: loop y_1, here y"));

  const char *path = ls_format(driver->arena, "%s/graph.svg", driver->folder);
  ls_graph_view_export(driver_find(driver->window, LS_TYPE_GRAPH_VIEW), path);
  driver_settle(driver);
  assert_contains(driver_read(driver, path), "<svg");
  g_assert_true(driver_shows("Exported graph.svg"));
}

static void test_missing_layout_helper(Driver *driver) {
  const char *helper = ls_strdup(driver->arena, g_getenv("LOOPSCOPE_LAYOUT"));
  g_setenv("LOOPSCOPE_LAYOUT", ls_format(driver->arena, "%s/absent", driver->folder), TRUE);
  driver_open_fixture(driver, "schedules/blur.py");
  driver_press(driver, "ctrl+2");
  g_assert_true(driver_shows("cannot start the layout helper"));
  g_setenv("LOOPSCOPE_LAYOUT", helper, TRUE);
  driver_press(driver, "j");
  find_node(driver, LS_SHAPE_OPERATION, "rows");
}

static void test_code(Driver *driver) {
  driver_open_fixture(driver, "schedules/gpu-transpose.py");
  driver_press(driver, "alt+End ctrl+4");
  GtkTextView *code =
      driver_find(driver_find(driver->window, LS_TYPE_CODE_VIEW), GTK_TYPE_TEXT_VIEW);
  g_assert_true(driver_shows("1 kernel,"));
  assert_contains(driver_text(driver, code), "__global__");

  driver_open_fixture(driver, "schedules/blur.py");
  g_assert_true(driver_shows("1 function,"));
  driver_click_in_text(driver, code, "y_1 <");
  g_assert_cmpstr(driver_selected(driver), ==, "y_1");
  driver_click_in_text(driver, driver_editor(driver), "T.block(\"rows\")");
  assert_contains(driver_tagged(driver, code, "selected"), "image[");

  int steps = ls_document_get_timeline(driver->document)->steps.len;
  driver_click(driver, "List the lowering steps");
  g_assert_cmpint(ls_document_get_timeline(driver->document)->steps.len, >, steps);
}

static void test_help_windows(Driver *driver) {
  gtk_widget_activate_action(GTK_WIDGET(driver->window), "win.shortcuts", NULL);
  driver_settle(driver);
  g_assert_true(driver_shows("Next problem"));
  gtk_widget_activate_action(GTK_WIDGET(driver->window), "app.about", NULL);
  driver_settle(driver);
  g_assert_true(driver_shows(LS_VERSION));
}

/* The program lacks what main.c does about GLib's leak. */
static int take_screenshot(Driver *driver, const char *options, const char *path) {
  const char *command =
      ls_format(driver->arena, "env ASAN_OPTIONS=detect_leaks=0 '%s' '%s' %s --screenshot '%s'",
                g_test_get_filename(G_TEST_BUILT, "app", "loopscope", NULL),
                ls_test_path("fixtures/schedules/blur.py"), options, path);
  g_autofree char *complaint = NULL;
  int status;
  g_assert_true(g_spawn_command_line_sync(command, NULL, &complaint, &status, NULL));
  g_assert_true(WIFEXITED(status));
  g_test_message("%s", complaint);
  return WEXITSTATUS(status);
}

static void test_screenshot(Driver *driver) {
  const char *path = ls_format(driver->arena, "%s/window.png", driver->folder);
  g_assert_cmpint(take_screenshot(driver, "--step 4 --view graph", path), ==, 0);
  g_autoptr(GdkTexture) picture = gdk_texture_new_from_filename(path, NULL);
  g_assert_cmpint(gdk_texture_get_width(picture), >, 1200);
  g_assert_cmpint(take_screenshot(driver, "--step 99", path), ==, 2);
  g_assert_cmpint(take_screenshot(driver, "--view sideways", path), ==, 2);
}

void add_view_tests(void) {
  driver_add("/window/main-menu", test_main_menu);
  driver_add("/window/examples", test_examples);
  driver_add("/window/inputs-that-cannot-be-opened", test_inputs_that_cannot_be_opened);
  driver_add("/window/drop", test_drop);
  driver_add("/window/stepping", test_stepping);
  driver_add("/window/arrows", test_arrows_go_on_from_the_step);
  driver_add("/window/diff", test_diff);
  driver_add("/window/copying-the-program", test_copying_the_program);
  driver_add("/window/failed-step", test_failed_step);
  driver_add("/window/selection-follows-its-loop", test_selection_follows_its_loop);
  driver_add("/window/graph", test_graph);
  driver_add("/window/missing-layout-helper", test_missing_layout_helper);
  driver_add("/window/code", test_code);
  driver_add("/window/help-windows", test_help_windows);
  driver_add("/window/screenshot", test_screenshot);
}
