#include "app/gui/diff/diff-canvas.h"

#include "app/gui/document/selection.h"
#include "app/gui/node-view.h"
#include "app/gui/support.h"
#include "render/diff/search.h"

#include <math.h>

#define LINE_GAP 4
#define STRIPS_OF_CONTEXT 4
#define ROWS_ROUND_MATCH 2

struct _LsDiffCanvas {
  GtkWidget parent_instance;
  GtkAdjustment *adjustments[2]; /* by orientation; lines wrap, so only the vertical one moves */
  LsDiffScene scene;
  LsDiags diagnostics;
  guint8 *open;
  GArray *selected;
  GHashTable *layouts;
  LsArena *strips_arena;
  int columns;    /* that the strips were cut for */
  int wanted_row; /* to scroll to once the size is known, or -1 */
};

enum {
  PROP_HADJUSTMENT = 1,
  PROP_VADJUSTMENT,
  PROP_HSCROLL_POLICY,
  PROP_VSCROLL_POLICY,
};

static void node_view_init(LsNodeViewInterface *view);

G_DEFINE_FINAL_TYPE_WITH_CODE(LsDiffCanvas, ls_diff_canvas, GTK_TYPE_WIDGET,
                              G_IMPLEMENT_INTERFACE(GTK_TYPE_SCROLLABLE, NULL)
                                  G_IMPLEMENT_INTERFACE(LS_TYPE_NODE_VIEW, node_view_init))

static void cut_strips(LsDiffCanvas *self) {
  g_clear_pointer(&self->strips_arena, ls_arena_free);
  self->strips_arena = ls_arena_new();
  /* Until it has a width, lines would be cut into a strip for each character. */
  self->columns = self->scene.width > 0 ? ls_diff_scene_columns(&self->scene) : G_MAXINT / 2;
  self->scene.strips = ls_strips_new(self->strips_arena, (LsStripOptions){
                                                             .rows = self->scene.rows,
                                                             .n_panes = self->scene.n_panes,
                                                             .columns = self->columns,
                                                             .open = self->open,
                                                             .diagnostics = self->diagnostics,
                                                         });
}

static void refresh(LsDiffCanvas *self) {
  cut_strips(self);
  gtk_widget_queue_resize(GTK_WIDGET(self));
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void measure_font(LsDiffCanvas *self) {
  g_autoptr(PangoLayout) text = gtk_widget_create_pango_layout(GTK_WIDGET(self), "0");
  int width, height;
  pango_layout_get_size(text, &width, &height);
  self->scene.char_width = MAX(pango_units_to_double(width), 1);
  self->scene.strip_height = PANGO_PIXELS_CEIL(height) + LINE_GAP;
}

static void ls_diff_canvas_size_allocate(GtkWidget *widget, int width, int height,
                                         int baseline G_GNUC_UNUSED) {
  LsDiffCanvas *self = LS_DIFF_CANVAS(widget);
  LsDiffScene *scene = &self->scene;
  scene->width = width;
  scene->height = height;
  measure_font(self);
  if (ls_diff_scene_columns(scene) != self->columns)
    cut_strips(self);

  GtkAdjustment *vertical = self->adjustments[GTK_ORIENTATION_VERTICAL];
  double unit = scene->strip_height, total = (scene->strips.strips.len + 0.5) * unit;
  gtk_adjustment_configure(vertical, gtk_adjustment_get_value(vertical), 0, MAX(total, height),
                           unit, 0.9 * height, height);
  if (self->wanted_row >= 0) {
    double top = scene->strips.starts[self->wanted_row] * unit;
    double context = MIN(STRIPS_OF_CONTEXT * unit, height / 3.0);
    gtk_adjustment_clamp_page(vertical, top - context, top + unit + context);
  }
  self->wanted_row = -1;
}

static void ls_diff_canvas_snapshot(GtkWidget *widget, GtkSnapshot *snapshot) {
  LsDiffCanvas *self = LS_DIFF_CANVAS(widget);
  self->scene.shows_cursor = gtk_widget_has_visible_focus(widget);
  ls_diff_scene_paint(&self->scene, snapshot, gtk_widget_get_pango_context(widget), self->layouts);
}

static void on_scrolled(LsDiffCanvas *self) {
  self->scene.scroll = round(gtk_adjustment_get_value(self->adjustments[GTK_ORIENTATION_VERTICAL]));
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

/* The first row with a label, or else the first that changed. */
static int first_row_of_interest(const LsDiffScene *scene) {
  LS_EACH (strip, scene->strips.strips)
    if (strip.kind == LS_STRIP_LABEL)
      return strip.row;
  for (int row = 0; row < scene->rows.len; row++)
    if (scene->rows.items[row].change != LS_CHANGE_NONE)
      return row;
  return -1;
}

void ls_diff_canvas_show(LsDiffCanvas *self, LsDiffContent content, gboolean stay) {
  LsDiffScene *scene = &self->scene;
  if (!stay || content.rows.len != scene->rows.len) {
    self->open = g_realloc(self->open, content.rows.len + 1);
    memset(self->open, !content.folds, content.rows.len + 1);
    scene->match = -1;
  }
  scene->rows = content.rows;
  scene->wanted = content.wanted;
  scene->n_panes = content.n_panes;
  scene->anchor = scene->cursor = -1;
  scene->cursor_pane = content.n_panes - 1;
  int last_number = 10;
  LS_EACH (row, content.rows)
    last_number = MAX(last_number, MAX(row.before.number, row.after.number));
  scene->digits = (int)log10(last_number) + 1;
  self->diagnostics = content.diagnostics;
  refresh(self);
  self->wanted_row = stay ? -1 : first_row_of_interest(scene);
  if (!stay)
    gtk_adjustment_set_value(self->adjustments[GTK_ORIENTATION_VERTICAL], 0);
}

static int find_definition(const LsDiffScene *scene, LsIds ids) {
  for (int row = 0; row < scene->rows.len; row++) {
    const LsLine *line = scene->rows.items[row].after.line;
    LS_EACH (id, ids)
      if (line && ls_line_defines(line, id))
        return row;
  }
  return -1;
}

void ls_diff_canvas_set_selected(LsDiffCanvas *self, LsIds ids, gboolean reveal) {
  g_array_set_size(self->selected, 0);
  g_array_append_vals(self->selected, ids.items, ids.len);
  self->scene.selected = (LsIds){(LsId *)self->selected->data, ids.len, 0};
  int row = reveal ? find_definition(&self->scene, ids) : -1;
  if (row >= 0) {
    self->open[row] = TRUE;
    self->wanted_row = row;
    refresh(self);
  }
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

static gboolean is_match(const LsDiffScene *scene, int row) {
  const LsDiffRow *pair = &scene->rows.items[row];
  const LsLine *before = pair->change == LS_CHANGE_NONE ? NULL : pair->before.line;
  const LsLine *after = pair->after.line;
  return (after && ls_text_find(after->text, scene->wanted)) ||
         (before && ls_text_find(before->text, scene->wanted));
}

gboolean ls_diff_canvas_go_to_match(LsDiffCanvas *self, int direction) {
  LsDiffScene *scene = &self->scene;
  int count = scene->wanted ? scene->rows.len : 0;
  int start = scene->match < 0 && direction < 0 ? 0 : scene->match;
  for (int distance = 1; distance <= count; distance++) {
    int row = (start + direction * distance + count) % count;
    if (!is_match(scene, row))
      continue;
    int first = MAX(row - ROWS_ROUND_MATCH, 0), end = MIN(row + ROWS_ROUND_MATCH + 1, count);
    memset(self->open + first, TRUE, end - first);
    scene->match = scene->anchor = scene->cursor = self->wanted_row = row;
    refresh(self);
    return TRUE;
  }
  return FALSE;
}

int ls_diff_canvas_count_matches(LsDiffCanvas *self, int *count) {
  int current = -1;
  *count = 0;
  for (int row = 0; self->scene.wanted && row < self->scene.rows.len; row++) {
    current = row == self->scene.match ? *count : current;
    *count += is_match(&self->scene, row);
  }
  return current;
}

const LsDiffScene *ls_diff_canvas_get_scene(LsDiffCanvas *self) {
  return &self->scene;
}

static const LsStrip *strip_at(const LsDiffScene *scene, double y) {
  int index = floor((y + scene->scroll) / scene->strip_height);
  return index >= 0 && index < scene->strips.strips.len ? &scene->strips.strips.items[index] : NULL;
}

static int pane_at(const LsDiffScene *scene, double x) {
  return scene->n_panes == 2 && x >= ls_diff_scene_pane_x(scene, 1);
}

/* The node that the token at @x names, or 0. */
static LsId node_at(LsDiffCanvas *self, const LsStrip *strip, double x) {
  const LsDiffScene *scene = &self->scene;
  int pane = pane_at(scene, x);
  const LsLine *line = ls_row_side(&scene->rows.items[strip->row], pane, scene->n_panes)->line;
  if (!line || strip->kind != LS_STRIP_CODE)
    return 0;
  LsSlice slice = strip->slices[pane];
  g_autoptr(PangoLayout) text = gtk_widget_create_pango_layout(GTK_WIDGET(self), NULL);
  pango_layout_set_text(text, line->text + slice.start, slice.end - slice.start);
  x -= ls_diff_scene_text_x(scene, pane) + slice.column * scene->char_width;
  int index;
  if (pango_layout_xy_to_index(text, pango_units_from_double(x), 0, &index, NULL))
    LS_EACH (token, line->tokens)
      if (token.start <= slice.start + index && slice.start + index < token.end)
        return token.node;
  return 0;
}

/* Opens a fold. On a line it picks @node, or else what the line is about. */
static void activate(LsDiffCanvas *self, const LsStrip *strip, LsId node) {
  if (strip->kind == LS_STRIP_FOLD) {
    memset(self->open + strip->row, TRUE, strip->n_rows);
    refresh(self);
    return;
  }
  const LsDiffRow *row = &self->scene.rows.items[strip->row];
  const LsDiffSide *side = ls_row_side(row, self->scene.cursor_pane, self->scene.n_panes);
  const LsLine *line = side->line;
  if (!node && line && line->kind == LS_LINE_BUFFER && line->subjects.len > 0)
    node = line->subjects.items[0];
  if (!node && line && line->stmt)
    node = line->stmt->id;
  g_signal_emit_by_name(self, "picked", node, side == &row->before);
}

static void on_drag_begin(LsDiffCanvas *self, double x, double y) {
  const LsStrip *strip = strip_at(&self->scene, y);
  gtk_widget_grab_focus(GTK_WIDGET(self));
  self->scene.anchor = self->scene.cursor = strip ? strip->row : -1;
  self->scene.cursor_pane = pane_at(&self->scene, x);
  if (strip)
    activate(self, strip, node_at(self, strip, x));
  else
    g_signal_emit_by_name(self, "picked", 0, FALSE);
}

static LsId node_view_node_at(LsNodeView *view, double x, double y) {
  LsDiffCanvas *self = LS_DIFF_CANVAS(view);
  const LsStrip *strip = strip_at(&self->scene, y);
  return strip ? node_at(self, strip, x) : 0;
}

static void node_view_pick(LsNodeView *view, double x, double y) {
  on_drag_begin(LS_DIFF_CANVAS(view), x, y);
}

static gboolean node_view_locate(LsNodeView *view, LsId node, graphene_rect_t *bounds) {
  const LsDiffScene *scene = &LS_DIFF_CANVAS(view)->scene;
  int row = find_definition(scene, LS_LIST_OF(LsIds, node)), pane = scene->n_panes - 1;
  if (row < 0)
    return FALSE;
  const LsLine *line = scene->rows.items[row].after.line;
  LS_EACH (token, line->tokens) {
    for (int i = scene->strips.starts[row]; i < scene->strips.starts[row + 1]; i++) {
      const LsStrip *strip = &scene->strips.strips.items[i];
      LsSlice slice = strip->slices[pane];
      if (token.node != node || strip->kind != LS_STRIP_CODE || token.start >= slice.end)
        continue;
      glong before = g_utf8_strlen(line->text + slice.start, token.start - slice.start);
      glong length = g_utf8_strlen(line->text + token.start, token.end - token.start);
      *bounds = GRAPHENE_RECT_INIT(
          ls_diff_scene_text_x(scene, pane) + (slice.column + before) * scene->char_width,
          i * scene->strip_height - scene->scroll, length * scene->char_width, scene->strip_height);
      return TRUE;
    }
  }
  return FALSE;
}

static void node_view_init(LsNodeViewInterface *view) {
  view->node_at = node_view_node_at;
  view->pick = node_view_pick;
  view->locate = node_view_locate;
}

static void on_drag_update(LsDiffCanvas *self, double dx G_GNUC_UNUSED, double dy,
                           GtkGestureDrag *drag) {
  double y;
  gtk_gesture_drag_get_start_point(drag, NULL, &y);
  const LsStrip *strip = strip_at(&self->scene, y + dy);
  if (strip && self->scene.anchor >= 0)
    self->scene.cursor = strip->row;
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void on_motion(LsDiffCanvas *self, double x, double y) {
  const LsStrip *strip = strip_at(&self->scene, y);
  gboolean is_target = strip && (strip->kind == LS_STRIP_FOLD || node_at(self, strip, x));
  gtk_widget_set_cursor_from_name(GTK_WIDGET(self), is_target ? "pointer" : NULL);
}

static void move_cursor(LsDiffCanvas *self, int direction, gboolean extend) {
  LsDiffScene *scene = &self->scene;
  const LsStrip *top = strip_at(scene, 0);
  if (!top)
    return;
  int row = scene->cursor < 0 ? top->row : scene->cursor + direction;
  /* All the rows of a fold start at one strip. */
  while (direction > 0 && scene->cursor >= 0 && row < scene->rows.len &&
         scene->strips.starts[row] == scene->strips.starts[scene->cursor])
    row++;
  row = CLAMP(row, 0, scene->rows.len - 1);
  scene->cursor = self->wanted_row = scene->strips.strips.items[scene->strips.starts[row]].row;
  if (!extend || scene->anchor < 0)
    scene->anchor = scene->cursor;
  gtk_widget_queue_resize(GTK_WIDGET(self));
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

/* Picks the next or the previous of the nodes that the cursor's line names. */
static void move_along_line(LsDiffCanvas *self, int direction) {
  const LsDiffScene *scene = &self->scene;
  const LsLine *line =
      ls_row_side(&scene->rows.items[scene->cursor], scene->cursor_pane, scene->n_panes)->line;
  g_autoptr(LsArena) arena = ls_arena_new();
  LsIds nodes = {0};
  int current = -1;
  for (int i = 0; line && i < line->tokens.len; i++) {
    LsId node = line->tokens.items[i].node;
    if (!node || ls_ids_contain(nodes, node))
      continue;
    current = ls_ids_contain(scene->selected, node) ? nodes.len : current;
    ls_list_push(arena, &nodes, node);
  }
  if (nodes.len > 0)
    activate(self, &scene->strips.strips.items[scene->strips.starts[scene->cursor]],
             nodes.items[CLAMP(current + direction, 0, nodes.len - 1)]);
}

static gboolean on_key_pressed(LsDiffCanvas *self, guint key, guint code G_GNUC_UNUSED,
                               GdkModifierType modifiers) {
  const LsDiffScene *scene = &self->scene;
  if (key == GDK_KEY_Up || key == GDK_KEY_Down)
    move_cursor(self, key == GDK_KEY_Up ? -1 : 1, modifiers & GDK_SHIFT_MASK);
  else if ((key == GDK_KEY_Left || key == GDK_KEY_Right) && scene->cursor >= 0)
    move_along_line(self, key == GDK_KEY_Left ? -1 : 1);
  else if ((key == GDK_KEY_Return || key == GDK_KEY_space) && scene->cursor >= 0)
    activate(self, &scene->strips.strips.items[scene->strips.starts[scene->cursor]], 0);
  else
    return GDK_EVENT_PROPAGATE;
  return GDK_EVENT_STOP;
}

/* The picked rows, or the whole pane if no more than one is picked, as valid TVMScript lines. */
static void copy(GtkWidget *widget, const char *action G_GNUC_UNUSED,
                 GVariant *parameter G_GNUC_UNUSED) {
  const LsDiffScene *scene = &LS_DIFF_CANVAS(widget)->scene;
  gboolean whole = scene->anchor == scene->cursor;
  int last = whole ? scene->rows.len - 1 : MAX(scene->anchor, scene->cursor);
  g_autoptr(GString) text = g_string_new(NULL);
  for (int i = whole ? 0 : MIN(scene->anchor, scene->cursor); i <= last; i++) {
    const LsDiffRow *row = &scene->rows.items[i];
    const LsLine *line =
        scene->cursor_pane == scene->n_panes - 1 ? row->after.line : row->before.line;
    if (line)
      g_string_append_printf(text, "%*s%s\n", line->indent * LS_INDENT_WIDTH, "", line->text);
  }
  gdk_clipboard_set_text(gtk_widget_get_clipboard(widget), text->str);
}

static void ls_diff_canvas_get_property(GObject *object, guint property, GValue *value,
                                        GParamSpec *spec G_GNUC_UNUSED) {
  if (property > PROP_VADJUSTMENT)
    g_value_set_enum(value, GTK_SCROLL_MINIMUM);
  else
    g_value_set_object(value, LS_DIFF_CANVAS(object)->adjustments[property - PROP_HADJUSTMENT]);
}

static void ls_diff_canvas_set_property(GObject *object, guint property, const GValue *value,
                                        GParamSpec *spec G_GNUC_UNUSED) {
  LsDiffCanvas *self = LS_DIFF_CANVAS(object);
  if (property > PROP_VADJUSTMENT || !g_value_get_object(value))
    return;
  GtkAdjustment **adjustment = &self->adjustments[property - PROP_HADJUSTMENT];
  g_set_object(adjustment, g_value_get_object(value));
  if (property == PROP_VADJUSTMENT)
    ls_watch(*adjustment, "value-changed", on_scrolled, self);
}

static void ls_diff_canvas_finalize(GObject *object) {
  LsDiffCanvas *self = LS_DIFF_CANVAS(object);
  g_clear_object(&self->adjustments[GTK_ORIENTATION_HORIZONTAL]);
  g_clear_object(&self->adjustments[GTK_ORIENTATION_VERTICAL]);
  g_clear_pointer(&self->strips_arena, ls_arena_free);
  g_array_unref(self->selected);
  g_hash_table_unref(self->layouts);
  g_free(self->open);
  G_OBJECT_CLASS(ls_diff_canvas_parent_class)->finalize(object);
}

static void ls_diff_canvas_class_init(LsDiffCanvasClass *klass) {
  GObjectClass *object_class = G_OBJECT_CLASS(klass);
  object_class->get_property = ls_diff_canvas_get_property;
  object_class->set_property = ls_diff_canvas_set_property;
  object_class->finalize = ls_diff_canvas_finalize;
  g_object_class_override_property(object_class, PROP_HADJUSTMENT, "hadjustment");
  g_object_class_override_property(object_class, PROP_VADJUSTMENT, "vadjustment");
  g_object_class_override_property(object_class, PROP_HSCROLL_POLICY, "hscroll-policy");
  g_object_class_override_property(object_class, PROP_VSCROLL_POLICY, "vscroll-policy");
  g_signal_new("picked", LS_TYPE_DIFF_CANVAS, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
               2, G_TYPE_UINT, G_TYPE_BOOLEAN);

  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
  widget_class->size_allocate = ls_diff_canvas_size_allocate;
  widget_class->snapshot = ls_diff_canvas_snapshot;
  gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_DOCUMENT);
  gtk_widget_class_install_action(widget_class, "clipboard.copy", NULL, copy);
  gtk_widget_class_add_binding_action(widget_class, GDK_KEY_c, GDK_CONTROL_MASK, "clipboard.copy",
                                      NULL);
  gtk_widget_class_set_template_from_resource(widget_class, LS_RESOURCE("diff/diff-canvas.ui"));
  gtk_widget_class_bind_template_callback(widget_class, on_drag_begin);
  gtk_widget_class_bind_template_callback(widget_class, on_drag_update);
  gtk_widget_class_bind_template_callback(widget_class, on_motion);
  gtk_widget_class_bind_template_callback(widget_class, on_key_pressed);
}

static void ls_diff_canvas_init(LsDiffCanvas *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
  self->selected = g_array_new(FALSE, FALSE, sizeof(LsId));
  self->layouts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_object_unref);
  self->scene = (LsDiffScene){.n_panes = 1, .match = -1, .anchor = -1, .cursor = -1};
  self->wanted_row = -1;
  measure_font(self);
  ls_watch(adw_style_manager_get_default(), "notify::dark", gtk_widget_queue_draw, self);
}
