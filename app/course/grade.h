/* Holding a script against a lesson. Besides the lesson's own goals there are always two: the
 * script has no error or fault, and it computes what the solution computes. */
#pragma once

#include "app/course/lesson.h"

typedef struct {
  LsRuns goal;
  gboolean is_met;
  const char *account; /* how things stand; or NULL */
} LsMark;

typedef struct {
  LS_LIST(LsMark) marks; /* the lesson's goals, and then the two */
  gboolean passes;
} LsGrade;

/* It remembers what it has worked out about the solution. It serves one thread at a time, and
 * borrows the lesson. */
typedef struct LsGrader LsGrader;

LsGrader *ls_grader_new(const LsLesson *lesson);
void ls_grader_free(LsGrader *grader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LsGrader, ls_grader_free)

/* @timeline is NULL for a text that could not be loaded. @cancellable may be NULL. */
LsGrade ls_grade(LsGrader *grader, LsArena *arena, const LsTimeline *timeline,
                 GCancellable *cancellable);
LsGrade ls_grade_text(LsGrader *grader, LsArena *arena, const char *text);

/* The timeline of one of the lesson's scripts, which @arena keeps; NULL if it is empty. */
LsTimeline *ls_lesson_load(LsArena *arena, const LsLesson *lesson, const char *text,
                           GCancellable *cancellable);
