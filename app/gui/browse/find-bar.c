#include "app/gui/browse/find-bar.h"

#include "app/gui/support.h"

struct _LsFindBar {
  AdwBin parent_instance;
  GtkEditable *entry;
  GtkLabel *count;
};

G_DEFINE_FINAL_TYPE(LsFindBar, ls_find_bar, ADW_TYPE_BIN)

const char *ls_find_bar_get_text(LsFindBar *self) {
  return gtk_editable_get_text(self->entry);
}

void ls_find_bar_show_count(LsFindBar *self, int current, int count) {
  g_autofree char *text = current >= 0 ? g_strdup_printf("%d of %d", current + 1, count)
                          : count > 0  ? g_strdup_printf("%d found", count)
                                       : g_strdup("None here");
  gtk_label_set_text(self->count, *ls_find_bar_get_text(self) ? text : "");
}

void ls_find_bar_open(LsFindBar *self) {
  gtk_widget_show(GTK_WIDGET(self));
  gtk_widget_grab_focus(GTK_WIDGET(self->entry));
  gtk_editable_select_region(self->entry, 0, -1);
}

static void on_changed(LsFindBar *self) {
  g_signal_emit_by_name(self, "changed");
}

static void go_on(LsFindBar *self) {
  g_signal_emit_by_name(self, "advance", 1);
}

static void go_back(LsFindBar *self) {
  g_signal_emit_by_name(self, "advance", -1);
}

static void close_bar(LsFindBar *self) {
  gtk_editable_set_text(self->entry, "");
  g_signal_emit_by_name(self, "closed");
  gtk_widget_hide(GTK_WIDGET(self));
}

/* The argument is the direction to go in, or 0 to open the bar. */
static gboolean on_shortcut(GtkWidget *widget G_GNUC_UNUSED, GVariant *direction, void *self) {
  if (g_variant_get_int32(direction) == 0)
    ls_find_bar_open(self);
  else
    g_signal_emit_by_name(self, "advance", g_variant_get_int32(direction));
  return TRUE;
}

static void add_shortcut(LsFindBar *self, GtkEventController *controller, const char *keys,
                         int direction) {
  gtk_shortcut_controller_add_shortcut(
      GTK_SHORTCUT_CONTROLLER(controller),
      gtk_shortcut_new_with_arguments(gtk_shortcut_trigger_parse_string(keys),
                                      gtk_callback_action_new(on_shortcut, self, NULL), "i",
                                      direction));
}

void ls_find_bar_serve(LsFindBar *self, GtkWidget *view, const char *placeholder) {
  g_object_set(self->entry, "placeholder-text", placeholder, NULL);
  GtkEventController *anywhere = gtk_shortcut_controller_new();
  gtk_shortcut_controller_set_scope(GTK_SHORTCUT_CONTROLLER(anywhere), GTK_SHORTCUT_SCOPE_GLOBAL);
  add_shortcut(self, anywhere, "slash|<Control><Shift>f", 0);
  add_shortcut(self, anywhere, "<Control>g", 1);
  add_shortcut(self, anywhere, "<Control><Shift>g", -1);
  gtk_widget_add_controller(view, anywhere);
}

static void ls_find_bar_class_init(LsFindBarClass *klass) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
  ls_add_signal(LS_TYPE_FIND_BAR, "changed");
  ls_add_signal(LS_TYPE_FIND_BAR, "closed");
  g_signal_new("advance", LS_TYPE_FIND_BAR, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1,
               G_TYPE_INT);
  gtk_widget_class_add_binding_signal(widget_class, GDK_KEY_Return, GDK_SHIFT_MASK, "advance", "i",
                                      -1);
  gtk_widget_class_set_template_from_resource(widget_class, LS_RESOURCE("browse/find-bar.ui"));
  gtk_widget_class_bind_template_child(widget_class, LsFindBar, entry);
  gtk_widget_class_bind_template_child(widget_class, LsFindBar, count);
  gtk_widget_class_bind_template_callback(widget_class, on_changed);
  gtk_widget_class_bind_template_callback(widget_class, go_on);
  gtk_widget_class_bind_template_callback(widget_class, go_back);
  gtk_widget_class_bind_template_callback(widget_class, close_bar);
}

static void ls_find_bar_init(LsFindBar *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
}
