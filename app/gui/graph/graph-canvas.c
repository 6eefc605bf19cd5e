#include "app/gui/graph/graph-canvas.h"

#include "app/gui/graph/patches.h"
#include "app/gui/node-view.h"
#include "app/gui/support.h"

#include <math.h>

#define MARGIN 20.0
#define LEGEND_ROOM 32.0
#define MIN_SCALE 0.05 /* unless the whole picture needs less */
#define MIN_READABLE_SCALE 0.5
#define READING_SCALE 0.85
#define MAX_SCALE 4.0
#define MAX_FITTED_SCALE 1.15
#define ZOOM_PER_NOTCH 1.2
#define PAN_PER_NOTCH 48.0
#define CLICK_SLACK 4.0
#define MAX_FOUND_RINGS 200

typedef enum {
  FRAMING_AUTOMATIC,
  FRAMING_WHOLE,
  FRAMING_BY_USER,
} Framing;

struct _LsGraphCanvas {
  GtkWidget parent_instance;
  const LsPicture *picture;
  const LsGraphLayout *layout;
  LsPaintedPatches *patches;
  GskRenderNode *legend; /* NULL until it is needed */
  GArray *selected;
  GHashTable *found;
  LsId cursor;

  double scale;
  LsGraphPoint origin; /* of the picture, in the widget */
  Framing framing;
  LsGraphBox framed_size; /* of the widget */

  LsGraphPoint pointer;
  LsGraphPoint drag_origin;
  gboolean has_dragged, is_double_click;
  double pinch_scale;
};

static void node_view_init(LsNodeViewInterface *view);

G_DEFINE_FINAL_TYPE_WITH_CODE(LsGraphCanvas, ls_graph_canvas, GTK_TYPE_WIDGET,
                              G_IMPLEMENT_INTERFACE(LS_TYPE_NODE_VIEW, node_view_init))

static LsGraphBox bounds_of(LsGraphCanvas *self) {
  GtkWidget *widget = GTK_WIDGET(self);
  return (LsGraphBox){0, 0, gtk_widget_get_width(widget), gtk_widget_get_height(widget)};
}

static LsGraphPoint to_picture(LsGraphCanvas *self, double x, double y) {
  return (LsGraphPoint){(x - self->origin.x) / self->scale, (y - self->origin.y) / self->scale};
}

static LsGraphBox to_widget(LsGraphCanvas *self, LsGraphBox box) {
  return (LsGraphBox){self->origin.x + box.x * self->scale, self->origin.y + box.y * self->scale,
                      box.width * self->scale, box.height * self->scale};
}

LsGraphBox ls_graph_canvas_locate(LsGraphCanvas *self, int position) {
  return to_widget(self, self->layout->nodes.items[position]);
}

LsGraphBox ls_graph_canvas_get_view(LsGraphCanvas *self) {
  LsGraphPoint corner = to_picture(self, 0, 0);
  LsGraphBox bounds = bounds_of(self);
  return (LsGraphBox){corner.x, corner.y, bounds.width / self->scale, bounds.height / self->scale};
}

/* In the picture's coordinates. */
static gboolean locate_cursor(LsGraphCanvas *self, LsGraphPoint *centre) {
  LsGraphBox box;
  if (!self->layout || !ls_graph_locate(self->picture, self->layout, self->cursor, &box))
    return FALSE;
  *centre = ls_graph_box_centre(box);
  return TRUE;
}

/* Puts @point of the picture at @place in the widget. */
static void hold(LsGraphCanvas *self, LsGraphPoint point, LsGraphPoint place) {
  self->origin = (LsGraphPoint){place.x - point.x * self->scale, place.y - point.y * self->scale};
  gtk_widget_queue_draw(GTK_WIDGET(self));
  g_signal_emit_by_name(self, "moved");
}

static void pan(LsGraphCanvas *self, double dx, double dy) {
  self->framing = FRAMING_BY_USER;
  hold(self, (LsGraphPoint){0}, (LsGraphPoint){self->origin.x + dx, self->origin.y + dy});
}

void ls_graph_canvas_centre_on(LsGraphCanvas *self, LsGraphPoint point) {
  self->framing = FRAMING_BY_USER;
  hold(self, point, ls_graph_box_centre(bounds_of(self)));
}

static LsGraphBox room_of(LsGraphCanvas *self) {
  LsGraphBox room = ls_graph_box_grown(bounds_of(self), -MARGIN);
  room.height -= LEGEND_ROOM - MARGIN / 2;
  return room;
}

static double fitting_scale(LsGraphCanvas *self) {
  LsGraphBox room = room_of(self);
  return fmin(MAX_FITTED_SCALE, fmin(fmax(room.width, 1) / fmax(self->layout->width, 1),
                                     fmax(room.height, 1) / fmax(self->layout->height, 1)));
}

static void zoom_about(LsGraphCanvas *self, double scale, LsGraphPoint fixed) {
  if (!self->layout)
    return;
  LsGraphPoint held = to_picture(self, fixed.x, fixed.y);
  self->scale = fmax(fmin(scale, MAX_SCALE), fmin(MIN_SCALE, fitting_scale(self)));
  self->framing = FRAMING_BY_USER;
  hold(self, held, fixed);
}

void ls_graph_canvas_zoom(LsGraphCanvas *self, double notches) {
  zoom_about(self, self->scale * pow(ZOOM_PER_NOTCH, notches),
             ls_graph_box_centre(bounds_of(self)));
}

/* The first node with a fault, or else with a mark, or else at all. */
static LsGraphPoint point_of_interest(LsGraphCanvas *self) {
  LsGraphPoint best = {0};
  if (locate_cursor(self, &best))
    return best;
  int best_rank = -1;
  for (int i = 0; i < self->picture->nodes.len; i++) {
    const LsPictureNode *node = &self->picture->nodes.items[i];
    LsGraphPoint centre = ls_graph_box_centre(self->layout->nodes.items[i]);
    int rank = node->fault ? 2 : node->mark != LS_GRAPH_MARK_NONE;
    if (rank > best_rank || (rank == best_rank && centre.y < best.y)) {
      best_rank = rank;
      best = centre;
    }
  }
  return best;
}

/* As near to @wanted as shows no more margin than it must. */
static double centre_within(double wanted, double extent, double room) {
  return extent <= room ? extent / 2 : CLAMP(wanted, room / 2, extent - room / 2);
}

static void frame(LsGraphCanvas *self) {
  if (!self->layout || self->framing == FRAMING_BY_USER)
    return;
  LsGraphBox room = room_of(self);
  self->scale = fitting_scale(self);
  if (self->framing == FRAMING_AUTOMATIC && self->scale < MIN_READABLE_SCALE)
    self->scale = READING_SCALE;
  LsGraphPoint wanted = point_of_interest(self);
  hold(self,
       (LsGraphPoint){centre_within(wanted.x, self->layout->width, room.width / self->scale),
                      centre_within(wanted.y, self->layout->height, room.height / self->scale)},
       ls_graph_box_centre(room));
}

void ls_graph_canvas_fit(LsGraphCanvas *self) {
  self->framing = FRAMING_WHOLE;
  frame(self);
}

void ls_graph_canvas_reset(LsGraphCanvas *self) {
  self->framing = FRAMING_AUTOMATIC;
}

static void store_selected(LsGraphCanvas *self, LsIds selected) {
  g_array_set_size(self->selected, 0);
  g_array_append_vals(self->selected, selected.items, selected.len);
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

static gboolean lies_within(double start, double length, double room) {
  return length > room || (start >= 0 && start + length <= room);
}

void ls_graph_canvas_set_cursor(LsGraphCanvas *self, LsId cursor) {
  self->cursor = cursor;
  gtk_widget_queue_draw(GTK_WIDGET(self));
  LsGraphBox box, bounds = bounds_of(self);
  if (!self->layout || !ls_graph_locate(self->picture, self->layout, cursor, &box))
    return;
  LsGraphBox place = to_widget(self, box);
  if (!ls_graph_boxes_meet(bounds, place) || !lies_within(place.x, place.width, bounds.width) ||
      !lies_within(place.y, place.height, bounds.height))
    hold(self, ls_graph_box_centre(box), ls_graph_box_centre(bounds));
}

LsId ls_graph_canvas_get_cursor(LsGraphCanvas *self) {
  return self->cursor;
}

void ls_graph_canvas_set_selected(LsGraphCanvas *self, LsIds selected) {
  store_selected(self, selected);
  ls_graph_canvas_set_cursor(self, selected.len > 0 ? selected.items[0] : 0);
}

void ls_graph_canvas_set_found(LsGraphCanvas *self, LsIds found) {
  g_hash_table_remove_all(self->found);
  LS_EACH (id, found)
    g_hash_table_add(self->found, GUINT_TO_POINTER(id));
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void forget_painting(LsGraphCanvas *self) {
  ls_patches_clear(self->patches);
  g_clear_pointer(&self->legend, gsk_render_node_unref);
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

void ls_graph_canvas_show(LsGraphCanvas *self, const LsPicture *picture,
                          const LsGraphLayout *layout, LsIds selected) {
  LsGraphPoint centre, place = ls_graph_box_centre(bounds_of(self));
  gboolean was_there = locate_cursor(self, &centre);
  if (was_there)
    place = ls_graph_box_centre(to_widget(self, ls_graph_box_at(centre)));
  self->picture = picture;
  self->layout = layout;
  forget_painting(self);
  store_selected(self, selected);
  if (!locate_cursor(self, &centre))
    self->cursor = selected.len > 0 ? selected.items[0] : 0;
  g_signal_emit_by_name(self, "picture-changed");
  if (!layout)
    return;

  gboolean is_held =
      self->framing == FRAMING_BY_USER ||
      (self->framing == FRAMING_AUTOMATIC && was_there && fitting_scale(self) < MIN_READABLE_SCALE);
  LsGraphBox whole = {0, 0, layout->width, layout->height};
  if (is_held && locate_cursor(self, &centre))
    hold(self, centre, place);
  else if (!ls_graph_boxes_meet(whole, ls_graph_canvas_get_view(self)) &&
           self->framing == FRAMING_BY_USER)
    ls_graph_canvas_centre_on(self, point_of_interest(self));
  else
    frame(self);
}

const LsPicture *ls_graph_canvas_get_picture(LsGraphCanvas *self) {
  return self->picture;
}

const LsGraphLayout *ls_graph_canvas_get_layout(LsGraphCanvas *self) {
  return self->layout;
}

static void ls_graph_canvas_size_allocate(GtkWidget *widget, int width, int height,
                                          int baseline G_GNUC_UNUSED) {
  LsGraphCanvas *self = LS_GRAPH_CANVAS(widget);
  if (width == self->framed_size.width && height == self->framed_size.height)
    return;
  LsGraphPoint centre;
  gboolean had_cursor = /* in view, as when a click on it opens a panel over it */
      locate_cursor(self, &centre) &&
      ls_graph_boxes_meet(self->framed_size, to_widget(self, ls_graph_box_at(centre)));
  self->framed_size = bounds_of(self);
  frame(self);
  if (had_cursor)
    ls_graph_canvas_set_cursor(self, self->cursor);
  g_signal_emit_by_name(self, "moved");
}

static void paint_ring(LsGraphCanvas *self, GtkSnapshot *snapshot, LsShape shape, LsGraphBox box,
                       guint32 colour) {
  LsGraphBox place = ls_graph_box_grown(to_widget(self, box), fmax(MARGIN * self->scale / 2, 6));
  LsGraphBox bounds = bounds_of(self);
  graphene_rect_t area = GRAPHENE_RECT_INIT(place.x, place.y, place.width, place.height);
  if (!graphene_rect_intersection(&area, &GRAPHENE_RECT_INIT(0, 0, bounds.width, bounds.height),
                                  &area))
    return;
  cairo_t *cr = gtk_snapshot_append_cairo(snapshot, &area);
  cairo_translate(cr, round(self->origin.x), round(self->origin.y));
  cairo_scale(cr, self->scale, self->scale);
  ls_graph_draw_ring(cr, shape, box, colour);
  cairo_destroy(cr);
}

static void paint_ring_of(LsGraphCanvas *self, GtkSnapshot *snapshot, LsId id, guint32 colour) {
  int node = ls_picture_find(self->picture, id), group = ls_picture_find_group(self->picture, id);
  if (node >= 0)
    paint_ring(self, snapshot, self->picture->nodes.items[node].shape,
               self->layout->nodes.items[node], colour);
  else if (group != LS_NO_GROUP && self->picture->folds)
    paint_ring(self, snapshot, LS_SHAPE_LOOP, self->layout->groups.items[group - 1].title, colour);
  else if (group != LS_NO_GROUP)
    paint_ring(self, snapshot, LS_SHAPE_GROUP, self->layout->groups.items[group - 1].frame, colour);
}

static void paint_rings(LsGraphCanvas *self, GtkSnapshot *snapshot, const LsPalette *palette) {
  if (g_hash_table_size(self->found) > 0) {
    g_autoptr(LsArena) arena = ls_arena_new();
    LsIntegers nodes =
        ls_box_index_find(arena, self->layout->node_index, ls_graph_canvas_get_view(self));
    for (int i = 0, n_rings = 0; i < nodes.len && n_rings < MAX_FOUND_RINGS; i++) {
      const LsPictureNode *node = &self->picture->nodes.items[nodes.items[i]];
      if (!g_hash_table_contains(self->found, GUINT_TO_POINTER(node->id)))
        continue;
      paint_ring(self, snapshot, node->shape, self->layout->nodes.items[nodes.items[i]],
                 palette->found);
      n_rings++;
    }
  }
  if (gtk_widget_has_visible_focus(GTK_WIDGET(self)))
    paint_ring_of(self, snapshot, self->cursor, palette->line);
  for (guint i = 0; i < self->selected->len; i++)
    paint_ring_of(self, snapshot, g_array_index(self->selected, LsId, i), palette->selection);
}

static GskRenderNode *new_legend(const LsPicture *picture, const LsPalette *palette) {
  LsGraphBox size = ls_graph_legend_size(picture);
  GskRenderNode *legend = gsk_cairo_node_new(&GRAPHENE_RECT_INIT(0, 0, size.width, size.height));
  cairo_t *cr = gsk_cairo_node_get_draw_context(legend);
  ls_cairo_set_colour(cr, palette->background, 0.85);
  cairo_paint(cr);
  ls_graph_draw_legend(cr, picture, palette);
  cairo_destroy(cr);
  return legend;
}

static void ls_graph_canvas_snapshot(GtkWidget *widget, GtkSnapshot *snapshot) {
  LsGraphCanvas *self = LS_GRAPH_CANVAS(widget);
  if (!self->layout)
    return;
  const LsPalette *palette = ls_palette(ls_is_dark());
  LsGraphBox bounds = bounds_of(self);
  LsGraphLook look = {self->picture,
                      self->layout,
                      palette,
                      {self->scale, self->scale},
                      gtk_widget_get_scale_factor(widget)};
  ls_patches_paint(
      self->patches, snapshot, look,
      (LsGraphBox){-round(self->origin.x), -round(self->origin.y), bounds.width, bounds.height});
  paint_rings(self, snapshot, palette);

  if (!self->legend)
    self->legend = new_legend(self->picture, palette);
  gtk_snapshot_translate(snapshot, &GRAPHENE_POINT_INIT(MARGIN / 2, bounds.height - LEGEND_ROOM));
  gtk_snapshot_append_node(snapshot, self->legend);
}

static gboolean is_foldable(LsGraphCanvas *self, LsId id) {
  int node = id ? ls_picture_find(self->picture, id) : -1;
  return id && self->picture->folds &&
         (node < 0 || self->picture->nodes.items[node].shape == LS_SHAPE_GROUP);
}

static LsId id_at(LsGraphCanvas *self, double x, double y) {
  return self->layout ? ls_graph_id_at(self->picture, self->layout, to_picture(self, x, y)) : 0;
}

static LsId node_view_node_at(LsNodeView *view, double x, double y) {
  LsGraphCanvas *self = LS_GRAPH_CANVAS(view);
  LsId id = id_at(self, x, y);
  return is_foldable(self, id) ? 0 : id;
}

static void node_view_pick(LsNodeView *view, double x, double y) {
  g_signal_emit_by_name(view, "picked", node_view_node_at(view, x, y));
}

static gboolean node_view_locate(LsNodeView *view, LsId node, graphene_rect_t *bounds) {
  LsGraphCanvas *self = LS_GRAPH_CANVAS(view);
  int position = self->layout ? ls_picture_find(self->picture, node) : -1;
  if (position < 0)
    return FALSE;
  LsGraphBox box = ls_graph_canvas_locate(self, position);
  *bounds = GRAPHENE_RECT_INIT(box.x, box.y, box.width, box.height);
  return TRUE;
}

static void node_view_init(LsNodeViewInterface *view) {
  view->node_at = node_view_node_at;
  view->pick = node_view_pick;
  view->locate = node_view_locate;
}

static void on_motion(LsGraphCanvas *self, double x, double y) {
  self->pointer = (LsGraphPoint){x, y};
  if (!self->has_dragged)
    gtk_widget_set_cursor_from_name(GTK_WIDGET(self), id_at(self, x, y) ? "pointer" : NULL);
}

static void on_drag_begin(LsGraphCanvas *self) {
  gtk_widget_grab_focus(GTK_WIDGET(self));
  self->drag_origin = self->origin;
}

static void on_drag_update(LsGraphCanvas *self, double dx, double dy) {
  self->has_dragged |= hypot(dx, dy) > CLICK_SLACK;
  if (!self->has_dragged)
    return;
  gtk_widget_set_cursor_from_name(GTK_WIDGET(self), "grabbing");
  pan(self, self->drag_origin.x + dx - self->origin.x, self->drag_origin.y + dy - self->origin.y);
}

static void on_pressed(LsGraphCanvas *self, int n_presses) {
  self->is_double_click = n_presses == 2;
}

/* The first click of two has folded or unfolded a group already. */
static void click(LsGraphCanvas *self, LsId id) {
  if (self->is_double_click) {
    if (id && id == self->cursor && !is_foldable(self, id))
      g_signal_emit_by_name(self, "activated", id);
    return;
  }
  self->cursor = id;
  g_signal_emit_by_name(self, is_foldable(self, id) ? "activated" : "picked", id);
}

static void on_drag_end(LsGraphCanvas *self, double dx G_GNUC_UNUSED, double dy G_GNUC_UNUSED,
                        GtkGestureDrag *drag) {
  double x, y;
  if (!self->has_dragged && gtk_gesture_drag_get_start_point(drag, &x, &y))
    click(self, id_at(self, x, y));
  self->has_dragged = FALSE;
  gtk_widget_set_cursor(GTK_WIDGET(self), NULL);
}

static gboolean on_scroll(LsGraphCanvas *self, double dx, double dy,
                          GtkEventControllerScroll *scroll) {
  GdkModifierType modifiers =
      gtk_event_controller_get_current_event_state(GTK_EVENT_CONTROLLER(scroll));
  gboolean is_wheel = gtk_event_controller_scroll_get_unit(scroll) == GDK_SCROLL_UNIT_WHEEL;
  double pixels = is_wheel ? PAN_PER_NOTCH : 1;
  if (modifiers & GDK_CONTROL_MASK)
    zoom_about(self, self->scale * pow(ZOOM_PER_NOTCH, -dy * pixels / PAN_PER_NOTCH),
               self->pointer);
  else if (modifiers & GDK_SHIFT_MASK)
    pan(self, -dy * pixels, -dx * pixels);
  else
    pan(self, -dx * pixels, -dy * pixels);
  return GDK_EVENT_STOP;
}

static void on_pinch_begin(LsGraphCanvas *self) {
  self->pinch_scale = self->scale;
}

static void on_pinch(LsGraphCanvas *self, double factor, GtkGesture *pinch) {
  LsGraphPoint centre;
  if (gtk_gesture_get_bounding_box_center(pinch, &centre.x, &centre.y))
    zoom_about(self, self->pinch_scale * factor, centre);
}

/* The nearest node in the direction (@dx, @dy), with those off to a side counting as farther. */
static LsId neighbour(LsGraphCanvas *self, LsGraphPoint start, int dx, int dy) {
  LsId best = self->cursor;
  double least = INFINITY;
  for (int i = 0; i < self->picture->nodes.len; i++) {
    LsGraphPoint end = ls_graph_box_centre(self->layout->nodes.items[i]);
    double ahead = (end.x - start.x) * dx + (end.y - start.y) * dy;
    double aside = fabs((end.x - start.x) * dy - (end.y - start.y) * dx);
    const LsPictureNode *node = &self->picture->nodes.items[i];
    if (node->id && node->mark != LS_GRAPH_MARK_REMOVED && ahead > 1 && ahead + 2 * aside < least) {
      least = ahead + 2 * aside;
      best = node->id;
    }
  }
  return best;
}

static void move_cursor(LsGraphCanvas *self, int dx, int dy) {
  LsGraphPoint from;
  LsId to =
      locate_cursor(self, &from) ? neighbour(self, from, dx, dy) : self->picture->nodes.items[0].id;
  if (is_foldable(self, to))
    ls_graph_canvas_set_cursor(self, to);
  else
    g_signal_emit_by_name(self, "picked", to);
}

static gboolean on_key_pressed(LsGraphCanvas *self, guint key, guint code G_GNUC_UNUSED,
                               GdkModifierType modifiers) {
  int dx = (key == GDK_KEY_Right) - (key == GDK_KEY_Left);
  int dy = (key == GDK_KEY_Down) - (key == GDK_KEY_Up);
  if (!self->layout || self->picture->nodes.len == 0)
    return GDK_EVENT_PROPAGATE;
  if ((key == GDK_KEY_Return || key == GDK_KEY_space) && self->cursor)
    g_signal_emit_by_name(self, "activated", self->cursor);
  else if (!dx && !dy)
    return GDK_EVENT_PROPAGATE;
  else if (modifiers & GDK_SHIFT_MASK)
    pan(self, -dx * PAN_PER_NOTCH, -dy * PAN_PER_NOTCH);
  else
    move_cursor(self, dx, dy);
  return GDK_EVENT_STOP;
}

static void ls_graph_canvas_unmap(GtkWidget *widget) {
  ls_patches_clear(LS_GRAPH_CANVAS(widget)->patches);
  GTK_WIDGET_CLASS(ls_graph_canvas_parent_class)->unmap(widget);
}

static void ls_graph_canvas_finalize(GObject *object) {
  LsGraphCanvas *self = LS_GRAPH_CANVAS(object);
  ls_patches_free(self->patches);
  g_clear_pointer(&self->legend, gsk_render_node_unref);
  g_array_unref(self->selected);
  g_hash_table_unref(self->found);
  G_OBJECT_CLASS(ls_graph_canvas_parent_class)->finalize(object);
}

static void ls_graph_canvas_class_init(LsGraphCanvasClass *klass) {
  G_OBJECT_CLASS(klass)->finalize = ls_graph_canvas_finalize;
  g_signal_new("picked", LS_TYPE_GRAPH_CANVAS, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
               1, G_TYPE_UINT);
  g_signal_new("activated", LS_TYPE_GRAPH_CANVAS, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
               G_TYPE_NONE, 1, G_TYPE_UINT);
  ls_add_signal(LS_TYPE_GRAPH_CANVAS, "moved");
  ls_add_signal(LS_TYPE_GRAPH_CANVAS, "picture-changed");
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
  widget_class->size_allocate = ls_graph_canvas_size_allocate;
  widget_class->unmap = ls_graph_canvas_unmap;
  widget_class->snapshot = ls_graph_canvas_snapshot;
  gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_IMG);
  gtk_widget_class_set_template_from_resource(widget_class, LS_RESOURCE("graph/graph-canvas.ui"));
  gtk_widget_class_bind_template_callback(widget_class, on_motion);
  gtk_widget_class_bind_template_callback(widget_class, on_pressed);
  gtk_widget_class_bind_template_callback(widget_class, on_drag_begin);
  gtk_widget_class_bind_template_callback(widget_class, on_drag_update);
  gtk_widget_class_bind_template_callback(widget_class, on_drag_end);
  gtk_widget_class_bind_template_callback(widget_class, on_scroll);
  gtk_widget_class_bind_template_callback(widget_class, on_pinch_begin);
  gtk_widget_class_bind_template_callback(widget_class, on_pinch);
  gtk_widget_class_bind_template_callback(widget_class, on_key_pressed);
}

static void ls_graph_canvas_init(LsGraphCanvas *self) {
  self->selected = g_array_new(FALSE, FALSE, sizeof(LsId));
  self->scale = 1;
  self->found = g_hash_table_new(NULL, NULL);
  self->patches = ls_patches_new();
  gtk_widget_init_template(GTK_WIDGET(self));
  ls_watch(adw_style_manager_get_default(), "notify::dark", forget_painting, self);
}
