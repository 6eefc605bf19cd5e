#include "app/gui/document/document.h"

#include "app/gui/job.h"
#include "app/gui/support.h"
#include "ir/core/edit.h"
#include "ir/load/fix/fix.h"
#include "ir/timeline/deferred.h"

typedef struct {
  const LsTimeline *timeline;
  const char *trace;
  const LsFix *fix; /* the checker's, which may be gone before the worker has done */
  LsFix copy;
  LsTimeline *result;
} Preview;

typedef struct {
  const LsTimeline *timeline;
  int step;
} Reading;

struct _LsDocument {
  GObject parent_instance;
  LsScript *script;
  LsChecker *checker; /* of the text as it is now, whichever timeline is on view */
  LsTimeline *timeline;
  int opening_step;
  int wanted_step; /* outlasts an edit that cuts the timeline short for a moment */
  int step;
  gboolean is_step_chosen;
  LsJob reading;

  LsSelection *selection;
  LsArena *selected_arena;
  LsSelectables selected;
  LsIds selected_ids;

  LsJob previewing;
  const LsFix *previewed_fix;
  int step_before_preview;
  int step_after_edits;   /* or -1 */
  LsTimeline *before_fix; /* from when a fix is applied until the script has been evaluated */
};

G_DEFINE_FINAL_TYPE(LsDocument, ls_document, G_TYPE_OBJECT)

static void resolve_selection(LsDocument *self) {
  g_clear_pointer(&self->selected_arena, ls_arena_free);
  self->selected_arena = ls_arena_new();
  self->selected = (LsSelectables){0};
  self->selected_ids = (LsIds){0};
  if (self->selection && self->step >= 0)
    self->selected = ls_selection_at(self->selected_arena, self->selection, self->timeline,
                                     ls_document_get_step(self));
  LS_EACH (node, self->selected)
    ls_list_push(self->selected_arena, &self->selected_ids, node.id);
}

static void announce_diagnostics(LsDocument *self) {
  g_signal_emit_by_name(self, "diagnostics-changed");
}

static void announce_verdicts(LsDocument *self) {
  g_signal_emit_by_name(self, "verdicts-changed");
}

static void restart_checks(LsDocument *self) {
  ls_job_clear(&self->previewing);
  self->previewed_fix = NULL;
  ls_checker_start(self->checker, ls_script_get_timeline(self->script),
                   ls_script_get_trace(self->script));
}

static void announce_step(LsDocument *self) {
  g_signal_emit_by_name(self, "step-changed");
  g_signal_emit_by_name(self, "selection-changed");
}

static void read_step(LsArena *arena G_GNUC_UNUSED, void *data,
                      GCancellable *cancellable G_GNUC_UNUSED) {
  const Reading *reading = data;
  int step = reading->step;
  while (step >= 0 && ls_timeline_snapshot(reading->timeline, step)->kind == LS_SNAPSHOT_NONE)
    step = reading->timeline->steps.items[step]->parent;
}

static void show_step(LsDocument *self, int step) {
  self->step = step;
  resolve_selection(self);
  announce_step(self);
  if (ls_timeline_is_heavy(self->timeline))
    ls_script_read_again(self->script);
}

static void on_step_read(void *owner, void *reading) {
  show_step(owner, ((Reading *)reading)->step);
}

/* FALSE if the coming step must be read first, which is then under way. */
static gboolean prepare_coming_step(LsDocument *self) {
  /* The pause passes over the steps that a held key only runs through. */
  static const LsJobKind reading_job = {read_step, on_step_read, 10};
  int step = ls_document_get_coming_step(self);
  ls_job_clear(&self->reading);
  if (step < 0 || ls_timeline_has_snapshot(self->timeline, step))
    return TRUE;
  LsArena *arena = ls_arena_new_holding(self->timeline);
  Reading *reading = ls_new(arena, Reading);
  *reading = (Reading){self->timeline, step};
  ls_job_start(&self->reading, &reading_job, self, arena, reading);
  return FALSE;
}

static void put_on_view(LsDocument *self, LsTimeline *timeline) {
  g_autoptr(LsTimeline) old G_GNUC_UNUSED = self->timeline; /* it may be @timeline */
  self->timeline = timeline ? ls_timeline_ref(timeline) : NULL;
  self->step = prepare_coming_step(self) ? ls_document_get_coming_step(self) : -1;
  if (self->selection)
    ls_selection_carry_over(self->selection, timeline);
  resolve_selection(self);
  g_signal_emit_by_name(self, "timeline-changed");
}

/* Panes hear of new diagnostics before they hear of the step, at which they look them up. */
static void show_evaluation(LsDocument *self, LsTimeline *timeline) {
  put_on_view(self, timeline);
  announce_diagnostics(self);
  announce_step(self);
}

static void show_preview(LsDocument *self, LsTimeline *timeline, int step) {
  self->wanted_step = step;
  put_on_view(self, timeline);
  announce_step(self);
}

/* The first step with an error, or else the first that does something. */
static int step_of_interest(const LsTimeline *timeline) {
  LS_EACH (diag, timeline->diagnostics)
    if (diag->severity == LS_SEVERITY_ERROR && diag->step >= 0)
      return diag->step;
  return 1;
}

static void on_opened(LsDocument *self) {
  LsTimeline *timeline = ls_script_get_timeline(self->script);
  g_signal_emit_by_name(self, "opening");
  g_clear_pointer(&self->selection, ls_selection_free);
  self->is_step_chosen = self->opening_step >= 0;
  self->wanted_step = self->opening_step >= 0 || !timeline ? MAX(self->opening_step, 0)
                                                           : step_of_interest(timeline);
  self->opening_step = -1;
  restart_checks(self);
  show_evaluation(self, timeline);
}

static gboolean has_program(const LsTimeline *timeline) {
  return timeline && (timeline->shelf || ls_timeline_last_shown_step(timeline) >= 0);
}

/* Someone who has gone to the end of a dump that is still being written stays at its end. */
static gboolean follows_the_end(LsDocument *self, const LsTimeline *latest) {
  return latest->shelf && self->timeline && self->is_step_chosen &&
         self->wanted_step == self->timeline->steps.len - 1;
}

/* The last step that the edit from @before to @timeline's script wrote or came after. */
static int step_after_edit(const LsSource *before, const LsTimeline *timeline) {
  const LsSource *after = timeline->source;
  gsize old_end = before->length, new_end = after->length;
  while (old_end > 0 && new_end > 0 && before->text[old_end - 1] == after->text[new_end - 1]) {
    old_end--;
    new_end--;
  }
  int found = 0;
  LS_EACH (step, timeline->steps)
    if (step->span.source == after && step->span.start < new_end)
      found = step->index;
  return found;
}

static void on_evaluated(LsDocument *self) {
  LsTimeline *latest = ls_script_get_timeline(self->script);
  restart_checks(self);
  if (has_program(latest) || (latest && !has_program(self->timeline))) {
    if (self->before_fix && latest->source)
      self->wanted_step = step_after_edit(self->before_fix->source, latest);
    else if (self->step_after_edits >= 0)
      self->wanted_step = self->step_after_edits;
    else if (follows_the_end(self, latest))
      self->wanted_step = latest->steps.len - 1;
    show_evaluation(self, latest);
  } else {
    announce_diagnostics(self);
    announce_verdicts(self);
  }
  g_clear_pointer(&self->before_fix, ls_timeline_unref);
  self->step_after_edits = -1;
}

static void make_preview(LsArena *arena, void *data, GCancellable *cancellable) {
  Preview *preview = data;
  LsLoadOptions options = {.trace_path = preview->trace, .cancellable = cancellable};
  preview->result = ls_fix_preview(preview->timeline, &preview->copy, &options, NULL);
  if (preview->result)
    ls_arena_adopt(arena, preview->result, (GDestroyNotify)ls_timeline_unref);
}

static void on_previewed(void *owner, void *data) {
  LsDocument *self = owner;
  const Preview *preview = data;
  if (!preview->result)
    return;
  if (!self->previewed_fix)
    self->step_before_preview = self->wanted_step;
  self->previewed_fix = preview->fix;
  show_preview(self, preview->result, step_after_edit(preview->timeline->source, preview->result));
}

static void start_preview(LsDocument *self, const LsFix *fix) {
  static const LsJobKind previewing = {make_preview, on_previewed, 0};
  LsTimeline *timeline = ls_script_get_timeline(self->script);
  LsArena *arena = ls_arena_new_holding(timeline);
  Preview *preview = ls_new(arena, Preview);
  *preview = (Preview){
      .timeline = timeline,
      .trace = ls_strdup(arena, ls_script_get_trace(self->script)),
      .fix = fix,
      .copy = {.edits = ls_edits_compose(arena, timeline->source, fix->edits, (LsEdits){0})},
  };
  ls_job_start(&self->previewing, &previewing, self, arena, preview);
}

void ls_document_preview_fix(LsDocument *self, const LsFix *fix) {
  ls_job_cancel(&self->previewing);
  if (fix) {
    start_preview(self, fix);
  } else if (g_steal_pointer(&self->previewed_fix)) {
    show_preview(self, ls_script_get_timeline(self->script), self->step_before_preview);
  }
}

const LsFix *ls_document_get_previewed_fix(LsDocument *self) {
  return self->previewed_fix;
}

gboolean ls_document_apply_fix(LsDocument *self, const LsFix *fix) {
  if (!ls_script_edit(self->script, fix->edits))
    return FALSE;
  g_clear_pointer(&self->before_fix, ls_timeline_unref);
  self->before_fix = ls_timeline_ref(ls_script_get_timeline(self->script));
  return TRUE;
}

void ls_document_apply_edits(LsDocument *self, LsEdits edits, int step) {
  if (ls_script_edit(self->script, edits))
    self->step_after_edits = step;
}

LsScript *ls_document_get_script(LsDocument *self) {
  return self->script;
}

LsTimeline *ls_document_get_timeline(LsDocument *self) {
  return self->timeline;
}

gboolean ls_document_is_outdated(LsDocument *self) {
  return self->timeline != ls_script_get_timeline(self->script);
}

int ls_document_get_step(LsDocument *self) {
  return self->step;
}

int ls_document_get_coming_step(LsDocument *self) {
  return self->timeline ? MIN(self->wanted_step, self->timeline->steps.len - 1) : -1;
}

static void go_to_step(LsDocument *self, int step) {
  int before = ls_document_get_coming_step(self);
  self->wanted_step = MAX(step, 0);
  self->wanted_step = MAX(ls_document_get_coming_step(self), 0);
  if (ls_document_get_coming_step(self) == before)
    return;
  if (prepare_coming_step(self))
    show_step(self, self->wanted_step);
  else
    g_signal_emit_by_name(self, "step-coming");
}

void ls_document_set_step(LsDocument *self, int step) {
  self->is_step_chosen = TRUE;
  go_to_step(self, step);
}

void ls_document_suggest_step(LsDocument *self, int step) {
  if (!self->is_step_chosen)
    go_to_step(self, step);
}

void ls_document_set_opening_step(LsDocument *self, int step) {
  self->opening_step = step;
}

void ls_document_select(LsDocument *self, int step, LsId id) {
  g_clear_pointer(&self->selection, ls_selection_free);
  self->is_step_chosen |= id != 0;
  if (id && self->timeline && step < self->timeline->steps.len)
    self->selection = ls_selection_new(self->timeline, step, id);
  resolve_selection(self);
  g_signal_emit_by_name(self, "selection-changed");
}

const LsSelection *ls_document_get_selection(LsDocument *self) {
  return self->selection;
}

LsSelectables ls_document_get_selected(LsDocument *self) {
  return self->selected;
}

LsIds ls_document_get_selected_ids(LsDocument *self) {
  return self->selected_ids;
}

LsDiags ls_document_get_diagnostics(LsDocument *self) {
  return ls_checker_get_diagnostics(self->checker);
}

const LsVerification *ls_document_get_verification(LsDocument *self, int step) {
  return ls_document_is_outdated(self) ? NULL : ls_checker_get_verification(self->checker, step);
}

static LsDiag *copy_labels(LsArena *arena, const LsDiag *diag) {
  LsDiag *copy = ls_new(arena, LsDiag);
  LS_EACH (label, diag->labels)
    ls_diag_label(arena, copy, label.node, "%s", label.text);
  return copy;
}

LsDiags ls_document_copy_step_diagnostics(LsDocument *self, LsArena *arena, int step) {
  LsDiags found = {0};
  LsDiags all = ls_document_is_outdated(self) ? self->timeline->diagnostics
                                              : ls_document_get_diagnostics(self);
  LS_EACH (diag, all)
    if (diag->step == step)
      ls_list_push(arena, &found, copy_labels(arena, diag));
  return found;
}

static void ls_document_finalize(GObject *object) {
  LsDocument *self = LS_DOCUMENT(object);
  g_clear_object(&self->script);
  g_clear_pointer(&self->timeline, ls_timeline_unref);
  g_clear_pointer(&self->selection, ls_selection_free);
  g_clear_pointer(&self->selected_arena, ls_arena_free);
  g_clear_pointer(&self->before_fix, ls_timeline_unref);
  g_clear_object(&self->checker);
  ls_job_clear(&self->previewing);
  ls_job_clear(&self->reading);
  G_OBJECT_CLASS(ls_document_parent_class)->finalize(object);
}

static void ls_document_class_init(LsDocumentClass *klass) {
  G_OBJECT_CLASS(klass)->finalize = ls_document_finalize;
  ls_add_signal(LS_TYPE_DOCUMENT, "opening");
  ls_add_signal(LS_TYPE_DOCUMENT, "timeline-changed");
  ls_add_signal(LS_TYPE_DOCUMENT, "step-coming");
  ls_add_signal(LS_TYPE_DOCUMENT, "step-changed");
  ls_add_signal(LS_TYPE_DOCUMENT, "selection-changed");
  ls_add_signal(LS_TYPE_DOCUMENT, "diagnostics-changed");
  ls_add_signal(LS_TYPE_DOCUMENT, "verdicts-changed");
}

static void ls_document_init(LsDocument *self) {
  self->step = self->opening_step = self->step_after_edits = -1;
  self->script = g_object_new(LS_TYPE_SCRIPT, NULL);
  ls_watch(self->script, "opened", on_opened, self);
  ls_watch(self->script, "evaluated", on_evaluated, self);
  self->checker = g_object_new(LS_TYPE_CHECKER, NULL);
  ls_watch(self->checker, "diagnostics-changed", announce_diagnostics, self);
  ls_watch(self->checker, "verdicts-changed", announce_verdicts, self);
}
