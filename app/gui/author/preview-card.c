#include "app/gui/author/preview-card.h"

#include "app/gui/diff/diff-canvas.h"
#include "app/gui/support.h"

struct _LsPreviewCard {
  AdwBin parent_instance;
  GtkLabel *heading, *code, *detail, *caveat;
  GtkWidget *warning;
  LsDiffCanvas *canvas;
};

G_DEFINE_FINAL_TYPE(LsPreviewCard, ls_preview_card, ADW_TYPE_BIN)

static const char *const headings[] = {
    [LS_VERDICT_NONE] = "Preview",
    [LS_VERDICT_PROVED] = "Preview · proved to keep the values",
    [LS_VERDICT_TESTED] = "Preview · tested, with the same values",
    [LS_VERDICT_UNKNOWN] = "Preview · could not be checked",
    [LS_VERDICT_DIFFERS] = "Preview · changes the values",
};

static void show_preview(LsPreviewCard *self, LsAuthor *author) {
  const LsMovePreview *preview = ls_author_get_preview(author);
  gboolean is_shown = preview && !preview->trial.refusal;
  LsDiffContent content = {
      .rows = is_shown ? preview->rows : (LsDiffRows){0}, .n_panes = 1, .folds = TRUE};
  ls_diff_canvas_show(self->canvas, content, FALSE);
  gtk_widget_set_visible(GTK_WIDGET(self), is_shown);
  if (!is_shown)
    return;
  gtk_label_set_text(self->code, preview->trial.code);
  ls_label_set_message(self->detail, preview->detail ? preview->detail : "");
  gtk_widget_set_visible(GTK_WIDGET(self->detail), preview->detail != NULL);
  const LsVerification *verification = preview->verification;
  gtk_label_set_text(self->heading,
                     headings[verification ? verification->verdict : LS_VERDICT_NONE]);
  const char *caveat = preview->trial.caveat;
  if (verification && verification->diagnostics.len > 0)
    caveat = verification->diagnostics.items[0]->message;
  ls_label_set_message(self->caveat, caveat ? caveat : "");
  gtk_widget_set_visible(self->warning, caveat != NULL);
}

void ls_preview_card_bind(LsPreviewCard *self, LsAuthor *author) {
  ls_watch(author, "preview-changed", show_preview, self);
  show_preview(self, author);
}

static void ls_preview_card_class_init(LsPreviewCardClass *klass) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
  g_type_ensure(LS_TYPE_DIFF_CANVAS);
  gtk_widget_class_set_template_from_resource(widget_class, LS_RESOURCE("author/preview-card.ui"));
  gtk_widget_class_bind_template_child(widget_class, LsPreviewCard, heading);
  gtk_widget_class_bind_template_child(widget_class, LsPreviewCard, code);
  gtk_widget_class_bind_template_child(widget_class, LsPreviewCard, detail);
  gtk_widget_class_bind_template_child(widget_class, LsPreviewCard, caveat);
  gtk_widget_class_bind_template_child(widget_class, LsPreviewCard, warning);
  gtk_widget_class_bind_template_child(widget_class, LsPreviewCard, canvas);
}

static void ls_preview_card_init(LsPreviewCard *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
}
