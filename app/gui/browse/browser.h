/* How the user is looking through a document: what each step is compared with, which function is of
 * interest and what is being searched for; and what that has turned up in the steps.
 *
 * Signals:
 *   scope-changed   the baseline, the function or the search text is another
 *   marks-changed   more is known of the steps */
#pragma once

#include "app/gui/browse/survey.h"
#include "app/gui/document/document.h"

#define LS_TYPE_BROWSER (ls_browser_get_type())
G_DECLARE_FINAL_TYPE(LsBrowser, ls_browser, LS, BROWSER, GObject)

LsBrowser *ls_browser_new(LsDocument *document);
LsDocument *ls_browser_get_document(LsBrowser *self);
LsSurvey *ls_browser_get_survey(LsBrowser *self);

/* What a step is compared with. */
typedef struct {
  LsTimeline *timeline;
  int step;          /* -1 for nothing */
  gboolean is_usual; /* it is the step's parent, since the user has chosen no other */
} LsBaseline;

LsBaseline ls_browser_get_baseline(LsBrowser *self, int step);

/* Compares every step with this one; -1 goes back to their parents. Either ends a comparison with
 * another input. */
void ls_browser_set_base(LsBrowser *self, int step);
int ls_browser_get_base(LsBrowser *self);

/* Compares each step with its counterpart in the input at @path, and goes to the first at which the
 * two part. If nothing is open yet, it waits for what is opened first. */
void ls_browser_compare_with(LsBrowser *self, const char *path);

typedef struct {
  const char *name;    /* of the other input; NULL if there is no comparison */
  gboolean is_ready;   /* the rest is known */
  const char *failure; /* why it could not be opened, or NULL */
  int parting;         /* the first step that differs from its counterpart; -1 if none does */
} LsRival;

LsRival ls_browser_get_rival(LsBrowser *self);

/* NULL is all of them. */
void ls_browser_set_function(LsBrowser *self, const char *function);
const char *ls_browser_get_function(LsBrowser *self);

/* NULL is no search, and so is "". */
void ls_browser_set_search(LsBrowser *self, const char *text);
const char *ls_browser_get_search(LsBrowser *self);

/* The number of lines at @step that hold the search text; -1 until all steps have been searched. */
int ls_browser_get_matches(LsBrowser *self, int step);

/* Whether it is known yet what each step did to the selection, and what @step did. */
gboolean ls_browser_has_history(LsBrowser *self);
LsChange ls_browser_get_touch(LsBrowser *self, int step);

/* The nearest step after @step that touched the selection, or before it for a @direction of -1.
 * Going back, it keeps to the step's ancestors. -1 if there is none. */
int ls_browser_find_touch(LsBrowser *self, int step, int direction);
