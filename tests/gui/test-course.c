/* Taking lessons, and exporting a report. */
#include "app/gui/course/figure-view.h"
#include "app/gui/screenshot.h"
#include "app/gui/window/window-private.h"
#include "tests/gui/driver.h"
#include "tests/support/support.h"

static LsProgress saved_progress(Driver *driver, const char *name) {
  LsCourse *course = ls_built_in_course();
  const char *path = ls_progress_path(driver->arena, course, ls_course_find(course, name));
  return ls_progress_read(driver->arena, path, NULL);
}

static void open_lesson(Driver *driver, const char *name) {
  g_assert_true(ls_window_open_course(driver->window, NULL, name, NULL));
  driver_settle(driver);
}

static void test_finishing_a_lesson(Driver *driver) {
  driver_click(driver, "Learn Scheduling");
  g_assert_true(driver_shows("Fusing kernels"));
  driver_press(driver, "Return");
  g_assert_true(driver_shows("Lesson 1 of"));
  g_assert_true(driver_shows("Y lies in loops of 4 × 6"));
  g_assert_true(driver_shows("0 of 2 met"));

  driver_send(driver, "type 'one = sch.fuse(i, j)'");
  driver_press(driver, "Return");
  g_assert_true(driver_shows("1 of 2 met"));
  g_assert_false(driver_shows("Next Lesson"));
  driver_send(driver, "type 'sch.parallel(one)'");
  g_assert_true(driver_shows("Lesson finished"));
  g_assert_true(saved_progress(driver, "loops-and-blocks").is_finished);

  driver_click(driver, "Next Lesson");
  g_assert_true(driver_shows("Split and tails"));
  assert_contains(saved_progress(driver, "loops-and-blocks").text, "sch.parallel(one)");
  g_assert_null(saved_progress(driver, "split-and-tails").text);
  gtk_widget_activate_action(GTK_WIDGET(driver->window), "win.course", NULL);
  driver_settle(driver);
  driver_click(driver, "Loops and blocks");
  assert_contains(driver_text(driver, driver_editor(driver)), "sch.parallel(one)");
}

static void test_hints_and_solution(Driver *driver) {
  open_lesson(driver, "reorder-and-locality");
  driver_click(driver, "Hint");
  g_assert_true(driver_shows("Hint 1 of 3"));
  g_assert_false(driver_shows("Hint 2 of 3"));
  driver_click(driver, "Another Hint");
  driver_click(driver, "Another Hint");
  driver_click(driver, "Show the Solution");
  driver_click(driver, "Put It in the Script");
  g_assert_true(driver_shows("Lesson finished"));
  driver_press(driver, "ctrl+z");
  g_assert_true(driver_shows("0 of 2 met"));
  LsProgress progress = saved_progress(driver, "reorder-and-locality");
  g_assert_cmpint(progress.n_hints, ==, 3);
  g_assert_true(progress.is_finished && progress.saw_solution);
}

/* The script is kept without a question, and nothing of the next input gets into it. */
static void test_leaving_a_lesson(Driver *driver) {
  open_lesson(driver, "tiling");
  driver_send(driver, "type '# mine'");
  driver_open(driver, driver_write(driver, "other.py", "x = 1\n", -1));
  g_assert_false(driver_shows("Goals"));
  g_assert_true(g_str_has_suffix(saved_progress(driver, "tiling").text, "# mine"));
}

static void test_progress_that_cannot_be_saved(Driver *driver) {
  g_autofree char *obstacle = g_build_filename(g_get_user_data_dir(), "loopscope", NULL);
  g_assert_cmpint(g_mkdir_with_parents(g_get_user_data_dir(), 0700), ==, 0);
  g_assert_true(g_file_set_contents(obstacle, "", 0, NULL));
  open_lesson(driver, "tiling");
  driver_send(driver, "type '#'");
  driver_press(driver, "ctrl+w");
  g_assert_true(driver_shows("Your progress is not saved"));
  g_assert_true(driver_shows("Save Changes?"));
  driver_click(driver, "Cancel");
}

static void test_from_a_diagnostic(Driver *driver) {
  driver_open_fixture(driver, "stages/half-precision-sum.py");
  driver_click(driver, "Lesson");
  GtkApplication *application = gtk_window_get_application(GTK_WINDOW(driver->window));
  GList *windows = gtk_application_get_windows(application);
  g_assert_cmpuint(g_list_length(windows), ==, 2);
  LsWindow *other = windows->data == driver->window ? windows->next->data : windows->data;
  ls_window_settle(GTK_WINDOW(other));
  g_assert_cmpstr(ls_tutor_get_lesson(other->tutor)->name, ==, "mixed-precision");
  gtk_window_destroy(GTK_WINDOW(other));
}

static void test_teachers_folder(Driver *driver) {
  const char *sample = driver_read(driver, ls_test_path("fixtures/course/lessons/1-unrolling.md"));
  driver_write(driver, "1-good.md", sample, -1);
  driver_write(driver, "2-bad.md", "---\nformat: 1\ntitel: <b>\n---\n", -1);
  g_assert_true(ls_window_open_course(driver->window, driver->folder, NULL, NULL));
  driver_settle(driver);
  g_assert_true(driver_shows("2-bad.md:3: titel is no key here"));
  driver_click(driver, "Unrolling");
  g_assert_true(driver_shows("Lesson 1 of 1"));
  GtkDrawingArea *picture =
      driver_find(driver_find(driver->window, LS_TYPE_FIGURE_VIEW), GTK_TYPE_DRAWING_AREA);
  int height = gtk_drawing_area_get_content_height(picture);
  driver_send(driver, "type 'sch.split(i, [3, 4])'");
  g_assert_true(driver_shows("Y lies in loops of 3 × 4"));
  g_assert_cmpint(gtk_drawing_area_get_content_height(picture), >, height);
}

static void test_exporting_a_report(Driver *driver) {
  driver_open_fixture(driver, "stages/half-precision-sum.py");
  const char *path = ls_format(driver->arena, "%s/out.html", driver->folder);
  gtk_widget_activate_action(GTK_WIDGET(driver->window), "win.export-report", NULL);
  driver_settle(driver);
  driver_choose_file(driver, path);
  assert_contains(driver_read(driver, path), "compute/nested-reduction");
  g_assert_true(driver_shows("Saved out.html"));
}

void add_course_tests(void) {
  driver_add("/course/finishing-a-lesson", test_finishing_a_lesson);
  driver_add("/course/hints-and-solution", test_hints_and_solution);
  driver_add("/course/leaving-a-lesson", test_leaving_a_lesson);
  driver_add("/course/progress-that-cannot-be-saved", test_progress_that_cannot_be_saved);
  driver_add("/course/from-a-diagnostic", test_from_a_diagnostic);
  driver_add("/course/teachers-folder", test_teachers_folder);
  driver_add_with_file_dialog("/course/exporting-a-report", test_exporting_a_report);
}
