/* Each request does as many steps as fit into a moment, so results reach the window as
 * they come. */
#include "app/gui/browse/survey.h"

#include "app/gui/job.h"
#include "app/gui/support.h"
#include "ir/timeline/deferred.h"

enum {
  MOMENT_US = 80000,
  MAX_COUNTED_FUNCS = 3,
};

typedef struct {
  LsStepFacts facts;
  guint title_hash;
  LsStrings changed_funcs;
} Finding;

typedef struct {
  const LsTimeline *timeline;
  int first;
  const gboolean *is_counted; /* for each step: its counts are known, and still true */
  LS_LIST(Finding) findings;
  gboolean has_news;
} Stretch;

struct _LsSurvey {
  GObject parent_instance;
  LsTimeline *timeline;
  GArray *findings;
  GArray *is_counted;
  GHashTable *changers; /* for each function, the set of the steps that changed it */
  int n_done;
  gboolean is_stopped, has_news;
  LsJob job;
};

G_DEFINE_FINAL_TYPE(LsSurvey, ls_survey, G_TYPE_OBJECT)

static LsDiffCounts count_changes(const LsTimeline *timeline, int step, GCancellable *cancellable) {
  g_autoptr(LsArena) scratch = ls_arena_new();
  int parent = timeline->steps.items[step]->parent;
  if (!timeline->steps.items[step]->deferred)
    return ls_diff_steps(scratch, timeline, parent, step)->counts;
  const LsSnapshot *before =
      ls_timeline_peek(scratch, timeline, ls_timeline_shown_step(timeline, parent), cancellable);
  const LsSnapshot *after = ls_timeline_peek(scratch, timeline, step, cancellable);
  return before && after ? ls_diff_snapshots(scratch, before, after, (LsDiffOptions){0})->counts
                         : (LsDiffCounts){0};
}

static void examine(LsArena *arena, void *data, GCancellable *cancellable) {
  Stretch *stretch = data;
  const LsTimeline *timeline = stretch->timeline;
  gint64 end = g_get_monotonic_time() + MOMENT_US;
  for (int step = stretch->first; step < timeline->steps.len; step++) {
    LsStepSummary summary = ls_timeline_summary(arena, timeline, step);
    Finding finding = {{TRUE, summary.changed, summary.status, summary.changed_funcs.len},
                       g_str_hash(timeline->steps.items[step]->title),
                       summary.changed_funcs};
    if (summary.changed && summary.changed_funcs.len <= MAX_COUNTED_FUNCS &&
        !stretch->is_counted[step])
      finding.facts.counts = count_changes(timeline, step, cancellable);
    stretch->has_news |= summary.diagnostics.len > 0;
    ls_list_push(arena, &stretch->findings, finding);
    if (g_get_monotonic_time() > end || g_cancellable_is_cancelled(cancellable))
      break;
  }
}

static void go_on(LsSurvey *self);

static void on_examined(void *owner, void *data) {
  LsSurvey *self = owner;
  const Stretch *stretch = data;
  LS_EACH (finding, stretch->findings) {
    LS_EACH (function, finding.changed_funcs) {
      if (!g_hash_table_contains(self->changers, function))
        g_hash_table_insert(self->changers, g_strdup(function), g_hash_table_new(NULL, NULL));
      g_hash_table_add(g_hash_table_lookup(self->changers, function),
                       GINT_TO_POINTER(self->n_done));
    }
    Finding *kept = &g_array_index(self->findings, Finding, self->n_done);
    if (stretch->is_counted[self->n_done++])
      finding.facts.counts = kept->facts.counts;
    *kept = (Finding){finding.facts, finding.title_hash};
  }
  self->has_news |= stretch->has_news;
  go_on(self);
  g_signal_emit_by_name(self, "progressed");
}

static void go_on(LsSurvey *self) {
  /* The pause at the start lets the current step reach a worker first. */
  static const LsJobKind starting = {examine, on_examined, 20}, examining = {examine, on_examined};
  if (!self->timeline || self->is_stopped || self->n_done == self->timeline->steps.len)
    return;
  LsArena *arena = ls_arena_new_holding(self->timeline);
  Stretch *stretch = ls_new(arena, Stretch);
  *stretch = (Stretch){
      self->timeline, self->n_done,
      ls_arena_copy(arena, self->is_counted->data, self->is_counted->len * sizeof(gboolean))};
  ls_job_start(&self->job, self->n_done == 0 ? &starting : &examining, self, arena, stretch);
}

void ls_survey_forget(LsSurvey *self) {
  g_array_set_size(self->findings, 0);
  self->is_stopped = FALSE;
}

void ls_survey_start(LsSurvey *self, LsTimeline *timeline) {
  g_autoptr(LsTimeline) old G_GNUC_UNUSED = self->timeline; /* it may be @timeline */
  int count = timeline ? timeline->steps.len : 0;
  ls_job_clear(&self->job);
  self->timeline = timeline ? ls_timeline_ref(timeline) : NULL;
  self->n_done = 0;
  self->has_news = FALSE;
  g_hash_table_remove_all(self->changers);
  g_array_set_size(self->findings, count);
  g_array_set_size(self->is_counted, count);
  /* A dump that is read again takes over only the summaries that still hold. */
  for (int i = 0; i < count; i++) {
    const Finding *finding = &g_array_index(self->findings, Finding, i);
    const LsStep *step = timeline->steps.items[i];
    g_array_index(self->is_counted, gboolean, i) = step->deferred && finding->facts.is_known &&
                                                   finding->title_hash == g_str_hash(step->title) &&
                                                   ls_timeline_has_summary(timeline, i);
  }
  go_on(self);
}

void ls_survey_set_stopped(LsSurvey *self, gboolean stopped) {
  self->is_stopped = stopped;
  ls_job_cancel(&self->job);
  go_on(self);
  g_signal_emit_by_name(self, "progressed");
}

gboolean ls_survey_is_stopped(LsSurvey *self) {
  return self->is_stopped;
}

int ls_survey_get_progress(LsSurvey *self) {
  return self->n_done;
}

gboolean ls_survey_has_news(LsSurvey *self) {
  return self->has_news;
}

LsStepFacts ls_survey_get_facts(LsSurvey *self, int step) {
  return step >= 0 && step < (int)self->findings->len
             ? g_array_index(self->findings, Finding, step).facts
             : (LsStepFacts){0};
}

gboolean ls_survey_step_changed_function(LsSurvey *self, int step, const char *function) {
  GHashTable *steps = g_hash_table_lookup(self->changers, function);
  return steps && g_hash_table_contains(steps, GINT_TO_POINTER(step));
}

LsStrings ls_survey_list_functions(LsSurvey *self, LsArena *arena) {
  guint count;
  void **names = g_hash_table_get_keys_as_array(self->changers, &count);
  return (LsStrings){ls_arena_adopt(arena, names, g_free), count, 0};
}

static void ls_survey_finalize(GObject *object) {
  LsSurvey *self = LS_SURVEY(object);
  ls_survey_start(self, NULL);
  g_array_unref(self->findings);
  g_array_unref(self->is_counted);
  g_hash_table_unref(self->changers);
  G_OBJECT_CLASS(ls_survey_parent_class)->finalize(object);
}

static void ls_survey_class_init(LsSurveyClass *klass) {
  G_OBJECT_CLASS(klass)->finalize = ls_survey_finalize;
  ls_add_signal(LS_TYPE_SURVEY, "progressed");
}

static void ls_survey_init(LsSurvey *self) {
  self->findings = g_array_new(FALSE, TRUE, sizeof(Finding));
  self->is_counted = g_array_new(FALSE, TRUE, sizeof(gboolean));
  self->changers =
      g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_hash_table_unref);
}
