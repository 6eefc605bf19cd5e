#include "app/gui/window/status-bar.h"

#include "app/gui/support.h"
#include "ir/load/author/describe.h"

/* A block has more, which would only be cut off. */
#define MAX_FACTS 2

struct _LsStatusBar {
  AdwBin parent_instance;
  GtkImage *icon;
  GtkLabel *counts, *selection, *position;
  GtkWidget *previous, *next;

  LsDocument *document;
};

G_DEFINE_FINAL_TYPE(LsStatusBar, ls_status_bar, ADW_TYPE_BIN)

static void show_counts(LsStatusBar *self) {
  g_autoptr(LsArena) arena = ls_arena_new();
  LsDiags diagnostics = ls_document_get_diagnostics(self->document);
  LsStrings parts = {0};
  for (LsSeverity severity = 0; severity <= LS_SEVERITY_NOTE; severity++) {
    int count = 0;
    LS_EACH (diag, diagnostics)
      count += diag->severity == severity;
    if (count > 0)
      ls_list_push(
          arena, &parts,
          ls_format(arena, "%d %s%s", count, ls_severity_name(severity), count > 1 ? "s" : ""));
  }
  gtk_label_set_text(self->counts, parts.len ? ls_strings_join(arena, parts, ", ") : "No problems");
  const LsDiag *worst = diagnostics.len ? diagnostics.items[0] : NULL;
  gtk_image_set_from_icon_name(self->icon, worst ? ls_severity_icon(worst->severity)
                                                 : "object-select-symbolic");
  gtk_widget_set_css_classes(
      GTK_WIDGET(self->icon),
      (const char *[]){worst ? ls_severity_class(worst->severity) : "success", NULL});
}

static const char *describe_selection(LsArena *arena, LsDocument *document) {
  const LsSelection *selection = ls_document_get_selection(document);
  if (!selection)
    return "";
  const LsSelectable *origin = ls_selection_origin(selection);
  LsSelectables now = ls_document_get_selected(document);
  const char *lead = ls_format(arena, "Selected: %s", ls_selectable_name(arena, origin));
  if (now.len == 0)
    return ls_format(arena, "%s, which this step does not have", lead);
  if (now.len == 1 && g_str_equal(now.items[0].name, origin->name))
    return lead;
  LsStrings names = {0};
  LS_EACH (node, now)
    ls_list_push(arena, &names, ls_format(arena, "`%s`", node.name));
  return ls_format(arena, "%s, here %s", lead, ls_strings_join(arena, names, " and "));
}

static void show_selection(LsStatusBar *self) {
  g_autoptr(LsArena) arena = ls_arena_new();
  const char *text = describe_selection(arena, self->document);
  LsIds ids = ls_document_get_selected_ids(self->document);
  /* What a tooltip tells the pointer, for those who select by keyboard. */
  LsDescription node = ids.len == 1
                           ? ls_describe_node(arena, ls_document_get_timeline(self->document),
                                              ls_document_get_step(self->document), ids.items[0])
                           : (LsDescription){0};
  if (node.facts.len > MAX_FACTS)
    node.facts.len = 0;
  if (node.origin)
    ls_list_push(arena, &node.facts, node.origin);
  LS_EACH (fact, node.facts)
    text = ls_format(arena, "%s · %s", text, fact);
  ls_label_set_message(self->selection, text);
}

static void show_position(LsStatusBar *self) {
  int step = ls_document_get_step(self->document);
  int last = step < 0 ? step : ls_document_get_timeline(self->document)->steps.len - 1;
  const LsVerification *checked =
      step < 0 ? NULL : ls_document_get_verification(self->document, step);
  gboolean has_verdict = checked && checked->verdict != LS_VERDICT_NONE;
  g_autofree char *text = g_strdup_printf("Step %d of %d%s%s", step, last, has_verdict ? " · " : "",
                                          has_verdict ? ls_verdict_name(checked->verdict) : "");
  g_autofree char *reason = has_verdict ? ls_message_markup(checked->reason) : NULL;
  ls_widget_set_hint(self->position, reason);
  gtk_label_set_text(self->position, step < 0 ? "No steps" : text);
  gtk_widget_set_sensitive(self->previous, step > 0);
  gtk_widget_set_sensitive(self->next, step < last);
}

void ls_status_bar_bind(LsStatusBar *self, LsDocument *document) {
  self->document = g_object_ref(document);
  ls_watch(document, "diagnostics-changed", show_counts, self);
  ls_watch(document, "selection-changed", show_selection, self);
  ls_watch(document, "step-changed", show_position, self);
  ls_watch(document, "verdicts-changed", show_position, self);
}

static void ls_status_bar_dispose(GObject *object) {
  g_clear_object(&LS_STATUS_BAR(object)->document);
  G_OBJECT_CLASS(ls_status_bar_parent_class)->dispose(object);
}

static void ls_status_bar_class_init(LsStatusBarClass *klass) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
  G_OBJECT_CLASS(klass)->dispose = ls_status_bar_dispose;
  gtk_widget_class_set_template_from_resource(widget_class, LS_RESOURCE("window/status-bar.ui"));
  gtk_widget_class_bind_template_child(widget_class, LsStatusBar, icon);
  gtk_widget_class_bind_template_child(widget_class, LsStatusBar, counts);
  gtk_widget_class_bind_template_child(widget_class, LsStatusBar, selection);
  gtk_widget_class_bind_template_child(widget_class, LsStatusBar, position);
  gtk_widget_class_bind_template_child(widget_class, LsStatusBar, previous);
  gtk_widget_class_bind_template_child(widget_class, LsStatusBar, next);
}

static void ls_status_bar_init(LsStatusBar *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
}
