#include "app/gui/diff/step-comparison.h"

#include "app/gui/job.h"
#include "ir/timeline/deferred.h"

#include <string.h>

#define CAPTION_BYTES 200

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

/* Names each function once. It stops after @most_bytes, since setting text takes time. */
static const char *join_captions(LsArena *arena, LsStrings captions, gsize most_bytes) {
  g_autoptr(GString) text = g_string_new(captions.items[0]);
  for (int i = 1; i < captions.len; i++) {
    if (text->len > most_bytes)
      return ls_format(arena, "%s; …", text->str);
    const char *caption = captions.items[i];
    const char *end_of_place = g_str_has_prefix(caption, "in `") ? strstr(caption, "`: ") : NULL;
    gsize place_bytes = end_of_place ? end_of_place + strlen("`: ") - caption : 0;
    gboolean is_same_place = strncmp(caption, captions.items[i - 1], place_bytes) == 0;
    g_string_append_printf(text, "; %s", is_same_place ? caption + place_bytes : caption);
  }
  return ls_strdup(arena, text->str);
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

static const char *describe(LsArena *arena, const LsStepComparison *shown, gsize most_bytes) {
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
    return join_captions(arena, shown->diff->captions, most_bytes);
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
  comparison->caption = describe(arena, comparison, CAPTION_BYTES);
  comparison->whole_caption = describe(arena, comparison, G_MAXSIZE);
}
