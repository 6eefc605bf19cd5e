#include "app/gui/tiles/fusion-pane.h"

#include "app/gui/support.h"
#include "ir/text/amounts.h"

/* Only the pairs that touch the kernel on view are sure to be listed. */
#define MAX_ROWS 200

struct _LsFusionPane {
  AdwBin parent_instance;
  GtkLabel *summary;
  GtkListBox *list;

  LsExplorer *explorer;
  GPtrArray *decisions; /* one for each row */
};

G_DEFINE_FINAL_TYPE(LsFusionPane, ls_fusion_pane, ADW_TYPE_BIN)

static void add_decision(LsFusionPane *self, const LsDecision *decision) {
  static const struct {
    const char *word, *style;
  } outcomes[] = {
      [LS_PAIR_FUSED] = {"Fused", "success"},
      [LS_PAIR_REFUSED] = {"Refused", "secondary"},
      [LS_PAIR_LIFTED] = {"Lifted", "warning"},
  };
  g_autoptr(GtkBuilder) builder =
      gtk_builder_new_from_resource(LS_RESOURCE("tiles/decision-row.ui"));
  GtkLabel *outcome = GTK_LABEL(gtk_builder_get_object(builder, "outcome"));
  gtk_label_set_text(outcome, outcomes[decision->outcome].word);
  gtk_widget_add_css_class(GTK_WIDGET(outcome), outcomes[decision->outcome].style);
  g_autofree char *pair =
      g_strdup_printf("`%s` %s `%s`", decision->first->name, decision->shared ? "beside" : "into",
                      decision->second->name);
  ls_label_set_message(GTK_LABEL(gtk_builder_get_object(builder, "pair")), pair);
  ls_label_set_message(GTK_LABEL(gtk_builder_get_object(builder, "reason")), decision->reason);
  gtk_list_box_append(self->list, GTK_WIDGET(gtk_builder_get_object(builder, "row")));
  g_ptr_array_add(self->decisions, (void *)decision);
}

static gboolean touches(const LsKernel *kernel, const LsDecision *decision) {
  return ls_list_has(kernel->operators, decision->first) ||
         ls_list_has(kernel->operators, decision->second);
}

static void show_summary(LsFusionPane *self, const LsTileStudy *study) {
  g_autoptr(LsArena) arena = ls_arena_new();
  const LsCompilation *compilation = study->timeline->compilation;
  const LsKernel *kernel = study->kernel;
  const char *members = ls_strings_join(arena, ls_operator_names(arena, kernel->operators), "`, `");
  const char *role =
      kernel->operators.len > 1 ? ls_format(arena, "joins `%s`", members) : "stands alone";
  ls_label_set_message(self->summary,
                       ls_format(arena, "%s in %s. `%s` %s%s%s.",
                                 ls_counted(arena, compilation->operators.len, "operator"),
                                 ls_counted(arena, compilation->kernels.len, "kernel"),
                                 kernel->name, role, kernel->reason ? ": " : "",
                                 kernel->reason ? kernel->reason : ""));
}

/* Does nothing while the pane is hidden; it is called again when the pane is shown. */
static void refresh(LsFusionPane *self) {
  const LsTileStudy *study = ls_explorer_get_study(self->explorer);
  GtkListBoxRow *row;
  g_ptr_array_set_size(self->decisions, 0);
  while ((row = gtk_list_box_get_row_at_index(self->list, 0)))
    gtk_list_box_remove(self->list, GTK_WIDGET(row));
  if (!study || !study->kernel || !gtk_widget_get_mapped(GTK_WIDGET(self)))
    return;
  show_summary(self, study);
  LsDecisions decisions = study->timeline->compilation->decisions;
  for (int i = 0; i < decisions.len; i++)
    if (touches(study->kernel, &decisions.items[i]))
      add_decision(self, &decisions.items[i]);
  for (int i = 0; i < decisions.len && self->decisions->len < MAX_ROWS; i++)
    if (!touches(study->kernel, &decisions.items[i]))
      add_decision(self, &decisions.items[i]);
}

/* Selects the pair's first operator, and shows the kernel that it ended up in. */
static void on_row_activated(LsFusionPane *self, GtkListBoxRow *row) {
  const LsDecision *decision = self->decisions->pdata[gtk_list_box_row_get_index(row)];
  const LsTileStudy *study = ls_explorer_get_study(self->explorer);
  const LsCompilation *compilation = study->timeline->compilation;
  LsDocument *document = ls_explorer_get_document(self->explorer);
  if (study->timeline != ls_document_get_timeline(document))
    return;
  ls_document_select(document, compilation->first_step, decision->first->id);
  LS_EACH (kernel, compilation->kernels)
    if (kernel != study->kernel && ls_list_has(kernel->operators, decision->first))
      ls_explorer_set_subject(self->explorer, kernel->name);
}

void ls_fusion_pane_bind(LsFusionPane *self, LsExplorer *explorer) {
  self->explorer = g_object_ref(explorer);
  ls_watch(explorer, "study-changed", refresh, self);
}

static void ls_fusion_pane_dispose(GObject *object) {
  LsFusionPane *self = LS_FUSION_PANE(object);
  g_clear_pointer(&self->decisions, g_ptr_array_unref);
  g_clear_object(&self->explorer);
  G_OBJECT_CLASS(ls_fusion_pane_parent_class)->dispose(object);
}

static void ls_fusion_pane_class_init(LsFusionPaneClass *klass) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
  G_OBJECT_CLASS(klass)->dispose = ls_fusion_pane_dispose;
  gtk_widget_class_set_template_from_resource(widget_class, LS_RESOURCE("tiles/fusion-pane.ui"));
  gtk_widget_class_bind_template_child(widget_class, LsFusionPane, summary);
  gtk_widget_class_bind_template_child(widget_class, LsFusionPane, list);
  gtk_widget_class_bind_template_callback(widget_class, refresh);
  gtk_widget_class_bind_template_callback(widget_class, on_row_activated);
}

static void ls_fusion_pane_init(LsFusionPane *self) {
  self->decisions = g_ptr_array_new();
  gtk_widget_init_template(GTK_WIDGET(self));
}
