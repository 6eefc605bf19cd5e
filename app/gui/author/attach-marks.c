#include "app/gui/author/attach-marks.h"

#include "app/gui/node-view.h"
#include "app/gui/support.h"
#include "render/draw/draw.h"

#include <math.h>

#define BADGE_RADIUS 7.5
#define DRAG_SLACK 8.0

struct _LsAttachMarks {
  AdwBin parent_instance;
  LsAuthor *author;
  int hovered;  /* a position among the points, or -1 */
  LsId pressed; /* the node on which a drag may have begun */
  gboolean is_dragging;
  graphene_point_t pointer;
};

G_DEFINE_FINAL_TYPE(LsAttachMarks, ls_attach_marks, ADW_TYPE_BIN)

static GtkWidget *find_view(GtkWidget *widget) {
  if (!gtk_widget_get_mapped(widget))
    return NULL;
  GtkWidget *found = LS_IS_NODE_VIEW(widget) ? widget : NULL;
  for (GtkWidget *child = gtk_widget_get_first_child(widget); child && !found;
       child = gtk_widget_get_next_sibling(child))
    found = find_view(child);
  return found;
}

void ls_attach_marks_focus(LsAttachMarks *self) {
  GtkWidget *view = find_view(GTK_WIDGET(self));
  if (view)
    gtk_widget_grab_focus(view);
  else
    gtk_widget_child_focus(GTK_WIDGET(self), GTK_DIR_TAB_FORWARD);
}

/* The view that is uppermost at a point, which is moved into that view's coordinates. */
static LsNodeView *view_at(LsAttachMarks *self, double *x, double *y) {
  GtkWidget *view = gtk_widget_pick(GTK_WIDGET(self), *x, *y, GTK_PICK_DEFAULT);
  if (!LS_IS_NODE_VIEW(view) ||
      !gtk_widget_translate_coordinates(GTK_WIDGET(self), view, *x, *y, x, y))
    return NULL;
  return LS_NODE_VIEW(view);
}

LsId ls_attach_marks_node_at(LsAttachMarks *self, double x, double y) {
  LsNodeView *view = view_at(self, &x, &y);
  return view ? LS_NODE_VIEW_GET_IFACE(view)->node_at(view, x, y) : 0;
}

gboolean ls_attach_marks_pick(LsAttachMarks *self, double x, double y) {
  LsNodeView *view = view_at(self, &x, &y);
  if (view)
    LS_NODE_VIEW_GET_IFACE(view)->pick(view, x, y);
  return view != NULL;
}

gboolean ls_attach_marks_locate(LsAttachMarks *self, LsId node, graphene_rect_t *bounds) {
  GtkWidget *view = find_view(GTK_WIDGET(self));
  graphene_rect_t visible;
  if (!view || !LS_NODE_VIEW_GET_IFACE(view)->locate(LS_NODE_VIEW(view), node, bounds) ||
      !gtk_widget_compute_bounds(view, GTK_WIDGET(self), &visible))
    return FALSE;
  graphene_rect_offset(bounds, visible.origin.x, visible.origin.y);
  return graphene_rect_intersection(bounds, &visible, bounds);
}

static graphene_point_t badge_centre(graphene_rect_t loop) {
  return GRAPHENE_POINT_INIT(loop.origin.x + loop.size.width + 3, loop.origin.y - 2);
}

/* The position of the point whose badge, or else whose loop too, is at (@x, @y); or -1. */
static int point_at(LsAttachMarks *self, double x, double y, gboolean badge_only) {
  LsAttachPoints points = ls_author_get_points(self->author);
  int found = -1;
  for (int i = 0; i < points.len; i++) {
    graphene_rect_t loop;
    if (!ls_attach_marks_locate(self, points.items[i].loop, &loop))
      continue;
    graphene_point_t badge = badge_centre(loop);
    if (hypot(x - badge.x, y - badge.y) <= BADGE_RADIUS + 1)
      return i;
    graphene_rect_inset(&loop, -3, -1);
    if (!badge_only && graphene_rect_contains_point(&loop, &GRAPHENE_POINT_INIT(x, y)))
      found = i;
  }
  return found;
}

static void hover(LsAttachMarks *self, int position) {
  if (position == self->hovered)
    return;
  self->hovered = position;
  ls_author_preview_point(
      self->author, position < 0 ? NULL : &ls_author_get_points(self->author).items[position]);
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void on_motion(LsAttachMarks *self, double x, double y) {
  self->pointer = GRAPHENE_POINT_INIT(x, y);
  hover(self, point_at(self, x, y, FALSE));
  if (self->is_dragging)
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void on_leave(LsAttachMarks *self) {
  if (self->author)
    hover(self, -1);
}

static void on_points_changed(LsAttachMarks *self) {
  self->hovered = -1;
  if (self->is_dragging)
    on_motion(self, self->pointer.x, self->pointer.y);
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

static gboolean is_block(LsAttachMarks *self, LsId node) {
  g_autoptr(LsArena) arena = ls_arena_new();
  LsDocument *document = ls_author_get_document(self->author);
  LsSelectables nodes = ls_selectables_of_step(arena, ls_document_get_timeline(document),
                                               ls_document_get_step(document));
  LS_EACH (candidate, nodes)
    if (candidate.id == node)
      return candidate.kind == LS_SELECTABLE_BLOCK;
  return FALSE;
}

static void on_drag_begin(LsAttachMarks *self, double x, double y, GtkGesture *drag) {
  int position = point_at(self, x, y, TRUE);
  self->pressed = position < 0 ? ls_attach_marks_node_at(self, x, y) : 0;
  if (position < 0)
    return;
  gtk_gesture_set_state(drag, GTK_EVENT_SEQUENCE_CLAIMED);
  ls_author_commit_point(self->author, &ls_author_get_points(self->author).items[position]);
}

/* Any other drag is left to the view, which pans or picks lines with it. */
static void on_drag_update(LsAttachMarks *self, double dx, double dy, GtkGestureDrag *drag) {
  double x, y;
  gtk_gesture_drag_get_start_point(drag, &x, &y);
  if (self->pressed && hypot(dx, dy) > DRAG_SLACK) {
    LsDocument *document = ls_author_get_document(self->author);
    LsId node = self->pressed;
    self->pressed = 0;
    self->is_dragging =
        ls_script_is_current(ls_document_get_script(document)) && is_block(self, node);
    if (self->is_dragging) {
      gtk_gesture_set_state(GTK_GESTURE(drag), GTK_EVENT_SEQUENCE_CLAIMED);
      if (!ls_ids_contain(ls_document_get_selected_ids(document), node))
        ls_document_select(document, ls_document_get_step(document), node);
    }
  }
  if (self->is_dragging)
    on_motion(self, x + dx, y + dy);
}

static void on_drag_end(LsAttachMarks *self) {
  if (self->is_dragging && self->hovered >= 0)
    ls_author_commit_point(self->author, &ls_author_get_points(self->author).items[self->hovered]);
  self->is_dragging = FALSE;
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

/* White text on a rounded patch, whose left end is centred at @at. */
static void paint_pill(LsAttachMarks *self, GtkSnapshot *snapshot, graphene_point_t at,
                       const char *text) {
  g_autofree char *markup =
      g_markup_printf_escaped("<span size='x-small' weight='bold'>%s</span>", text);
  g_autoptr(PangoLayout) layout = gtk_widget_create_pango_layout(GTK_WIDGET(self), NULL);
  pango_layout_set_markup(layout, markup, -1);
  int width, height;
  pango_layout_get_pixel_size(layout, &width, &height);
  graphene_rect_t bounds =
      GRAPHENE_RECT_INIT(round(at.x - BADGE_RADIUS), round(at.y - BADGE_RADIUS),
                         MAX(width + 8, 2 * BADGE_RADIUS), 2 * BADGE_RADIUS);
  GskRoundedRect shape;
  GdkRGBA fill = ls_rgba(ls_palette(FALSE)->marks[LS_GRAPH_MARK_MOVED], 1);
  gtk_snapshot_push_rounded_clip(snapshot,
                                 gsk_rounded_rect_init_from_rect(&shape, &bounds, BADGE_RADIUS));
  gtk_snapshot_append_color(snapshot, &fill, &bounds);
  gtk_snapshot_pop(snapshot);
  gtk_snapshot_save(snapshot);
  gtk_snapshot_translate(
      snapshot, &GRAPHENE_POINT_INIT(bounds.origin.x + round((bounds.size.width - width) / 2.0),
                                     bounds.origin.y + round((bounds.size.height - height) / 2.0)));
  gtk_snapshot_append_layout(snapshot, layout, &(GdkRGBA){1, 1, 1, 1});
  gtk_snapshot_restore(snapshot);
}

static void paint_outline(GtkSnapshot *snapshot, graphene_rect_t loop, gboolean is_hovered) {
  guint32 colour = ls_palette(ls_is_dark())->marks[LS_GRAPH_MARK_MOVED];
  graphene_rect_inset(&loop, -3, -1);
  graphene_rect_round_extents(&loop, &loop);
  cairo_t *cr = gtk_snapshot_append_cairo(snapshot, &loop);
  cairo_rectangle(cr, loop.origin.x + 1, loop.origin.y + 1, loop.size.width - 2,
                  loop.size.height - 2);
  ls_cairo_set_colour(cr, colour, is_hovered ? 0.25 : 0.08);
  cairo_fill_preserve(cr);
  cairo_set_line_width(cr, 1.5);
  cairo_set_dash(cr, (double[]){3, 2}, is_hovered ? 0 : 2, 0);
  ls_cairo_set_colour(cr, colour, 1);
  cairo_stroke(cr);
  cairo_destroy(cr);
}

static void ls_attach_marks_snapshot(GtkWidget *widget, GtkSnapshot *snapshot) {
  LsAttachMarks *self = LS_ATTACH_MARKS(widget);
  GTK_WIDGET_CLASS(ls_attach_marks_parent_class)->snapshot(widget, snapshot);
  LsAttachPoints points = ls_author_get_points(self->author);
  for (int i = 0; i < points.len; i++) {
    graphene_rect_t loop;
    if (!ls_attach_marks_locate(self, points.items[i].loop, &loop))
      continue;
    g_autofree char *number = g_strdup_printf("%d", i + 1);
    paint_outline(snapshot, loop, i == self->hovered);
    paint_pill(self, snapshot, badge_centre(loop), number);
  }
  LsSelectables selected = ls_document_get_selected(ls_author_get_document(self->author));
  if (self->is_dragging && selected.len > 0)
    paint_pill(self, snapshot, GRAPHENE_POINT_INIT(self->pointer.x + 20, self->pointer.y + 20),
               selected.items[0].name);
}

void ls_attach_marks_bind(LsAttachMarks *self, LsAuthor *author) {
  self->author = g_object_ref(author);
  ls_watch(author, "points-changed", on_points_changed, self);
}

static void ls_attach_marks_dispose(GObject *object) {
  g_clear_object(&LS_ATTACH_MARKS(object)->author);
  G_OBJECT_CLASS(ls_attach_marks_parent_class)->dispose(object);
}

static void ls_attach_marks_class_init(LsAttachMarksClass *klass) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
  G_OBJECT_CLASS(klass)->dispose = ls_attach_marks_dispose;
  widget_class->snapshot = ls_attach_marks_snapshot;
  gtk_widget_class_set_template_from_resource(widget_class, LS_RESOURCE("author/attach-marks.ui"));
  gtk_widget_class_bind_template_callback(widget_class, on_motion);
  gtk_widget_class_bind_template_callback(widget_class, on_leave);
  gtk_widget_class_bind_template_callback(widget_class, on_drag_begin);
  gtk_widget_class_bind_template_callback(widget_class, on_drag_update);
  gtk_widget_class_bind_template_callback(widget_class, on_drag_end);
}

static void ls_attach_marks_init(LsAttachMarks *self) {
  self->hovered = -1;
  gtk_widget_init_template(GTK_WIDGET(self));
}
