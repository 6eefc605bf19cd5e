#include "app/gui/browse/step-notes.h"

#include "app/gui/support.h"

struct _LsStepNotes {
  AdwBin parent_instance;
  GtkWidget *history_line, *baseline_line, *progress_line;
  GtkLabel *history, *baseline, *progress;
  GtkProgressBar *progress_bar;
  GtkButton *stop_button;

  LsBrowser *browser;
  LsDocument *document;
  gboolean is_stale;
};

G_DEFINE_FINAL_TYPE(LsStepNotes, ls_step_notes, ADW_TYPE_BIN)

static const char *markup_of(LsArena *arena, const char *message) {
  return ls_arena_adopt(arena, ls_message_markup(message), g_free);
}

static const char *link_to(LsArena *arena, LsStepNotes *self, int step) {
  const LsTimeline *timeline = ls_document_get_timeline(self->document);
  const char *title = step < timeline->steps.len ? timeline->steps.items[step]->title : "";
  return ls_format(arena, "<a href=\"%d\">step %d, %s</a>", step, step, markup_of(arena, title));
}

/* NULL if there is nothing to say. */
static const char *describe_history(LsArena *arena, LsStepNotes *self) {
  static const char *const verbs[] = {
      [LS_CHANGE_INSERTED] = "made",
      [LS_CHANGE_REMOVED] = "removed",
      [LS_CHANGE_CHANGED] = "last changed",
      [LS_CHANGE_MOVED] = "last moved",
  };
  const LsSelection *selection = ls_document_get_selection(self->document);
  int step = ls_document_get_step(self->document);
  if (!selection || step < 0 || !ls_selection_origin(selection)->id)
    return NULL;
  const char *name =
      markup_of(arena, ls_format(arena, "`%s`", ls_selection_origin(selection)->name));
  if (!ls_browser_has_history(self->browser))
    return ls_format(arena, "Following %s through the steps…", name);
  int last = ls_browser_get_touch(self->browser, step) != LS_CHANGE_NONE
                 ? step
                 : ls_browser_find_touch(self->browser, step, -1);
  if (last >= 0)
    return ls_format(arena, "%s was %s by %s", name,
                     verbs[ls_browser_get_touch(self->browser, last)], link_to(arena, self, last));
  int next = ls_browser_find_touch(self->browser, step, 1);
  return next >= 0 ? ls_format(arena, "%s is first touched by %s", name, link_to(arena, self, next))
                   : ls_format(arena, "No step changes %s", name);
}

static const char *describe_baseline(LsArena *arena, LsStepNotes *self) {
  LsRival rival = ls_browser_get_rival(self->browser);
  int base = ls_browser_get_base(self->browser);
  if (!rival.name)
    return base >= 0 ? ls_format(arena, "Compared with %s", link_to(arena, self, base)) : NULL;
  const char *name = markup_of(arena, ls_format(arena, "`%s`", rival.name));
  if (!rival.is_ready)
    return ls_format(arena, "Comparing with %s…", name);
  if (rival.failure)
    return ls_format(arena, "Not compared: %s", markup_of(arena, rival.failure));
  if (rival.parting >= 0)
    return ls_format(arena, "First parts from %s at %s", name, link_to(arena, self, rival.parting));
  return ls_format(arena, "Agrees with %s at every step", name);
}

static void show_line(GtkWidget *line, GtkLabel *label, const char *markup) {
  gtk_widget_set_visible(line, markup != NULL);
  if (markup && !g_str_equal(markup, gtk_label_get_label(label)))
    gtk_label_set_markup(label, markup);
}

static gboolean is_waiting(LsStepNotes *self) {
  return ls_document_get_coming_step(self->document) != ls_document_get_step(self->document);
}

static void show_progress(LsArena *arena, LsStepNotes *self) {
  const LsTimeline *timeline = ls_document_get_timeline(self->document);
  LsSurvey *survey = ls_browser_get_survey(self->browser);
  int total = timeline && timeline->shelf ? timeline->steps.len : 0;
  int done = ls_survey_get_progress(survey);
  gboolean is_stopped = ls_survey_is_stopped(survey);
  const char *text = NULL;
  if (is_waiting(self))
    text = ls_format(arena, "Reading step %d…", ls_document_get_coming_step(self->document));
  else if (done < total)
    text =
        ls_format(arena, "%s %d of %d steps", is_stopped ? "Stopped after" : "Read", done, total);
  show_line(self->progress_line, self->progress, text);
  if (!text)
    return;
  gtk_progress_bar_set_fraction(self->progress_bar, total > 0 ? (double)done / total : 0);
  gtk_button_set_label(self->stop_button, is_stopped && !is_waiting(self) ? "Go On" : "Stop");
}

static gboolean refresh(GtkWidget *widget, GdkFrameClock *clock G_GNUC_UNUSED,
                        void *data G_GNUC_UNUSED) {
  LsStepNotes *self = LS_STEP_NOTES(widget);
  g_autoptr(LsArena) arena = ls_arena_new();
  self->is_stale = FALSE;
  show_line(self->history_line, self->history, describe_history(arena, self));
  show_line(self->baseline_line, self->baseline, describe_baseline(arena, self));
  show_progress(arena, self);
  return G_SOURCE_REMOVE;
}

/* Not at once: a label whose link has changed the step is still busy with that link. */
static void refresh_soon(LsStepNotes *self) {
  if (!self->is_stale)
    gtk_widget_add_tick_callback(GTK_WIDGET(self), refresh, NULL, NULL);
  self->is_stale = TRUE;
}

static void on_stop_clicked(LsStepNotes *self) {
  LsSurvey *survey = ls_browser_get_survey(self->browser);
  gboolean goes_on = ls_survey_is_stopped(survey) && !is_waiting(self);
  if (ls_document_get_step(self->document) >= 0)
    ls_document_set_step(self->document, ls_document_get_step(self->document));
  ls_survey_set_stopped(survey, !goes_on);
}

static gboolean on_link(LsStepNotes *self, const char *step) {
  ls_document_set_step(self->document, (int)g_ascii_strtoll(step, NULL, 10));
  return TRUE;
}

void ls_step_notes_bind(LsStepNotes *self, LsBrowser *browser) {
  self->browser = g_object_ref(browser);
  self->document = ls_browser_get_document(browser);
  ls_watch(browser, "marks-changed", refresh_soon, self);
  ls_watch(self->document, "step-coming", refresh_soon, self);
  ls_watch(self->document, "selection-changed", refresh_soon, self);
}

static void ls_step_notes_dispose(GObject *object) {
  g_clear_object(&LS_STEP_NOTES(object)->browser);
  G_OBJECT_CLASS(ls_step_notes_parent_class)->dispose(object);
}

static void ls_step_notes_class_init(LsStepNotesClass *klass) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
  G_OBJECT_CLASS(klass)->dispose = ls_step_notes_dispose;
  gtk_widget_class_set_template_from_resource(widget_class, LS_RESOURCE("browse/step-notes.ui"));
  gtk_widget_class_bind_template_child(widget_class, LsStepNotes, history_line);
  gtk_widget_class_bind_template_child(widget_class, LsStepNotes, baseline_line);
  gtk_widget_class_bind_template_child(widget_class, LsStepNotes, progress_line);
  gtk_widget_class_bind_template_child(widget_class, LsStepNotes, history);
  gtk_widget_class_bind_template_child(widget_class, LsStepNotes, baseline);
  gtk_widget_class_bind_template_child(widget_class, LsStepNotes, progress);
  gtk_widget_class_bind_template_child(widget_class, LsStepNotes, progress_bar);
  gtk_widget_class_bind_template_child(widget_class, LsStepNotes, stop_button);
  gtk_widget_class_bind_template_callback(widget_class, on_stop_clicked);
  gtk_widget_class_bind_template_callback(widget_class, on_link);
}

static void ls_step_notes_init(LsStepNotes *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
}
