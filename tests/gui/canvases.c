#include "tests/gui/canvases.h"

LsDiffCanvas *diff_canvas(Driver *driver) {
  return driver_find(driver->window, LS_TYPE_DIFF_CANVAS);
}

const LsDiffScene *scene_of(Driver *driver) {
  return ls_diff_canvas_get_scene(diff_canvas(driver));
}

const LsStrip *find_strip(Driver *driver, LsStripKind kind) {
  const LsDiffScene *scene = scene_of(driver);
  for (int i = 0; i < scene->strips.strips.len; i++)
    if (scene->strips.strips.items[i].kind == kind)
      return &scene->strips.strips.items[i];
  return NULL;
}

void click_strip(Driver *driver, const LsStrip *strip, int pane, int column) {
  const LsDiffScene *scene = scene_of(driver);
  driver_click_at(driver, diff_canvas(driver),
                  ls_diff_scene_text_x(scene, pane) + (column + 0.5) * scene->char_width,
                  ((strip - scene->strips.strips.items) + 0.5) * scene->strip_height -
                      scene->scroll);
}

void click_in_diff(Driver *driver, int pane, const char *text) {
  const LsDiffScene *scene = scene_of(driver);
  for (int i = 0; i < scene->strips.strips.len; i++) {
    const LsStrip *strip = &scene->strips.strips.items[i];
    const LsLine *line = ls_row_side(&scene->rows.items[strip->row], pane, scene->n_panes)->line;
    if (strip->kind != LS_STRIP_CODE || !line)
      continue;
    LsSlice slice = strip->slices[pane];
    const char *start = line->text + slice.start;
    const char *found = g_strstr_len(start, slice.end - slice.start, text);
    if (found) {
      click_strip(driver, strip, pane, slice.column + (found - start));
      return;
    }
  }
  g_error("the diff does not show `%s`", text);
}

LsGraphCanvas *graph_canvas(Driver *driver) {
  return driver_find(driver->window, LS_TYPE_GRAPH_CANVAS);
}

int find_node(Driver *driver, LsShape shape, const char *title) {
  const LsPicture *picture = ls_graph_canvas_get_picture(graph_canvas(driver));
  for (int i = 0; i < picture->nodes.len; i++)
    if (picture->nodes.items[i].shape == shape && g_str_equal(picture->nodes.items[i].title, title))
      return i;
  g_error("the graph has no node `%s`", title);
}

LsGraphBox locate_node(Driver *driver, LsShape shape, const char *title) {
  return ls_graph_canvas_locate(graph_canvas(driver), find_node(driver, shape, title));
}

void click_node(Driver *driver, LsShape shape, const char *title) {
  LsGraphBox box = locate_node(driver, shape, title);
  driver_click_at(driver, graph_canvas(driver), box.x + box.width / 2, box.y + box.height / 2);
}
