#include "render/terminal/step-text.h"

#include "ir/timeline/deferred.h"

#include <string.h>

enum {
  STATUS_WIDTH = sizeof "skipped" - 1,
  WIDEST_TITLE_COLUMN = 56,
  MAX_NAMED_FUNCS = 2,
};

static LsStyle style_of(LsStepStatus status) {
  static const LsStyle styles[] = {
      [LS_STEP_OK] = LS_STYLE_GREEN,
      [LS_STEP_FAILED] = LS_STYLE_RED | LS_STYLE_BOLD,
      [LS_STEP_SKIPPED] = LS_STYLE_DIM,
  };
  return styles[status];
}

/* A verdict says more than "ok". */
static void write_status(LsTerminal *terminal, const LsStep *step) {
  static const LsStyle styles[] = {
      [LS_VERDICT_PROVED] = LS_STYLE_GREEN | LS_STYLE_BOLD,
      [LS_VERDICT_TESTED] = LS_STYLE_GREEN,
      [LS_VERDICT_UNKNOWN] = LS_STYLE_YELLOW,
      [LS_VERDICT_DIFFERS] = LS_STYLE_RED | LS_STYLE_BOLD,
  };
  const char *verdict = ls_verdict_name(step->verdict);
  ls_terminal_print(terminal, verdict ? styles[step->verdict] : style_of(step->status), "%-*s  ",
                    STATUS_WIDTH, verdict ? verdict : ls_step_status_name(step->status));
}

static const char *name_changes(LsArena *arena, LsStrings funcs) {
  if (funcs.len > MAX_NAMED_FUNCS)
    return ls_format(arena, "changes %s and %d more", funcs.items[0], funcs.len - 1);
  return ls_format(arena, "changes %s", ls_strings_join(arena, funcs, " and "));
}

static LsStrings remarks_on(LsArena *arena, const LsTimeline *timeline, const LsStep *step) {
  LsStrings remarks = {0};
  if (step->span.source == timeline->source && step->span.source)
    ls_list_push(arena, &remarks, ls_format(arena, "line %d", ls_span_position(step->span).line));
  if (step->parent >= 0 && step->parent != step->index - 1)
    ls_list_push(arena, &remarks, ls_format(arena, "from step %d", step->parent));
  LsStepSummary summary = ls_timeline_summary(arena, timeline, step->index);
  if (step->status == LS_STEP_OK && step->parent >= 0 && !summary.changed)
    ls_list_push(arena, &remarks, "no change");
  if (step->deferred && summary.changed_funcs.len > 0)
    ls_list_push(arena, &remarks, name_changes(arena, summary.changed_funcs));
  if (summary.kind == LS_SNAPSHOT_TEXT)
    ls_list_push(arena, &remarks, "read as text");
  LS_EACH (diag, timeline->diagnostics)
    if (diag->step == step->index && !ls_list_has(remarks, diag->code->name))
      ls_list_push(arena, &remarks, diag->code->name);
  if (step->verdict == LS_VERDICT_TESTED || step->verdict == LS_VERDICT_UNKNOWN)
    ls_list_push(arena, &remarks, step->verdict_reason);
  return remarks;
}

void ls_terminal_steps(LsTerminal *terminal, const LsTimeline *timeline) {
  ls_terminal_some_steps(terminal, timeline, NULL);
}

void ls_terminal_some_steps(LsTerminal *terminal, const LsTimeline *timeline,
                            const gboolean *is_wanted) {
  g_autoptr(LsArena) arena = ls_arena_new();
  int index_width = strlen(ls_format(arena, "%d", timeline->steps.len - 1)), title_width = 0;
  LS_EACH (step, timeline->steps)
    if (!is_wanted || is_wanted[step->index])
      title_width =
          MAX(title_width, MIN(ls_terminal_columns(step->title, -1), WIDEST_TITLE_COLUMN));

  LS_EACH (step, timeline->steps) {
    if (is_wanted && !is_wanted[step->index])
      continue;
    ls_terminal_print(terminal, LS_STYLE_BOLD, "%*d  ", index_width, step->index);
    write_status(terminal, step);
    ls_terminal_write(terminal, LS_STYLE_PLAIN, step->title, -1);
    ls_terminal_repeat(terminal, LS_STYLE_PLAIN, ' ',
                       MAX(title_width - ls_terminal_columns(step->title, -1), 0) + 2);
    ls_terminal_write(terminal, LS_STYLE_DIM,
                      ls_strings_join(arena, remarks_on(arena, timeline, step), ", "), -1);
    ls_terminal_newline(terminal);
  }
}

void ls_terminal_step_heading(LsTerminal *terminal, const LsTimeline *timeline, int index) {
  const LsStep *step = timeline->steps.items[index];
  ls_terminal_print(terminal, LS_STYLE_BOLD, "Step %d: %s", index, step->title);
  if (step->span.source)
    ls_terminal_print(terminal, LS_STYLE_DIM, "  %s:%d", step->span.source->name,
                      ls_span_position(step->span).line);
  if (step->status != LS_STEP_OK)
    ls_terminal_print(terminal, style_of(step->status), "  (%s)",
                      ls_step_status_name(step->status));
  ls_terminal_newline(terminal);
}
