#include "app/gui/diff/step-comparison.h"

#include "app/gui/job.h"
#include "ir/timeline/deferred.h"

LsStepComparison *ls_step_comparison_new(LsArena *arena, LsBrowser *browser, int step) {
  LsTimeline *timeline = ls_document_get_timeline(ls_browser_get_document(browser));
  LsStepComparison *comparison = ls_new(arena, LsStepComparison);
  *comparison = (LsStepComparison){.timeline = timeline,
                                   .step = step,
                                   .base = ls_browser_get_baseline(browser, step),
                                   .function = ls_strdup(arena, ls_browser_get_function(browser)),
                                   .search = ls_strdup(arena, ls_browser_get_search(browser))};
  ls_arena_hold(arena, comparison->base.timeline);
  ls_arena_hold(arena, timeline);
  return comparison;
}

/* The first error of a step that failed, to follow a colon; or else "". */
static const char *cause_of(LsArena *arena, const LsStepComparison *shown) {
  LsDiags unlisted = ls_timeline_summary(arena, shown->timeline, shown->step).diagnostics;
  for (int is_listed = 0; is_listed < 2; is_listed++)
    LS_EACH (diag, is_listed ? shown->timeline->diagnostics : unlisted)
      if (diag->severity == LS_SEVERITY_ERROR && (!is_listed || diag->step == shown->step))
        return ls_format(arena, ": %s", diag->message);
  return "";
}

static const char *describe_sameness(LsArena *arena, const LsStepComparison *shown) {
  if (!shown->base.is_usual)
    return shown->function ? ls_format(arena, "`%s` is the same in both.", shown->function)
                           : "The two programs are the same.";
  return shown->function ? ls_format(arena, "This step leaves `%s` alone.", shown->function)
                         : "This step changes nothing.";
}

static const char *describe(LsArena *arena, const LsStepComparison *shown) {
  const LsStep *step = shown->timeline->steps.items[shown->step];
  int program = ls_timeline_shown_step(shown->timeline, shown->step);
  if (step->deferred && program != shown->step)
    return ls_format(arena, "This step could not be read%s.%s", cause_of(arena, shown),
                     program < 0 ? ""
                                 : ls_format(arena, " The program is that of step %d.", program));
  if (program < 0)
    return "There is no program to show yet.";
  if (step->status == LS_STEP_FAILED && program != shown->step)
    return ls_format(arena, "This step failed. The program is still that of step %d.", program);
  if (step->status == LS_STEP_SKIPPED)
    return ls_format(arena, "This step was not reached. The program is that of step %d.", program);
  if (shown->base.step < 0)
    return shown->base.is_usual ? "The program before any step."
                                : "The other input has nothing to compare this step with.";
  if (shown->diff->captions.len > 0)
    return ls_strings_join(arena, shown->diff->captions, "; ");
  return shown->diff->differs ? step->title : describe_sameness(arena, shown);
}

void ls_step_comparison_run(LsArena *arena, void *data, GCancellable *cancellable G_GNUC_UNUSED) {
  LsStepComparison *comparison = data;
  const LsTimeline *timeline = comparison->timeline;
  LsBaseline *base = &comparison->base;
  int program = ls_timeline_shown_step(timeline, comparison->step);
  gboolean did_nothing = program < 0 || (base->is_usual && program != comparison->step);
  base->step = did_nothing ? -1 : ls_timeline_shown_step(base->timeline, base->step);
  LsDiffOptions options = {.dialect = timeline->dialect,
                           .function = comparison->function,
                           .mentioning = comparison->search};
  if (base->timeline == timeline && base->step >= 0)
    options.links = ls_links_between(arena, timeline, base->step, program);
  const LsSnapshot *before =
      base->step >= 0 ? ls_timeline_snapshot(base->timeline, base->step) : NULL;
  comparison->diff =
      program < 0
          ? ls_new(arena, LsDiff)
          : ls_diff_snapshots(arena, before, ls_timeline_snapshot(timeline, program), options);
  comparison->unified = ls_diff_unified(arena, comparison->diff);
  comparison->caption = describe(arena, comparison);
}
