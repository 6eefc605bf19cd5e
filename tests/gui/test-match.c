/* The Match view: the inspector, and the search for where an intrinsic fits. */
#include "app/gui/match/inspector.h"
#include "tests/gui/driver.h"

static GtkLabel *find_label(GtkWidget *widget, const char *text) {
  if (GTK_IS_LABEL(widget) && g_str_equal(gtk_label_get_text(GTK_LABEL(widget)), text))
    return GTK_LABEL(widget);
  GtkLabel *found = NULL;
  for (GtkWidget *child = gtk_widget_get_first_child(widget); child && !found;
       child = gtk_widget_get_next_sibling(child))
    found = find_label(child, text);
  return found;
}

static void test_inspector(Driver *driver) {
  driver_open_fixture(driver, "tensorize/tile-product.py");
  driver_click(driver, "Inspect");
  LsInspector *inspector = driver_find(driver->window, LS_TYPE_INSPECTOR);
  g_assert_true(driver_shows("✕ extents") && driver_shows("✓ types"));
  g_assert_true(driver_shows("with step 2: split n by 4"));

  GtkLabel *axis = find_label(GTK_WIDGET(inspector), "vn_i = spatial(4, n_1)");
  driver_click_at(driver, axis, 10, 6);
  g_assert_cmpstr(ls_inspector_get_lit(inspector, FALSE), ==, "vy");
  driver_click_at(driver, find_label(GTK_WIDGET(inspector), "vx = spatial(4, x)"), 6, 6);
  g_assert_cmpstr(ls_inspector_get_lit(inspector, TRUE), ==, "vm_i");

  ls_document_set_step(driver->document, 1);
  driver_settle(driver);
  g_assert_true(driver_shows("No Intrinsic at This Step"));
}

static void test_fit(Driver *driver) {
  const char *fixture =
      driver_read(driver, driver_open_fixture(driver, "tensorize/tile-product.py"));
  driver_open(driver, driver_write(driver, "unscheduled.py", fixture,
                                   strstr(fixture, "block = sch.get_block") - fixture));
  driver_press(driver, "ctrl+5");
  driver_click(driver, "Find");
  g_assert_true(driver_shows("sch.split(n, [None, 2])"));
  driver_click(driver, "Add to Script");
  assert_contains(driver_text(driver, driver_editor(driver)), "sch.tensorize(m_1, \"mma_4x2x8\")");
  const LsTimeline *timeline = ls_document_get_timeline(driver->document);
  g_assert_cmpstr(ls_list_last(timeline->steps)->title, ==, "tensorize m_1 with mma_4x2x8");
  g_assert_cmpint(ls_timeline_count(timeline, LS_SEVERITY_ERROR), ==, 0);
}

void add_match_tests(void) {
  driver_add("/match/inspector", test_inspector);
  driver_add("/match/fit", test_fit);
}
