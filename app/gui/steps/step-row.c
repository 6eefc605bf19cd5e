#include "app/gui/steps/step-row.h"

#include "app/gui/support.h"

#define INDENT 12
#define MAX_TITLES_IN_TOOLTIP 20

struct _LsStepRow {
  AdwBin parent_instance;
  GtkWidget *box;
  GtkImage *icon;
  GtkLabel *number, *title, *tag, *summary;

  LsBrowser *browser;
  LsDocument *document;
  LsOutlineRow row;
};

G_DEFINE_FINAL_TYPE(LsStepRow, ls_step_row, ADW_TYPE_BIN)

/* NULL while the row is out of use, or stands for a step that is about to leave the list. */
static const LsStep *step_of(LsStepRow *self) {
  const LsTimeline *timeline = ls_document_get_timeline(self->document);
  gboolean exists = timeline && self->row.step >= 0 && self->row.step < timeline->steps.len;
  return exists ? timeline->steps.items[self->row.step] : NULL;
}

typedef struct {
  const char *icon, *style, *meaning;
} Badge;

static Badge badge_of(LsStepStatus status, const LsVerification *verification) {
  static const Badge verdicts[] = {
      [LS_VERDICT_PROVED] = {"ls-proved-symbolic", "success", "Proved to keep the values"},
      [LS_VERDICT_TESTED] = {"object-select-symbolic", "success", "Tested, with the same values"},
      [LS_VERDICT_DIFFERS] = {"ls-differs-symbolic", "error", "Changes the values"},
      [LS_VERDICT_UNKNOWN] = {"dialog-question-symbolic", "dim-label", "Could not be checked"},
  };
  if (status == LS_STEP_FAILED)
    return (Badge){"ls-error-symbolic", "error", "Failed"};
  if (status == LS_STEP_SKIPPED)
    return (Badge){"action-unavailable-symbolic", "dim-label", "Not reached"};
  if (!verification)
    return (Badge){0};
  LS_EACH (diag, verification->diagnostics)
    if (diag->severity == LS_SEVERITY_ERROR && verification->verdict != LS_VERDICT_DIFFERS)
      return (Badge){"dialog-warning-symbolic", "error", "Brings in a fault"};
  return verdicts[verification->verdict];
}

/* Most calls find a row as it should be, and setting a label costs a new layout of the list. */
static void show_markup(GtkLabel *label, const char *markup, const char *tooltip) {
  if (g_str_equal(markup, gtk_label_get_label(label)))
    return;
  gtk_label_set_markup(label, markup);
  ls_widget_set_hint(label, tooltip);
  gtk_widget_set_visible(GTK_WIDGET(label), *markup != '\0');
}

static void show_badge(LsStepRow *self) {
  const LsStep *step = step_of(self);
  if (!step)
    return;
  const LsVerification *verification = ls_document_get_verification(self->document, step->index);
  Badge badge = badge_of(ls_outline_status(self->browser, step), verification);
  const char *reason = verification ? verification->reason : NULL;
  if (self->row.n_folded > 0 || self->row.branch == LS_BRANCH_CLOSED) {
    badge = (Badge){"pan-end-symbolic", "dim-label", "Folded"};
    reason = NULL;
  }
  g_autofree char *meaning = g_strjoin(": ", badge.meaning, reason, NULL);
  g_autofree char *markup = ls_message_markup(meaning);
  GtkWidget *icon = GTK_WIDGET(self->icon);
  if (g_strcmp0(badge.icon, gtk_image_get_icon_name(self->icon)) == 0 &&
      (!badge.icon || g_strcmp0(markup, gtk_widget_get_tooltip_markup(icon)) == 0))
    return;
  gtk_image_set_from_icon_name(self->icon, badge.icon);
  gtk_widget_set_css_classes(icon, (const char *[]){badge.style, NULL});
  gtk_widget_set_tooltip_markup(icon, markup);
  gtk_accessible_update_property(GTK_ACCESSIBLE(icon), GTK_ACCESSIBLE_PROPERTY_LABEL, meaning, -1);
}

static const char *quiet(LsArena *arena, const char *markup) {
  return ls_format(arena, "<span alpha='60%%'>%s</span>", markup);
}

static void show_counts(LsArena *arena, LsStepRow *self, LsDiffCounts counts) {
  const int by_mark[] = {
      [LS_GRAPH_MARK_ADDED] = counts.inserted,
      [LS_GRAPH_MARK_REMOVED] = counts.removed,
      [LS_GRAPH_MARK_MOVED] = counts.moved,
      [LS_GRAPH_MARK_CHANGED] = counts.changed,
  };
  LsStrings signs = {0}, words = {0};
  for (LsGraphMark mark = LS_GRAPH_MARK_ADDED; mark <= LS_GRAPH_MARK_CHANGED; mark++) {
    if (by_mark[mark] == 0)
      continue;
    ls_list_push(arena, &signs,
                 ls_format(arena, "<span color='#%06x'>%s%d</span>",
                           ls_palette(ls_is_dark())->marks[mark], ls_graph_mark_sign(mark),
                           by_mark[mark]));
    ls_list_push(arena, &words, ls_format(arena, "%d %s", by_mark[mark], ls_graph_mark_name(mark)));
  }
  show_markup(self->summary, ls_strings_join(arena, signs, "  "),
              ls_strings_join(arena, words, ", "));
}

static void show_summary(LsArena *arena, LsStepRow *self, const LsStep *step) {
  LsStepFacts facts = ls_survey_get_facts(ls_browser_get_survey(self->browser), step->index);
  LsDiffCounts counts = facts.counts;
  int n_funcs = facts.n_changed_funcs;
  const char *words = NULL;
  if (self->row.n_hidden > 0)
    words = ls_format(arena, "%d step%s", self->row.n_hidden, self->row.n_hidden > 1 ? "s" : "");
  else if (n_funcs > 1 && counts.inserted + counts.removed + counts.moved + counts.changed == 0)
    words = ls_format(arena, "%d functions", n_funcs);
  else if (step->deferred && step->parent >= 0 && facts.is_known && !facts.changed &&
           facts.status == LS_STEP_OK)
    words = "no change";
  if (words)
    show_markup(self->summary, quiet(arena, words), NULL);
  else
    show_counts(arena, self, counts);
}

/* What the step is to the search, the selection or the comparison. */
static void show_tag(LsArena *arena, LsStepRow *self, int step) {
  static const char *const touches[] = {
      [LS_CHANGE_INSERTED] = "made",
      [LS_CHANGE_REMOVED] = "removed",
      [LS_CHANGE_CHANGED] = "changed",
      [LS_CHANGE_MOVED] = "moved",
  };
  LsChange touch = ls_browser_get_touch(self->browser, step);
  int matches = ls_browser_get_matches(self->browser, step);
  if (step == ls_browser_get_base(self->browser))
    show_markup(self->tag, "base", "The other steps are compared with this one");
  else if (step == ls_browser_get_rival(self->browser).parting)
    show_markup(self->tag, "parts here", "The first step that differs from the other input’s");
  else if (matches > 0)
    show_markup(self->tag, ls_format(arena, "%d found", matches), "Lines with the search text");
  else if (touch != LS_CHANGE_NONE && matches < 0)
    show_markup(self->tag, touches[touch], ls_format(arena, "It %s the selection", touches[touch]));
  else
    show_markup(self->tag, "", NULL);
}

static void show_fold(LsArena *arena, LsStepRow *self, const LsStep *first) {
  const LsTimeline *timeline = ls_document_get_timeline(self->document);
  int count = self->row.n_folded;
  LsStrings titles = {0};
  for (int i = first->index; i < MIN(first->index + count, timeline->steps.len); i++)
    ls_list_push(arena, &titles, ls_format(arena, "%d  %s", i, timeline->steps.items[i]->title));
  if (titles.len > MAX_TITLES_IN_TOOLTIP) {
    titles.len = MAX_TITLES_IN_TOOLTIP;
    ls_list_last(titles) = "…";
  }
  g_autofree char *tooltip = ls_message_markup(ls_strings_join(arena, titles, "\n"));
  g_autofree char *subject =
      count > 1 ? g_strdup_printf("%d passes", count) : ls_message_markup(first->title);
  show_markup(self->title, quiet(arena, ls_format(arena, "<i>%s changed nothing</i>", subject)),
              NULL);
  ls_widget_set_hint(self->title, tooltip);
  show_markup(self->number, " ", NULL);
  show_markup(self->tag, "", NULL);
  show_markup(self->summary, "", NULL);
}

static void refresh(LsStepRow *self) {
  const LsStep *step = step_of(self);
  if (!step)
    return;
  g_autoptr(LsArena) arena = ls_arena_new();
  gtk_widget_set_margin_start(self->box, self->row.depth * INDENT);
  show_badge(self);
  if (self->row.n_folded > 0) {
    show_fold(arena, self, step);
    return;
  }
  g_autofree char *title = ls_message_markup(step->title);
  const char *tooltip = title, *markup = title;
  if (self->row.branch != LS_BRANCH_NONE) {
    tooltip = ls_format(arena, "%s\nOne of the branches from step %d", title, step->parent);
    markup = ls_format(arena, "%s %s", quiet(arena, "↳"), title);
  }
  show_markup(self->number, ls_format(arena, "%d", step->index), NULL);
  show_markup(self->title, step->status == LS_STEP_SKIPPED ? quiet(arena, markup) : markup,
              tooltip);
  show_tag(arena, self, step->index);
  show_summary(arena, self, step);
}

void ls_step_row_show(LsStepRow *self, LsOutlineRow row) {
  self->row = row;
  refresh(self);
}

int ls_step_row_get_step(LsStepRow *self) {
  return self->row.step;
}

static void on_pressed(LsStepRow *self, int n_presses G_GNUC_UNUSED, double x G_GNUC_UNUSED,
                       double y G_GNUC_UNUSED, GtkGesture *click) {
  if (!(gtk_event_controller_get_current_event_state(GTK_EVENT_CONTROLLER(click)) & GDK_SHIFT_MASK))
    return;
  gtk_gesture_set_state(click, GTK_EVENT_SEQUENCE_CLAIMED);
  int step = self->row.step;
  ls_browser_set_base(self->browser, step == ls_browser_get_base(self->browser) ? -1 : step);
}

void ls_step_row_bind(LsStepRow *self, LsBrowser *browser) {
  self->browser = g_object_ref(browser);
  self->document = ls_browser_get_document(browser);
  ls_watch(self->document, "verdicts-changed", show_badge, self);
  ls_watch(adw_style_manager_get_default(), "notify::dark", refresh, self);
}

static void ls_step_row_finalize(GObject *object) {
  g_clear_object(&LS_STEP_ROW(object)->browser);
  G_OBJECT_CLASS(ls_step_row_parent_class)->finalize(object);
}

static void ls_step_row_class_init(LsStepRowClass *klass) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
  G_OBJECT_CLASS(klass)->finalize = ls_step_row_finalize;
  gtk_widget_class_set_template_from_resource(widget_class, LS_RESOURCE("steps/step-row.ui"));
  gtk_widget_class_bind_template_child(widget_class, LsStepRow, box);
  gtk_widget_class_bind_template_child(widget_class, LsStepRow, icon);
  gtk_widget_class_bind_template_child(widget_class, LsStepRow, number);
  gtk_widget_class_bind_template_child(widget_class, LsStepRow, title);
  gtk_widget_class_bind_template_child(widget_class, LsStepRow, tag);
  gtk_widget_class_bind_template_child(widget_class, LsStepRow, summary);
  gtk_widget_class_bind_template_callback(widget_class, on_pressed);
}

static void ls_step_row_init(LsStepRow *self) {
  self->row.step = -1;
  gtk_widget_init_template(GTK_WIDGET(self));
}
