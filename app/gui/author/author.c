#include "app/gui/author/author.h"

#include "app/gui/job.h"
#include "app/gui/support.h"
#include "ir/timeline/verifier.h"

/* Someone who is stepping, typing or sweeping the pointer does not want each state examined. */
#define SEARCH_DELAY_MS 40

typedef struct {
  LsFocus focus;
  const char *move;
  LsStrings values;

  LsMoves moves;
  LsAttachPoints legal, refused;
  LsMovePreview preview;
} Request;

struct _LsAuthor {
  GObject parent_instance;
  LsDocument *document;
  LsJob listing, searching, previewing, verifying, committing;
  const Request *listed, *searched;
  Request *previewed;
  LsFocus focus; /* that all of those are about; only compared, since its timeline is not held */
};

G_DEFINE_FINAL_TYPE(LsAuthor, ls_author, G_TYPE_OBJECT)

const char *ls_author_get_obstacle(LsAuthor *self) {
  LsScript *script = ls_document_get_script(self->document);
  if (!ls_script_is_editable(script))
    return "This input is no script, so no call can be written into it.";
  if (ls_document_get_previewed_fix(self->document))
    return "Apply or cancel the fix first.";
  if (ls_document_is_outdated(self->document))
    return "Mend the script first: it cannot be read as it stands.";
  return ls_document_get_selected(self->document).len > 0 ? NULL : "Select a loop or block first.";
}

static LsFocus current_focus(LsAuthor *self) {
  if (ls_author_get_obstacle(self))
    return (LsFocus){0};
  return (LsFocus){ls_document_get_timeline(self->document), ls_document_get_step(self->document),
                   ls_document_get_selected(self->document).items[0].id};
}

static void start(LsAuthor *self, LsJob *job, const LsJobKind *kind, Request fields) {
  if (ls_author_get_obstacle(self))
    return;
  LsArena *arena = ls_arena_new_holding(ls_document_get_timeline(self->document));
  Request *request = ls_new(arena, Request);
  request->focus = current_focus(self);
  request->focus.options.trace_path =
      ls_strdup(arena, ls_script_get_trace(ls_document_get_script(self->document)));
  request->move = ls_strdup(arena, fields.move);
  request->preview.detail = ls_strdup(arena, fields.preview.detail);
  LS_EACH (value, fields.values)
    ls_list_push(arena, &request->values, ls_strdup(arena, value));
  ls_job_start(job, kind, self, arena, request);
}

static void list(LsArena *arena, void *data, GCancellable *cancellable) {
  Request *request = data;
  request->focus.options.cancellable = cancellable;
  request->moves = ls_moves_list(arena, &request->focus);
}

static void on_listed(void *self, void *request) {
  LS_AUTHOR(self)->listed = request;
  g_signal_emit_by_name(self, "moves-changed");
}

void ls_author_list_moves(LsAuthor *self) {
  static const LsJobKind listing = {list, on_listed, 0};
  if (!self->listed && !self->listing.cancellable)
    start(self, &self->listing, &listing, (Request){0});
}

const LsMoves *ls_author_get_moves(LsAuthor *self) {
  return self->listed ? &self->listed->moves : NULL;
}

static void search(LsArena *arena, void *data, GCancellable *cancellable) {
  Request *request = data;
  request->focus.options.cancellable = cancellable;
  LsAttachPoints points = ls_attach_points(arena, &request->focus);
  LS_EACH (point, points) {
    LsAttachPoints *kind = point.trial.refusal ? &request->refused : &request->legal;
    ls_list_push(arena, kind, point);
  }
}

static void on_searched(void *self, void *request) {
  LS_AUTHOR(self)->searched = request;
  g_signal_emit_by_name(self, "points-changed");
}

LsAttachPoints ls_author_get_points(LsAuthor *self) {
  return self->searched ? self->searched->legal : (LsAttachPoints){0};
}

LsAttachPoints ls_author_get_refused_points(LsAuthor *self) {
  return self->searched ? self->searched->refused : (LsAttachPoints){0};
}

static void try_move(LsArena *arena, void *data, GCancellable *cancellable) {
  Request *request = data;
  request->focus.options.cancellable = cancellable;
  request->preview.trial = ls_move_try(arena, &request->focus, request->move, request->values);
}

static void make_preview(LsArena *arena, void *data, GCancellable *cancellable) {
  try_move(arena, data, cancellable);
  LsMovePreview *preview = &((Request *)data)->preview;
  const LsTimeline *timeline = preview->trial.timeline;
  if (preview->trial.refusal)
    return;
  int base = ls_timeline_shown_step(timeline, timeline->steps.items[preview->trial.step]->parent);
  preview->rows = ls_diff_unified(arena, ls_diff_steps(arena, timeline, base, preview->trial.step));
}

typedef struct {
  const LsTimeline *timeline;
  int step;
  LsVerification result;
} Check;

static void verify(LsArena *arena, void *data, GCancellable *cancellable) {
  Check *check = data;
  g_autoptr(LsVerifier) verifier = ls_verifier_new(check->timeline);
  check->result = ls_verifier_check(verifier, arena, check->step, cancellable);
}

static void on_verified(void *self, void *check) {
  LS_AUTHOR(self)->previewed->preview.verification = &((Check *)check)->result;
  g_signal_emit_by_name(self, "preview-changed");
}

/* TVM accepts some calls that change the values, so the move is verified too, once it is
 * on show. */
static void on_previewed(void *owner, void *request) {
  static const LsJobKind verifying = {verify, on_verified, SEARCH_DELAY_MS};
  LsAuthor *self = owner;
  self->previewed = request;
  ls_job_cancel(&self->verifying);
  g_signal_emit_by_name(self, "preview-changed");
  const LsMoveTrial *trial = self->previewed ? &self->previewed->preview.trial : NULL;
  if (!trial || trial->refusal)
    return;
  LsArena *arena = ls_arena_new_holding((LsTimeline *)trial->timeline);
  Check check = {trial->timeline, trial->step};
  ls_job_start(&self->verifying, &verifying, self, arena,
               ls_arena_copy(arena, &check, sizeof check));
}

static const LsJobKind previewing = {make_preview, on_previewed, 0};

void ls_author_preview(LsAuthor *self, const char *move, LsStrings values) {
  ls_job_cancel(&self->previewing);
  if (move)
    start(self, &self->previewing, &previewing, (Request){.move = move, .values = values});
  else if (self->previewed)
    on_previewed(self, NULL);
}

void ls_author_preview_point(LsAuthor *self, const LsAttachPoint *point) {
  if (!point) {
    ls_author_preview(self, NULL, (LsStrings){0});
    return;
  }
  g_autoptr(LsArena) arena = ls_arena_new();
  const char *detail =
      ls_format(arena, "`%s`: %s", point->buffer, ls_attach_point_cost(arena, point));
  start(self, &self->previewing, &previewing,
        (Request){.move = point->move,
                  .values = LS_LIST_OF(LsStrings, point->place),
                  .preview.detail = detail});
}

const LsMovePreview *ls_author_get_preview(LsAuthor *self) {
  return self->previewed ? &self->previewed->preview : NULL;
}

static void on_tried(void *owner, void *request) {
  LsAuthor *self = owner;
  const LsMoveTrial *trial = &((Request *)request)->preview.trial;
  if (!trial->refusal)
    ls_document_apply_edits(self->document, trial->edits, trial->step);
}

void ls_author_commit(LsAuthor *self, const char *move, LsStrings values) {
  static const LsJobKind committing = {try_move, on_tried, 0};
  start(self, &self->committing, &committing, (Request){.move = move, .values = values});
  ls_author_preview(self, NULL, (LsStrings){0});
}

void ls_author_commit_point(LsAuthor *self, const LsAttachPoint *point) {
  ls_author_commit(self, point->move, LS_LIST_OF(LsStrings, point->place));
}

static void on_selection_changed(LsAuthor *self) {
  static const LsJobKind searching = {search, on_searched, SEARCH_DELAY_MS};
  LsFocus focus = current_focus(self);
  if (focus.timeline == self->focus.timeline && focus.step == self->focus.step &&
      focus.node == self->focus.node)
    return;
  self->focus = focus;
  ls_author_preview(self, NULL, (LsStrings){0});
  ls_job_cancel(&self->listing);
  ls_job_cancel(&self->searching);
  if (self->listed)
    on_listed(self, NULL);
  if (focus.node && ls_document_get_selected(self->document).items[0].kind == LS_SELECTABLE_BLOCK)
    start(self, &self->searching, &searching, (Request){0});
  on_searched(self, NULL);
}

gboolean ls_author_is_searching(LsAuthor *self) {
  return self->searching.cancellable != NULL;
}

LsDocument *ls_author_get_document(LsAuthor *self) {
  return self->document;
}

LsAuthor *ls_author_new(LsDocument *document) {
  LsAuthor *self = g_object_new(LS_TYPE_AUTHOR, NULL);
  self->document = g_object_ref(document);
  ls_watch(document, "selection-changed", on_selection_changed, self);
  ls_watch(document, "diagnostics-changed", on_selection_changed, self);
  return self;
}

static void ls_author_finalize(GObject *object) {
  LsAuthor *self = LS_AUTHOR(object);
  ls_job_clear(&self->listing);
  ls_job_clear(&self->searching);
  ls_job_clear(&self->previewing);
  ls_job_clear(&self->verifying);
  ls_job_clear(&self->committing);
  g_object_unref(self->document);
  G_OBJECT_CLASS(ls_author_parent_class)->finalize(object);
}

static void ls_author_class_init(LsAuthorClass *klass) {
  G_OBJECT_CLASS(klass)->finalize = ls_author_finalize;
  ls_add_signal(LS_TYPE_AUTHOR, "moves-changed");
  ls_add_signal(LS_TYPE_AUTHOR, "points-changed");
  ls_add_signal(LS_TYPE_AUTHOR, "preview-changed");
}

static void ls_author_init(LsAuthor *self G_GNUC_UNUSED) {}
