#include "app/gui/author/attach-bar.h"

#include "app/gui/support.h"

struct _LsAttachBar {
  AdwBin parent_instance;
  GtkLabel *heading;
  GtkWidget *scroller;
  GtkBox *points;

  LsAuthor *author;
};

G_DEFINE_FINAL_TYPE(LsAttachBar, ls_attach_bar, ADW_TYPE_BIN)

/* NULL while new points are being sought, and the buttons are still those of the old. */
static const LsAttachPoint *point_of(LsAttachBar *self, GtkWidget *button) {
  LsAttachPoints points = ls_author_get_points(self->author);
  int position = GPOINTER_TO_INT(g_object_get_data(G_OBJECT(button), "position"));
  return position < points.len ? &points.items[position] : NULL;
}

static void on_state_changed(LsAttachBar *self, GtkStateFlags before, GtkWidget *button) {
  GtkStateFlags wanted = GTK_STATE_FLAG_PRELIGHT | GTK_STATE_FLAG_FOCUSED;
  GtkStateFlags now = gtk_widget_get_state_flags(button);
  if (self->author && ((now ^ before) & wanted))
    ls_author_preview_point(self->author, now & ~before & wanted ? point_of(self, button) : NULL);
}

static void on_clicked(LsAttachBar *self, GtkWidget *button) {
  if (point_of(self, button))
    ls_author_commit_point(self->author, point_of(self, button));
}

static void add_button(LsAttachBar *self, const LsAttachPoint *point, int position) {
  g_autoptr(LsArena) arena = ls_arena_new();
  g_autoptr(GtkBuilder) builder =
      gtk_builder_new_from_resource(LS_RESOURCE("author/attach-button.ui"));
  const char *cost = ls_attach_point_cost(arena, point);
  gtk_label_set_text(GTK_LABEL(gtk_builder_get_object(builder, "number")),
                     ls_format(arena, "%d", position + 1));
  gtk_label_set_text(GTK_LABEL(gtk_builder_get_object(builder, "place")), point->place);
  gtk_label_set_text(GTK_LABEL(gtk_builder_get_object(builder, "cost")), cost);
  gtk_widget_set_visible(GTK_WIDGET(gtk_builder_get_object(builder, "warning")),
                         point->trial.caveat != NULL);
  GObject *button = gtk_builder_get_object(builder, "button");
  gtk_accessible_update_property(GTK_ACCESSIBLE(button), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                 ls_format(arena, "Attach at %s: %s", point->place, cost), -1);
  g_object_set_data(button, "position", GINT_TO_POINTER(position));
  ls_watch(button, "state-flags-changed", on_state_changed, self);
  ls_watch(button, "clicked", on_clicked, self);
  gtk_box_append(self->points, GTK_WIDGET(button));
}

static void show_points(LsAttachBar *self) {
  /* The old buttons stay meanwhile, or the views would jump at every step. */
  if (ls_author_is_searching(self->author))
    return;
  LsAttachPoints points = ls_author_get_points(self->author),
                 refused = ls_author_get_refused_points(self->author);
  ls_box_clear(self->points);
  gtk_widget_set_visible(GTK_WIDGET(self), points.len + refused.len > 0);
  gtk_widget_set_visible(self->scroller, points.len > 0);
  if (points.len + refused.len == 0)
    return;
  const char *block = ls_document_get_selected(ls_author_get_document(self->author)).items[0].name;
  g_autofree char *heading = points.len > 0
                                 ? g_strdup_printf("Attach `%s` at", block)
                                 : g_strdup_printf("`%s` has no attach point at this step: %s",
                                                   block, ls_list_last(refused).trial.refusal);
  ls_label_set_message(self->heading, heading);
  gtk_label_set_max_width_chars(self->heading, points.len > 0 ? 10 : -1);
  for (int i = 0; i < points.len; i++)
    add_button(self, &points.items[i], i);
}

gboolean ls_attach_bar_focus(LsAttachBar *self) {
  GtkWidget *first = gtk_widget_get_first_child(GTK_WIDGET(self->points));
  return first && gtk_widget_grab_focus(first);
}

void ls_attach_bar_bind(LsAttachBar *self, LsAuthor *author) {
  self->author = g_object_ref(author);
  ls_watch(author, "points-changed", show_points, self);
}

static void ls_attach_bar_dispose(GObject *object) {
  g_clear_object(&LS_ATTACH_BAR(object)->author);
  G_OBJECT_CLASS(ls_attach_bar_parent_class)->dispose(object);
}

static void ls_attach_bar_class_init(LsAttachBarClass *klass) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
  G_OBJECT_CLASS(klass)->dispose = ls_attach_bar_dispose;
  gtk_widget_class_set_template_from_resource(widget_class, LS_RESOURCE("author/attach-bar.ui"));
  gtk_widget_class_bind_template_child(widget_class, LsAttachBar, heading);
  gtk_widget_class_bind_template_child(widget_class, LsAttachBar, scroller);
  gtk_widget_class_bind_template_child(widget_class, LsAttachBar, points);
}

static void ls_attach_bar_init(LsAttachBar *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
}
