/* Work that the benchmarks time inside their own process. */
#include "ir/load/load.h"
#include "ir/text/print.h"
#include "render/diff/diff.h"

/* Each returns the number of steps in @script, or -1 if it has errors. */
int probe_print_steps(const char *script);
int probe_diff_last_step(const char *script);

static LsTimeline *load(const char *script) {
  g_autoptr(LsTimeline) timeline = ls_load_text("bench.py", script, -1, NULL, NULL);
  return timeline && ls_timeline_count(timeline, LS_SEVERITY_ERROR) == 0
             ? g_steal_pointer(&timeline)
             : NULL;
}

int probe_print_steps(const char *script) {
  g_autoptr(LsTimeline) timeline = load(script);
  for (int i = 0; timeline && i < timeline->steps.len; i++) {
    g_autoptr(LsArena) arena = ls_arena_new();
    ls_print_module(arena, ls_timeline_snapshot(timeline, i)->module, timeline->dialect);
  }
  return timeline ? timeline->steps.len : -1;
}

/* What the window's worker does after an edit. */
int probe_diff_last_step(const char *script) {
  g_autoptr(LsTimeline) timeline = load(script);
  if (!timeline)
    return -1;
  g_autoptr(LsArena) arena = ls_arena_new();
  const LsStep *last = ls_list_last(timeline->steps);
  ls_diff_steps(arena, timeline, last->parent, last->index);
  return timeline->steps.len;
}
