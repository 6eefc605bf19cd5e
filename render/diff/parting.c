#include "render/diff/parting.h"

#include "ir/timeline/changes.h"
#include "ir/timeline/deferred.h"
#include "render/diff/align.h"

#include <string.h>

/* A folder's name may hold a process id, and TVM 0.24 moved the passes out of `tir.`. */
static guint64 key_of(const LsStep *step) {
  const char *title = step->title;
  gboolean is_before = g_str_has_prefix(title, "before ");
  for (const char *at = title; step->deferred && *at; at++)
    if (*at == '/' || (*at == '.' && g_ascii_isupper(at[1])))
      title = at + 1;
  return ls_mix(ls_hash_text(title), is_before);
}

static LsKeys keys_of(LsArena *arena, const LsTimeline *timeline) {
  LsKeys keys = {0};
  LS_EACH (step, timeline->steps)
    ls_list_push(arena, &keys, key_of(step));
  return keys;
}

LsStepPairs ls_timelines_align(LsArena *arena, const LsTimeline *first, const LsTimeline *second) {
  const int *partners = ls_align_keys(arena, keys_of(arena, first), keys_of(arena, second));
  LsStepPairs pairs = {0};
  LsStepPair next = {0, 0};
  for (int anchor = 0; anchor <= first->steps.len; anchor++) {
    gboolean is_end = anchor == first->steps.len;
    int partner = is_end ? second->steps.len : partners[anchor];
    if (partner < 0)
      continue;
    while (next.first < anchor || next.second < partner) {
      LsStepPair pair = {next.first < anchor ? next.first++ : -1, -1};
      pair.second = next.second < partner ? next.second++ : -1;
      ls_list_push(arena, &pairs, pair);
    }
    if (!is_end)
      ls_list_push(arena, &pairs, (LsStepPair){next.first++, next.second++});
  }
  return pairs;
}

/* Of a run that has no such step, that of a step that does nothing. */
static LsStepSummary summary_of(LsArena *arena, const LsTimeline *timeline, int step) {
  return step < 0 ? (LsStepSummary){0} : ls_timeline_summary(arena, timeline, step);
}

/* Such a step cannot make runs part that agreed at the step before it. */
static gboolean is_idle(const LsTimeline *timeline, int step, LsStepSummary summary) {
  return step < 0 ||
         (step > 0 && timeline->steps.items[step]->parent == step - 1 && !summary.changed);
}

LsParting ls_timelines_part(LsArena *arena, const LsTimeline *first, const LsTimeline *second,
                            GCancellable *cancellable) {
  LsStepPairs pairs = ls_timelines_align(arena, first, second);
  LsStepPair latest = {-1, -1};
  gboolean have_agreed = FALSE;
  LS_EACH (pair, pairs) {
    if (g_cancellable_is_cancelled(cancellable))
      break;
    latest = (LsStepPair){MAX(latest.first, pair.first), MAX(latest.second, pair.second)};
    LsStepSummary a = summary_of(arena, first, pair.first);
    LsStepSummary b = summary_of(arena, second, pair.second);
    gboolean is_idle_pair = is_idle(first, pair.first, a) && is_idle(second, pair.second, b);
    if (a.status == b.status && (have_agreed ? is_idle_pair : MIN(latest.first, latest.second) < 0))
      continue;
    LsParting parting = {a.status != b.status,
                         pair,
                         {ls_timeline_shown_step(first, latest.first),
                          ls_timeline_shown_step(second, latest.second)}};
    have_agreed = MIN(parting.shown.first, parting.shown.second) >= 0;
    if (have_agreed)
      parting.found |=
          ls_snapshots_differ(arena, ls_timeline_snapshot(first, parting.shown.first),
                              ls_timeline_snapshot(second, parting.shown.second), &parting.funcs);
    if (parting.found)
      return parting;
  }
  return (LsParting){0};
}
