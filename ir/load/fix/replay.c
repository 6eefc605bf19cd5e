#include "ir/load/fix/replay.h"

#include "ir/timeline/verifier.h"

static void add_diags(LsArena *arena, LsReplay *replay, LsDiags diags) {
  LS_EACH (diag, diags) {
    replay->n_warnings += diag->severity == LS_SEVERITY_WARNING;
    if (diag->severity == LS_SEVERITY_ERROR)
      ls_list_push(arena, &replay->errors, diag);
  }
}

LsReplay ls_replay_of(LsArena *arena, const LsTimeline *timeline, gboolean verify,
                      const LsLoadOptions *options) {
  LsReplay replay = {.timeline = timeline, .values_compared = verify};
  add_diags(arena, &replay, timeline->diagnostics);
  if (!verify)
    return replay;
  g_autoptr(LsVerifier) verifier = ls_verifier_new(timeline);
  LS_EACH (step, timeline->steps) {
    LsVerification result =
        ls_verifier_check(verifier, arena, step->index, options ? options->cancellable : NULL);
    add_diags(arena, &replay, result.diagnostics);
    if (ls_timeline_snapshot(timeline, step->index)->module && result.verdict >= LS_VERDICT_UNKNOWN)
      replay.values_compared = FALSE;
  }
  return replay;
}

const LsTimeline *ls_replay_text(LsArena *arena, const LsTimeline *original, const char *text,
                                 const LsLoadOptions *options) {
  LsTimeline *timeline = ls_load_text(original->name, text, -1, options, NULL);
  return timeline ? ls_arena_adopt(arena, timeline, (GDestroyNotify)ls_timeline_unref) : NULL;
}
