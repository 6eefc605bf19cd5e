/* Editing the script, and never losing the edits. */
#include "app/gui/diff/diff-canvas.h"
#include "app/gui/source-text.h"
#include "app/gui/support.h"
#include "tests/gui/driver.h"
#include "tests/support/support.h"

#include <glib/gstdio.h>

static int count_steps(Driver *driver) {
  return ls_document_get_timeline(driver->document)->steps.len;
}

static void type_at_end(Driver *driver, const char *text) {
  driver_click_in_text(driver, driver_editor(driver), "sch.");
  driver_send(driver, "key ctrl+End type --delay 0 '%s'", text);
}

static void test_cursor_selects_step(Driver *driver) {
  driver_open_fixture(driver, "schedules/blur.py");
  driver_click_in_text(driver, driver_editor(driver), "sch.compute_at");
  assert_step(driver, 4);
  driver_click_in_text(driver, driver_editor(driver), "sch.vectorize");
  assert_step(driver, 7);
}

static void test_timeline_follows_text(Driver *driver) {
  driver_open_fixture(driver, "schedules/blur.py");
  driver_click_in_text(driver, driver_editor(driver), "T.block(\"rows\")");
  int steps = count_steps(driver);
  type_at_end(driver, "sch.split(y_1, [2, 4]");
  g_assert_true(driver_shows("the last version that could be read"));
  g_assert_true(driver_shows("input/syntax"));
  g_assert_cmpstr(driver_tagged(driver, driver_editor(driver), "error"), !=, "");
  g_assert_cmpint(count_steps(driver), ==, steps);

  driver_press(driver, "parenright");
  g_assert_cmpint(count_steps(driver), ==, steps + 1);
  assert_step(driver, steps);
  g_assert_true(driver_shows("No problems"));
  g_assert_false(driver_shows("the last version that could be read"));
  g_assert_cmpstr(driver_selected(driver), ==, "rows");

  driver_press(driver, "ctrl+a BackSpace");
  g_assert_cmpint(count_steps(driver), ==, steps + 1);
  g_assert_true(driver_shows("empty"));
}

static const char *language_in_editor(Driver *driver) {
  GtkSourceBuffer *buffer = GTK_SOURCE_BUFFER(gtk_text_view_get_buffer(driver_editor(driver)));
  return gtk_source_language_get_id(gtk_source_buffer_get_language(buffer));
}

static void test_colours_follow_the_content(Driver *driver) {
  const char *migrated = driver_read(driver, ls_test_path("fixtures/workspace/two_branches.cpp"));
  driver_open(driver, driver_write(driver, "post.txt", migrated, -1));
  g_assert_cmpstr(language_in_editor(driver), ==, "cpp");
  driver_open_fixture(driver, "schedules/blur.py");
  g_assert_cmpstr(language_in_editor(driver), ==, "python3");
}

static const char *scheme_under(Driver *driver, AdwColorScheme style) {
  adw_style_manager_set_color_scheme(adw_style_manager_get_default(), style);
  GtkSourceBuffer *buffer = GTK_SOURCE_BUFFER(gtk_text_view_get_buffer(driver_editor(driver)));
  return gtk_source_style_scheme_get_id(gtk_source_buffer_get_style_scheme(buffer));
}

static void test_colours_follow_the_style(Driver *driver) {
  driver_open_fixture(driver, "schedules/blur.py");
  g_assert_cmpstr(scheme_under(driver, ADW_COLOR_SCHEME_FORCE_DARK), ==, "Adwaita-dark");
  g_assert_cmpstr(scheme_under(driver, ADW_COLOR_SCHEME_DEFAULT), ==, "Adwaita");
}

static void test_save(Driver *driver) {
  const char *path = driver_open_fixture(driver, "schedules/blur.py");
  g_chmod(path, 0750);
  type_at_end(driver, "sch.unroll(y_1)");
  g_assert_true(driver_shows("• script.py"));
  driver_press(driver, "ctrl+s");
  g_assert_false(driver_shows("• script.py"));
  g_assert_cmpstr(driver_read(driver, path), ==, driver_text(driver, driver_editor(driver)));
  g_assert_true(g_file_test(path, G_FILE_TEST_IS_EXECUTABLE));
}

static void test_save_keeps_another_programs_change(Driver *driver) {
  const char *path = driver_open_fixture(driver, "schedules/blur.py");
  type_at_end(driver, "# mine");
  driver_write(driver, "script.py", "# theirs\n", -1);
  driver_press(driver, "ctrl+s");
  g_assert_true(driver_shows("Another program has changed the file"));
  driver_click(driver, "Close");
  g_assert_cmpstr(driver_read(driver, path), ==, "# theirs\n");
  assert_contains(driver_text(driver, driver_editor(driver)), "# mine");
  g_assert_true(driver_shows("• script.py"));
}

static void test_file_dialogs(Driver *driver) {
  driver_click(driver, "Fuse the two passes");
  const char *text = driver_text(driver, driver_editor(driver));
  const char *path = ls_format(driver->arena, "%s/mine.py", driver->folder);
  driver_press(driver, "ctrl+s");
  driver_choose_file(driver, path);
  g_assert_cmpstr(driver_read(driver, path), ==, text);
  g_assert_true(driver_shows("mine.py"));

  driver_press(driver, "ctrl+o");
  driver_choose_file(driver, driver_write(driver, "other.py", text, -1));
  g_assert_true(driver_shows("other.py"));
}

static void test_reload(Driver *driver) {
  const char *path = driver_open_fixture(driver, "schedules/blur.py");
  int steps = count_steps(driver);
  driver_write(driver, "script.py",
               ls_format(driver->arena, "%ssch.unroll(y_1)\n", driver_read(driver, path)), -1);
  while (count_steps(driver) == steps)
    g_main_context_iteration(NULL, TRUE);
  assert_contains(driver_text(driver, driver_editor(driver)), "sch.unroll(y_1)");
}

static void test_reload_keeps_the_place(Driver *driver) {
  const char *path = driver_open_fixture(driver, "schedules/blur.py");
  GtkTextView *editor = driver_editor(driver);
  driver_click_in_text(driver, editor, "T.block(\"rows\")");
  driver_click_in_text(driver, editor, "sch.reorder");
  GtkAdjustment *scroll = gtk_scrollable_get_vadjustment(GTK_SCROLLABLE(editor));
  double top = gtk_adjustment_get_value(scroll);
  int line = ls_buffer_cursor_line(gtk_text_view_get_buffer(editor)), steps = count_steps(driver);
  g_assert_cmpfloat(top, >, 0);

  driver_write(driver, "script.py",
               ls_format(driver->arena, "%ssch.unroll(y_1)\n", driver_read(driver, path)), -1);
  while (count_steps(driver) == steps)
    g_main_context_iteration(NULL, TRUE);
  driver_settle(driver);
  assert_step(driver, 3);
  g_assert_cmpstr(driver_selected(driver), ==, "rows");
  g_assert_cmpint(ls_buffer_cursor_line(gtk_text_view_get_buffer(editor)), ==, line);
  g_assert_cmpfloat(gtk_adjustment_get_value(scroll), ==, top);
  g_assert_false(driver_shows("• script.py"));
}

static void test_typing_keeps_the_diffs_scroll(Driver *driver) {
  const char *chain = "from tvm import te\n"
                      "X = te.placeholder((8,))\n"
                      "for n in range(12):\n"
                      "    X = te.compute((8,), lambda i: X[i] * 2, name=f'X{n}')\n";
  driver_open(driver, driver_write(driver, "chain.py", chain, -1));
  driver_click_in_text(driver, driver_editor(driver), "import");
  GtkAdjustment *scroll =
      gtk_scrollable_get_vadjustment(driver_find(driver->window, LS_TYPE_DIFF_CANVAS));
  gtk_adjustment_set_value(scroll, 60);
  driver_send(driver, "key End type '  # so'");
  g_assert_cmpfloat(gtk_adjustment_get_value(scroll), ==, 60);
}

static void test_question_before_discarding(Driver *driver) {
  const char *path = driver_open_fixture(driver, "schedules/blur.py");
  type_at_end(driver, "# first");
  driver_press(driver, "ctrl+w");
  driver_click(driver, "Cancel");
  assert_contains(driver_text(driver, driver_editor(driver)), "# first");

  driver_open(driver, path);
  driver_click(driver, "Discard");
  g_assert_null(strstr(driver_text(driver, driver_editor(driver)), "# first"));

  type_at_end(driver, "# second");
  driver_press(driver, "ctrl+w");
  g_assert_true(driver_shows("Save Changes?"));
  driver_click(driver, "Save");
  g_assert_null(driver->window);
  assert_contains(driver_read(driver, path), "# second");
}

void add_editing_tests(void) {
  driver_add("/editing/cursor-selects-step", test_cursor_selects_step);
  driver_add("/editing/timeline-follows-text", test_timeline_follows_text);
  driver_add("/editing/colours-follow-the-content", test_colours_follow_the_content);
  driver_add("/editing/colours-follow-the-style", test_colours_follow_the_style);
  driver_add("/editing/save", test_save);
  driver_add("/editing/save-keeps-another-programs-change",
             test_save_keeps_another_programs_change);
  driver_add_with_file_dialog("/editing/file-dialogs", test_file_dialogs);
  driver_add("/editing/reload", test_reload);
  driver_add("/editing/reload-keeps-the-place", test_reload_keeps_the_place);
  driver_add("/editing/typing-keeps-the-diffs-scroll", test_typing_keeps_the_diffs_scroll);
  driver_add("/editing/question-before-discarding", test_question_before_discarding);
}
