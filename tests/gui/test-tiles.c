/* The Tiles view: sliders, the scrubber, the plot, the flags and the compile pipeline. */
#include "app/gui/tiles/factor-row.h"
#include "app/gui/tiles/flags-popover.h"
#include "app/gui/tiles/grid-pane.h"
#include "app/gui/tiles/plot-pane.h"
#include "app/gui/tiles/program-pane.h"
#include "tests/gui/driver.h"

static LsExplorer *explorer_of(Driver *driver) {
  return ls_window_get_explorer(driver->window);
}

static gint64 tried(Driver *driver, int axis) {
  return ls_explorer_get_trial(explorer_of(driver))->choice.tiles[axis];
}

static LsGridPane *grid_pane(Driver *driver) {
  return driver_find(driver->window, LS_TYPE_GRID_PANE);
}

static const char *heading(Driver *driver) {
  return ls_grid_pane_get_sketch(grid_pane(driver))->title;
}

static gboolean grids_say(Driver *driver, const char *text) {
  const LsSketch *sketch = ls_grid_pane_get_sketch(grid_pane(driver));
  LS_EACH (stroke, sketch->strokes)
    if (g_strcmp0(stroke.text, text) == 0)
      return TRUE;
  return FALSE;
}

static void open_tiles(Driver *driver, const char *fixture) {
  driver_open_fixture(driver, fixture);
  driver_press(driver, "alt+End ctrl+3");
}

/* Takes hold of the knob, and lets go at @share of the way along. */
static void drag(Driver *driver, GtkRange *range, double share) {
  int start, end;
  GdkRectangle trough;
  gtk_range_get_slider_range(range, &start, &end);
  gtk_range_get_range_rect(range, &trough);
  double y = trough.y + trough.height / 2.0;
  driver_point_at(driver, range, (start + end) / 2.0, y);
  driver_send(driver, "mousedown 1");
  driver_point_at(driver, range, trough.x + share * trough.width, y);
  driver_send(driver, "mouseup 1");
}

static void test_slider(Driver *driver) {
  open_tiles(driver, "schedules/blur.py");
  g_assert_true(driver_shows("+8%") && driver_shows("divides 32"));
  driver_click(driver, "Program");
  GtkTextView *program =
      driver_find(driver_find(driver->window, LS_TYPE_PROGRAM_PANE), GTK_TYPE_TEXT_VIEW);
  GtkRange *slider = driver_find(driver_find(driver->window, LS_TYPE_FACTOR_ROW), GTK_TYPE_SCALE);
  drag(driver, slider, 1.05);
  g_assert_cmpint(tried(driver, 0), ==, 32);
  g_assert_true(driver_shows("nothing") && grids_say(driver, "writes [0:32, 0:16]"));

  driver_press(driver, "Page_Down Left Left Left Left"); /* to the divisor 16, and on to 12 */
  g_assert_true(driver_shows("tail of 8") && grids_say(driver, "tail"));
  assert_contains(driver_text(driver, program), "T.where(");
  assert_contains(driver_tagged(driver, program, "changed"), "12");

  const char *before = driver_text(driver, driver_editor(driver));
  driver_click(driver, "Write to Script");
  assert_contains(driver_text(driver, driver_editor(driver)), "sch.split(y, factors=[None, 12])");
  assert_step(driver, 7);
  g_assert_cmpint(ls_explorer_get_study(explorer_of(driver))->current.tiles[0], ==, 12);
  gtk_widget_grab_focus(GTK_WIDGET(driver_editor(driver)));
  driver_press(driver, "ctrl+z");
  g_assert_cmpstr(driver_text(driver, driver_editor(driver)), ==, before);
  g_assert_cmpint(tried(driver, 0), ==, 8);
}

static void test_scrubber(Driver *driver) {
  open_tiles(driver, "stages/sharpen.py");
  assert_contains(heading(driver), "Tile 1 of 12");
  drag(driver, driver_find(grid_pane(driver), GTK_TYPE_SCALE), 1.01);
  g_assert_true(grids_say(driver, "reads [24:34, 32:50]"));

  GtkWidget *canvas = driver_find(grid_pane(driver), GTK_TYPE_DRAWING_AREA);
  const LsGrid *sharp = &ls_list_last(ls_grid_pane_get_grids(grid_pane(driver))->grids);
  double x = ls_grid_axis_place(&sharp->x, 0, 20) + 1, y = ls_grid_axis_place(&sharp->y, 0, 10) + 1;
  driver_point_at(driver, canvas, x, y);
  g_assert_cmpstr(heading(driver), ==, "What sharp[10, 20] is computed from");
  g_assert_true(grids_say(driver, "needs [10:13, 20:23]"));
  driver_click_at(driver, canvas, x, y);
  assert_contains(heading(driver), "Tile 5 of 12");

  driver_press(driver, "Right Right Down");
  g_assert_cmpstr(heading(driver), ==, "What sharp[9, 17] is computed from");
  driver_press(driver, "shift+Return");
  g_assert_cmpstr(driver_selected(driver), ==, "sharp");
  driver_press(driver, "space");
  while (ls_grid_pane_get_grids(grid_pane(driver))->stop.index < 5)
    driver_settle(driver);

  /* A loop that is selected anywhere becomes the level of the tiles. */
  const LsTour *tour = ls_grid_pane_get_grids(grid_pane(driver))->tour;
  LsId rows = ls_list_last(tour->statements).loops.items[1]->stmt->id;
  ls_document_select(driver->document, ls_document_get_step(driver->document), rows);
  driver_settle(driver);
  assert_contains(heading(driver),
                  " of 108"); /* `light`, then eight rows, in each of twelve tiles */
}

static void test_plot(Driver *driver) {
  open_tiles(driver, "schedules/blur.py");
  LsPlotPane *pane = driver_find(driver->window, LS_TYPE_PLOT_PANE);
  LsPlotPoint dearest = ls_plot_pane_get_plot(pane)->points.items[0];
  LS_EACH (point, ls_plot_pane_get_plot(pane)->points)
    dearest = point.candidate->cost.cycles > dearest.candidate->cost.cycles ? point : dearest;
  driver_click_at(driver, driver_find(pane, GTK_TYPE_DRAWING_AREA), dearest.place.x,
                  dearest.place.y);
  g_assert_cmpint(tried(driver, 0), ==, dearest.candidate->choice.tiles[0]);
  g_assert_cmpint(tried(driver, 1), ==, dearest.candidate->choice.tiles[1]);

  driver_click(driver, "AxesReorder picks");
  const LsTileSurvey *survey = ls_explorer_get_survey(explorer_of(driver));
  g_assert_cmpfloat(ls_explorer_get_trial(explorer_of(driver))->estimate.cost.cycles, ==,
                    survey->picks[LS_AXES_REORDER]->pick.cost.cycles);

  const char *path = ls_format(driver->arena, "%s/plot.svg", driver->folder);
  gtk_widget_activate_action(GTK_WIDGET(pane), "tiles.export-plot", "s", "svg");
  driver_settle(driver);
  driver_choose_file(driver, path);
  assert_contains(driver_read(driver, path), "HighPerf picks");
}

static const LsCompilation *compilation_of(Driver *driver) {
  return ls_document_get_timeline(driver->document)->compilation;
}

static void test_compile(Driver *driver) {
  open_tiles(driver, "compile/softmax.py");
  g_assert_null(compilation_of(driver));
  g_assert_true(driver_shows("No split leads to this step"));
  driver_press(driver, "alt+f");
  assert_step(driver, compilation_of(driver)->last_step);
  g_assert_cmpint(compilation_of(driver)->kernels.len, ==, 1);
  driver_click(driver, "Fusion");
  g_assert_true(driver_shows("Fused") && driver_shows(" operators in 1 kernel"));

  gtk_widget_activate_action(GTK_WIDGET(grid_pane(driver)), "tiles.machine", "s", "ascend910b3");
  driver_settle(driver);
  g_assert_true(driver_shows("of 192 KiB"));
  GtkEntry *field = driver_find(driver_find(driver->window, LS_TYPE_FACTOR_ROW), GTK_TYPE_ENTRY);
  driver_click_at(driver, field, 5, 5);
  driver_press(driver, "ctrl+a 7 Return");
  driver_click(driver, "Use These Tiles");
  g_assert_cmpint(compilation_of(driver)->kernels.items[0]->chosen.choice.tiles[0], ==, 7);

  open_tiles(driver, "compile/chain.py");
  g_assert_null(compilation_of(driver));
  g_assert_false(gtk_switch_get_active(driver_find(driver->window, GTK_TYPE_SWITCH)));
}

static void test_flags(Driver *driver) {
  driver_open_fixture(driver, "compile/softmax.py");
  g_action_group_activate_action(G_ACTION_GROUP(driver->window), "compile", NULL);
  driver_settle(driver);
  driver_click(driver, "Flags");
  LsFlagsPopover *popover = driver_find(driver->window, LS_TYPE_FLAGS_POPOVER);
  GtkEditable *string = driver_find(popover, GTK_TYPE_ENTRY);
  driver_click(driver, "HighPerf");
  g_assert_cmpstr(gtk_editable_get_text(string), ==, "--autofuse_att_algorithm=HighPerf");
  g_assert_cmpint(compilation_of(driver)->kernels.items[0]->solution->options.algorithm, ==,
                  LS_HIGH_PERF);

  /* No flag makes the window time anything by itself. */
  gtk_editable_set_text(string, "--autofuse_enable_pgo=true --att_accuracy_level=7");
  g_signal_emit_by_name(string, "activate");
  driver_settle(driver);
  g_assert_cmpstr(gtk_editable_get_text(string), ==, "--autofuse_enable_pgo=true");
  g_assert_true(driver_shows("`7`") || driver_shows(" 7"));
  g_assert_cmpfloat(compilation_of(driver)->kernels.items[0]->chosen.measured_seconds, ==, 0);
  gtk_widget_activate_action(GTK_WIDGET(popover), "flags.copy", NULL);
  g_auto(GValue) copied = G_VALUE_INIT;
  g_value_init(&copied, G_TYPE_STRING);
  gdk_content_provider_get_value(
      gdk_clipboard_get_content(gtk_widget_get_clipboard(GTK_WIDGET(popover))), &copied, NULL);
  g_assert_cmpstr(g_value_get_string(&copied), ==, "--autofuse_enable_pgo=true");
  gtk_popover_popdown(GTK_POPOVER(popover));
}

static void test_measure(Driver *driver) {
  driver_open(driver, driver_write(driver, "tiny.py",
                                   "from tvm import te\n"
                                   "A = te.placeholder((2, 8), name='A')\n"
                                   "B = te.compute((2, 8), lambda i, j: A[i, j] * 2, name='B')\n"
                                   "s = te.create_schedule(B.op)\n"
                                   "s[B].split(B.op.axis[0], 1)\n",
                                   -1));
  driver_press(driver, "ctrl+3");
  GtkWidget *pane = driver_find(driver->window, LS_TYPE_PLOT_PANE);
  gtk_widget_activate_action(pane, "tiles.measure", NULL);
  gtk_widget_activate_action(pane, "tiles.cancel", NULL);
  driver_settle(driver);
  g_assert_cmpint(ls_explorer_get_survey(explorer_of(driver))->measured.len, ==, 0);

  driver_click(driver, "Measure");
  const LsTileSurvey *survey = ls_explorer_get_survey(explorer_of(driver));
  g_assert_cmpint(survey->measured.len, ==, 2);
  LS_EACH (candidate, survey->measured)
    g_assert_cmpfloat(candidate.measured_seconds, >=,
                      survey->picks[LS_PICK_MEASURED]->pick.measured_seconds);
  g_assert_true(driver_shows("measured on this computer"));
  driver_press(driver, "ctrl+1 ctrl+3");
  g_assert_true(ls_explorer_get_survey(explorer_of(driver)) == survey);
}

void add_tiles_tests(void) {
  driver_add("/tiles/slider", test_slider);
  driver_add("/tiles/scrubber", test_scrubber);
  driver_add_with_file_dialog("/tiles/plot", test_plot);
  driver_add("/tiles/compile", test_compile);
  driver_add("/tiles/flags", test_flags);
  driver_add("/tiles/measure", test_measure);
}
