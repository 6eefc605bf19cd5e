#include "app/gui/graph/overview.h"

#include "app/gui/graph/patches.h"
#include "app/gui/support.h"

#include <math.h>

/* A long, thin picture is stretched across, or its map would be a line. */
#define LONGEST_SIDE 180.0
#define SHORTEST_SIDE 56.0
#define PADDING 4.0
#define SMALLEST_FRAME 5.0

struct _LsOverview {
  GtkWidget parent_instance;
  LsGraphCanvas *canvas;
  GskRenderNode *map; /* NULL until it is needed */
  LsGraphPoint scale; /* across and down */
  LsGraphBox size;
};

G_DEFINE_FINAL_TYPE(LsOverview, ls_overview, GTK_TYPE_WIDGET)

static gboolean is_needed(LsOverview *self) {
  const LsGraphLayout *layout = ls_graph_canvas_get_layout(self->canvas);
  LsGraphBox view = ls_graph_canvas_get_view(self->canvas);
  return layout && layout->nodes.len > 0 &&
         (view.x > 0 || view.y > 0 || view.x + view.width < layout->width ||
          view.y + view.height < layout->height);
}

/* The view moves while the window is laid out, so the map keeps its place and only goes blank. */
static void on_moved(LsOverview *self) {
  GtkWidget *widget = GTK_WIDGET(self);
  gtk_widget_set_can_target(widget, is_needed(self));
  gtk_widget_queue_draw(widget);
}

static void on_picture_changed(LsOverview *self) {
  const LsGraphLayout *layout = ls_graph_canvas_get_layout(self->canvas);
  g_clear_pointer(&self->map, gsk_render_node_unref);
  if (layout) {
    double width = fmax(layout->width, 1), height = fmax(layout->height, 1);
    double scale = LONGEST_SIDE / fmax(width, height);
    self->size =
        (LsGraphBox){-PADDING, -PADDING, round(fmax(width * scale, SHORTEST_SIDE)) + 2 * PADDING,
                     round(fmax(height * scale, SHORTEST_SIDE)) + 2 * PADDING};
    self->scale = (LsGraphPoint){(self->size.width - 2 * PADDING) / width,
                                 (self->size.height - 2 * PADDING) / height};
    gtk_widget_set_size_request(GTK_WIDGET(self), self->size.width, self->size.height);
  }
  on_moved(self);
}

static void outline(GtkSnapshot *snapshot, graphene_rect_t bounds, float width, GdkRGBA colour) {
  GskRoundedRect shape;
  gsk_rounded_rect_init_from_rect(&shape, &bounds, 0);
  gtk_snapshot_append_border(snapshot, &shape, (float[]){width, width, width, width},
                             (GdkRGBA[]){colour, colour, colour, colour});
}

static void ls_overview_snapshot(GtkWidget *widget, GtkSnapshot *snapshot) {
  LsOverview *self = LS_OVERVIEW(widget);
  if (!is_needed(self))
    return;
  const LsPalette *palette = ls_palette(ls_is_dark());
  if (!self->map)
    self->map = ls_graph_look_paint((LsGraphLook){ls_graph_canvas_get_picture(self->canvas),
                                                  ls_graph_canvas_get_layout(self->canvas), palette,
                                                  self->scale, gtk_widget_get_scale_factor(widget)},
                                    self->size);
  graphene_rect_t bounds = GRAPHENE_RECT_INIT(0, 0, self->size.width, self->size.height);
  gtk_snapshot_append_node(snapshot, self->map);
  outline(snapshot, bounds, 1, ls_rgba(palette->line, 0.6f));

  LsGraphBox view = ls_graph_canvas_get_view(self->canvas);
  LsGraphPoint centre = ls_graph_box_centre(view);
  double width = fmax(view.width * self->scale.x, SMALLEST_FRAME);
  double height = fmax(view.height * self->scale.y, SMALLEST_FRAME);
  graphene_rect_t frame = GRAPHENE_RECT_INIT(round(PADDING + centre.x * self->scale.x - width / 2),
                                             round(PADDING + centre.y * self->scale.y - height / 2),
                                             round(width), round(height));
  if (!graphene_rect_intersection(&frame, &bounds, &frame))
    return;
  GdkRGBA tint = ls_rgba(palette->selection, 0.12f);
  gtk_snapshot_append_color(snapshot, &tint, &frame);
  outline(snapshot, frame, 2, ls_rgba(palette->selection, 1));
}

static void go_to(LsOverview *self, double x, double y) {
  x = CLAMP(x, PADDING, self->size.width - PADDING) - PADDING;
  y = CLAMP(y, PADDING, self->size.height - PADDING) - PADDING;
  ls_graph_canvas_centre_on(self->canvas, (LsGraphPoint){x / self->scale.x, y / self->scale.y});
}

static void on_drag_update(LsOverview *self, double dx, double dy, GtkGestureDrag *drag) {
  double x, y;
  if (gtk_gesture_drag_get_start_point(drag, &x, &y))
    go_to(self, x + dx, y + dy);
}

void ls_overview_bind(LsOverview *self, LsGraphCanvas *canvas) {
  self->canvas = canvas;
  ls_watch(canvas, "moved", on_moved, self);
  ls_watch(canvas, "picture-changed", on_picture_changed, self);
  ls_watch(adw_style_manager_get_default(), "notify::dark", on_picture_changed, self);
  on_picture_changed(self);
}

static void ls_overview_finalize(GObject *object) {
  g_clear_pointer(&LS_OVERVIEW(object)->map, gsk_render_node_unref);
  G_OBJECT_CLASS(ls_overview_parent_class)->finalize(object);
}

static void ls_overview_class_init(LsOverviewClass *klass) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
  G_OBJECT_CLASS(klass)->finalize = ls_overview_finalize;
  widget_class->snapshot = ls_overview_snapshot;
  gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_IMG);
  gtk_widget_class_set_template_from_resource(widget_class, LS_RESOURCE("graph/overview.ui"));
  gtk_widget_class_bind_template_callback(widget_class, go_to);
  gtk_widget_class_bind_template_callback(widget_class, on_drag_update);
}

static void ls_overview_init(LsOverview *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
}
