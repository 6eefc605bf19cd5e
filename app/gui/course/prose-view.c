#include "app/gui/course/prose-view.h"

#include "app/gui/course/figure-view.h"
#include "app/gui/support.h"

static void append_run(GString *markup, LsRun run) {
  g_autofree char *escaped = g_markup_escape_text(run.text, -1);
  g_string_append_printf(
      markup, "<span insert_hyphens='false'%s%s%s>%s</span>",
      run.is_code ? " face='monospace' size='92%' bgcolor='gray' bgalpha='15%'" : "",
      run.is_strong ? " weight='bold'" : "", run.is_emphasised ? " style='italic'" : "", escaped);
}

GtkWidget *ls_runs_label_new(LsRuns runs, const char *class) {
  g_autoptr(GString) markup = g_string_new(NULL);
  LS_EACH (run, runs)
    append_run(markup, run);
  GtkWidget *label =
      g_object_new(GTK_TYPE_LABEL, "label", markup->str, "use-markup", TRUE, "wrap", TRUE,
                   "wrap-mode", PANGO_WRAP_WORD_CHAR, "xalign", 0.0, "hexpand", TRUE, NULL);
  if (class)
    gtk_widget_add_css_class(label, class);
  return label;
}

/* It can be selected, to be copied, but is no stop on the way through the pane with Tab. */
static GtkWidget *selectable(GtkWidget *label) {
  gtk_label_set_selectable(GTK_LABEL(label), TRUE);
  gtk_widget_set_focusable(label, FALSE);
  return label;
}

GtkWidget *ls_code_sample_new(const char *lines) {
  g_autofree char *text = g_strchomp(g_strdup(lines));
  GtkWidget *label = g_object_new(GTK_TYPE_LABEL, "label", text, "wrap", TRUE, "wrap-mode",
                                  PANGO_WRAP_WORD_CHAR, "xalign", 0.0, "selectable", TRUE, NULL);
  gtk_widget_add_css_class(label, "code-sample");
  return label;
}

static GtkWidget *new_item(const LsPassage *passage) {
  GtkWidget *item = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 6);
  gtk_box_append(GTK_BOX(item), g_object_new(GTK_TYPE_LABEL, "label", passage->marker, "valign",
                                             GTK_ALIGN_START, "width-chars", 2, NULL));
  gtk_box_append(GTK_BOX(item), selectable(ls_runs_label_new(passage->runs, NULL)));
  return item;
}

static GtkWidget *new_passage(LsTutor *tutor, const LsPassage *passage) {
  switch (passage->kind) {
  case LS_PASSAGE_PARAGRAPH:
    return selectable(ls_runs_label_new(passage->runs, NULL));
  case LS_PASSAGE_HEADING:
    return ls_runs_label_new(passage->runs, "heading");
  case LS_PASSAGE_ITEM:
    return new_item(passage);
  case LS_PASSAGE_CODE:
    return ls_code_sample_new(passage->runs.items[0].text);
  case LS_PASSAGE_FIGURE:
    return ls_figure_view_new(tutor, passage->figure);
  }
  g_assert_not_reached();
}

void ls_box_append_prose(GtkBox *box, LsTutor *tutor, LsProse prose) {
  LS_EACH (passage, prose)
    gtk_box_append(box, new_passage(tutor, &passage));
}
