#include "app/gui/author/workbench.h"

#include "app/gui/author/attach-bar.h"
#include "app/gui/author/attach-marks.h"
#include "app/gui/author/move-menu.h"
#include "app/gui/author/preview-card.h"
#include "app/gui/support.h"
#include "ir/load/author/describe.h"

#define CARD_MARGIN 8

struct _LsWorkbench {
  AdwBin parent_instance;
  GtkWidget *overlay;
  LsAttachMarks *marks;
  LsAttachBar *bar;
  LsPreviewCard *card; /* these two are NULL until they are needed */
  LsMoveMenu *menu;

  LsAuthor *author;
  gboolean works_on_left; /* so the preview goes on the right */
};

enum {
  PROP_CONTENT = 1
};

G_DEFINE_FINAL_TYPE(LsWorkbench, ls_workbench, ADW_TYPE_BIN)

static gboolean is_on_left(LsWorkbench *self, double x) {
  return x < gtk_widget_get_width(self->overlay) / 2.0;
}

static gboolean place_card(LsWorkbench *self, GtkWidget *card G_GNUC_UNUSED, GdkRectangle *place) {
  int half = gtk_widget_get_width(self->overlay) / 2;
  *place = (GdkRectangle){CARD_MARGIN + (self->works_on_left ? half : 0), CARD_MARGIN,
                          half - 2 * CARD_MARGIN,
                          gtk_widget_get_height(self->overlay) - 2 * CARD_MARGIN};
  return TRUE;
}

static void work_at(LsWorkbench *self, gboolean on_left) {
  if (on_left == self->works_on_left)
    return;
  self->works_on_left = on_left;
  if (self->card && gtk_widget_get_visible(GTK_WIDGET(self->card)))
    gtk_widget_queue_allocate(self->overlay);
}

static void on_motion(LsWorkbench *self, double x, double y) {
  if (!self->menu || !gtk_widget_get_visible(GTK_WIDGET(self->menu)))
    work_at(self, y < gtk_widget_get_height(self->overlay) && is_on_left(self, x));
}

static void make_menu(LsWorkbench *self) {
  if (self->menu)
    return;
  self->menu = g_object_new(LS_TYPE_MOVE_MENU, NULL);
  gtk_widget_set_parent(GTK_WIDGET(self->menu), GTK_WIDGET(self));
  ls_move_menu_bind(self->menu, self->author);
}

static void on_preview_changed(LsWorkbench *self) {
  if (self->card || !ls_author_get_preview(self->author))
    return;
  self->card = g_object_new(LS_TYPE_PREVIEW_CARD, NULL);
  gtk_overlay_add_overlay(GTK_OVERLAY(self->overlay), GTK_WIDGET(self->card));
  ls_preview_card_bind(self->card, self->author);
}

/* The menu opens away from the middle, to leave the other half to the preview. */
static void open_menu(LsWorkbench *self, GdkRectangle anchor, const char *move) {
  const char *obstacle = ls_author_get_obstacle(self->author);
  if (obstacle) {
    ls_toast(GTK_WIDGET(self), obstacle);
    return;
  }
  make_menu(self);
  work_at(self, is_on_left(self, anchor.x));
  gtk_widget_set_halign(GTK_WIDGET(self->menu),
                        self->works_on_left ? GTK_ALIGN_END : GTK_ALIGN_START);
  gtk_popover_set_pointing_to(GTK_POPOVER(self->menu), &anchor);
  ls_move_menu_open(self->menu, move);
}

void ls_workbench_show_moves(LsWorkbench *self, const char *move) {
  LsIds selected = ls_document_get_selected_ids(ls_author_get_document(self->author));
  graphene_rect_t node;
  if (selected.len == 0 || !ls_attach_marks_locate(self->marks, selected.items[0], &node))
    node = GRAPHENE_RECT_INIT(gtk_widget_get_width(self->overlay) / 2.0f + CARD_MARGIN, 40, 1, 1);
  open_menu(self,
            (GdkRectangle){(int)node.origin.x, (int)node.origin.y, (int)node.size.width,
                           (int)node.size.height},
            move);
}

static void on_secondary_click(LsWorkbench *self, int count G_GNUC_UNUSED, double x, double y,
                               GtkGesture *click) {
  if (!ls_attach_marks_pick(self->marks, x, y))
    return;
  gtk_gesture_set_state(click, GTK_EVENT_SEQUENCE_CLAIMED);
  if (ls_document_get_selection(ls_author_get_document(self->author)))
    open_menu(self, (GdkRectangle){(int)x, (int)y - 8, 1, 16}, NULL);
}

void ls_workbench_focus_view(LsWorkbench *self) {
  ls_attach_marks_focus(self->marks);
}

void ls_workbench_focus_attach_points(LsWorkbench *self) {
  work_at(self, FALSE);
  if (!ls_attach_bar_focus(self->bar))
    ls_toast(GTK_WIDGET(self), "Select a block that can be attached first.");
}

/* A node that the step did away with is described as it was before. */
static LsStrings describe(LsWorkbench *self, LsArena *arena, LsId node) {
  LsDocument *document = ls_author_get_document(self->author);
  const LsTimeline *timeline = ls_document_get_timeline(document);
  int step = ls_document_get_step(document);
  LsDescription description = ls_describe_node(arena, timeline, step, node);
  if (!description.title)
    description = ls_describe_node(arena, timeline, timeline->steps.items[step]->parent, node);
  LsStrings lines = {0};
  if (!description.title)
    return lines;
  ls_list_push(arena, &lines, ls_description_text(arena, description));
  LsAttachPoints refused = ls_author_get_refused_points(self->author);
  LS_EACH (point, refused)
    if (point.loop == node)
      ls_list_push(arena, &lines,
                   ls_format(arena, "\nno `%s` here: %s", point.move, point.trial.refusal));
  return lines;
}

static gboolean on_query_tooltip(LsWorkbench *self, int x, int y, gboolean by_keyboard,
                                 GtkTooltip *tooltip) {
  LsDocument *document = ls_author_get_document(self->author);
  LsId node = by_keyboard ? 0 : ls_attach_marks_node_at(self->marks, x, y);
  if (!node || ls_document_get_step(document) < 0 || ls_author_get_preview(self->author))
    return FALSE;
  g_autoptr(LsArena) arena = ls_arena_new();
  LsStrings lines = describe(self, arena, node);
  g_autofree char *markup = ls_message_markup(ls_strings_join(arena, lines, "\n"));
  gtk_tooltip_set_markup(tooltip, markup);
  return lines.len > 0;
}

void ls_workbench_bind(LsWorkbench *self, LsDocument *document) {
  self->author = ls_author_new(document);
  ls_attach_marks_bind(self->marks, self->author);
  ls_attach_bar_bind(self->bar, self->author);
  ls_watch(self->author, "preview-changed", on_preview_changed, self);
}

static void ls_workbench_set_property(GObject *object, guint property G_GNUC_UNUSED,
                                      const GValue *value, GParamSpec *spec G_GNUC_UNUSED) {
  adw_bin_set_child(ADW_BIN(LS_WORKBENCH(object)->marks), g_value_get_object(value));
}

static void ls_workbench_dispose(GObject *object) {
  LsWorkbench *self = LS_WORKBENCH(object);
  if (self->menu)
    gtk_widget_unparent(GTK_WIDGET(g_steal_pointer(&self->menu)));
  G_OBJECT_CLASS(ls_workbench_parent_class)->dispose(object);
  g_clear_object(&self->author);
}

static void ls_workbench_class_init(LsWorkbenchClass *klass) {
  GObjectClass *object_class = G_OBJECT_CLASS(klass);
  object_class->set_property = ls_workbench_set_property;
  object_class->dispose = ls_workbench_dispose;
  g_object_class_install_property(object_class, PROP_CONTENT,
                                  g_param_spec_object("content", NULL, NULL, GTK_TYPE_WIDGET,
                                                      G_PARAM_WRITABLE | G_PARAM_STATIC_STRINGS));
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
  g_type_ensure(LS_TYPE_ATTACH_MARKS);
  g_type_ensure(LS_TYPE_ATTACH_BAR);
  gtk_widget_class_set_template_from_resource(widget_class, LS_RESOURCE("author/workbench.ui"));
  gtk_widget_class_bind_template_child(widget_class, LsWorkbench, overlay);
  gtk_widget_class_bind_template_child(widget_class, LsWorkbench, marks);
  gtk_widget_class_bind_template_child(widget_class, LsWorkbench, bar);
  gtk_widget_class_bind_template_callback(widget_class, place_card);
  gtk_widget_class_bind_template_callback(widget_class, on_motion);
  gtk_widget_class_bind_template_callback(widget_class, on_secondary_click);
  gtk_widget_class_bind_template_callback(widget_class, on_query_tooltip);
}

static void ls_workbench_init(LsWorkbench *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
}
