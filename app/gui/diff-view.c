#include "app/gui/diff-view.h"

#include "app/gui/diff-canvas.h"
#include "app/gui/job.h"
#include "app/gui/support.h"

typedef struct {
  const LsTimeline *timeline;
  int step;
  int base; /* the step that it is compared with, or -1 */
  const LsDiff *diff;
  LsDiffRows unified;
} Comparison;

struct _LsDiffView {
  AdwBin parent_instance;
  GtkLabel *caption, *before_title, *after_title;
  GtkToggleButton *side_by_side, *unified;
  GtkWidget *titles;
  LsDiffCanvas *canvas;

  LsDocument *document;
  LsJob job;
  const Comparison *shown;
  int shown_step;
  LsArena *labels_arena;
  gboolean picking; /* a change of selection comes from here, so it is in view already */
};

G_DEFINE_FINAL_TYPE(LsDiffView, ls_diff_view, ADW_TYPE_BIN)

static gboolean is_current(LsDiffView *self) {
  return self->shown && self->shown->timeline == ls_document_get_timeline(self->document) &&
         self->shown->step == ls_document_get_step(self->document);
}

static void show_selection(LsDiffView *self, gboolean reveal) {
  if (!is_current(self))
    return;
  g_autoptr(LsArena) arena = ls_arena_new();
  LsIds ids = {0};
  ls_list_extend(arena, &ids, ls_document_get_selected_ids(self->document));
  const LsSelection *selection = ls_document_get_selection(self->document);
  if (selection && self->shown->base >= 0) {
    LsSelectables old = ls_selection_at(arena, selection, self->shown->timeline, self->shown->base);
    LS_EACH (node, old)
      ls_list_push(arena, &ids, node.id);
  }
  ls_diff_canvas_set_selected(self->canvas, ids, reveal);
}

static void on_selection_changed(LsDiffView *self) {
  show_selection(self, !self->picking);
}

static const char *describe(LsArena *arena, const Comparison *shown) {
  const LsStep *step = shown->timeline->steps.items[shown->step];
  int program = ls_timeline_shown_step(shown->timeline, shown->step);
  if (program < 0)
    return "There is no program to show yet.";
  if (step->status == LS_STEP_FAILED)
    return ls_format(arena, "This step failed. The program is still that of step %d.", program);
  if (step->status == LS_STEP_SKIPPED)
    return ls_format(arena, "This step was not reached. The program is that of step %d.", program);
  if (shown->base < 0)
    return "The program before any step.";
  if (shown->diff->captions.len > 0)
    return ls_strings_join(arena, shown->diff->captions, "; ");
  return shown->diff->differs ? step->title : "This step changes nothing.";
}

static void set_title(GtkLabel *label, const char *side, const LsTimeline *timeline, int step) {
  g_autofree char *title =
      g_strdup_printf("%s  ·  %d  %s", side, step, timeline->steps.items[step]->title);
  ls_label_set_message(label, title);
}

static void show_rows(LsDiffView *self, gboolean stay) {
  const Comparison *shown = self->shown;
  gboolean differs = shown->diff->differs;
  gboolean has_two = differs && gtk_toggle_button_get_active(self->side_by_side);
  g_autoptr(LsArena) old_labels G_GNUC_UNUSED = self->labels_arena;
  self->labels_arena = ls_arena_new();
  LsDiffContent content = {
      .rows = has_two ? shown->diff->rows : shown->unified,
      .n_panes = has_two ? 2 : 1,
      .folds = differs,
      .diagnostics =
          ls_document_copy_step_diagnostics(self->document, self->labels_arena, shown->step),
  };
  ls_diff_canvas_show(self->canvas, content, stay);
  show_selection(self, FALSE);

  const char *caption = describe(self->labels_arena, shown);
  ls_label_set_message(self->caption, caption);
  g_autofree char *markup = ls_message_markup(caption);
  gtk_widget_set_tooltip_markup(GTK_WIDGET(self->caption), markup);
  gtk_widget_set_visible(self->titles, has_two);
  if (has_two) {
    set_title(self->before_title, "Before", shown->timeline, shown->base);
    set_title(self->after_title, "After", shown->timeline, shown->step);
  }
}

static void on_layout_toggled(LsDiffView *self) {
  if (is_current(self))
    show_rows(self, FALSE);
}

static void on_diagnostics_changed(LsDiffView *self) {
  if (is_current(self))
    show_rows(self, TRUE);
}

static void compare(LsArena *arena, void *data, GCancellable *cancellable G_GNUC_UNUSED) {
  Comparison *comparison = data;
  const LsTimeline *timeline = comparison->timeline;
  const LsStep *step = timeline->steps.items[comparison->step];
  comparison->base = ls_timeline_shown_step(timeline, step->index) == step->index
                         ? ls_timeline_shown_step(timeline, step->parent)
                         : -1;
  comparison->diff = ls_diff_steps(arena, timeline, comparison->base, step->index);
  comparison->unified = ls_diff_unified(arena, comparison->diff);
}

static void on_compared(void *owner, void *comparison) {
  LsDiffView *self = owner;
  self->shown = comparison;
  show_rows(self, self->shown->step == self->shown_step);
  self->shown_step = self->shown->step;
}

static void show_nothing(LsDiffView *self) {
  ls_diff_canvas_show(self->canvas, (LsDiffContent){.n_panes = 1}, FALSE);
  gtk_label_set_text(self->caption, "There is no program to show yet.");
  gtk_widget_hide(self->titles);
  self->shown = NULL;
  self->shown_step = -1;
  ls_job_clear(&self->job);
}

static void on_step_changed(LsDiffView *self) {
  static const LsJobKind comparing = {compare, on_compared, 0};
  LsTimeline *timeline = ls_document_get_timeline(self->document);
  int step = ls_document_get_step(self->document);
  if (step < 0 || ls_timeline_shown_step(timeline, step) < 0) {
    show_nothing(self);
    return;
  }
  LsArena *arena = ls_arena_new_holding(timeline);
  Comparison *comparison = ls_new(arena, Comparison);
  *comparison = (Comparison){.timeline = timeline, .step = step};
  ls_job_start(&self->job, &comparing, self, arena, comparison);
}

static void on_opened(LsDiffView *self) {
  self->shown_step = -1;
}

static void on_picked(LsDiffView *self, LsId node, gboolean on_old_side) {
  if (!is_current(self))
    return;
  self->picking = TRUE;
  ls_document_select(self->document, on_old_side ? self->shown->base : self->shown->step, node);
  self->picking = FALSE;
}

void ls_diff_view_set_side_by_side(LsDiffView *self, gboolean wanted) {
  gtk_toggle_button_set_active(wanted ? self->side_by_side : self->unified, TRUE);
}

void ls_diff_view_bind(LsDiffView *self, LsDocument *document) {
  self->document = g_object_ref(document);
  ls_watch(document, "step-changed", on_step_changed, self);
  ls_watch(document, "selection-changed", on_selection_changed, self);
  ls_watch(document, "diagnostics-changed", on_diagnostics_changed, self);
  ls_watch(ls_document_get_script(document), "opened", on_opened, self);
}

static void ls_diff_view_dispose(GObject *object) {
  LsDiffView *self = LS_DIFF_VIEW(object);
  ls_job_clear(&self->job);
  g_clear_pointer(&self->labels_arena, ls_arena_free);
  g_clear_object(&self->document);
  G_OBJECT_CLASS(ls_diff_view_parent_class)->dispose(object);
}

static void ls_diff_view_class_init(LsDiffViewClass *klass) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
  G_OBJECT_CLASS(klass)->dispose = ls_diff_view_dispose;
  g_type_ensure(LS_TYPE_DIFF_CANVAS);
  gtk_widget_class_set_template_from_resource(widget_class, LS_RESOURCE("diff-view.ui"));
  gtk_widget_class_bind_template_child(widget_class, LsDiffView, caption);
  gtk_widget_class_bind_template_child(widget_class, LsDiffView, before_title);
  gtk_widget_class_bind_template_child(widget_class, LsDiffView, after_title);
  gtk_widget_class_bind_template_child(widget_class, LsDiffView, side_by_side);
  gtk_widget_class_bind_template_child(widget_class, LsDiffView, unified);
  gtk_widget_class_bind_template_child(widget_class, LsDiffView, titles);
  gtk_widget_class_bind_template_child(widget_class, LsDiffView, canvas);
  gtk_widget_class_bind_template_callback(widget_class, on_layout_toggled);
  gtk_widget_class_bind_template_callback(widget_class, on_picked);
}

static void ls_diff_view_init(LsDiffView *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
}
