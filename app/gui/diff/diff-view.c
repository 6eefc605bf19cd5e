#include "app/gui/diff/diff-view.h"

#include "app/gui/browse/find-bar.h"
#include "app/gui/diff/diff-canvas.h"
#include "app/gui/diff/step-comparison.h"
#include "app/gui/flowing-bin.h"
#include "app/gui/job.h"
#include "app/gui/steps/step-outline.h"
#include "app/gui/support.h"

enum {
  /* As a rule the diff is ready by then, and so it is in the same frame as the rest of the step. */
  PATIENCE_MS = 5,
  SPINNER_DELAY_MS = 200,
  /* The next step is compared once this one has been painted. */
  LOOKAHEAD_DELAY_MS = 30,
};

struct _LsDiffView {
  AdwBin parent_instance;
  GtkLabel *caption, *before_title, *after_title;
  GtkToggleButton *side_by_side, *unified;
  GtkWidget *titles;
  GtkSpinner *spinner;
  LsFindBar *find_bar;
  LsDiffCanvas *canvas;

  LsBrowser *browser;
  LsDocument *document;
  LsJob job, looking_ahead;
  const LsStepComparison *shown; /* their results, or NULL */
  LsStepComparison *next;
  int shown_step;
  gboolean is_stale;
  guint spinner_timer;
  int seeking; /* the direction in which to go to a match once the rows are there, or 0 */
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
  LsBaseline base = self->shown->base;
  if (selection && base.step >= 0 && base.timeline == self->shown->timeline) {
    LsSelectables old = ls_selection_at(arena, selection, base.timeline, base.step);
    LS_EACH (node, old)
      ls_list_push(arena, &ids, node.id);
  }
  ls_diff_canvas_set_selected(self->canvas, ids, reveal);
}

static void on_selection_changed(LsDiffView *self) {
  show_selection(self, !self->picking);
}

static void set_title(GtkLabel *label, const char *side, const LsTimeline *timeline, int step) {
  g_autofree char *title =
      g_strdup_printf("%s  ·  %d  %s", side, step, timeline->steps.items[step]->title);
  ls_label_set_message(label, title);
}

static void show_titles(LsDiffView *self) {
  const LsStepComparison *shown = self->shown;
  const char *rival = ls_browser_get_rival(self->browser).name;
  const char *before = shown->base.is_usual ? "Before" : "Base", *after = "After";
  if (rival && shown->base.timeline != shown->timeline) {
    before = ls_format(self->labels_arena, "`%s`", rival);
    after = ls_format(self->labels_arena, "`%s`",
                      ls_script_get_name(ls_document_get_script(self->document)));
  }
  set_title(self->before_title, before, shown->base.timeline, shown->base.step);
  set_title(self->after_title, after, shown->timeline, shown->step);
}

static void show_match_count(LsDiffView *self) {
  int count, current = ls_diff_canvas_count_matches(self->canvas, &count);
  ls_find_bar_show_count(self->find_bar, current, count);
}

/* Where this step has no match, it goes on to the next step that has. */
static void go_to_match(LsDiffView *self, int direction) {
  const LsTimeline *timeline = ls_document_get_timeline(self->document);
  gboolean is_here = ls_diff_canvas_go_to_match(self->canvas, direction);
  show_match_count(self);
  int count = timeline && !is_here ? timeline->steps.len : 0;
  for (int distance = 1; distance < count; distance++) {
    int step = (ls_document_get_step(self->document) + direction * distance + count) % count;
    if (ls_browser_get_matches(self->browser, step) > 0) {
      self->seeking = direction;
      ls_document_set_step(self->document, step);
      return;
    }
  }
}

static void on_search_changed(LsDiffView *self) {
  self->seeking = 1;
  ls_browser_set_search(self->browser, ls_find_bar_get_text(self->find_bar));
}

static void show_rows(LsDiffView *self, gboolean stay) {
  const LsStepComparison *shown = self->shown;
  gboolean differs = shown->diff->differs;
  gboolean has_two = differs && gtk_toggle_button_get_active(self->side_by_side);
  g_autoptr(LsArena) old_labels G_GNUC_UNUSED = self->labels_arena;
  self->labels_arena = ls_arena_new();
  LsDiffContent content = {
      .rows = has_two ? shown->diff->rows : shown->unified,
      .n_panes = has_two ? 2 : 1,
      .folds = differs,
      .wanted = shown->search,
      .diagnostics =
          ls_document_copy_step_diagnostics(self->document, self->labels_arena, shown->step),
  };
  ls_diff_canvas_show(self->canvas, content, stay);
  show_selection(self, FALSE);

  show_match_count(self);

  ls_label_set_message(self->caption, shown->caption);
  g_autofree char *markup = ls_message_markup(shown->whole_caption);
  ls_widget_set_hint(self->caption, markup);
  gtk_widget_set_visible(self->titles, has_two);
  if (has_two)
    show_titles(self);
}

static void on_layout_toggled(LsDiffView *self) {
  if (is_current(self))
    show_rows(self, FALSE);
}

static void on_diagnostics_changed(LsDiffView *self) {
  if (is_current(self))
    show_rows(self, TRUE);
}

static void start_spinner(void *owner) {
  LsDiffView *self = owner;
  self->spinner_timer = 0;
  gtk_spinner_start(self->spinner);
}

static void stop_spinner(LsDiffView *self) {
  g_clear_handle_id(&self->spinner_timer, g_source_remove);
  gtk_spinner_stop(self->spinner);
}

static void on_looked_ahead(void *owner, void *comparison) {
  LS_DIFF_VIEW(owner)->next = comparison;
}

static void forget_next(LsDiffView *self) {
  self->next = NULL;
  ls_job_clear(&self->looking_ahead);
}

/* Where the keys lead from the step on view, or -1. */
static int neighbour(LsDiffView *self, int direction) {
  const LsTimeline *timeline = self->shown->timeline;
  for (int step = self->shown->step + direction; step >= 0 && step < timeline->steps.len;
       step += direction)
    if (!ls_outline_is_idle_pass(self->browser, timeline->steps.items[step]))
      return step;
  return -1;
}

/* People go on in the direction that they came from, and turn round at the end. */
static void look_ahead(LsDiffView *self) {
  static const LsJobKind looking = {ls_step_comparison_run, on_looked_ahead, LOOKAHEAD_DELAY_MS};
  if (!is_current(self) || self->shown->step == self->shown_step)
    return;
  int direction = self->shown->step < self->shown_step ? -1 : 1;
  int step = neighbour(self, direction);
  if (step < 0)
    step = neighbour(self, -direction);
  forget_next(self);
  if (step < 0)
    return;
  LsArena *arena = ls_arena_new();
  ls_job_start(&self->looking_ahead, &looking, self, arena,
               ls_step_comparison_new(arena, self->browser, step));
}

static void on_compared(void *owner, void *comparison) {
  LsDiffView *self = owner;
  stop_spinner(self);
  self->shown = comparison;
  show_rows(self, self->shown->step == self->shown_step);
  look_ahead(self);
  self->shown_step = self->shown->step;
  if (self->seeking && ls_diff_canvas_go_to_match(self->canvas, self->seeking))
    show_match_count(self);
  self->seeking = 0;
}

static void show_nothing(LsDiffView *self) {
  ls_diff_canvas_show(self->canvas, (LsDiffContent){.n_panes = 1}, FALSE);
  gboolean is_coming = ls_document_get_coming_step(self->document) >= 0;
  gtk_label_set_text(self->caption, is_coming ? "Reading…" : "There is no program to show yet.");
  gtk_widget_hide(self->titles);
  self->shown = NULL;
  self->shown_step = -1;
  ls_job_clear(&self->job);
  stop_spinner(self);
}

static void show_next(LsDiffView *self) {
  g_autoptr(LsArena) last G_GNUC_UNUSED = self->job.result;
  ls_job_cancel(&self->job);
  self->job.result = g_steal_pointer(&self->looking_ahead.result);
  on_compared(self, g_steal_pointer(&self->next));
}

static void on_step_changed(LsDiffView *self) {
  static const LsJobKind comparing = {ls_step_comparison_run, on_compared,
                                      .patience_ms = PATIENCE_MS};
  int step = ls_document_get_step(self->document);
  if (!gtk_widget_get_child_visible(gtk_widget_get_parent(GTK_WIDGET(self)))) {
    ls_job_cancel(&self->job); /* another view's page is in front */
    stop_spinner(self);
    self->is_stale = TRUE;
    return;
  }
  self->is_stale = FALSE;
  if (step < 0) {
    show_nothing(self);
    return;
  }
  if (self->next && self->next->step == step) {
    show_next(self);
    return;
  }
  forget_next(self);
  LsArena *arena = ls_arena_new();
  if (!self->spinner_timer)
    self->spinner_timer = g_timeout_add_once(SPINNER_DELAY_MS, start_spinner, self);
  ls_job_start(&self->job, &comparing, self, arena,
               ls_step_comparison_new(arena, self->browser, step));
}

static void on_map(LsDiffView *self) {
  if (self->is_stale)
    on_step_changed(self);
}

static void on_scope_changed(LsDiffView *self) {
  forget_next(self);
  self->shown_step = -1;
  on_step_changed(self);
}

static void on_opened(LsDiffView *self) {
  self->shown_step = -1;
}

static void on_picked(LsDiffView *self, LsId node, gboolean on_old_side) {
  if (!is_current(self) || (on_old_side && self->shown->base.timeline != self->shown->timeline))
    return;
  self->picking = TRUE;
  ls_document_select(self->document, on_old_side ? self->shown->base.step : self->shown->step,
                     node);
  self->picking = FALSE;
}

void ls_diff_view_set_side_by_side(LsDiffView *self, gboolean wanted) {
  gtk_toggle_button_set_active(wanted ? self->side_by_side : self->unified, TRUE);
}

void ls_diff_view_bind(LsDiffView *self, LsBrowser *browser) {
  LsDocument *document = self->document = ls_browser_get_document(browser);
  self->browser = g_object_ref(browser);
  ls_watch(browser, "scope-changed", on_scope_changed, self);
  ls_watch(document, "timeline-changed", forget_next, self);
  ls_watch(document, "step-changed", on_step_changed, self);
  ls_watch(document, "selection-changed", on_selection_changed, self);
  ls_watch(document, "diagnostics-changed", on_diagnostics_changed, self);
  ls_watch(ls_document_get_script(document), "opened", on_opened, self);
}

static void ls_diff_view_dispose(GObject *object) {
  LsDiffView *self = LS_DIFF_VIEW(object);
  ls_job_clear(&self->job);
  forget_next(self);
  g_clear_pointer(&self->labels_arena, ls_arena_free);
  g_clear_handle_id(&self->spinner_timer, g_source_remove);
  g_clear_object(&self->browser);
  G_OBJECT_CLASS(ls_diff_view_parent_class)->dispose(object);
}

static void ls_diff_view_class_init(LsDiffViewClass *klass) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
  G_OBJECT_CLASS(klass)->dispose = ls_diff_view_dispose;
  g_type_ensure(LS_TYPE_DIFF_CANVAS);
  g_type_ensure(LS_TYPE_FIND_BAR);
  g_type_ensure(LS_TYPE_FLOWING_BIN);
  gtk_widget_class_set_template_from_resource(widget_class, LS_RESOURCE("diff/diff-view.ui"));
  gtk_widget_class_bind_template_child(widget_class, LsDiffView, caption);
  gtk_widget_class_bind_template_child(widget_class, LsDiffView, before_title);
  gtk_widget_class_bind_template_child(widget_class, LsDiffView, after_title);
  gtk_widget_class_bind_template_child(widget_class, LsDiffView, side_by_side);
  gtk_widget_class_bind_template_child(widget_class, LsDiffView, unified);
  gtk_widget_class_bind_template_child(widget_class, LsDiffView, titles);
  gtk_widget_class_bind_template_child(widget_class, LsDiffView, canvas);
  gtk_widget_class_bind_template_child(widget_class, LsDiffView, spinner);
  gtk_widget_class_bind_template_child(widget_class, LsDiffView, find_bar);
  gtk_widget_class_bind_template_callback(widget_class, on_search_changed);
  gtk_widget_class_bind_template_callback(widget_class, go_to_match);
  gtk_widget_class_bind_template_callback(widget_class, ls_find_bar_open);
  gtk_widget_class_bind_template_callback(widget_class, gtk_widget_grab_focus);
  gtk_widget_class_bind_template_callback(widget_class, on_layout_toggled);
  gtk_widget_class_bind_template_callback(widget_class, on_picked);
  gtk_widget_class_bind_template_callback(widget_class, on_map);
}

static void ls_diff_view_init(LsDiffView *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
  ls_find_bar_serve(self->find_bar, GTK_WIDGET(self), "Find in this step, and count in all");
}
