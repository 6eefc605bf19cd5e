/* Goes through the steps of a timeline in the background, and finds what the list of steps shows of
 * each. In a dump that means reading every file, so it tells its progress and can be stopped.
 *
 * Signal: progressed. */
#pragma once

#include "render/diff/diff.h"

#include <gio/gio.h>

typedef struct {
  gboolean is_known;
  gboolean changed;
  LsStepStatus status;
  int n_changed_funcs;
  LsDiffCounts counts; /* all 0 if too many functions changed for them to say anything */
} LsStepFacts;

#define LS_TYPE_SURVEY (ls_survey_get_type())
G_DECLARE_FINAL_TYPE(LsSurvey, ls_survey, LS, SURVEY, GObject)

/* Drops all that it has found. */
void ls_survey_forget(LsSurvey *self);

/* Starts on @timeline, which may be NULL. It is taken for a new version of the last, whose facts
 * stand until they are replaced, so that typing does not make them flicker. */
void ls_survey_start(LsSurvey *self, LsTimeline *timeline);

void ls_survey_set_stopped(LsSurvey *self, gboolean stopped);
gboolean ls_survey_is_stopped(LsSurvey *self);

/* How many steps it has done, from the first on. */
int ls_survey_get_progress(LsSurvey *self);

/* Whether it has found diagnostics that the timeline lacks until it is read again. */
gboolean ls_survey_has_news(LsSurvey *self);

LsStepFacts ls_survey_get_facts(LsSurvey *self, int step);
gboolean ls_survey_step_changed_function(LsSurvey *self, int step, const char *function);

/* The functions that any step so far has changed, added or removed, in no order. */
LsStrings ls_survey_list_functions(LsSurvey *self, LsArena *arena);
