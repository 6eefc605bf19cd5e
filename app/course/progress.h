/* What a learner has done in a lesson. Each lesson has a file of its own under the user's data
 * folder, so that two windows at different lessons never write the same one. */
#pragma once

#include "app/course/course.h"

#define LS_PROGRESS_FORMAT 1

/* `{0}` is a lesson that has not been begun. */
typedef struct {
  gboolean is_finished; /* at some time; later edits do not take it back */
  int n_hints;          /* that have been asked for */
  gboolean saw_solution;
  const char *text; /* the learner's script; NULL while it is the lesson's start */
} LsProgress;

const char *ls_progress_path(LsArena *arena, const LsCourse *course, const LsLesson *lesson);

/* A file that is missing is no error. One that cannot be read gives `{0}` and sets @error. */
LsProgress ls_progress_read(LsArena *arena, const char *path, GError **error);

/* Replaces the file all at once. One that cannot be read, as from a later release, is first moved
 * aside. */
gboolean ls_progress_write(const char *path, LsProgress progress, GError **error);
