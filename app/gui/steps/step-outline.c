#include "app/gui/steps/step-outline.h"

#include <string.h>

enum {
  MIN_SIBLINGS_TO_CLOSE = 4,
  MAX_DEPTH = 4,
};

typedef struct {
  int n_children, n_descendants;
  int depth;
  gboolean leads_to_current;
  gboolean hides_children;
} Place;

static Place *place_steps(LsArena *arena, const LsTimeline *timeline, int current) {
  Place *places = ls_new_array(arena, Place, timeline->steps.len);
  for (int step = timeline->steps.len - 1; step >= 0; step--) {
    int parent = timeline->steps.items[step]->parent;
    places[step].leads_to_current |= step == current;
    if (parent < 0)
      continue;
    places[parent].n_children++;
    places[parent].n_descendants += places[step].n_descendants + 1;
    places[parent].leads_to_current |= places[step].leads_to_current;
  }
  for (int step = 0; step < timeline->steps.len; step++) {
    int parent = timeline->steps.items[step]->parent;
    if (parent < 0)
      continue;
    const Place *above = &places[parent];
    places[step].depth = MIN(above->depth + (above->n_children > 1), MAX_DEPTH);
    places[step].hides_children =
        above->hides_children ||
        (above->n_children >= MIN_SIBLINGS_TO_CLOSE && !places[step].leads_to_current);
  }
  return places;
}

LsStepStatus ls_outline_status(LsBrowser *browser, const LsStep *step) {
  LsStepFacts facts = ls_survey_get_facts(ls_browser_get_survey(browser), step->index);
  return step->deferred && facts.is_known ? facts.status : step->status;
}

static gboolean passes_filters(LsBrowser *browser, const LsStep *step, const char *wanted) {
  const char *function = ls_browser_get_function(browser);
  if (function && step->parent >= 0 &&
      !ls_survey_step_changed_function(ls_browser_get_survey(browser), step->index, function))
    return FALSE;
  if (!*wanted)
    return TRUE;
  g_autofree char *text = g_strdup_printf("%d %s %s", step->index, step->title,
                                          ls_step_status_name(ls_outline_status(browser, step)));
  g_autofree char *folded = g_utf8_casefold(text, -1);
  return strstr(folded, wanted) != NULL;
}

/* A call in a script is never folded: it is the user's own, even if it does nothing. */
gboolean ls_outline_is_idle_pass(LsBrowser *browser, const LsStep *step) {
  LsStepFacts facts = ls_survey_get_facts(ls_browser_get_survey(browser), step->index);
  return step->deferred && step->parent >= 0 && facts.is_known && !facts.changed &&
         facts.status == LS_STEP_OK && step->index != ls_browser_get_base(browser) &&
         step->index != ls_browser_get_rival(browser).parting;
}

LsOutlineRows ls_outline_steps(LsArena *arena, LsBrowser *browser, LsOutlineOptions options) {
  const LsTimeline *timeline = ls_document_get_timeline(ls_browser_get_document(browser));
  LsOutlineRows rows = {0};
  if (!timeline)
    return rows;
  const Place *places = place_steps(arena, timeline, options.current);
  g_autofree char *wanted = g_utf8_casefold(options.filter, -1);
  LS_EACH (step, timeline->steps) {
    const Place *place = &places[step->index];
    const Place *above = step->parent >= 0 ? &places[step->parent] : &(Place){0};
    if ((above->hides_children && !*wanted) || !passes_filters(browser, step, wanted))
      continue;
    LsOutlineRow row = {step->index, .depth = place->depth};
    if (above->n_children > 1) {
      row.n_hidden = place->hides_children && !*wanted ? place->n_descendants : 0;
      row.branch = row.n_hidden > 0 ? LS_BRANCH_CLOSED : LS_BRANCH_OPEN;
    } else if (options.folds && !*wanted && step->index != options.current &&
               ls_outline_is_idle_pass(browser, step) &&
               !g_hash_table_contains(options.unfolded, GINT_TO_POINTER(step->index))) {
      row.n_folded = 1;
    }
    LsOutlineRow *last = rows.len > 0 ? &ls_list_last(rows) : NULL;
    if (row.n_folded && last && last->n_folded && last->step + last->n_folded == row.step)
      last->n_folded++;
    else
      ls_list_push(arena, &rows, row);
  }
  return rows;
}
