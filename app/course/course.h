/* A course is a folder of lessons, in the order of their file names. One is built in. */
#pragma once

#include "app/course/lesson.h"

typedef struct {
  LsArena *arena;
  const char *title;
  const char *folder; /* absolute; NULL for the built-in course */
  LS_LIST(const LsLesson *) lessons;
  LsStrings faults; /* "PATH:LINE: cause", for each file that is left out */
} LsCourse;

/* Reference counted, and never changed once read. */
LsCourse *ls_course_new_built_in(void);
LsCourse *ls_course_ref(LsCourse *course);
void ls_course_unref(LsCourse *course);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LsCourse, ls_course_unref)

/* @path is a folder, or one lesson's file. NULL with @error set if it holds nothing to read. */
LsCourse *ls_course_open(const char *path, GError **error);

/* By its name, or its number from 1. NULL if there is none. */
const LsLesson *ls_course_find(const LsCourse *course, const char *name);

/* The lesson that names @code, or else the first with a pattern for it; or NULL. */
const LsLesson *ls_course_find_explanation(const LsCourse *course, const LsCode *code);
