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

/* It takes the text and not a timeline, to which a window may have added lowering or other tiles.
 * @cancellable may be NULL. */
LsGrade ls_grade(LsGrader *grader, LsArena *arena, const char *text, GCancellable *cancellable);

/* A script's timeline, compiled if the lesson says so. @arena keeps it. NULL if it is empty. */
LsTimeline *ls_lesson_load(LsArena *arena, const LsLesson *lesson, const char *text,
                           GCancellable *cancellable);
