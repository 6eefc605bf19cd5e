#include "app/gui/tiles/figure.h"

#include "app/gui/support.h"

struct _LsFigure {
  AdwBin parent_instance;
  GtkLabel *title, *value, *remark;
  GtkProgressBar *bar;
};

G_DEFINE_FINAL_TYPE(LsFigure, ls_figure, ADW_TYPE_BIN)

/* A label that is given its own text again would still be measured again. */
static void set_text(GtkLabel *label, const char *text) {
  if (!g_str_equal(gtk_label_get_text(label), text ? text : ""))
    gtk_label_set_text(label, text ? text : "");
}

void ls_figure_show(LsFigure *self, LsFigureText text) {
  set_text(self->title, text.title);
  set_text(self->value, text.value);
  set_text(self->remark, text.remark);
  g_autofree char *hint = text.details ? g_markup_escape_text(text.details, -1) : NULL;
  ls_widget_set_hint(self, hint);
  gtk_progress_bar_set_fraction(self->bar, text.share);
  ls_widget_set_class(self->remark, "secondary", text.mood == LS_MOOD_PLAIN);
  ls_widget_set_class(self->remark, "success", text.mood == LS_MOOD_GOOD);
  ls_widget_set_class(self->remark, "error", text.mood == LS_MOOD_BAD);
  ls_widget_set_class(self->bar, "error", text.mood == LS_MOOD_BAD);
}

static void ls_figure_class_init(LsFigureClass *klass) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
  gtk_widget_class_set_template_from_resource(widget_class, LS_RESOURCE("tiles/figure.ui"));
  gtk_widget_class_bind_template_child(widget_class, LsFigure, title);
  gtk_widget_class_bind_template_child(widget_class, LsFigure, value);
  gtk_widget_class_bind_template_child(widget_class, LsFigure, remark);
  gtk_widget_class_bind_template_child(widget_class, LsFigure, bar);
}

static void ls_figure_init(LsFigure *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
}
