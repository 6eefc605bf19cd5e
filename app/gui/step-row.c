#include "app/gui/step-row.h"

#include "app/gui/job.h"
#include "app/gui/support.h"
#include "render/diff/diff.h"

typedef struct {
  const LsTimeline *timeline;
  int step;
  LsDiffCounts counts;
} Tally;

struct _LsStepRow {
  AdwBin parent_instance;
  GtkImage *icon;
  GtkLabel *number, *title, *inserted, *removed, *moved, *changed;

  LsDocument *document;
  int step;
  LsJob job;
};

G_DEFINE_FINAL_TYPE(LsStepRow, ls_step_row, ADW_TYPE_BIN)

static void show_count(GtkLabel *label, LsGraphMark mark, int count) {
  g_autofree char *text = g_strdup_printf("%s%d", ls_graph_mark_sign(mark), count);
  g_autofree char *tooltip = g_strdup_printf("%d %s", count, ls_graph_mark_name(mark));
  gtk_label_set_text(label, text);
  gtk_widget_set_tooltip_text(GTK_WIDGET(label), tooltip);
  gtk_widget_set_visible(GTK_WIDGET(label), count > 0);
}

static void show_counts(LsStepRow *self, LsDiffCounts counts) {
  show_count(self->inserted, LS_GRAPH_MARK_ADDED, counts.inserted);
  show_count(self->removed, LS_GRAPH_MARK_REMOVED, counts.removed);
  show_count(self->moved, LS_GRAPH_MARK_MOVED, counts.moved);
  show_count(self->changed, LS_GRAPH_MARK_CHANGED, counts.changed);
}

static void count(LsArena *arena G_GNUC_UNUSED, void *data,
                  GCancellable *cancellable G_GNUC_UNUSED) {
  Tally *tally = data;
  g_autoptr(LsArena) scratch = ls_arena_new();
  int parent = tally->timeline->steps.items[tally->step]->parent;
  tally->counts = ls_diff_steps(scratch, tally->timeline, parent, tally->step)->counts;
}

static void on_counted(void *self, void *tally) {
  show_counts(self, ((Tally *)tally)->counts);
}

static void start_counting(LsStepRow *self, LsTimeline *timeline) {
  /* The pause lets the diff of the current step reach a worker first. */
  static const LsJobKind counting = {count, on_counted, 20};
  LsArena *arena = ls_arena_new_holding(timeline);
  Tally *tally = ls_new(arena, Tally);
  *tally = (Tally){.timeline = timeline, .step = self->step};
  ls_job_start(&self->job, &counting, self, arena, tally);
}

/* NULL while the row is out of use, or stands for a step that is about to leave the list. */
static const LsStep *step_of(LsStepRow *self) {
  const LsTimeline *timeline = ls_document_get_timeline(self->document);
  gboolean exists = timeline && self->step >= 0 && self->step < timeline->steps.len;
  return exists ? timeline->steps.items[self->step] : NULL;
}

typedef struct {
  const char *icon, *style, *meaning;
} Badge;

static Badge badge_of(const LsStep *step, const LsVerification *verification) {
  static const Badge verdicts[] = {
      [LS_VERDICT_PROVED] = {"ls-proved-symbolic", "success", "Proved to keep the values"},
      [LS_VERDICT_TESTED] = {"object-select-symbolic", "success", "Tested, with the same values"},
      [LS_VERDICT_DIFFERS] = {"ls-differs-symbolic", "error", "Changes the values"},
      [LS_VERDICT_UNKNOWN] = {"dialog-question-symbolic", "dim-label", "Could not be checked"},
  };
  if (step->status == LS_STEP_FAILED)
    return (Badge){"ls-error-symbolic", "error", "Failed"};
  if (step->status == LS_STEP_SKIPPED)
    return (Badge){"action-unavailable-symbolic", "dim-label", "Not reached"};
  if (!verification)
    return (Badge){0};
  LS_EACH (diag, verification->diagnostics)
    if (diag->severity == LS_SEVERITY_ERROR && verification->verdict != LS_VERDICT_DIFFERS)
      return (Badge){"dialog-warning-symbolic", "error", "Brings in a fault"};
  return verdicts[verification->verdict];
}

static void show_badge(LsStepRow *self) {
  const LsStep *step = step_of(self);
  if (!step)
    return;
  const LsVerification *verification = ls_document_get_verification(self->document, step->index);
  Badge badge = badge_of(step, verification);
  const char *reason = verification ? verification->reason : NULL;
  g_autofree char *meaning = g_strjoin(": ", badge.meaning, reason, NULL);
  g_autofree char *markup = ls_message_markup(meaning);
  GtkWidget *icon = GTK_WIDGET(self->icon);
  gtk_image_set_from_icon_name(self->icon, badge.icon);
  gtk_widget_set_css_classes(icon, (const char *[]){badge.style, NULL});
  gtk_widget_set_tooltip_markup(icon, markup);
  gtk_accessible_update_property(GTK_ACCESSIBLE(icon), GTK_ACCESSIBLE_PROPERTY_LABEL, meaning, -1);
}

/* The old counts stay until the new ones are in, so that typing does not make them flicker. */
static void refresh(LsStepRow *self) {
  const LsStep *step = step_of(self);
  ls_job_clear(&self->job);
  if (!step)
    return;
  g_autofree char *number = g_strdup_printf("%d", step->index);
  g_autofree char *title = ls_message_markup(step->title);
  gtk_label_set_text(self->number, number);
  gtk_label_set_markup(self->title, title);
  gtk_widget_set_tooltip_markup(GTK_WIDGET(self->title), title);
  ls_widget_set_class(self->title, "dim-label", step->status == LS_STEP_SKIPPED);
  show_badge(self);
  if (step->status == LS_STEP_OK && step->parent >= 0)
    start_counting(self, ls_document_get_timeline(self->document));
  else
    show_counts(self, (LsDiffCounts){0});
}

void ls_step_row_set_step(LsStepRow *self, int step) {
  self->step = step;
  show_counts(self, (LsDiffCounts){0});
  refresh(self);
}

void ls_step_row_bind(LsStepRow *self, LsDocument *document) {
  self->document = g_object_ref(document);
  ls_watch(document, "timeline-changed", refresh, self);
  ls_watch(document, "verdicts-changed", show_badge, self);
}

static void ls_step_row_dispose(GObject *object) {
  LsStepRow *self = LS_STEP_ROW(object);
  ls_job_clear(&self->job);
  g_clear_object(&self->document);
  G_OBJECT_CLASS(ls_step_row_parent_class)->dispose(object);
}

static void ls_step_row_class_init(LsStepRowClass *klass) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
  G_OBJECT_CLASS(klass)->dispose = ls_step_row_dispose;
  gtk_widget_class_set_template_from_resource(widget_class, LS_RESOURCE("step-row.ui"));
  gtk_widget_class_bind_template_child(widget_class, LsStepRow, icon);
  gtk_widget_class_bind_template_child(widget_class, LsStepRow, number);
  gtk_widget_class_bind_template_child(widget_class, LsStepRow, title);
  gtk_widget_class_bind_template_child(widget_class, LsStepRow, inserted);
  gtk_widget_class_bind_template_child(widget_class, LsStepRow, removed);
  gtk_widget_class_bind_template_child(widget_class, LsStepRow, moved);
  gtk_widget_class_bind_template_child(widget_class, LsStepRow, changed);
}

static void ls_step_row_init(LsStepRow *self) {
  self->step = -1;
  gtk_widget_init_template(GTK_WIDGET(self));
}
