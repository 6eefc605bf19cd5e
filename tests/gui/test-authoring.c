/* Writing a schedule: by completion, by the menu of primitives, by attach points, by
 * the palette. */
#include "app/gui/node-view.h"
#include "tests/gui/driver.h"

static const char *script_text(Driver *driver) {
  return driver_text(driver, driver_editor(driver));
}

/* blur.py, as far as the tiling of its second pass. */
static const char *open_tiled_blur(Driver *driver) {
  const char *whole = driver_read(driver, driver_open_fixture(driver, "schedules/blur.py"));
  const char *text = ls_strndup(driver->arena, whole, strstr(whole, "\n# Each tile") - whole);
  driver_open(driver, driver_write(driver, "tiled.py", text, -1));
  driver_press(driver, "alt+End");
  return text;
}

/* The last loop or block of that name, in the diff or graph that is on show. */
static graphene_rect_t locate(Driver *driver, const char *name) {
  LsNodeView *view = driver_find(driver->window, LS_TYPE_NODE_VIEW);
  LsSelectables nodes =
      ls_selectables_of_step(driver->arena, ls_document_get_timeline(driver->document),
                             ls_document_get_step(driver->document));
  LsId id = 0;
  LS_EACH (node, nodes)
    if (node.kind <= LS_SELECTABLE_BLOCK && g_str_equal(node.name, name))
      id = node.id;
  graphene_rect_t bounds;
  g_assert_true(LS_NODE_VIEW_GET_IFACE(view)->locate(view, id, &bounds));
  return bounds;
}

static void point_at_node(Driver *driver, const char *name) {
  graphene_rect_t bounds = locate(driver, name);
  driver_point_at(driver, driver_find(driver->window, LS_TYPE_NODE_VIEW),
                  bounds.origin.x + bounds.size.width / 2,
                  bounds.origin.y + bounds.size.height / 2);
}

static void run_command(Driver *driver, const char *words) {
  driver_press(driver, "ctrl+p");
  driver_send(driver, "type --delay 0 '%s'", words);
  driver_press(driver, "Return");
}

static void test_typing_a_split(Driver *driver) {
  const char *before = open_tiled_blur(driver);
  driver_send(driver, "key ctrl+e ctrl+End type --delay 0 'sch.'");
  driver_send(driver, "type --delay 0 spl");
  g_assert_true(driver_shows("(loop, factors, preserve_unit_iters=True"));
  driver_press(driver, "Return");
  driver_send(driver, "type --delay 0 'x_1, [None, 4])'");
  g_assert_cmpstr(script_text(driver) + strlen(before), ==, "sch.split(x_1, [None, 4])");
  assert_step(driver, 4);
  g_assert_true(driver_shows("x_1 split"));
}

static void test_menu_of_primitives(Driver *driver) {
  const char *before = open_tiled_blur(driver);
  point_at_node(driver, "x_1");
  driver_send(driver, "click 3");
  g_assert_true(driver_shows("Loop x_1, after step 3"));
  g_assert_true(driver_shows("No loop stands alone directly inside it"));
  driver_click(driver, "split…");
  g_assert_true(driver_shows("x_1_0, x_1_1 = sch.split(x_1, factors=[None, 8])"));

  driver_send(driver, "type --delay 0 '3, 3'");
  driver_press(driver, "Return");
  g_assert_false(driver_shows("Preview"));
  g_assert_cmpstr(script_text(driver), ==, before);
  driver_send(driver, "key ctrl+a type 4");
  driver_press(driver, "Return");
  g_assert_cmpstr(script_text(driver) + strlen(before), ==,
                  "x_1_0, x_1_1 = sch.split(x_1, factors=[None, 4])\n");
  assert_step(driver, 4);
  g_assert_cmpstr(driver_selected(driver), ==, "x_1_0 x_1_1");
  driver_press(driver, "ctrl+z");
  g_assert_cmpstr(script_text(driver), ==, before);
}

static void test_attaching_with_the_mouse(Driver *driver) {
  const char *before = open_tiled_blur(driver);
  const char *line = "sch.compute_at(sch.get_block(\"rows\"), x_0)\n";
  driver_press(driver, "ctrl+2");
  ls_window_show_view(driver->window, "loops");
  driver_settle(driver);
  point_at_node(driver, "rows");
  driver_send(driver, "mousedown 1 mousemove_relative 0 20");
  g_assert_true(driver_shows("640 B, computed 1.18×"));
  point_at_node(driver, "x_0");
  g_assert_true(driver_shows("rows[10, 16]: 640 B"));
  g_assert_true(driver_shows("Preview · proved"));
  g_assert_cmpstr(script_text(driver), ==, before);
  driver_send(driver, "mouseup 1");
  g_assert_cmpstr(script_text(driver) + strlen(before), ==, line);
  assert_step(driver, 4);

  driver_press(driver, "ctrl+z ctrl+1");
  graphene_rect_t loop = locate(driver, "x_0");
  driver_click_at(driver, driver_find(driver->window, LS_TYPE_NODE_VIEW),
                  loop.origin.x + loop.size.width + 3, loop.origin.y - 2);
  g_assert_cmpstr(script_text(driver) + strlen(before), ==, line);
}

static void test_keyboard_alone(Driver *driver) {
  run_command(driver, "new stages");
  run_command(driver, "select loop y");
  run_command(driver, "tile");
  driver_press(driver, "Return");
  run_command(driver, "select block acc");
  driver_press(driver, "a Right");
  g_assert_true(driver_shows("acc[8, 8]: 256 B, computed once"));
  driver_press(driver, "Return");
  assert_contains(script_text(driver), "s = te.create_schedule(out.op)\n"
                                       "y_outer, x_outer, y_inner, x_inner = "
                                       "s[out].tile(s[out].op.axis[0], s[out].op.axis[1], 8, 8)\n"
                                       "s[acc].compute_at(s[out], x_outer)\n\nprint(");
  driver_press(driver, "Menu");
  g_assert_true(driver_shows("Stage acc, after step 2"));
  driver_press(driver, "Escape");
  run_command(driver, "step tile");
  assert_step(driver, 1);
}

static void test_selecting_along_a_line(Driver *driver) {
  const char *before = open_tiled_blur(driver);
  point_at_node(driver, "y_0");
  driver_send(driver, "click 1");
  driver_press(driver, "Right Right Right Left");
  g_assert_true(driver_shows("Selected: loop y_1 · 8 iterations"));
  run_command(driver, "unroll");
  driver_press(driver, "Return");
  g_assert_cmpstr(script_text(driver) + strlen(before), ==, "sch.unroll(y_1)\n");
}

static void test_tooltip(Driver *driver) {
  open_tiled_blur(driver);
  point_at_node(driver, "y_1");
  while (!driver_shows("made by step 1, split y by 8"))
    g_main_context_iteration(NULL, TRUE);
  g_assert_true(driver_shows("8 iterations, serial"));
}

void add_authoring_tests(void) {
  driver_add("/authoring/typing-a-split", test_typing_a_split);
  driver_add("/authoring/menu-of-primitives", test_menu_of_primitives);
  driver_add("/authoring/attaching-with-the-mouse", test_attaching_with_the_mouse);
  driver_add("/authoring/keyboard-alone", test_keyboard_alone);
  driver_add("/authoring/selecting-along-a-line", test_selecting_along_a_line);
  driver_add("/authoring/tooltip", test_tooltip);
}
