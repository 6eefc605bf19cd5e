#include "app/gui/graph-canvas.h"

#include "app/gui/node-view.h"
#include "app/gui/support.h"
#include "render/draw/draw.h"

#include <math.h>

#define MARGIN 20.0
#define LEGEND_ROOM 32.0
#define MIN_SCALE 0.002
#define MAX_SCALE 4.0
#define MAX_FITTED_SCALE 1.15
#define ZOOM_PER_NOTCH 1.2
#define PAN_PER_NOTCH 48.0
#define CLICK_SLACK 4.0

struct _LsGraphCanvas {
  GtkWidget parent_instance;
  const LsPicture *picture;
  const LsGraphLayout *layout;
  GArray *selected;

  double scale;
  LsGraphPoint origin; /* of the picture, in the widget */
  gboolean fitted;

  LsGraphPoint pointer;
  LsGraphPoint drag_origin;
  gboolean has_dragged;
  double pinch_scale;
};

static void node_view_init(LsNodeViewInterface *view);

G_DEFINE_FINAL_TYPE_WITH_CODE(LsGraphCanvas, ls_graph_canvas, GTK_TYPE_WIDGET,
                              G_IMPLEMENT_INTERFACE(LS_TYPE_NODE_VIEW, node_view_init))

static LsGraphPoint centre_of(LsGraphBox box) {
  return (LsGraphPoint){box.x + box.width / 2, box.y + box.height / 2};
}

static LsGraphBox bounds_of(LsGraphCanvas *self) {
  GtkWidget *widget = GTK_WIDGET(self);
  return (LsGraphBox){0, 0, gtk_widget_get_width(widget), gtk_widget_get_height(widget)};
}

static LsGraphPoint to_picture(LsGraphCanvas *self, double x, double y) {
  return (LsGraphPoint){(x - self->origin.x) / self->scale, (y - self->origin.y) / self->scale};
}

LsGraphBox ls_graph_canvas_locate(LsGraphCanvas *self, int position) {
  LsGraphBox box = self->layout->nodes.items[position];
  return (LsGraphBox){self->origin.x + box.x * self->scale, self->origin.y + box.y * self->scale,
                      box.width * self->scale, box.height * self->scale};
}

static int selected_position(LsGraphCanvas *self) {
  if (!self->layout || self->selected->len == 0)
    return -1;
  return ls_picture_find(self->picture, g_array_index(self->selected, LsId, 0));
}

static void pan(LsGraphCanvas *self, double dx, double dy) {
  self->origin.x += dx;
  self->origin.y += dy;
  self->fitted = FALSE;
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void bring_node_to(LsGraphCanvas *self, int position, LsGraphPoint place) {
  LsGraphPoint now = centre_of(ls_graph_canvas_locate(self, position));
  pan(self, place.x - now.x, place.y - now.y);
}

static void zoom_about(LsGraphCanvas *self, double scale, LsGraphPoint fixed) {
  LsGraphPoint held = to_picture(self, fixed.x, fixed.y);
  self->scale = CLAMP(scale, MIN_SCALE, MAX_SCALE);
  pan(self, fixed.x - held.x * self->scale - self->origin.x,
      fixed.y - held.y * self->scale - self->origin.y);
}

void ls_graph_canvas_zoom(LsGraphCanvas *self, double notches) {
  zoom_about(self, self->scale * pow(ZOOM_PER_NOTCH, notches), centre_of(bounds_of(self)));
}

void ls_graph_canvas_fit(LsGraphCanvas *self) {
  self->fitted = TRUE;
  if (!self->layout)
    return;
  LsGraphBox room = bounds_of(self);
  room.height -= LEGEND_ROOM - MARGIN / 2;
  double scale = fmin((room.width - 2 * MARGIN) / fmax(self->layout->width, 1),
                      (room.height - 2 * MARGIN) / fmax(self->layout->height, 1));
  self->scale = CLAMP(scale, MIN_SCALE, MAX_FITTED_SCALE);
  self->origin = (LsGraphPoint){round((room.width - self->layout->width * self->scale) / 2),
                                round((room.height - self->layout->height * self->scale) / 2)};
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void store_selected(LsGraphCanvas *self, LsIds selected) {
  g_array_set_size(self->selected, 0);
  g_array_append_vals(self->selected, selected.items, selected.len);
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

void ls_graph_canvas_set_selected(LsGraphCanvas *self, LsIds selected) {
  store_selected(self, selected);
  int position = selected_position(self);
  if (position < 0 || self->fitted)
    return;
  LsGraphPoint centre = centre_of(ls_graph_canvas_locate(self, position));
  if (!ls_graph_boxes_meet(bounds_of(self), (LsGraphBox){centre.x, centre.y, 0, 0}))
    bring_node_to(self, position, centre_of(bounds_of(self)));
}

void ls_graph_canvas_show(LsGraphCanvas *self, const LsPicture *picture,
                          const LsGraphLayout *layout, LsIds selected) {
  int held = selected_position(self);
  LsGraphPoint place = centre_of(held >= 0 ? ls_graph_canvas_locate(self, held) : bounds_of(self));
  self->picture = picture;
  self->layout = layout;
  store_selected(self, selected);
  if (self->fitted)
    ls_graph_canvas_fit(self);
  else if (selected_position(self) >= 0)
    bring_node_to(self, selected_position(self), place);
}

const LsPicture *ls_graph_canvas_get_picture(LsGraphCanvas *self) {
  return self->picture;
}

static void ls_graph_canvas_size_allocate(GtkWidget *widget, int width G_GNUC_UNUSED,
                                          int height G_GNUC_UNUSED, int baseline G_GNUC_UNUSED) {
  LsGraphCanvas *self = LS_GRAPH_CANVAS(widget);
  if (self->fitted)
    ls_graph_canvas_fit(self);
}

static void ls_graph_canvas_snapshot(GtkWidget *widget, GtkSnapshot *snapshot) {
  LsGraphCanvas *self = LS_GRAPH_CANVAS(widget);
  if (!self->layout)
    return;
  const LsPalette *palette = ls_palette(ls_is_dark());
  LsGraphBox bounds = bounds_of(self);
  cairo_t *cr =
      gtk_snapshot_append_cairo(snapshot, &GRAPHENE_RECT_INIT(0, 0, bounds.width, bounds.height));
  cairo_save(cr);
  cairo_translate(cr, self->origin.x, self->origin.y);
  cairo_scale(cr, self->scale, self->scale);
  ls_graph_draw(cr, self->picture, self->layout, palette,
                (LsIds){(LsId *)self->selected->data, self->selected->len, 0});
  cairo_restore(cr);

  cairo_translate(cr, MARGIN / 2, bounds.height - LEGEND_ROOM);
  LsGraphBox legend = ls_graph_legend_size(self->picture);
  cairo_rectangle(cr, 0, 0, legend.width, legend.height);
  ls_cairo_set_colour(cr, palette->background, 0.85);
  cairo_fill(cr);
  ls_graph_draw_legend(cr, self->picture, palette);
  cairo_destroy(cr);
}

static LsId id_at(LsGraphCanvas *self, double x, double y) {
  return self->layout ? ls_graph_id_at(self->picture, self->layout, to_picture(self, x, y)) : 0;
}

static LsId node_view_node_at(LsNodeView *view, double x, double y) {
  return id_at(LS_GRAPH_CANVAS(view), x, y);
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

static void on_drag_end(LsGraphCanvas *self, double dx G_GNUC_UNUSED, double dy G_GNUC_UNUSED,
                        GtkGestureDrag *drag) {
  double x, y;
  if (!self->has_dragged && gtk_gesture_drag_get_start_point(drag, &x, &y))
    g_signal_emit_by_name(self, "picked", id_at(self, x, y));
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
static int neighbour(LsGraphCanvas *self, int from, int dx, int dy) {
  LsGraphPoint start = centre_of(self->layout->nodes.items[from]);
  int best = from;
  double least = INFINITY;
  for (int i = 0; i < self->picture->nodes.len; i++) {
    LsGraphPoint end = centre_of(self->layout->nodes.items[i]);
    double ahead = (end.x - start.x) * dx + (end.y - start.y) * dy;
    double aside = fabs((end.x - start.x) * dy - (end.y - start.y) * dx);
    const LsPictureNode *node = &self->picture->nodes.items[i];
    if (node->id && node->mark != LS_GRAPH_MARK_REMOVED && ahead > 1 && ahead + 2 * aside < least) {
      least = ahead + 2 * aside;
      best = i;
    }
  }
  return best;
}

static gboolean on_key_pressed(LsGraphCanvas *self, guint key, guint code G_GNUC_UNUSED,
                               GdkModifierType modifiers) {
  int dx = (key == GDK_KEY_Right) - (key == GDK_KEY_Left);
  int dy = (key == GDK_KEY_Down) - (key == GDK_KEY_Up);
  if ((!dx && !dy) || !self->layout || self->picture->nodes.len == 0)
    return GDK_EVENT_PROPAGATE;
  if (modifiers & GDK_SHIFT_MASK) {
    pan(self, -dx * PAN_PER_NOTCH, -dy * PAN_PER_NOTCH);
  } else {
    int from = selected_position(self);
    int to = from < 0 ? 0 : neighbour(self, from, dx, dy);
    g_signal_emit_by_name(self, "picked", self->picture->nodes.items[to].id);
  }
  return GDK_EVENT_STOP;
}

static void ls_graph_canvas_finalize(GObject *object) {
  g_array_unref(LS_GRAPH_CANVAS(object)->selected);
  G_OBJECT_CLASS(ls_graph_canvas_parent_class)->finalize(object);
}

static void ls_graph_canvas_class_init(LsGraphCanvasClass *klass) {
  G_OBJECT_CLASS(klass)->finalize = ls_graph_canvas_finalize;
  g_signal_new("picked", LS_TYPE_GRAPH_CANVAS, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
               1, G_TYPE_UINT);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
  widget_class->size_allocate = ls_graph_canvas_size_allocate;
  widget_class->snapshot = ls_graph_canvas_snapshot;
  gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_IMG);
  gtk_widget_class_set_template_from_resource(widget_class, LS_RESOURCE("graph-canvas.ui"));
  gtk_widget_class_bind_template_callback(widget_class, on_motion);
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
  self->fitted = TRUE;
  gtk_widget_init_template(GTK_WIDGET(self));
  ls_watch(adw_style_manager_get_default(), "notify::dark", gtk_widget_queue_draw, self);
}
