#include "ir/timeline/timeline.h"

#include "ir/timeline/deferred.h"
#include "ir/timeline/intrinsics.h"

LsTimeline *ls_timeline_new(const char *name) {
  LsTimeline *timeline = g_atomic_rc_box_new0(LsTimeline);
  timeline->arena = ls_arena_new();
  timeline->name = ls_strdup(timeline->arena, name);
  return timeline;
}

LsTimeline *ls_timeline_ref(LsTimeline *timeline) {
  return g_atomic_rc_box_acquire(timeline);
}

static void clear_timeline(void *data) {
  LsTimeline *timeline = data;
  ls_arena_free(timeline->arena);
  g_clear_pointer(&timeline->lenders, g_hash_table_unref);
}

void ls_timeline_unref(LsTimeline *timeline) {
  g_atomic_rc_box_release_full(timeline, clear_timeline);
}

void ls_timeline_borrow(LsTimeline *timeline, LsArena *lender) {
  if (!timeline->lenders)
    timeline->lenders = g_hash_table_new_full(NULL, NULL, (GDestroyNotify)ls_arena_free, NULL);
  if (!g_hash_table_contains(timeline->lenders, lender))
    g_hash_table_add(timeline->lenders, ls_arena_ref(lender));
}

LsStep *ls_timeline_add_step(LsTimeline *timeline, LsStep fields) {
  enum {
    MAX_TITLE_CHARACTERS = 300
  };
  g_assert(fields.parent < timeline->steps.len);
  fields.title = ls_abridge(timeline->arena, fields.title, MAX_TITLE_CHARACTERS);
  fields.index = timeline->steps.len;
  LsStep *step = ls_arena_copy(timeline->arena, &fields, sizeof fields);
  ls_list_push(timeline->arena, &timeline->steps, step);
  return step;
}

void ls_timeline_add_diag(LsTimeline *timeline, LsDiag *diag, int step) {
  diag->step = step;
  if (diag->comparison && step >= 0)
    ls_timeline_blame(timeline, diag);
  ls_list_push(timeline->arena, &timeline->diagnostics, diag);
}

const LsSnapshot *ls_timeline_snapshot(const LsTimeline *timeline, int step) {
  g_assert(step >= 0 && step < timeline->steps.len);
  const LsStep *fields = timeline->steps.items[step];
  return fields->deferred ? ls_deferred_snapshot(timeline, step) : &fields->snapshot;
}

LsSnapshotKind ls_timeline_step_kind(const LsTimeline *timeline, int step) {
  if (timeline->steps.items[step]->deferred && ls_timeline_has_summary(timeline, step))
    return ls_timeline_summary(NULL, timeline, step).kind;
  return ls_timeline_snapshot(timeline, step)->kind;
}

static gboolean has_program(const LsTimeline *timeline, int step) {
  return ls_timeline_step_kind(timeline, step) != LS_SNAPSHOT_NONE;
}

int ls_timeline_shown_step(const LsTimeline *timeline, int step) {
  while (step >= 0 && !has_program(timeline, step))
    step = timeline->steps.items[step]->parent;
  return step;
}

int ls_timeline_last_shown_step(const LsTimeline *timeline) {
  int step = timeline->steps.len - 1;
  while (step >= 0 && (timeline->steps.items[step]->is_proposed || !has_program(timeline, step)))
    step--;
  return step;
}

gboolean ls_timeline_step_changed(const LsTimeline *timeline, int step) {
  g_autoptr(LsArena) arena = ls_arena_new();
  return ls_timeline_summary(arena, timeline, step).changed;
}

int ls_timeline_count(const LsTimeline *timeline, LsSeverity severity) {
  int count = 0;
  LS_EACH (diag, timeline->diagnostics)
    count += diag->severity == severity;
  return count;
}

const char *ls_step_status_name(LsStepStatus status) {
  static const char *const names[] = {
      [LS_STEP_OK] = "ok",
      [LS_STEP_FAILED] = "failed",
      [LS_STEP_SKIPPED] = "skipped",
  };
  return names[status];
}
