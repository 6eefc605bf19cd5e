#include "app/gui/window/welcome.h"

#include "app/gui/support.h"
#include "app/gui/window/examples.h"

struct _LsWelcome {
  AdwBin parent_instance;
  GtkWidget *recent_section;
  GtkFlowBox *recent, *examples;
};

G_DEFINE_FINAL_TYPE(LsWelcome, ls_welcome, ADW_TYPE_BIN)

static GtkWidget *new_card(const char *title, const char *file, const char *action,
                           GVariant *target) {
  g_autoptr(GtkBuilder) builder =
      gtk_builder_new_from_resource(LS_RESOURCE("window/example-card.ui"));
  gtk_label_set_text(GTK_LABEL(gtk_builder_get_object(builder, "title")), title);
  gtk_label_set_text(GTK_LABEL(gtk_builder_get_object(builder, "file")), file);
  GtkActionable *button = GTK_ACTIONABLE(gtk_builder_get_object(builder, "button"));
  gtk_actionable_set_action_target_value(button, target);
  gtk_actionable_set_action_name(button, action);
  return g_object_new(GTK_TYPE_FLOW_BOX_CHILD, "child", button, "focusable", FALSE, NULL);
}

void ls_welcome_add_recent(LsWelcome *self, const char *path) {
  if (gtk_flow_box_get_child_at_index(
          self->recent, (int)gtk_flow_box_get_max_children_per_line(self->recent) - 1))
    return;
  g_autofree char *name = g_filename_display_basename(path), *folder = ls_describe_folder(path);
  gtk_flow_box_append(self->recent,
                      new_card(name, folder, "win.open-recent", g_variant_new_bytestring(path)));
  gtk_widget_show(self->recent_section);
}

static void ls_welcome_class_init(LsWelcomeClass *klass) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
  gtk_widget_class_set_template_from_resource(widget_class, LS_RESOURCE("window/welcome.ui"));
  gtk_widget_class_bind_template_child(widget_class, LsWelcome, recent_section);
  gtk_widget_class_bind_template_child(widget_class, LsWelcome, recent);
  gtk_widget_class_bind_template_child(widget_class, LsWelcome, examples);
}

static void ls_welcome_init(LsWelcome *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
  int count;
  const LsExample *examples = ls_examples(&count);
  for (int i = 0; i < count; i++)
    gtk_flow_box_append(self->examples,
                        new_card(examples[i].title, examples[i].file, "win.open-example",
                                 g_variant_new_string(examples[i].file)));
}
