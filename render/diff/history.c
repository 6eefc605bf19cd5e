#include "render/diff/history.h"

#include "ir/timeline/deferred.h"

/* The node at some step, by its ids in the program of the last step that changed its function. */
typedef struct {
  gboolean is_known;
  int step;
  LsIds ids;
} Sighting;

typedef struct {
  LsArena *arena;
  const LsTimeline *timeline;
  const char *function;
  LsChange *changes;
} Tracker;

static gboolean may_have_touched(const Tracker *self, int step) {
  g_autoptr(LsArena) scratch = ls_arena_new();
  LsStepSummary summary = ls_timeline_summary(scratch, self->timeline, step);
  LS_EACH (name, summary.changed_funcs)
    if (g_strcmp0(name, self->function) == 0)
      return TRUE;
  return summary.changed && !self->function;
}

static const LsDiff *diff_subject(LsArena *arena, const Tracker *self, int base, int step) {
  LsSnapshot before = *ls_timeline_snapshot(self->timeline, base);
  LsSnapshot after = *ls_timeline_snapshot(self->timeline, step);
  if (self->function)
    before.graph = after.graph = NULL;
  else
    before.module = after.module = NULL;
  return ls_diff_snapshots(
      arena, &before, &after,
      (LsDiffOptions){.links = ls_links_between(arena, self->timeline, base, step),
                      .function = self->function});
}

/* Takes the node across @step, to the program of step @far on its other side. */
static Sighting cross(const Tracker *self, Sighting near, int step, int far) {
  gboolean forward = far >= step;
  g_autoptr(LsArena) scratch = ls_arena_new();
  const LsDiff *diff =
      diff_subject(scratch, self, forward ? near.step : far, forward ? far : near.step);
  Sighting found = {TRUE, far};
  LsChange *change = &self->changes[step];
  LS_EACH (node, diff->nodes) {
    LsId to = forward ? node.after : node.before;
    if (!ls_ids_contain(near.ids, forward ? node.before : node.after))
      continue;
    *change = MAX(*change, node.change);
    if (to)
      ls_list_push(self->arena, &found.ids, to);
  }
  LS_EACH (link, self->timeline->steps.items[step]->links) {
    LsId to = forward ? link.to : link.from;
    if (!ls_ids_contain(near.ids, forward ? link.from : link.to) || ls_ids_contain(found.ids, to))
      continue;
    *change = MAX(*change, LS_CHANGE_CHANGED);
    ls_list_push(self->arena, &found.ids, to);
  }
  /* A step that could be read only as text tells nothing, and the node may be there after it. */
  return diff->nodes.len > 0 ? found : near;
}

const LsChange *ls_node_history(LsArena *arena, const LsTimeline *timeline, int step,
                                const char *function, LsId node, GCancellable *cancellable) {
  g_autoptr(LsArena) scratch = ls_arena_new();
  Tracker self = {scratch, timeline, function, ls_new_array(arena, LsChange, timeline->steps.len)};
  Sighting *sightings = ls_new_array(scratch, Sighting, timeline->steps.len);
  Sighting sighting = {TRUE, ls_timeline_shown_step(timeline, step), LS_LIST_OF(LsIds, node)};
  for (int at = step, parent; at >= 0 && !g_cancellable_is_cancelled(cancellable); at = parent) {
    parent = timeline->steps.items[at]->parent;
    sightings[at] = sighting;
    if (sighting.ids.len > 0 && may_have_touched(&self, at))
      sighting = cross(&self, sighting, at, ls_timeline_shown_step(timeline, parent));
  }
  for (int at = 0; at < timeline->steps.len && !g_cancellable_is_cancelled(cancellable); at++) {
    int parent = timeline->steps.items[at]->parent;
    if (sightings[at].is_known || parent < 0)
      continue;
    sightings[at] = sightings[parent];
    if (sightings[at].ids.len > 0 && may_have_touched(&self, at))
      sightings[at] = cross(&self, sightings[at], at, at);
  }
  return g_cancellable_is_cancelled(cancellable) ? NULL : self.changes;
}
