/* One lock guards all slots, and is never held while a file is read. */
#include "ir/timeline/deferred.h"

#include "ir/timeline/changes.h"

/* Until the end of the scope. */
#define HOLD_LOCK(shelf)                                                                           \
  G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&(shelf)->lock)

enum {
  SPARE_BYTES = 16 << 20, /* of readings that nobody has asked for yet */
  HEAVY_BYTES = 512 << 20,
};

struct LsDeferredStep {
  LsOrigin origin;
  LsTimeline *reading; /* NULL while it is not in memory */
  gboolean is_being_read;
  gboolean is_pinned; /* something points into the reading, so it stays */
  const LsSnapshot *snapshot;
  const LsStepSummary *summary;
  LsDialect dialect;
  gboolean is_settled;
};

struct LsShelf {
  GMutex lock;
  GCond was_read;
  LsArena *arena; /* of summaries */
  LS_LIST(LsDeferredStep *) slots;
  gsize held_bytes, pinned_bytes;
};

static void free_shelf(void *data) {
  LsShelf *shelf = data;
  LS_EACH (slot, shelf->slots)
    g_clear_pointer(&slot->reading, ls_timeline_unref);
  ls_arena_free(shelf->arena);
  g_cond_clear(&shelf->was_read);
  g_mutex_clear(&shelf->lock);
}

LsStep *ls_timeline_defer_step(LsTimeline *timeline, LsStep fields, LsOrigin origin) {
  LsArena *arena = timeline->arena;
  if (!timeline->shelf) {
    timeline->shelf = ls_arena_adopt(arena, ls_new(arena, LsShelf), free_shelf);
    g_mutex_init(&timeline->shelf->lock);
    g_cond_init(&timeline->shelf->was_read);
    timeline->shelf->arena = ls_arena_new();
  }
  fields.deferred = ls_new(arena, LsDeferredStep);
  fields.deferred->origin = origin;
  ls_list_push(arena, &timeline->shelf->slots, fields.deferred);
  return ls_timeline_add_step(timeline, fields);
}

static LsDeferredStep *slot_of(const LsTimeline *timeline, int step) {
  return step >= 0 && step < timeline->steps.len ? timeline->steps.items[step]->deferred : NULL;
}

static const LsSnapshot *program_of(const LsTimeline *reading) {
  static const LsSnapshot none = {LS_SNAPSHOT_NONE};
  int shown = ls_timeline_last_shown_step(reading);
  return shown < 0 ? &none : ls_timeline_snapshot(reading, shown);
}

/* These four need the lock. */

static void hold(LsShelf *shelf, LsDeferredStep *slot, LsTimeline *reading) {
  slot->reading = ls_timeline_ref(reading);
  slot->dialect = reading->dialect;
  shelf->held_bytes += ls_arena_size(reading->arena);
}

static void pin(LsShelf *shelf, LsDeferredStep *slot, LsTimeline *reading) {
  if (slot->is_pinned)
    return;
  if (!slot->reading)
    hold(shelf, slot, reading);
  slot->is_pinned = TRUE;
  shelf->pinned_bytes += ls_arena_size(slot->reading->arena);
  g_atomic_pointer_set(&slot->snapshot, program_of(slot->reading));
}

static void drop_if_spare(LsShelf *shelf, LsDeferredStep *slot) {
  if (!slot || !slot->reading || slot->is_pinned ||
      shelf->held_bytes - shelf->pinned_bytes <= SPARE_BYTES)
    return;
  shelf->held_bytes -= ls_arena_size(slot->reading->arena);
  g_clear_pointer(&slot->reading, ls_timeline_unref);
}

static LsTimeline *nearest_reading(const LsTimeline *timeline, int step) {
  for (int distance = 1; distance < timeline->steps.len; distance++) {
    for (int side = -1; side <= 1; side += 2) {
      const LsDeferredStep *slot = slot_of(timeline, step + side * distance);
      if (slot && slot->reading && program_of(slot->reading)->kind != LS_SNAPSHOT_NONE)
        return ls_timeline_ref(slot->reading);
    }
  }
  return NULL;
}

/* A new reference to the step's reading; NULL if that was cancelled. */
static LsTimeline *acquire(const LsTimeline *timeline, int step, GCancellable *cancellable) {
  LsShelf *shelf = timeline->shelf;
  LsDeferredStep *slot = slot_of(timeline, step);
  HOLD_LOCK(shelf);
  while (slot->is_being_read)
    g_cond_wait(&shelf->was_read, &shelf->lock);
  if (slot->reading)
    return ls_timeline_ref(slot->reading);

  slot->is_being_read = TRUE;
  g_autoptr(LsTimeline) like = nearest_reading(timeline, step);
  g_mutex_unlock(&shelf->lock);
  g_autoptr(LsTimeline) reading = slot->origin.read(slot->origin.origin, like, cancellable);
  g_mutex_lock(&shelf->lock);
  slot->is_being_read = FALSE;
  g_cond_broadcast(&shelf->was_read);
  if (g_cancellable_is_cancelled(cancellable))
    return NULL;
  if (!slot->reading)
    hold(shelf, slot, reading);
  return ls_timeline_ref(slot->reading);
}

const LsSnapshot *ls_deferred_snapshot(const LsTimeline *timeline, int step) {
  LsDeferredStep *slot = slot_of(timeline, step);
  if (!g_atomic_pointer_get(&slot->snapshot)) {
    g_autoptr(LsTimeline) reading = acquire(timeline, step, NULL);
    HOLD_LOCK(timeline->shelf);
    pin(timeline->shelf, slot, reading);
  }
  return g_atomic_pointer_get(&slot->snapshot);
}

gboolean ls_timeline_has_snapshot(const LsTimeline *timeline, int step) {
  for (; step >= 0; step = timeline->steps.items[step]->parent) {
    const LsStep *fields = timeline->steps.items[step];
    const LsSnapshot *snapshot =
        fields->deferred ? g_atomic_pointer_get(&fields->deferred->snapshot) : &fields->snapshot;
    if (!snapshot || snapshot->kind != LS_SNAPSHOT_NONE)
      return snapshot != NULL;
  }
  return TRUE;
}

gboolean ls_timeline_has_summary(const LsTimeline *timeline, int step) {
  LsDeferredStep *slot = slot_of(timeline, step);
  return !slot || g_atomic_pointer_get(&slot->summary);
}

/* The step's snapshot, kept only for as long as @holder lives. NULL if it was cancelled. */
static const LsSnapshot *borrow(LsArena *holder, const LsTimeline *timeline, int step,
                                GCancellable *cancellable) {
  if (!slot_of(timeline, step))
    return ls_timeline_snapshot(timeline, step);
  LsTimeline *reading = acquire(timeline, step, cancellable);
  return reading ? program_of(ls_arena_adopt(holder, reading, (GDestroyNotify)ls_timeline_unref))
                 : NULL;
}

const LsSnapshot *ls_timeline_peek(LsArena *holder, const LsTimeline *timeline, int step,
                                   GCancellable *cancellable) {
  const LsSnapshot *snapshot = borrow(holder, timeline, step, cancellable);
  if (slot_of(timeline, step - 1)) {
    HOLD_LOCK(timeline->shelf);
    drop_if_spare(timeline->shelf, slot_of(timeline, step - 1));
  }
  return snapshot;
}

/* Fills in what @after changed. Returns the step that it was compared with, or -1. */
static int compare_with_parent(LsArena *arena, const LsTimeline *timeline, int step,
                               const LsSnapshot *after, LsStepSummary *summary,
                               GCancellable *cancellable) {
  int base = after->kind == LS_SNAPSHOT_NONE ? -1 : timeline->steps.items[step]->parent;
  for (; base >= 0; base = timeline->steps.items[base]->parent) {
    const LsSnapshot *before = borrow(arena, timeline, base, cancellable);
    if (!before)
      return -1;
    if (before->kind != LS_SNAPSHOT_NONE) {
      summary->changed = ls_snapshots_differ(arena, before, after, &summary->changed_funcs);
      return base;
    }
  }
  return -1;
}

static void keep_summary(LsShelf *shelf, LsDeferredStep *slot, LsStepSummary summary) {
  summary.changed_funcs = ls_list_copy(shelf->arena, summary.changed_funcs);
  for (int i = 0; i < summary.changed_funcs.len; i++)
    summary.changed_funcs.items[i] = ls_strdup(shelf->arena, summary.changed_funcs.items[i]);
  g_atomic_pointer_set(&slot->summary, ls_arena_copy(shelf->arena, &summary, sizeof summary));
}

static void summarise(const LsTimeline *timeline, int step, GCancellable *cancellable) {
  g_autoptr(LsArena) scratch = ls_arena_new();
  g_autoptr(LsTimeline) reading = acquire(timeline, step, cancellable);
  if (!reading)
    return;
  LsStepSummary summary = {.kind = program_of(reading)->kind};
  if (summary.kind == LS_SNAPSHOT_NONE || ls_timeline_count(reading, LS_SEVERITY_ERROR) > 0)
    summary.status = LS_STEP_FAILED;
  int base =
      compare_with_parent(scratch, timeline, step, program_of(reading), &summary, cancellable);
  if (g_cancellable_is_cancelled(cancellable))
    return;

  LsShelf *shelf = timeline->shelf;
  LsDeferredStep *slot = slot_of(timeline, step);
  HOLD_LOCK(shelf);
  if (reading->diagnostics.len > 0) {
    pin(shelf, slot, reading);
    summary.diagnostics = slot->reading->diagnostics;
  }
  if (!slot->summary)
    keep_summary(shelf, slot, summary);
  drop_if_spare(shelf, slot_of(timeline, base));
}

LsStepSummary ls_timeline_summary(LsArena *arena, const LsTimeline *timeline, int step) {
  const LsStep *fields = timeline->steps.items[step];
  if (!fields->deferred) {
    LsStepSummary summary = {.kind = fields->snapshot.kind, .status = fields->status};
    compare_with_parent(arena, timeline, step, &fields->snapshot, &summary, NULL);
    return summary;
  }
  if (!ls_timeline_has_summary(timeline, step))
    summarise(timeline, step, NULL);
  LsStepSummary summary = *(const LsStepSummary *)g_atomic_pointer_get(&fields->deferred->summary);
  if (fields->deferred->is_settled)
    summary.diagnostics = (LsDiags){0};
  return summary;
}

gboolean ls_timeline_survey(const LsTimeline *timeline, LsProgress progress, void *data,
                            GCancellable *cancellable) {
  for (int step = 0; step < timeline->steps.len; step++) {
    if (!ls_timeline_has_summary(timeline, step))
      summarise(timeline, step, cancellable);
    if (g_cancellable_is_cancelled(cancellable))
      return FALSE;
    if (progress)
      progress(step + 1, timeline->steps.len, data);
  }
  return TRUE;
}

gboolean ls_timeline_is_heavy(const LsTimeline *timeline) {
  if (!timeline->shelf)
    return FALSE;
  HOLD_LOCK(timeline->shelf);
  gsize bytes = 0;
  /* A reading with diagnostics has to stay in any case. */
  LS_EACH (slot, timeline->shelf->slots)
    if (slot->is_pinned && slot->reading->diagnostics.len == 0)
      bytes += ls_arena_size(slot->reading->arena);
  return bytes > HEAVY_BYTES;
}

/* A summary is still true if the steps that it was compared with are the same as well. */
static gboolean has_same_base(const LsTimeline *timeline, const LsStep *step,
                              const LsTimeline *earlier, const LsStep *old) {
  while (step->parent >= 0 && old->parent >= 0) {
    step = timeline->steps.items[step->parent];
    old = earlier->steps.items[old->parent];
    if (!step->deferred || !old->deferred || !old->deferred->summary ||
        !g_str_equal(step->deferred->origin.stamp, old->deferred->origin.stamp))
      return FALSE;
    if (old->deferred->summary->kind != LS_SNAPSHOT_NONE)
      return TRUE;
  }
  return step->parent == old->parent;
}

void ls_timeline_inherit(LsTimeline *timeline, const LsTimeline *earlier) {
  if (!timeline->shelf || !earlier->shelf)
    return;
  gboolean is_heavy = ls_timeline_is_heavy(earlier);
  HOLD_LOCK(earlier->shelf);
  g_autoptr(GHashTable) by_stamp = g_hash_table_new(g_str_hash, g_str_equal);
  LS_EACH (step, earlier->steps)
    if (step->deferred)
      g_hash_table_insert(by_stamp, (char *)step->deferred->origin.stamp, step);
  LS_EACH (step, timeline->steps) {
    LsDeferredStep *slot = step->deferred;
    const LsStep *old = slot ? g_hash_table_lookup(by_stamp, slot->origin.stamp) : NULL;
    if (!old)
      continue;
    LsTimeline *reading = old->deferred->reading;
    slot->dialect = old->deferred->dialect;
    if (old->deferred->is_pinned && (!is_heavy || reading->diagnostics.len > 0))
      pin(timeline->shelf, slot, reading);
    else if (reading && !is_heavy)
      hold(timeline->shelf, slot, reading);
    if (old->deferred->summary && has_same_base(timeline, step, earlier, old))
      keep_summary(timeline->shelf, slot, *old->deferred->summary);
  }
}

/* @span is in a copy of @text that has the same lines. */
static LsSpan place_within(LsSpan text, LsSpan span) {
  int own = ls_span_position(span).line;
  int number = MIN(ls_span_position(text).line + own - 1, text.source->n_lines);
  LsSpan line = ls_source_line(text.source, number);
  guint32 start = line.start + span.start - ls_source_line(span.source, own).start;
  return (LsSpan){text.source, MIN(start, line.end), MIN(start + span.end - span.start, line.end)};
}

void ls_timeline_settle(LsTimeline *timeline) {
  LS_EACH (step, timeline->steps) {
    LsDeferredStep *slot = step->deferred;
    if (!slot || !slot->summary || slot->is_settled)
      continue;
    slot->is_settled = TRUE;
    step->status = slot->summary->status;
    timeline->dialect = MAX(timeline->dialect, slot->dialect);
    /* Another timeline may list the same diagnostic at another step. */
    LS_EACH (diag, slot->summary->diagnostics) {
      LsDiag *copy = ls_arena_copy(timeline->arena, diag, sizeof *diag);
      copy->step = step->index;
      if (slot->origin.text.source && diag->span.source)
        copy->span = place_within(slot->origin.text, diag->span);
      ls_list_seal(&copy->notes);
      ls_list_seal(&copy->labels);
      ls_list_seal(&copy->fixes);
      ls_list_push(timeline->arena, &timeline->diagnostics, copy);
    }
  }
}
