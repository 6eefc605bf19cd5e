#include "app/gui/problems/fix-row.h"

#include "app/gui/support.h"

struct _LsFixRow {
  AdwBin parent_instance;
  GtkLabel *title, *checked;
  GtkActionable *preview, *apply;
};

G_DEFINE_FINAL_TYPE(LsFixRow, ls_fix_row, ADW_TYPE_BIN)

static void aim(GtkActionable *button, const char *action, int problem, int position) {
  gtk_actionable_set_action_target(button, "(ii)", problem, position);
  gtk_actionable_set_action_name(button, action);
}

GtkWidget *ls_fix_row_new(const LsFix *fix, int problem, int position) {
  LsFixRow *self = g_object_new(LS_TYPE_FIX_ROW, NULL);
  ls_label_set_message(self->title, fix->title);
  g_autofree char *evidence =
      g_strconcat("Checked", fix->evidence ? ": " : NULL, fix->evidence, NULL);
  ls_label_set_message(self->checked, evidence);
  gtk_widget_set_visible(GTK_WIDGET(self->checked), fix->checked);
  aim(self->preview, "win.preview-fix", problem, position);
  aim(self->apply, "win.apply-fix", problem, position);
  ls_widget_set_class(self->apply, "suggested-action", position == 0);
  return GTK_WIDGET(self);
}

static void ls_fix_row_class_init(LsFixRowClass *klass) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
  gtk_widget_class_set_template_from_resource(widget_class, LS_RESOURCE("problems/fix-row.ui"));
  gtk_widget_class_bind_template_child(widget_class, LsFixRow, title);
  gtk_widget_class_bind_template_child(widget_class, LsFixRow, checked);
  gtk_widget_class_bind_template_child(widget_class, LsFixRow, preview);
  gtk_widget_class_bind_template_child(widget_class, LsFixRow, apply);
}

static void ls_fix_row_init(LsFixRow *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
}
