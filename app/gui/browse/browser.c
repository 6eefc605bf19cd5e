#include "app/gui/browse/browser.h"

#include "app/gui/job.h"
#include "app/gui/support.h"
#include "ir/load/load.h"
#include "render/diff/history.h"
#include "render/diff/parting.h"
#include "render/diff/search.h"

enum {
  SEARCH_PAUSE_MS = 150,
  HISTORY_PAUSE_MS = 30,
};

typedef struct {
  const LsTimeline *timeline;
  const char *function, *text;
  const int *counts;
} Search;

typedef struct {
  const LsTimeline *timeline;
  int step;
  const char *function;
  LsId node;
  const LsChange *changes;
} History;

typedef struct {
  const LsTimeline *timeline;
  const char *path;
  LsTimeline *other; /* given, unless it has yet to be opened */
  const char *failure;
  const int *counterparts;
  int parting;
} Comparison;

struct _LsBrowser {
  GObject parent_instance;
  LsDocument *document;
  LsSurvey *survey;
  int base;
  char *function, *search_text, *other_path, *other_name;

  LsJob searching, tracking, comparing;
  const Search *search;
  const History *history;
  const Comparison *comparison;
  struct {
    const LsTimeline *timeline;
    LsId node;
  } tracked; /* what the latest request for a history was about */
  void (*go_to_parting)(LsDocument *document, int step); /* NULL once it has been called */
};

G_DEFINE_FINAL_TYPE(LsBrowser, ls_browser, G_TYPE_OBJECT)

static LsTimeline *timeline_of(LsBrowser *self) {
  return ls_document_get_timeline(self->document);
}

static void announce_marks(LsBrowser *self) {
  g_signal_emit_by_name(self, "marks-changed");
}

static void announce_scope(LsBrowser *self) {
  g_signal_emit_by_name(self, "scope-changed");
  announce_marks(self);
}

/* Searching */

static void search_steps(LsArena *arena, void *data, GCancellable *cancellable) {
  Search *search = data;
  search->counts =
      ls_count_in_steps(arena, search->timeline, search->function, search->text, cancellable);
}

static void on_searched(void *owner, void *search) {
  LS_BROWSER(owner)->search = search;
  announce_marks(owner);
}

static void restart_search(LsBrowser *self) {
  static const LsJobKind searching = {search_steps, on_searched, SEARCH_PAUSE_MS};
  self->search = NULL;
  ls_job_clear(&self->searching);
  if (!self->search_text || !timeline_of(self))
    return;
  LsArena *arena = ls_arena_new_holding(timeline_of(self));
  Search *search = ls_new(arena, Search);
  *search = (Search){timeline_of(self), ls_strdup(arena, self->function),
                     ls_strdup(arena, self->search_text)};
  ls_job_start(&self->searching, &searching, self, arena, search);
}

static void set_scope(LsBrowser *self, char **slot, const char *text) {
  text = text && *text ? text : NULL;
  if (g_strcmp0(*slot, text) == 0)
    return;
  g_free(*slot);
  *slot = g_strdup(text);
  restart_search(self);
  announce_scope(self);
}

void ls_browser_set_function(LsBrowser *self, const char *function) {
  set_scope(self, &self->function, function);
}

const char *ls_browser_get_function(LsBrowser *self) {
  return self->function;
}

void ls_browser_set_search(LsBrowser *self, const char *text) {
  set_scope(self, &self->search_text, text);
}

const char *ls_browser_get_search(LsBrowser *self) {
  return self->search_text;
}

int ls_browser_get_matches(LsBrowser *self, int step) {
  const Search *search = self->search;
  return search && step >= 0 && step < search->timeline->steps.len ? search->counts[step] : -1;
}

/* The history of the selection */

static void track(LsArena *arena, void *data, GCancellable *cancellable) {
  History *history = data;
  history->changes = ls_node_history(arena, history->timeline, history->step, history->function,
                                     history->node, cancellable);
}

static void on_tracked(void *owner, void *history) {
  LS_BROWSER(owner)->history = history;
  announce_marks(owner);
}

static void on_selection_changed(LsBrowser *self) {
  static const LsJobKind tracking = {track, on_tracked, HISTORY_PAUSE_MS};
  const LsSelection *selection = ls_document_get_selection(self->document);
  const LsSelectable *origin = selection ? ls_selection_origin(selection) : NULL;
  LsId node = origin ? origin->id : 0;
  if (node == self->tracked.node && (!node || timeline_of(self) == self->tracked.timeline))
    return;
  self->tracked.timeline = timeline_of(self);
  self->tracked.node = node;
  self->history = NULL;
  ls_job_clear(&self->tracking);
  announce_marks(self);
  if (!node)
    return;
  LsArena *arena = ls_arena_new_holding(timeline_of(self));
  History *history = ls_new(arena, History);
  *history = (History){
      timeline_of(self), ls_selection_get_step(selection),
      origin->kind == LS_SELECTABLE_OPERATOR ? NULL : ls_strdup(arena, origin->function), node};
  ls_job_start(&self->tracking, &tracking, self, arena, history);
}

gboolean ls_browser_has_history(LsBrowser *self) {
  return self->history && self->history->timeline == timeline_of(self);
}

LsChange ls_browser_get_touch(LsBrowser *self, int step) {
  return ls_browser_has_history(self) && step >= 0 && step < timeline_of(self)->steps.len
             ? self->history->changes[step]
             : LS_CHANGE_NONE;
}

int ls_browser_find_touch(LsBrowser *self, int step, int direction) {
  const LsTimeline *timeline = timeline_of(self);
  while (ls_browser_has_history(self) && step >= 0 && step < timeline->steps.len) {
    step = direction > 0 ? step + 1 : timeline->steps.items[step]->parent;
    if (ls_browser_get_touch(self, step) != LS_CHANGE_NONE)
      return step;
  }
  return -1;
}

/* Comparing with another input */

/* A step that the other input lacks is compared with the last that it has. */
static void align(LsArena *arena, Comparison *comparison, GCancellable *cancellable) {
  const LsTimeline *ours = comparison->timeline;
  LsStepPairs pairs = ls_timelines_align(arena, ours, comparison->other);
  LsParting parting = ls_timelines_part(arena, ours, comparison->other, cancellable);
  int *counterparts = ls_new_array(arena, int, ours->steps.len);
  LsStepPair latest = {-1, -1};
  comparison->parting = -1;
  LS_EACH (pair, pairs) {
    latest = (LsStepPair){MAX(latest.first, pair.first), MAX(latest.second, pair.second)};
    gboolean is_parting =
        parting.found && pair.first == parting.at.first && pair.second == parting.at.second;
    if (latest.first >= 0 && (pair.first >= 0 || is_parting))
      counterparts[latest.first] = latest.second;
    if (is_parting)
      comparison->parting = MAX(latest.first, 0);
  }
  comparison->counterparts = counterparts;
}

static void compare(LsArena *arena, void *data, GCancellable *cancellable) {
  Comparison *comparison = data;
  if (!comparison->other) {
    g_autoptr(GError) error = NULL;
    LsLoadOptions options = {.on_demand = TRUE, .cancellable = cancellable};
    comparison->other = ls_load_path(comparison->path, &options, &error);
    if (!comparison->other) {
      comparison->failure = ls_strdup(arena, error->message);
      return;
    }
    ls_arena_adopt(arena, comparison->other, (GDestroyNotify)ls_timeline_unref);
  }
  align(arena, comparison, cancellable);
}

static void on_compared(void *owner, void *data) {
  LsBrowser *self = owner;
  const Comparison *comparison = self->comparison = data;
  if (self->go_to_parting && comparison->other && comparison->parting >= 0)
    self->go_to_parting(self->document, comparison->parting);
  self->go_to_parting = NULL;
  announce_scope(self);
}

static void restart_comparison(LsBrowser *self) {
  static const LsJobKind comparing = {compare, on_compared, 0};
  if (!self->other_path || !timeline_of(self))
    return;
  LsArena *arena = ls_arena_new_holding(timeline_of(self));
  Comparison *comparison = ls_new(arena, Comparison);
  *comparison = (Comparison){timeline_of(self), ls_strdup(arena, self->other_path)};
  if (self->comparison && self->comparison->other)
    comparison->other = ls_arena_adopt(arena, ls_timeline_ref(self->comparison->other),
                                       (GDestroyNotify)ls_timeline_unref);
  ls_job_start(&self->comparing, &comparing, self, arena, comparison);
}

static void end_comparison(LsBrowser *self) {
  self->comparison = NULL;
  ls_job_clear(&self->comparing);
  g_clear_pointer(&self->other_path, g_free);
  g_clear_pointer(&self->other_name, g_free);
}

void ls_browser_compare_with(LsBrowser *self, const char *path) {
  end_comparison(self);
  self->base = -1;
  self->other_path = g_strdup(path);
  self->other_name = g_filename_display_basename(path);
  self->go_to_parting = timeline_of(self) ? ls_document_set_step : ls_document_suggest_step;
  restart_comparison(self);
  announce_scope(self);
}

LsRival ls_browser_get_rival(LsBrowser *self) {
  const Comparison *comparison = self->comparison;
  if (!comparison)
    return (LsRival){self->other_name, .parting = -1};
  return (LsRival){self->other_name, TRUE, comparison->failure,
                   comparison->other ? comparison->parting : -1};
}

void ls_browser_set_base(LsBrowser *self, int step) {
  end_comparison(self);
  self->base = step;
  announce_scope(self);
}

int ls_browser_get_base(LsBrowser *self) {
  return timeline_of(self) && self->base < timeline_of(self)->steps.len ? self->base : -1;
}

/* While an edit is being compared, the counterparts from before it serve. */
LsBaseline ls_browser_get_baseline(LsBrowser *self, int step) {
  const Comparison *comparison = self->comparison;
  LsTimeline *timeline = timeline_of(self);
  if (comparison && comparison->other)
    return (LsBaseline){comparison->other, step < comparison->timeline->steps.len
                                               ? comparison->counterparts[step]
                                               : -1};
  int base = ls_browser_get_base(self);
  if (base >= 0 && base != step)
    return (LsBaseline){timeline, base};
  return (LsBaseline){timeline, timeline->steps.items[step]->parent, TRUE};
}

/* Following the document */

/* The first step that failed, or else the first that changed something; -1 if none is known. */
static int step_of_interest(LsBrowser *self) {
  int changed = -1;
  for (int step = 0; step < ls_survey_get_progress(self->survey); step++) {
    LsStepFacts facts = ls_survey_get_facts(self->survey, step);
    if (facts.status == LS_STEP_FAILED)
      return step;
    changed = changed < 0 && facts.changed ? step : changed;
  }
  return changed;
}

static void on_progressed(LsBrowser *self) {
  const LsTimeline *timeline = timeline_of(self);
  gboolean is_over = ls_survey_is_stopped(self->survey) ||
                     ls_survey_get_progress(self->survey) == timeline->steps.len;
  if (timeline->shelf && !self->other_path && step_of_interest(self) >= 0)
    ls_document_suggest_step(self->document, step_of_interest(self));
  if (is_over && ls_survey_has_news(self->survey))
    ls_script_read_again(ls_document_get_script(self->document));
  announce_marks(self);
}

static void on_timeline_changed(LsBrowser *self) {
  ls_survey_start(self->survey, timeline_of(self));
  restart_search(self);
  restart_comparison(self);
}

static void on_opening(LsBrowser *self) {
  ls_survey_forget(self->survey);
  if (timeline_of(self)) /* or else the comparison was asked for with this very input */
    end_comparison(self);
  self->base = -1;
  g_clear_pointer(&self->function, g_free);
}

LsBrowser *ls_browser_new(LsDocument *document) {
  LsBrowser *self = g_object_new(LS_TYPE_BROWSER, NULL);
  self->document = g_object_ref(document);
  ls_watch(document, "opening", on_opening, self);
  ls_watch(document, "timeline-changed", on_timeline_changed, self);
  ls_watch(document, "selection-changed", on_selection_changed, self);
  return self;
}

LsDocument *ls_browser_get_document(LsBrowser *self) {
  return self->document;
}

LsSurvey *ls_browser_get_survey(LsBrowser *self) {
  return self->survey;
}

static void ls_browser_finalize(GObject *object) {
  LsBrowser *self = LS_BROWSER(object);
  end_comparison(self);
  ls_job_clear(&self->searching);
  ls_job_clear(&self->tracking);
  g_free(self->function);
  g_free(self->search_text);
  g_clear_object(&self->survey);
  g_clear_object(&self->document);
  G_OBJECT_CLASS(ls_browser_parent_class)->finalize(object);
}

static void ls_browser_class_init(LsBrowserClass *klass) {
  G_OBJECT_CLASS(klass)->finalize = ls_browser_finalize;
  ls_add_signal(LS_TYPE_BROWSER, "scope-changed");
  ls_add_signal(LS_TYPE_BROWSER, "marks-changed");
}

static void ls_browser_init(LsBrowser *self) {
  self->base = -1;
  self->survey = g_object_new(LS_TYPE_SURVEY, NULL);
  ls_watch(self->survey, "progressed", on_progressed, self);
}
